"""Where files live, and how to write them without losing any."""
