"""The kernels that an expression can name. A new one needs its class and a line here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from svmviz.engine.items import Kind
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.graphs import WeisfeilerLehman
from svmviz.engine.kernels.images import Pyramid
from svmviz.engine.kernels.standard import Laplacian, Linear, Poly, Rbf, Sigmoid
from svmviz.engine.kernels.strings import Spectrum, Substrings
from svmviz.engine.registry import MAX_DEGREE


@dataclass(frozen=True)
class KernelType:
    kind: Kind
    make: Callable[..., Kernel]
    summary: str
    parameters: Mapping[str, int | None] = field(default_factory=dict)  # None: the default is a setting


WHOLE_RANGES = {"degree": (1, MAX_DEGREE), "k": (1, 100), "h": (0, 10), "levels": (0, 3), "bins": (2, 6)}

KERNELS = {
    "linear": KernelType("numbers", Linear, "xᵀz: a straight boundary."),
    "poly": KernelType(
        "numbers",
        Poly,
        "(γxᵀz + c)^d: products of up to d coordinates.",
        dict.fromkeys(("degree", "gamma", "coef0")),
    ),
    "rbf": KernelType("numbers", Rbf, "exp(−γ‖x − z‖²): a smooth bump round each point.", {"gamma": None}),
    "laplacian": KernelType(
        "numbers", Laplacian, "exp(−γ‖x − z‖₁): a pointed bump round each point.", {"gamma": None}
    ),
    "sigmoid": KernelType(
        "numbers",
        Sigmoid,
        "tanh(γxᵀz + c): not a valid kernel in general.",
        dict.fromkeys(("gamma", "coef0")),
    ),
    "spectrum": KernelType(
        "strings", Spectrum, "Products of the counts of each substring of length k.", {"k": 3}
    ),
    "substring": KernelType(
        "strings", partial(Substrings, repeats=False), "Distinct substrings in common, of any length."
    ),
    "occurrences": KernelType(
        "strings",
        partial(Substrings, repeats=True),
        "Each common substring, as often as the string with fewer has it.",
    ),
    "wl": KernelType(
        "graphs", WeisfeilerLehman, "Weisfeiler-Lehman: matching neighbourhoods up to h steps wide.", {"h": 3}
    ),
    "pyramid": KernelType(
        "images", Pyramid, "Colours in common, counting more where they lie alike.", {"levels": 2, "bins": 4}
    ),
    "intersection": KernelType(
        "images", partial(Pyramid, levels=0), "Colours in common, wherever they lie.", {"bins": 4}
    ),
}


def names_for(kind: Kind) -> list[str]:
    return [name for name, entry in KERNELS.items() if entry.kind == kind]
