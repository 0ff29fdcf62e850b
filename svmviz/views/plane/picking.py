"""The point or the pair under the pointer, and the marks on those that are selected."""

from svmviz.draw.events import nearest_within
from svmviz.draw.label_placement import thinned
from svmviz.draw.strokes import distances_to_segments
from svmviz.draw.viewport import Viewport, as_complex
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.figure.layers.context import MAX_POINTS, Context
from svmviz.figure.layers.points import marker_reach
from svmviz.figure.outcome import Outcome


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


def paint_selection(ctx: Context, ids: Ints, pair: tuple[int, int] | None) -> None:
    points, accent = ctx.scene.points, ctx.theme.accent
    if not len(ctx.pixels):
        return
    if len(ids):
        pixels = ctx.pixels_of(points.rows(ids[:: len(ids) // MAX_POINTS + 1]))
        pixels = pixels.compress(ctx.viewport.contains(pixels, 16), axis=0)
        pixels = pixels[thinned(pixels, 3 * ctx.radius)] if len(pixels) > 1500 else pixels
        ctx.mark_selected(pixels, marker_reach(ctx) + 1.7 * ctx.radius)
    ends = ctx.pixels[points.rows(pair or ())]
    if len(ends) == 2:
        ctx.segments(ends[:1], ends[1:], ctx.style.stroke(accent, 9, opacity=0.35))
