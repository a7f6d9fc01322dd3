"""What a plot or a result shows, as plain data that the window and the PDF both draw."""
