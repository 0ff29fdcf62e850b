"""What the optimum is made of: each point's loss, each α, and the weight of each feature."""

# isort: off
from svmviz.views.optimum import losses, dual, weights

__all__ = ["dual", "losses", "weights"]  # they register themselves, and are offered in this order
