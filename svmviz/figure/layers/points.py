"""The layers that show the points: markers, rings, slack and mistakes."""

import numpy as np

from svmviz.draw.box import Box
from svmviz.draw.label_placement import thinned
from svmviz.draw.marks import cross_mark, point_mark, ring_mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.figure.captions import point_name, shortened
from svmviz.figure.figure import has_whiskers, whiskers
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.items import image_colours
from svmviz.figure.outcome import slack_symbol
from svmviz.scene.layers import has_layer

RING_SIZES = 6
MAX_LABELS = 120  # that are tried in one frame
_MOST_LETTERS = 12  # so few one-letter names are those of a lesson or a problem sheet, and must be seen
_MOST_SEARCHED = 20_000  # points, among which a few may have names
MAX_THUMBNAILS = 400


def has_thumbnails(ctx: Context) -> bool:
    return ctx.scene.points.kind == "images" and ctx.in_view.sum() <= MAX_THUMBNAILS


def _shown(ctx: Context) -> Bools:
    return np.where(ctx.scene.points.held_out, ctx.shows("test"), ctx.shows("points"))


def _thumbnail_mask(ctx: Context) -> Bools:
    """The points drawn as thumbnails: as many as hide no other thumbnail. The rest get plain markers."""
    thumbnail, pixels = np.zeros(len(ctx.scene.points), bool), ctx.pixels
    for row in ctx.rows(_shown(ctx)) if has_thumbnails(ctx) else ():
        thumbnail[row] = (np.abs(pixels[thumbnail] - pixels[row]).max(axis=1) > 5.6 * ctx.radius).all()
    return thumbnail


def marker_reach(ctx: Context) -> float:
    """How far a marker reaches from its middle."""
    return ctx.radius * (3.3 if has_thumbnails(ctx) else 1.0)


def _ring_radii(ctx: Context, shares: Floats, thumbnail: Bools, emphasis: float) -> Floats:
    """The radii grow with the square root of α, given as a fraction of the largest."""
    size = np.rint(np.sqrt(shares) * (RING_SIZES - 1)) / (RING_SIZES - 1)
    return np.where(thumbnail, marker_reach(ctx), ctx.radius) + ctx.radius * (0.55 + 0.85 * size * emphasis)


def slack_whiskers(ctx: Context) -> None:
    if not ctx.shows("slack") or not has_whiskers(ctx.outcome):
        return
    rows = np.flatnonzero(ctx.outcome.has_slack)
    if len(rows) > 800:
        rows = ctx.rows(ctx.outcome.has_slack)
        rows = rows[thinned(ctx.pixels_of(rows), 12.0)]
    starts, ends = (ctx.viewport.to_pixels(places) for places in whiskers(ctx.outcome, rows))
    labels = ctx.scene.labels[rows] + ctx.outcome.is_curve  # a curve's whiskers have the colour of its tube
    emphasis = ctx.emphasis(int(np.count_nonzero(ctx.viewport.contains(starts))))
    width, opacity = 1.0 + 0.5 * (emphasis == 1), max(0.2, 0.8 * emphasis)
    for label, colour in enumerate(ctx.theme.classes if len(starts) else ()):
        pen = ctx.style.stroke(colour, width, opacity=opacity)
        ctx.segments(starts[labels == label], ends[labels == label], pen, blocks_labels=emphasis == 1)


def rings(ctx: Context) -> None:
    if not ctx.shows("support") or not ctx.outcome.machine:
        return
    largest = ctx.outcome.machine.alpha.max()
    weight, thumbnail = min(1.0, ctx.radius / ctx.style.scale / 4.5), _thumbnail_mask(ctx)
    for bound, chosen in ((True, ctx.outcome.bound), (False, ctx.outcome.free)):
        rows = ctx.rows(ctx.outcome.on_points(chosen), cell=3 * ctx.radius)
        emphasis = round(ctx.emphasis(len(rows)), 1)
        radii = _ring_radii(ctx, ctx.outcome.alpha[rows] / (largest or 1), thumbnail[rows], emphasis)
        for radius in sorted(set(radii.tolist())):
            mark = ring_mark(ctx.style, radius, bound, min(weight, 0.6 + 0.4 * emphasis))
            ctx.marks(mark, ctx.pixels_of(rows[radii == radius]), opacity=max(0.65, emphasis))


def _thumbnails(ctx: Context, thumbnail: Bools) -> None:
    points, half = ctx.scene.points, 2.4 * ctx.radius
    for row in ctx.rows(thumbnail):
        x, y = ctx.pixels[row].tolist()
        box = Box(x - half, y - half, 2 * half, 2 * half)
        ctx.painter.image(image_colours(points.items[row]), box)
        dashes = (1.5, 1.0) if points.held_out[row] else ()
        ctx.painter.rectangle(
            box, None, ctx.style.stroke(ctx.style.class_colour(points.labels[row]), 2, dashes)
        )
    for label in np.unique(
        points.labels
    ).tolist():  # a badge, since colour alone must not tell the classes apart
        rows = ctx.rows((points.labels == label) & thumbnail)
        ctx.marks(point_mark(ctx.style, label, 0.8 * ctx.radius), ctx.pixels[rows] - half)


