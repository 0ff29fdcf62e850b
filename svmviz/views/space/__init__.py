"""The space in which the boundary is flat: pictures of it, the lift into it, and its principal components."""

# isort: off
from svmviz.views.space import feature_space, lift, kernel_pca

__all__ = ["feature_space", "kernel_pca", "lift"]  # they register themselves, and are offered in this order
