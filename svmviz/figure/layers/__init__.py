"""What is drawn and in which style, for the window, exports and notebooks. A layer takes a `Context`."""
