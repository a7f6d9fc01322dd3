"""Draws the plain data of `figures` on screen. Only `view` and `layers` load pyqtgraph."""
