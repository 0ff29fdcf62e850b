"""The steps between a table and a model: fill gaps, one-hot encode, scale and project."""
