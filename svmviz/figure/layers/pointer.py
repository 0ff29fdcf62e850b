"""What follows the pointer: the point or pair under it, the hover text, and the selection."""

from dataclasses import replace

from svmviz.draw.events import nearest_within
from svmviz.draw.label_placement import thinned
from svmviz.draw.strokes import distances_to_segments
from svmviz.draw.viewport import Viewport, as_complex
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.results.predictor import Function
from svmviz.figure import captions, class_captions, probability
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import MAX_POINTS, Context
from svmviz.figure.layers.points import extent
from svmviz.figure.outcome import Outcome

_LAYERS_OF_A_MODEL = ("boundary", "margins", "band", "shading", "support", "slack", "mistakes", "direction")


def row_at(outcome: Outcome, viewport: Viewport, pixel: Floats, scale: float = 1.0) -> int | None:
    """The row, in the outcome's scene, of the point under a pixel."""
    places = outcome.places
    if not len(places):
        return None
    offsets = as_complex(viewport.to_pixels(places)) - complex(*pixel)
    distances = (offsets.real**2 + offsets.imag**2)[::-1]  # the newest point lies on top
    row = int(distances.argmin())
    reach = (16 if outcome.scene.points.kind == "images" else 8) * scale
    return len(places) - 1 - row if distances[row] <= reach**2 else None


def pair_at(outcome: Outcome, viewport: Viewport, pixel: Floats, scale: float = 1.0) -> int | None:
    """The index, among the outcome's pairs, of the arrow under a pixel."""
    if not (0 < len(outcome.pairs) <= 400 and len(outcome.places)):
        return None
    ends = viewport.to_pixels(outcome.places)[outcome.pairs]
    return nearest_within(distances_to_segments(pixel, ends[:, 0], ends[:, 1]), 4 * scale)


def is_on_tube(figure: Figure, viewport: Viewport, pixel: Floats) -> bool:
    """Whether a pixel is on an edge of the tube that can be dragged: not with ν, which finds ε."""
    outcome = figure.outcome
    if not (outcome.is_curve and figure.margins[0]) or outcome.scene.settings.nu is not None:
        return False
    edges = (viewport.to_pixels(lines[0]) for lines in figure.margins)
    return any(distances_to_segments(pixel, edge[:-1], edge[1:]).min() <= 5 for edge in edges)


def epsilon_at(curve: Function, place: Floats) -> float:
    """The ε, to three digits, that puts an edge of the tube at this place."""
    return float(f"{abs(place[1] - curve(place[None, :1].copy())[0]):.3g}")


def hover_lines(
    ctx: Context, outcome: Outcome, pointer: Floats, row: int | None, pair: int | None
) -> list[str]:
    """About the point in `row`, the pair, or else the place under the pointer.

    A model of which nothing is drawn is not reported either.
    """
    if not any(ctx.shows(layer) for layer in _LAYERS_OF_A_MODEL):
        outcome = replace(outcome, fit=None)
    if outcome.scene.is_multiclass:
        machine = ctx.machine.outcome if ctx.machine and outcome.fit else None
        lines = class_captions.hover_lines(outcome, machine, row, ctx.viewport.to_places(pointer))
    elif row is not None:
        lines = captions.about_point(outcome, row)
    elif pair is not None:
        lines = captions.about_pair(outcome, pair)
    else:
        lines = captions.about_place(outcome, ctx.viewport.to_places(pointer))
    if ctx.shows("probability") and outcome.fit:
        point = None if row is None else ctx.scene.points.items[row : row + 1]
        lines = lines + probability.hover_lines(
            (ctx.machine or ctx).outcome, point, ctx.viewport.to_places(pointer)
        )
    return lines


def selection(ctx: Context, ids: Ints, pair: tuple[int, int] | None) -> None:
    points, accent = ctx.scene.points, ctx.theme.accent
    if not len(ctx.pixels):
        return
    if len(ids):
        pixels = ctx.pixels_of(points.rows(ids[:: len(ids) // MAX_POINTS + 1]))
        pixels = pixels.compress(ctx.viewport.contains(pixels, 16), axis=0)
        pixels = pixels[thinned(pixels, 3 * ctx.radius)] if len(pixels) > 1500 else pixels
        ctx.mark_selected(pixels, extent(ctx) + 1.7 * ctx.radius)
    ends = ctx.pixels[points.rows(pair or ())]
    if len(ends) == 2:
        ctx.segments(ends[:1], ends[1:], ctx.style.stroke(accent, 9, opacity=0.35))
