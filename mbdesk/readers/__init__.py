"""Bytes to a Table, with the file's own ids and values."""
