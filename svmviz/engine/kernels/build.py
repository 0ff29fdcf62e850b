"""From the settings to a kernel."""

import math

import numpy as np

from svmviz.engine.data.items import Items, Kind, kind_of
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.compiler import Compiler
from svmviz.engine.kernels.composite import centred_on, walk
from svmviz.engine.kernels.registry import KERNELS, SETTING_RANGES, names_for
from svmviz.engine.kernels.syntax import ExpressionError, parse
from svmviz.engine.settings import Settings
from svmviz.errors import InputError

_LARGE = 100_000  # values
_SPREADS = (1e-145, 1e145)  # outside these, squared distances underflow or overflow


def choices(kind: Kind) -> dict[str, str]:
    """The kernels to offer for a kind of item, the usual one first, each with a line that explains it."""
    offered = {}
    for name in names_for(kind):
        entry = KERNELS[name]
        own = ", ".join(f"{key}={value.default}" for key, value in entry.parameters.items() if value)
        offered[entry.example or (f"{name}({own})" if own else name)] = entry.summary
    if kind in ("strings", "graphs"):
        usual = next(iter(offered))
        offered[f"normalize({usual})"] = (
            f"{usual} as a cosine, so that large {kind} do not outweigh small ones."
        )
    return offered


def parameters(text: str) -> tuple[str, ...]:
    """The settings, such as gamma, that the kernel uses; none if the text is no kernel."""
    used = set()

    def record(name: str) -> int:
        used.add(name)
        return 1

    try:
        Compiler(None, None, record).read(parse(text))
    except ExpressionError:
        return ()
    return tuple(name for name in SETTING_RANGES if name in used)


def has_formulas(text: str) -> bool:
    """Whether the kernel computes the user's own formulas of the columns; False if the text is no kernel."""
    try:
        return any(
            part.feature_names for part in walk(Compiler(None, None, lambda name: 1).read(parse(text)))
        )
    except ExpressionError:
        return False


def check_kernel(text: str, kind: Kind, columns: int | None = None) -> None:
    """Raise ExpressionError, an InputError, if the text is no kernel for this kind of item."""
    Compiler(kind, columns, lambda name: 1).read(parse(text))


def resolve_gamma(gamma: float | str, items: Items) -> float:
    """As in scikit-learn, "scale" is 1/(columns · variance), or 1 with no variance; "auto" is 1/columns."""
    if not isinstance(gamma, str):
        return float(gamma)
    if kind_of(items) != "numbers" or not items.size:
        return 1.0
    if gamma == "auto":
        return 1 / items.shape[1]
    with np.errstate(all="ignore"):
        mean, variance = _moments(items)
        scale = float(1 / (items.shape[1] * variance))
        varies = variance > 1e-20 * mean * mean or _spread(items)
    return scale if 0 < scale < math.inf and varies else 1.0


def _moments(items: Items) -> tuple[np.floating, np.floating]:
    """The mean and variance of all values. A large table is not copied, unless its mean would cost digits."""
    mean = items.sum() / items.size
    if items.size > _LARGE:
        mean_square = np.vdot(items, items) / items.size
        if 1e-200 < mean_square < 1e200 and mean * mean < mean_square / 2:
            return mean, mean_square - mean * mean
    deviations = items - mean
    return mean, np.vdot(deviations, deviations) / items.size


def _spread(items: Items) -> float:
    """The largest value less the smallest; 0 where they differ only by rounding."""
    if kind_of(items) != "numbers" or not items.size:
        return 0.0
    most, least = float(items.max()), float(items.min())
    return most - least if most - least > 8 * math.ulp(max(most, -least)) else 0.0


def _check_scale(items: Items) -> None:
    """Refuse points on which gamma="scale" cannot be worked out or used."""
    spread = _spread(items)
    if spread and not _SPREADS[0] <= spread <= _SPREADS[1]:
        raise InputError(
            f"The values span {spread:.1e}, which is too {'much' if spread > 1 else 'little'} for "
            'gamma="scale": their squares do not fit in floating point. Rescale the points.'
        )


def make_kernel(settings: Settings, items: Items) -> Kernel:
    if settings.precomputed:
        return settings.precomputed

    def setting(name: str) -> float:
        if name == "gamma":
            gamma = resolve_gamma(settings.gamma, items)
            if settings.gamma == "scale" and (gamma == 1 or not 1e-250 < gamma < 1e250):  # else all is well
                _check_scale(items)
            return gamma
        return SETTING_RANGES[name].convert(getattr(settings, name))

    kind = kind_of(items)
    compiler = Compiler(kind, items.shape[1] if kind == "numbers" else None, setting)
    return centred_on(compiler.read(parse(settings.kernel)), items)
