"""The arrow w, a probe with its projection on the boundary, and (w, b) rescaled by β."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.fit import Fit
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.surface import MARGIN_DASHES
from svmviz.scene.setting_controls import SliderScale
from svmviz.views.controls import Control, Number
from svmviz.views.exercises.drawn_line import draw_parallel, label_segment
from svmviz.views.exercises.exercise import Exercise, is_flat
from svmviz.views.exercises.grading import Line, Verdict, grade_scale, least_yf, reach
from svmviz.views.registry import register

UNSCALED = frozenset({"margins", "band", "slack", "slack_values"})  # layers that are only correct at β = 1
SCALES = SliderScale(0.1, 10.0, log=True)
BETA = "Multiplies both w and b. The lines f = ±1 move; the boundary and all distances stay."


@register
class Geometry(Exercise):
    name, title = "geometry", "Geometry"
    summary = "The arrow w, a point's distance from the boundary, and rescaling by β"
    attempt_parts = ("probe", "beta")
    tool_hint = "Drag the probe or click to place it; the arrow keys move it too."
    names = (
        *("beta", "w1", "w2", "b", "norm", "min_yf", "unit_distance"),
        *("probe_x1", "probe_x2", "probe_f", "probe_distance", "probe_class", "foot_x1", "foot_x2"),
    )
    rows = (
        ("βw", "The normal of the boundary, which points towards class +1."),
        ("βb", "The intercept."),
        ("‖βw‖", "The length of the arrow."),
        ("min y·f", "The least y·f of a training point, with f(x) = βw·x + βb."),
        ("To f = ±1", "The distance from the boundary to each dashed line, 1/‖βw‖."),
        ("Probe x", "Where the probe is."),
        ("Projection", "The point of the boundary that is nearest to the probe."),
        ("f(x)", "βw·x + βb at the probe."),
        ("Signed distance", "f(x)/‖βw‖: positive on the side that w points to. β does not change it."),
        ("Prediction", "The class on whose side the probe lies."),
    )
    needs_optimum = False
    hovers = False  # the card would show f without β
    _beta = 1.0
    _probe: Floats = np.zeros(2)

    def attempt_controls(self) -> Sequence[Control]:
        def rescale(beta: float) -> None:
            self.set_attempt(beta=beta)

        return [Number("beta", "β", BETA, self._beta, rescale, SCALES, new_line=True, grows=True)]

    def set_initial_attempt(self) -> None:
        places = self.document.scene.points.items
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        self.accept(middle + reach(places) * np.array([0.22, 0.25]), 1.0)

    def instruction(self) -> str:
        start = "Drag the probe and watch its distance. Then rescale (w,\u00a0b) by β."
        if (fit := self.fit) and not is_flat(fit) and least_yf(fit) <= 0:
            return f"{start} What moves, and what stays?"
        return f"{start} Which β makes min\u00a0y·f\u00a0=\u00a01?"

    def concealed_layers(self) -> frozenset[str]:
        return frozenset() if self._beta == 1 else UNSCALED

    def reveal(self) -> None:
        if (fit := self.fit) and not is_flat(fit):
            self.set_attempt(**self.solution(fit))
        super().reveal()
        self.on_enter()

    def accept(self, probe: Any = None, beta: float | None = None) -> None:
        if beta is not None and not 1e-12 <= beta <= 1e12:
            raise InputError("β must be a positive number, from 1e−12 to 1e12.")
        place = self._probe if probe is None else np.array(probe, float)
        if place.shape != (2,) or not np.isfinite(place).all():
            raise InputError("The probe needs two finite coordinates.")
        self._probe, self._beta = place, self._beta if beta is None else float(beta)

    def handles(self) -> Floats:
        return self._probe[None]

    def move_handle(self, index: int, place: Floats) -> None:
        self.set_attempt(probe=place)

    def clicked(self, place: Floats, point: int | None) -> None:
        points = self.document.scene.points
        self.set_attempt(probe=place if point is None else points.items[points.rows([point])[0]])

    def attempt(self) -> dict[str, Any]:
        return {"probe": self._probe.tolist(), "beta": self._beta}

    def measure(self, fit: Fit) -> dict[str, float]:
        if fit.w is None or is_flat(fit):
            return {"beta": self._beta}
        beta, length = self._beta, math.hypot(*fit.w)
        f = float(fit.function(self._probe[None])[0])
        foot = self._probe - f / length * fit.w / length
        model = beta, *(beta * fit.w), beta * fit.b, beta * length, beta * least_yf(fit), 1 / (beta * length)
        probe = *self._probe, beta * f, f / length, 1 if f > 0 else -1, *foot
        return dict(zip(self.names, map(float, (*model, *probe)), strict=True))

    def cells(self, values: dict[str, float]) -> list[tuple[str, ...]]:
        def pair(name: str) -> str:
            first, second = values[f"{name}1"], values[f"{name}2"]
            return "—" if math.isnan(first) else f"({number(first, 3)}, {number(second, 3)})"

        side = values["probe_class"]
        texts = [
            pair("w"),
            *(number(values[name]) for name in ("b", "norm", "min_yf", "unit_distance")),
            pair("probe_x"),
            pair("foot_x"),
            number(values["probe_f"]),
            number(values["probe_distance"]),
            "—" if math.isnan(side) else f"class {self.document.scene.class_names[side > 0]}",
        ]
        return [(text,) for text in texts]

    def judge(self, fit: Fit) -> Verdict:
        return grade_scale(self._beta, fit)

    def solution(self, fit: Fit) -> dict[str, Any]:
        least = least_yf(fit)
        return {"beta": float(f"{1 / least:.5g}") if least > 1e-12 else 1.0}

    def draw(self, ctx: Context) -> None:
        fit, line = self.fit, self.true_line
        if fit is None or fit.w is None or line is None:
            return
        length = self._beta * math.hypot(*fit.w)
        if self._beta != 1:
            for sign, name, colour in zip((-1, 1), ("f = −1", "f = +1"), ctx.theme.classes, strict=True):
                ends = draw_parallel(ctx, line, sign / length, ctx.style.stroke(colour, 1.6, MARGIN_DASHES))
                label_segment(ctx, ends, name, colour)
        self._draw_probe(ctx, line)
        self._draw_arrow(ctx, line, length)

    def _draw_arrow(self, ctx: Context, line: Line, length: float) -> None:
        """A w that is too long or short to see is drawn to a scale that β leaves alone, so it still grows."""
        plane, scale, colour = ctx.viewport, ctx.style.scale, ctx.theme.ghost
        foot = plane.to_pixels(plane.centre - line.distances(plane.centre) * line.normal)
        longest, unscaled = 0.3 * min(plane.width, plane.height), length / self._beta * plane.scale[0]
        factor = (
            1.0 if longest / 5 <= unscaled <= longest else 2.0 ** math.floor(math.log2(longest / unscaled))
        )
        shown, direction = min(unscaled * factor * self._beta, 1e4), line.normal * (1, -1)
        ctx.arrows(foot[None], (foot + shown * direction)[None], ctx.style.stroke(colour, 2.6))
        text = "w" if self._beta == 1 else "βw"
        if factor != 1:
            text += f" (drawn ×{number(factor, 3)})"
        half = np.array(ctx.measure(text, 13, True)) / 2 + 6 * scale
        aside = direction[::-1] * (1, -1) * (1 if direction[0] < 0 else -1)  # below the shaft
        if plane.contains(foot):
            spot = foot + min(shown, longest) * direction + aside * (half @ np.abs(aside))
            ctx.text(text, spot, colour, 13, bold=True, boxed=True)

    def _draw_probe(self, ctx: Context, line: Line) -> None:
        distance, scale, colour = float(line.distances(self._probe)), ctx.style.scale, ctx.theme.accent
        probe, foot = ctx.viewport.to_pixels([self._probe, self._probe - distance * line.normal])
        ctx.segments(probe[None], foot[None], ctx.style.stroke(colour, 2), blocks_labels=True)
        up = math.copysign(9 * scale, distance) * line.normal * (1, -1)
        across = up[::-1] * (1, -1)
        corner = foot + np.array([up, up + across, across])
        ctx.segments(corner[:2], corner[1:], ctx.style.stroke(colour, 1.2))
        ctx.marks_in_view(Mark("circle", 3.5 * scale, colour, None), np.array([probe, foot]))
        if ctx.viewport.contains(probe):
            text = f"distance {number(distance, 3)}"
            half = np.array(ctx.measure(text, 12, True)) / 2 + 12 * scale
            ctx.text(text, probe + half * up / (9 * scale), colour, 12, bold=True, boxed=True)
