"""The two usual maps of a number line, as kernels: (x, x²), and the bumps around two landmarks."""

import re
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import exact
from svmviz.draw.plot import DASHES
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.live.document import Document
from svmviz.scene.preprocessed import training_features
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Control, Number

PARABOLA = "features(x1, x1^2)"
_NUMBER = r"(\d+\.?\d*(?:e[+-]?\d+)?)"
_BUMP = rf"exp\(-{_NUMBER}\*\(x1([+-]){_NUMBER}\)\^2\)"


@dataclass(frozen=True)
class Bumps:
    """The features exp(−γ(x − landmark)²). The kernel's text is all that is kept of them."""

    first: float
    second: float
    gamma: float

    @classmethod
    def of(cls, kernel: str) -> "Bumps | None":
        found = re.fullmatch(rf"features\({_BUMP},{_BUMP}\)", kernel.replace(" ", ""))
        if found is None or found[1] != found[4]:
            return None
        return cls(0.0 - float(found[2] + found[3]), 0.0 - float(found[5] + found[6]), float(found[1]))

    @classmethod
    def among(cls, scene: Scene) -> "Bumps":
        """At the quartiles of the training points, each reaching to the other."""
        xs = training_features(scene)[:, 0]
        low, high = np.quantile(xs, [0.25, 0.75]) if len(xs) else (-1.0, 1.0)
        apart = float(high - low) or 1.0
        digits = 1 - int(np.floor(np.log10(apart)))
        return cls(round(float(low), digits), round(float(low) + apart, digits), float(f"{2 / apart**2:.1g}"))

    @property
    def kernel(self) -> str:
        bumps = (
            f"exp(-{exact(self.gamma)}*(x1 {'+' if at < 0 else '-'} {exact(abs(at))})^2)"
            for at in (self.first, self.second)
        )
        return f"features({', '.join(bumps)})"


def controls(document: Document, use: Callable[[str], object]) -> list[Control]:
    """`use` takes the kernel that a button stands for."""
    parabola = f"Make the kernel {PARABOLA}."
    bumps = "Make the kernel's two features the Gaussian bumps around two landmarks."
    found: list[Control] = [
        Button("lift_parabola", "Use (x, x²)", parabola, partial(use, PARABOLA), new_line=True),
        Button("lift_bumps", "Use two bumps", bumps, lambda: use(Bumps.among(document.scene).kernel)),
    ]
    if present := Bumps.of(document.scene.settings.kernel):
        change = partial(_change, document, present)
        first, second, gamma = (partial(change, name) for name in ("first", "second", "gamma"))
        found += [
            Number("landmark_1", "Landmarks", "The first bump's peak.", present.first, first, new_line=True),
            Number("landmark_2", "and", "The second bump's peak.", present.second, second),
            Number("landmark_gamma", "γ", "Each bump is exp(−γ(x − landmark)²).", present.gamma, gamma),
        ]
    return found


def _change(document: Document, bumps: Bumps, name: str, value: float) -> None:
    bumps = replace(bumps, **{name: value})
    if not np.isfinite(astuple(bumps)).all() or bumps.gamma <= 0:
        raise InputError("A landmark must be a finite number, and γ a finite number above 0.")
    document.configure(kernel=bumps.kernel)


def paint_bumps(ctx: Context) -> None:
    """Over the number line, if they are the kernel's features."""
    if not (ctx.outcome.on_line and (bumps := Bumps.of(ctx.scene.settings.kernel))):
        return
    xs, colour = ctx.viewport.nodes(2.0)[0], ctx.theme.ghost
    seen = ctx.outcome.preprocessor(xs[:, None])[:, 0]
    for index, at in enumerate((bumps.first, bumps.second), 1):
        ctx.curve(xs, np.exp(-bumps.gamma * (seen - at) ** 2), ctx.style.stroke(colour, 1.6, DASHES))
        if seen[0] < at < seen[-1]:
            peak = ctx.to_pixels(np.interp(at, seen, xs), 1.0)
            ctx.marks(Mark("diamond", 4 * ctx.style.scale, colour, None), peak[None])
            ctx.text(f"bump {index}", peak - (0, 14 * ctx.style.scale), colour, boxed=True)
