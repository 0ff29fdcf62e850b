"""A line that the user drags about, for the tools that have one."""

from contextlib import suppress

import numpy as np

from svmviz.draw.style import Stroke
from svmviz.engine.data.arrays import Floats
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.surface import MARGIN_DASHES
from svmviz.views.exercises.exercise import Exercise
from svmviz.views.exercises.grading import Line, poor_line


def draw_parallel(ctx: Context, line: Line, offset: float, stroke: Stroke) -> Floats:
    """Draw the line, moved along its normal. Returns the pixels at which it enters and leaves the view."""
    plane, normal = ctx.viewport, line.normal
    foot = plane.centre + (offset - line.distances(plane.centre)) * normal
    along = np.hypot(*(np.array([plane.width, plane.height]) / plane.scale)) * normal[::-1] * (1, -1)
    ends = plane.to_pixels([foot - along, foot + along])
    ctx.segments(ends[:1], ends[1:], stroke, blocks_labels=True)
    return np.vstack(plane.clip(ends[:1], ends[1:], 0.0))


def label_segment(ctx: Context, ends: Floats, text: str, colour: str) -> None:
    if len(ends) and (length := float(np.hypot(*(ends[1] - ends[0])))) > 150 * ctx.style.scale:
        spot = ends[0] + (ends[1] - ends[0]) * 30 * ctx.style.scale / length
        ctx.text(text, spot, colour, 12, bold=True, boxed=True)


def draw_margins(ctx: Context, line: Line, width: float) -> None:
    for offset in (-width, width):
        draw_parallel(ctx, line, offset, ctx.style.stroke(ctx.theme.accent, 1.6, MARGIN_DASHES))


class LineExercise(Exercise):
    """The first two handles turn the line, and the third, between them, shifts it."""

    line = Line.through([(-1, 0), (1, 0)])

    def set_initial_attempt(self) -> None:
        points = self.document.scene.points
        self.line = poor_line(points.items, points.signs)

    def handles(self) -> Floats:
        return np.vstack([self.line.ends, self.line.middle])

    def move_handle(self, index: int, place: Floats) -> None:
        ends = self.line.ends + (place - self.line.middle) * (index == 2)
        if index < 2:
            ends[index] = place
        self.dragged(*ends)

    def dragged(self, start: Floats, end: Floats) -> bool:
        with suppress(InputError):  # one handle on the other makes no line, so the last one stays
            self.set_attempt(line=[start, end])
        return True

    def draw_line(self, ctx: Context) -> None:
        ends = draw_parallel(ctx, self.line, 0.0, ctx.style.stroke(ctx.theme.accent, 2.6))
        label_segment(ctx, ends, "yours", ctx.theme.accent)
