"""The layers of a ranking: pairs as arrows, and the direction w with the items projected on it."""

import numpy as np

from svmviz.draw.marks import Mark
from svmviz.draw.style import Stroke, Style
from svmviz.draw.viewport import as_pairs
from svmviz.engine.data.arrays import Bools, Ints
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.points import marker_reach, value_labels
from svmviz.scene.layers import has_layer

MAX_ARROWS = 400  # of each kind; of more, an evenly spaced sample is drawn
MANY_PAIRS = 20_000  # from here on fewer arrows are drawn, since the points take long enough


def pair_stroke(style: Style, kind: str, opacity: float = 1.0) -> Stroke:
    theme = style.theme
    if kind == "plain":
        return style.stroke(theme.muted, 1.0, opacity=0.85 if opacity == 1 else 0.45 * opacity)
    if kind == "wrong":
        return style.stroke(theme.classes[1], 1.9, opacity=opacity)
    width, dashes = (1.9, ()) if kind == "free" else (1.3, (3.0, 2.0))
    return style.stroke(theme.foreground, width, dashes, opacity)


def _sample(chosen: Bools) -> Ints:
    indices = np.flatnonzero(chosen)
    most = MAX_ARROWS if len(chosen) < MANY_PAIRS else MAX_ARROWS // 4
    return indices[:: len(indices) // most + 1]


def pairs(ctx: Context) -> None:
    outcome = ctx.outcome
    if not len(outcome.pairs) or not ctx.shows("pairs") or not len(ctx.pixels):
        return
    wrong = outcome.wrong & ctx.shows("mistakes")
    free, bound = (chosen & ~wrong & ctx.shows("support") for chosen in (outcome.free, outcome.bound))
    kinds = {"plain": ~(free | bound | wrong), "bound": bound, "free": free, "wrong": wrong}
    for kind, chosen in kinds.items():
        ends = ctx.pixels[outcome.pairs[_sample(chosen)]]
        pen = pair_stroke(ctx.style, kind, min(1.0, max(0.25, 6 / np.sqrt(len(ends) + 1))))
        ctx.arrows(ends[:, 0], ends[:, 1], pen, marker_reach(ctx) + 3)
    middles = ctx.pixels[outcome.pairs[_sample(wrong)]].mean(axis=1)
    cross = Mark("cross", 0.8 * ctx.radius, None, ctx.theme.classes[1], ctx.radius / 2.5)
    ctx.marks_in_view(cross, middles)


def pair_values(ctx: Context) -> None:
    outcome = ctx.outcome
    if not (len(outcome.pairs) and ctx.shows("pairs")):
        return
    for index, text in value_labels(ctx, any_loss=True).items():
        better, worse = ctx.pixels[outcome.pairs[index]]
        spots = better + np.array([0.5, 0.36, 0.64, 0.25, 0.75])[:, None] * (worse - better)
        spots = spots[int(outcome.wrong[index]) :]  # the middle has the cross
        width, height = ctx.measure(text, 11)
        if (centre := ctx.line_label_space.claim(spots, width + 6, height)) is not None:
            ctx.text(text, centre, ctx.theme.foreground, 11, boxed=True)


def direction(ctx: Context) -> None:
    normal = ctx.outcome.normal
    if not has_layer(ctx.scene, "direction") or normal is None or not ctx.shows("direction"):
        return
    along = normal / ctx.viewport.scale  # at right angles to the contours, whatever the axes' scales
    along /= np.hypot(*along)
    middle = np.array([axis.mean() for axis in ctx.pixels.T])
    reach = ctx.pixels @ along - middle @ along
    feet = as_pairs(complex(*middle) + reach * complex(*along))
    colour, beyond = ctx.theme.ghost, 30 * ctx.style.scale
    if len(feet) <= 200:
        ctx.segments(ctx.pixels, feet, ctx.style.stroke(colour, 1.0, (1.5, 2.5), opacity=0.55))
    tail, head = middle + (reach.min() - beyond / 2) * along, middle + (reach.max() + beyond) * along
    ctx.arrows(tail[None], head[None], ctx.style.stroke(colour, 2.2))
    ctx.marks(
        Mark("circle", 0.6 * ctx.radius, colour, None),
        feet.compress(ctx.viewport.contains(feet), axis=0)[:2000],
    )
    if ctx.viewport.contains(head):
        ctx.text("w", head + 0.4 * beyond * along, colour, 14, bold=True)
