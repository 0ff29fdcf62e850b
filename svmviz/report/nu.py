"""What ν bounds and what it stands in for, in words."""

from collections.abc import Callable

from svmviz.engine.results.fit import Fit
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.tasks.base import variant_of


def shares(fit: Fit) -> tuple[float, float]:
    """The shares of the total weight that have slack, and that are support vectors. ν lies between them."""
    weights = fit.examples.weights / fit.examples.weights.sum()
    has_slack = fit.bound & (fit.slack > 0)  # a free support vector has slack only within the tolerance
    return float(weights @ has_slack), float(weights @ (fit.alpha > 0))


def shares_sentence(fit: Fit, between: str = "; ") -> str:
    low, high = shares(fit)
    words = variant_of(fit.model_type).slack_words.capitalize()
    return f"{words}: {low:.1%} ≤ ν{between}Support vectors: {high:.1%} ≥ ν"


def equivalent_sentence(fit: Fit, number: Callable[[float], str]) -> str:
    """Empty for a model whose ν replaces no other setting."""
    name = fit.model_type.replaced_by_nu
    if not name:
        return ""
    return f"The same model as {PARAMETERS[name].title} = {number(getattr(fit.equivalent, name))}"
