"""The verbs of the lab's records. Each is one transaction, and any thread may call it."""
