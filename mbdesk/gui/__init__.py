"""The window: a thin shell over `workflows`, and the only part that imports Qt."""
