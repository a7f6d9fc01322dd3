"""The Study page and its wizard."""