def markers(ctx: Context) -> None:
    thumbnail = _thumbnail_mask(ctx)
    points, labels = ctx.scene.points, ctx.scene.labels
    unused = points.weights == 0
    if ctx.figure.sides:
        unused |= ~ctx.figure.sides.includes(labels)
    for layer, hollow in (("test", True), ("points", False)):
        if not ctx.shows(layer) or (hollow and not points.held_out.any()):
            continue
        # Thinning all classes at once keeps any from covering another where they mix.
        rows = ctx.rows((points.held_out == hollow) & ~thumbnail, cell=1.2 * ctx.radius)
        own_labels = labels[rows]
        for label in np.bincount(own_labels).nonzero()[0].tolist():
            class_rows = rows.compress(own_labels == label)
            absent = unused[class_rows]
            mark = point_mark(ctx.style, label, ctx.radius, hollow)
            ctx.marks(mark, ctx.pixels_of(class_rows[~absent]))
            if absent.any():
                ctx.marks(mark, ctx.pixels_of(class_rows[absent]), opacity=0.3)
    if thumbnail.any():
        _thumbnails(ctx, thumbnail)


def mistakes(ctx: Context) -> None:
    if ctx.shows("mistakes"):
        rows = ctx.rows(ctx.outcome.on_points(ctx.outcome.wrong) & _shown(ctx), cell=4 * ctx.radius)
        ctx.marks(cross_mark(ctx.style, marker_reach(ctx)), ctx.pixels[rows])


def _rounded(value: float) -> str:
    if abs(1000 * value % 10 - 5) < 1e-4 and value < 100:  # two points with 0.125 must not round apart
        return f"{value:.3f}"
    return f"{value:.2f}" if 0.005 <= value < 100 else number(value, 2)


def value_labels(ctx: Context, in_view: Bools | bool = True, any_loss: bool = False) -> dict[int, str]:
    """The α and ξ to write beside each example, by its index, with the largest slack first.

    Among many, ξ is written only if it was asked for by name. Zooming in brings it back.
    """
    outcome, machine = ctx.outcome, ctx.outcome.machine
    if not machine or machine.status == "running":  # the values would hide what is marked at a solver's step
        return {}
    symbol = slack_symbol(ctx.scene)
    with_alpha = (outcome.free | outcome.bound) & in_view & ctx.shows("alpha_values")
    with_slack = outcome.has_slack & in_view & (ctx.shows("slack_values") and (any_loss or symbol == "ξ"))
    with_slack &= ctx.emphasis(int(np.count_nonzero(with_slack))) == 1 or "slack_values" in ctx.scene.layers
    indices = np.flatnonzero(with_alpha | with_slack)
    if len(indices) > (10 * MAX_LABELS if ctx.figure.fine else MAX_LABELS // 3):
        return {}
    return {
        index: " ".join(
            [f"α={_rounded(outcome.alpha[index])}"] * int(with_alpha[index])
            + [f"{symbol}={_rounded(outcome.slack[index])}"] * int(with_slack[index])
        )
        for index in indices[np.argsort(-outcome.slack[indices])][:MAX_LABELS].tolist()
    }


def values(ctx: Context) -> None:
    outcome = ctx.outcome
    if has_layer(ctx.scene, "pairs") or not (outcome.machine and (labels := value_labels(ctx, ctx.in_view))):
        return
    gap = marker_reach(ctx) + ctx.radius * (
        1.4 if ctx.shows("support") and outcome.machine.has_support else 0.3
    )
    ctx.label_space.take_spots(ctx.pixels[ctx.rows(outcome.free | outcome.bound)], gap)
    for row, text in labels.items():
        ctx.label(text, ctx.pixels[row], gap + 2, ctx.theme.foreground)


def item_names(ctx: Context) -> None:
    """The names of named or ranked points, the strings themselves, and weights other than 1."""
    points, ranking = ctx.scene.points, has_layer(ctx.scene, "pairs")
    # The first letters of a long string do not identify it.
    strings = points.items[:50] if points.kind == "strings" else ()
    legible = len(strings) and np.median([len(text) for text in strings]) <= 24
    is_named = points.names != "" if len(points) <= _MOST_SEARCHED else np.zeros(len(points), bool)
    named = np.count_nonzero(is_named)
    is_named &= named <= MAX_LABELS
    rows = ctx.rows(_shown(ctx) & (is_named | (points.weights != 1) | bool(ranking or legible)))
    if len(rows) > 3 * MAX_LABELS:
        return
    for row in rows[:MAX_LABELS]:
        parts = [point_name(ctx.scene, row)] if ranking or is_named[row] else []
        parts += [shortened(points.items[row], 14)] if legible else []
        parts += [f"×{number(points.weights[row], 3)}"] if points.weights[row] != 1 else []
        gap = marker_reach(ctx) + ctx.radius * (0.3 if ranking else 1.2)
        colour = ctx.theme.foreground if ranking or is_named[row] else ctx.theme.muted
        if is_named[row] and named <= _MOST_LETTERS and len(points.names[row]) == 1:
            ctx.label(" ".join(parts), ctx.pixels[row], gap + 2, colour, 16, bold=True, always=True)
        else:
            ctx.label(" ".join(parts), ctx.pixels[row], gap, colour)
