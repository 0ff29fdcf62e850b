"""From settings and examples to a trained model."""
