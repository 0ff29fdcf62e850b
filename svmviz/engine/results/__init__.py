"""Trained models: what they predict, and what is known of their optimum."""
