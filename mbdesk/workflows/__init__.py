"""The verbs that a user has. The command line and the window are thin shells over these."""
