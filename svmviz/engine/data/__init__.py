"""What a model learns from, and the checks on a caller's arrays."""
