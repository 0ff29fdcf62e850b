"""σ, the width of the Gaussian kernel, which may be given wherever γ is taken: γ = 1/(2σ²)."""

import math
from decimal import Decimal

from svmviz.engine.ranges import Real

SIGMAS = Real(above=0, at_least=1e-150, at_most=1e150)  # outside these, γ overflows or is 0
BOTH_GIVEN = "Give gamma or sigma, not both: each sets the other, by γ = 1/(2σ²)."


def gamma_of(sigma: float) -> float:
    """Rounded to 15 digits, so that σ = 0.1 gives 50 and not 49.99999999999999."""
    SIGMAS.check("sigma", sigma)
    return float(f"{0.5 / float(sigma) ** 2:.15g}")


def sigma_of(gamma: float) -> float:
    """Rounded to 13 digits, so that it gives back the σ that was typed."""
    return float(f"{math.sqrt(0.5) / math.sqrt(gamma):.13g}")


def _digits(value: float) -> int:
    return len(Decimal(repr(float(value))).normalize().as_tuple().digits)


def typed_as(gamma: float | str) -> str:
    """Whether this value was more likely given as "gamma" or as "sigma": the one with fewer digits."""
    if isinstance(gamma, str):
        return "gamma"
    return "sigma" if _digits(sigma_of(gamma)) < min(_digits(gamma), 10) else "gamma"
