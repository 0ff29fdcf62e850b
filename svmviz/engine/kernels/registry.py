"""The kernels that an expression can name."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple, Self, TypeVar

from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.syntax import ExpressionError, Node, parse
from svmviz.engine.ranges import Integer, Range, Real
from svmviz.engine.settings import Settings

MAX_DEGREE = 30
SETTING_RANGES: dict[str, Range] = {  # of the settings that stand in for a kernel's parameters
    "gamma": Real(above=0, words=("scale", "auto")),
    "degree": Integer(1, MAX_DEGREE),
    "coef0": Real(),
}


class Argument(NamedTuple):
    """A kernel's parameter that is no setting, and so is given only in an expression."""

    default: float
    range: Range


class NamedKernel(Kernel):
    """To add one, write a frozen dataclass with a field for each parameter, and `register` it."""

    name: ClassVar[str]
    summary: ClassVar[str]
    kind: ClassVar[Kind] = "numbers"  # of the items that it compares
    parameters: ClassVar[Mapping[str, Argument | None]] = {}  # None stands for the setting of that name
    is_in_libsvm: ClassVar[bool] = False  # under the same name, and so in scikit-learn's SVC
    example: ClassVar[str] = ""  # what a list of kernels offers, where the name alone is no kernel

    @classmethod
    def from_call(cls, call: Node, columns: int | None) -> Self | None:
        """A kernel whose arguments are no numbers reads them here. With None, `parameters` are read."""
        return None

    def _keywords(self) -> list[str]:
        return [f"{name}={getattr(self, name)!r}" for name in self.parameters]

    @property
    def text(self) -> str:
        return f"{self.name}({', '.join(self._keywords())})" if self.parameters else self.name

    def sklearn_arguments(self) -> str | None:
        return ", ".join([f'kernel="{self.name}"', *self._keywords()]) if self.is_in_libsvm else None

    @classmethod
    def caption(cls, name: str, gamma: str, degree: int) -> str:
        return f"{name}, γ = {gamma}" if gamma and "gamma" in cls.parameters else name


KERNELS: dict[str, type[NamedKernel]] = {}
ALIASES = {"gaussian": "rbf"}

Subclass = TypeVar("Subclass", bound=type[NamedKernel])


def register(kernel: Subclass) -> Subclass:
    """Offer a kernel in the window, in expressions and on the command line."""
    KERNELS[kernel.name] = kernel
    return kernel


def kernel_named(name: str) -> type[NamedKernel] | None:
    return KERNELS.get(ALIASES.get(name, name))


def names_for(kind: Kind) -> list[str]:
    return [name for name, kernel in KERNELS.items() if kernel.kind == kind]


def kernel_type_of(settings: Settings) -> type[Kernel]:
    """The class of a kernel that takes all its parameters from the settings. Otherwise the base class."""
    text = settings.kernel.strip()
    if "(" not in text:
        return kernel_named(text) or Kernel
    try:
        tree = parse(text)
    except ExpressionError:
        return Kernel
    found = kernel_named(tree.word)
    return found if found and not found.parameters else Kernel
