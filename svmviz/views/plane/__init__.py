"""The plane: its limits, and what the pointer and the keys do on it."""
