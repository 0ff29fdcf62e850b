"""Data and captions for the diagnostic plots: losses, dual variables, weights and solver steps."""
