"""The geometry of a trained model: convex hulls, and its feature space in three axes."""
