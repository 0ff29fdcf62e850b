"""What the plane marks while a solver is watched: the step's points, KKT violators and sgd's gradient."""

import numpy as np

from svmviz.draw.legend import Entry, draw_corner_legend
from svmviz.draw.marks import Mark
from svmviz.draw.numerals import count
from svmviz.draw.style import Style
from svmviz.engine.data.arrays import Floats
from svmviz.engine.results.functions import Plane
from svmviz.engine.solvers.steps import PairStep, SgdStep, SingleStep
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach
from svmviz.views.dots import sample
from svmviz.views.solver.player import StepFrame

HIGHLIGHT = "#f0c419"  # visible in both themes, and no class's colour
_ARROW = 52  # pixels at scale 1
_MOST_HIGHLIGHTED = 200  # examples; more highlights would show nothing


def _highlight(style: Style, radius: float) -> Mark:
    return Mark("circle", radius, None, HIGHLIGHT, 2.6 * style.scale)


def _violator_mark(style: Style, radius: float) -> Mark:
    return Mark("circle", radius, style.theme.background, style.theme.ghost, 0.7 * radius)


def gradient_arrow(ctx: Context, frame: StepFrame) -> tuple[Floats, Floats, str] | None:
    """The sampled loss's negative gradient, if it can be drawn: a start pixel, a direction and a label."""
    step, fit, outcome = frame.state.step, frame.state.fit, ctx.outcome
    if not isinstance(step, SgdStep) or not step.gradient or not outcome.on_plane:
        return None
    rows = frame.working_set[0]
    start = ctx.pixels[rows].mean(axis=0)
    if outcome.is_curve:
        start = ctx.viewport.to_pixels((outcome.places[rows[0], 0], outcome.decision[rows[0]]))
        return start, np.array([0.0, np.sign(step.gradient)]), "−gradient: where f moves"
    plane, preprocessor = fit.preprocessed.function, fit.preprocessor
    if not isinstance(plane, Plane) or not preprocessor.keeps_columns:
        return None
    features = preprocessor(outcome.places[rows])
    other = features[1] if len(rows) == 2 else plane.centre
    along = -step.gradient * (features[0] - other) * outcome.units * ctx.viewport.scale
    return (start, along / np.hypot(*along), "−gradient: where w moves") if along.any() else None


def _mark_violators(ctx: Context, frame: StepFrame) -> list[Entry]:
    if frame.violators is None:
        return []
    rows, radius = frame.violators[sample(np.arange(len(frame.violators)))], max(1.5, 0.55 * ctx.radius)
    spots = ctx.pixels[rows[:, 0]]
    if rows.shape[1] == 1:
        spots = spots + (marker_reach(ctx) + 0.6 * radius) * np.array([1, -1])
    else:  # on the arrow, clear of the slack that is written at its middle
        spots = 0.72 * spots + 0.28 * ctx.pixels[rows[:, 1]]
    ctx.marks(_violator_mark(ctx.style, radius), spots[ctx.viewport.contains(spots)])
    text = count(len(frame.violators), "KKT violator")
    sampled = f" ({len(rows):,} marked)" if len(rows) < len(frame.violators) else ""
    return [Entry(text + sampled, _violator_mark(ctx.style, 3 * ctx.style.scale))]


def _mark_working_set(ctx: Context, frame: StepFrame) -> list[Entry]:
    step, style = frame.state.step, ctx.style
    if not 0 < len(frame.working_set) <= _MOST_HIGHLIGHTED:
        return []
    ends, radius = ctx.pixels[frame.working_set], marker_reach(ctx) + 10 * style.scale
    if ends.shape[1] == 2:
        ctx.segments(ends[:, 0], ends[:, 1], style.stroke(HIGHLIGHT, 8, opacity=0.45))
    spots = ctx.pixels[np.unique(frame.working_set)]
    spots = spots[ctx.viewport.contains(spots, radius)]
    ctx.marks(Mark("circle", radius, HIGHLIGHT, None), spots, 0.22)
    ctx.marks(_highlight(style, radius), spots)
    if isinstance(step, PairStep):
        offset = np.array([0, radius + 9 * style.scale])
        sides = (-1, 1) if ends[0, 0, 1] <= ends[1, 0, 1] else (1, -1)  # away from each other
        own_names = ctx.scene.points.names[frame.working_set[:, 0]]  # which the chart's axes use too
        for name, own, spot, side in zip(("first", "second"), own_names, ends[:, 0], sides, strict=True):
            if ctx.viewport.contains(spot) and not own:
                inside = ctx.viewport.contains(spot + side * offset, -8 * style.scale)
                ctx.text(
                    name,
                    spot + (side if inside else -side) * offset,
                    ctx.theme.foreground,
                    11,
                    bold=True,
                    boxed=True,
                )
    if isinstance(step, SgdStep):
        text = f"the sampled {ctx.outcome.task.example_noun}"
    else:
        text = "this step's pair" if isinstance(step, PairStep | SingleStep) else "α changed"
    return [Entry(text, _highlight(style, 5.5 * style.scale))]


def mark_step(ctx: Context, frame: StepFrame) -> None:
    if not len(ctx.pixels):
        return
    style = ctx.style
    entries = _mark_violators(ctx, frame) + _mark_working_set(ctx, frame)
    if arrow := gradient_arrow(ctx, frame):
        (start, direction, name), stroke = arrow, style.stroke(ctx.theme.ghost, 2.6)
        ctx.arrows(start[None], (start + _ARROW * style.scale * direction)[None], stroke)
        entries.append(Entry(name, stroke))
    draw_corner_legend(ctx.painter, entries, ctx.box)
