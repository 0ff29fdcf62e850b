"""What is reported of a baseline beside the SVM."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Errors:
    """Shares of misclassified points; None where there is no model, or no test point."""

    training: float | None = None
    test: float | None = None


@dataclass(frozen=True)
class Comparison:
    name: str  # of the baseline
    index: int  # among the figure's ghosts, which decides its colour
    errors: Errors
    note: str  # why it has no model or did not converge, or what else there is to say of it
