"""Examples of the rules that make kernels, and the Gaussian built from `linear`."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.figure.kernel_values import kernel_of
from svmviz.figure.outcome import Outcome
from svmviz.scene.training import inputs

MOST_TERMS = 16
ANCHOR = 1.5  # z lies here on the first axis
LINE = np.linspace(-2.0, 5.0, 211)  # and x runs along it

_G = "where g(x) = exp(-norm(x)^2/2)"
_PARTS: dict[Kind, tuple[str, str]] = {
    "numbers": ("rbf(gamma=0.5)", "linear"),
    "strings": ("normalize(spectrum(k=2))", "spectrum(k=1)"),
    "graphs": ("normalize(wl(h=2))", "wl(h=0)"),
    "images": ("pyramid(levels=2)", "intersection(bins=2)"),
}


@dataclass(frozen=True)
class Example:
    title: str
    expression: str
    explanation: str


def rules(kind: Kind) -> list[Example]:
    one, other = _PARTS[kind]
    scaled = Example(
        "Scaling by g", f"g(x)*{one}*g(z) where g(x) = x1", "φ(x) is multiplied by g(x), here by x₁."
    )
    return [
        Example("Multiple", f"4*{one}", "Four times K stretches feature space to twice its size."),
        Example("Sum", f"{one} + {other}", "The features of both kernels, side by side."),
        Example("Product", f"{one} * {other}", "Each feature of one kernel times each of the other."),
        Example("Power", f"(1 + {other})^2", "A product of a kernel with itself."),
        Example("Exponential", f"exp({one})", "A sum of all powers, each with a positive multiple."),
        Example("Normalised", f"normalize(1 + {other})", "Every φ(x) gets length 1, so K is a cosine."),
        *([scaled] if kind == "numbers" else []),
        Example("Not a rule", f"{one} - {other}/10", "A difference need not be valid: see the Gram matrix."),
    ]


STEPS = [
    Example("1. Start", "linear", "xᵀz, the plain inner product."),
    Example("2. Add powers", "1 + linear + linear^2/2", "Sums, multiples and powers keep it valid."),
    Example("3. Add more", "series(linear, 8)", "The series of exp, up to the eighth power."),
    Example("4. Take the limit", "exp(linear)", "Every power at once: infinitely many features."),
    Example("5. Scale by g", f"g(x)*exp(linear)*g(z) {_G}", "g(x) = exp(−‖x‖²/2) makes it the Gaussian."),
]


def truncated(terms: int) -> str:
    """The Gaussian with only the first terms of the series of exp."""
    return f"g(x)*series(linear, {terms - 1})*g(z) {_G}"


def along_line(kernel: Kernel, columns: int = 1) -> Floats:
    """K(x, z) as x runs along LINE on the first axis."""
    places = np.zeros((len(LINE) + 1, columns))
    places[:, 0] = [ANCHOR, *LINE]
    with np.errstate(over="ignore", invalid="ignore"):
        return kernel.matrix(places[:1], places[1:])[0]


def truncated_curve(terms: int) -> Floats:
    return along_line(make_kernel(Settings(kernel=truncated(terms)), LINE[:, None]))


def gaussian_curve() -> Floats:
    return np.exp(-((LINE - ANCHOR) ** 2) / 2)


def present_curve(outcome: Outcome) -> Generator[None, None, tuple[str, Floats | None]]:
    """The scene's kernel as typed, and its curve if it has values on the line."""
    scene = outcome.scene
    yield
    if scene.points.kind != "numbers":
        return scene.settings.kernel, None
    try:
        return scene.settings.kernel, along_line(
            kernel_of(outcome), max(1, inputs(outcome.preprocessed.scene).shape[1])
        )
    except InputError:
        return scene.settings.kernel, None
