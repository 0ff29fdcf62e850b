"""The parts of the canvas that depend on the viewport: contours, shading and convex hulls."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from svmviz.draw.axis import number_ticks
from svmviz.draw.viewport import Viewport
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.geometry import hulls
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.results.functions import Expansion
from svmviz.engine.results.multiclass import Classes, MulticlassFunction
from svmviz.engine.results.predictor import Predictor, PreprocessedFunction
from svmviz.figure import contours, probability, regions
from svmviz.figure.contours import Lines
from svmviz.figure.field import LARGEST, Field, Sampler, band_cover, shades
from svmviz.figure.line_graph import LineGraph, line_graph
from svmviz.figure.outcome import Outcome, loss_has_margin
from svmviz.figure.regions import Regions
from svmviz.scene.layers import shows


@dataclass(frozen=True, eq=False)
class Separation:
    hulls: tuple[Floats, ...]  # of each class
    overlap: Floats  # the corners of what lies in both; none if they are apart
    bridge: Floats | None  # the shortest segment between them, if they are apart


@dataclass(frozen=True)
class Errors:
    """Shares of misclassified points; None where there is no model, or no test point."""

    training: float | None = None
    test: float | None = None


@dataclass(frozen=True)
class Comparison:
    """What is reported of a baseline beside the SVM."""

    name: str  # of the baseline
    index: int  # among the figure's ghosts, which decides its colour
    errors: Errors
    note: str  # why it has no model or did not converge, or what else there is to say of it


@dataclass(frozen=True, eq=False)
class Figure:
    outcome: Outcome
    viewport: Viewport | None = None  # the view that it was computed for
    fine: bool = False
    boundary: Lines = field(
        default_factory=list
    )  # f = threshold, the borders of the regions, or the regression curve
    margins: tuple[Lines, Lines] = ([], [])  # f = −1 and f = +1, or the lower and upper edge of the tube
    levels: Sequence[tuple[float, Lines]] = ()  # ranking: contours of the score
    shades: NDArray[np.uint16] | None = None
    sampled: Field | None = None  # f over the view, with two classes
    similarity: tuple[int, float, float] | None = None  # the shades show K(x, ·): x's row, and the range
    ghosts: Sequence[tuple[str, Lines]] = ()
    ghost_models: Sequence[Predictor | None] = ()  # one for each of `ghosts`
    comparisons: Sequence[Comparison] = ()  # of those ghosts that are baselines
    probabilities: Sequence[tuple[float, Lines]] = ()  # contours of a calibrated model
    separation: Separation | None = None
    graph: LineGraph | None = None  # over a number line
    regions: Regions | None = None  # with three or more classes
    machine: "Figure | None" = None  # the two-class figure of a chosen machine, drawn in place of the regions

    @property
    def sides(self) -> Classes | None:
        """The classes of the chosen machine."""
        return self.machine.outcome.sides if self.machine else None


def _curve_figure(figure: Figure, viewport: Viewport) -> Figure:
    outcome = figure.outcome
    assert outcome.function is not None
    line = contours.curve(outcome.function, viewport, outcome.places[:, 0], figure.fine)
    tube = np.array([0.0, outcome.epsilon])
    margins = ([line - tube], [line + tube]) if loss_has_margin(outcome.scene) else ([], [])
    return replace(figure, boundary=[line], margins=margins)


def _lines(outcome: Outcome, sampled: Field, viewport: Viewport, levels: Sequence[float]) -> list[Lines]:
    assert outcome.function is not None
    if outcome.normal is not None:
        return contours.straight(outcome.function, outcome.normal, viewport, levels)
    return contours.traced(sampled, levels)


def level_lines(figure: Figure, level: float) -> Lines:
    """Where f has this value, in a figure of two classes."""
    if figure.sampled is None or figure.viewport is None:
        return []
    return _lines(figure.outcome, figure.sampled, figure.viewport, [level])[0]


def _class_figure(figure: Figure, viewport: Viewport, sampled: Field) -> Figure:
    outcome, scene, values = figure.outcome, figure.outcome.scene, sampled.values
    heights = (scene.threshold, -1, 1) if loss_has_margin(scene) else (scene.threshold,)
    boundary, *margins = _lines(outcome, sampled, viewport, heights)
    is_curved = outcome.normal is None and not outcome.on_line
    if is_curved and outcome.function and (figure.fine or len(outcome.places) <= 300):
        boundary = contours.with_islands(
            boundary, outcome.function, sampled, outcome.places, outcome.decision, scene.threshold
        )
    excess = values - scene.threshold
    tone, cover = excess / (np.abs(excess) + 1.0), band_cover(values) if margins else None
    if sigmoid := probability.sigmoid_of(outcome):
        levels, tone = probability.decision_levels(sigmoid), 2 * sigmoid(values) - 1
        lines = _lines(outcome, sampled, viewport, list(levels.values()))
        figure = replace(figure, probabilities=list(zip(levels, lines, strict=True)))
    below, above = margins or ([], [])
    return replace(
        figure, boundary=boundary, margins=(below, above), shades=shades(tone, cover), sampled=sampled
    )


def _outline_figure(figure: Figure, viewport: Viewport, sampled: Field) -> Figure:
    """The outline of a one-class model, with the inside shaded. f has no margin to give it a scale."""
    outcome, inside = figure.outcome, np.maximum(sampled.values, 0.0)
    tone = -inside / (inside + (0.1 * float(np.abs(outcome.decision).max()) or 1.0))
    return replace(figure, boundary=_lines(outcome, sampled, viewport, (0,))[0], shades=shades(tone))


def _score_figure(figure: Figure, viewport: Viewport, sampled: Field) -> Figure:
    """Contours of a ranking score, at whole numbers where possible, since a pair's margin is 1."""
    outcome = figure.outcome
    low, high = float(outcome.decision.min()), float(outcome.decision.max())
    middle, spread = (low + high) / 2, high - low
    if spread <= 1e-9 * max(1.0, abs(middle)):
        return figure
    first = max(float(sampled.values.min()), middle - 2 * spread)
    last = min(float(sampled.values.max()), middle + 2 * spread)
    most = min(14.0, last - first) if last - first > 3 else 6.0
    levels = [value for value, _ in number_ticks(first, last, most)] if last > first else []
    lines = _lines(outcome, sampled, viewport, levels)
    tone = np.tanh((sampled.values - middle) / spread * 1.5)
    return replace(figure, levels=list(zip(levels, lines, strict=True)), shades=shades(tone))


_FIGURES = {"classes": _class_figure, "pairs": _score_figure, "none": _outline_figure}


def _line_figure(figure: Figure, viewport: Viewport, graph: LineGraph) -> Figure:
    """The figure of an f that is the same at every height. Where f has no value, nothing is shaded."""
    (f,) = graph.machines.clip(-LARGEST, LARGEST)
    if not (known := np.isfinite(f)).any():
        return figure
    values = np.tile(np.interp(graph.xs, graph.xs[known], f[known]), (2, 1))
    sampled = Field(graph.xs, np.array(viewport.limits[2:]), values)
    figure = _FIGURES[figure.outcome.model_type.supervision](figure, viewport, sampled)
    if figure.shades is None:
        return figure
    return replace(figure, shades=np.where(known, figure.shades, shades(np.zeros(1))))


def _with_similarity(figure: Figure, row: int, viewport: Viewport) -> Figure:
    outcome = figure.outcome
    if outcome.kernel is None or not outcome.on_plane:
        return figure
    preprocessor = outcome.preprocessor
    around_row = Expansion(outcome.kernel, preprocessor(outcome.places[[row]]), np.ones(1), 0.0)
    with np.errstate(over="ignore", invalid="ignore"):
        values = PreprocessedFunction(preprocessor, around_row).grid(*viewport.nodes(4.0))
    values = np.nan_to_num(values)
    around = shades(values / (np.abs(values).max() or 1.0))
    return replace(figure, shades=around, similarity=(row, float(values.min()), float(values.max())))


def iter_figure(
    outcome: Outcome,
    viewport: Viewport,
    fine: bool = True,
    sampler: Sampler | None = None,
    selected: int | None = None,
    machine: Outcome | None = None,
) -> Generator[None, None, Figure]:
    """Compute the figure. With the id of a `selected` point x, the shading shows K(x, ·)."""
    if machine is not None:
        return Figure(
            outcome,
            viewport,
            fine,
            machine=(yield from iter_figure(machine, viewport, fine, sampler, selected)),
        )
    figure = Figure(outcome, viewport, fine, separation=separation(outcome))
    if outcome.function is None:
        return figure
    if outcome.is_curve:
        return _curve_figure(figure, viewport)
    if outcome.on_line:
        figure = replace(figure, graph=line_graph(outcome, viewport.nodes(1.0 if fine else 3.0)[0]))
    sampler = sampler or Sampler()
    if isinstance(outcome.function, MulticlassFunction):
        with_lines = shows(outcome.scene, "machine_lines")
        traced = yield from regions.trace(outcome.function, viewport, fine, sampler, with_lines)
        figure = replace(figure, regions=traced, boundary=traced.borders)
        if fine:  # they need a grid of their own, which would slow a drag
            figure = replace(
                figure, probabilities=(yield from probability.multiclass_contours(outcome, viewport))
            )
    elif figure.graph:
        figure = _line_figure(figure, viewport, figure.graph)
    else:
        sampled = yield from sampler.sample(outcome.function.grid, viewport, fine)
        figure = _FIGURES[outcome.model_type.supervision](figure, viewport, sampled)
    for row in outcome.scene.points.rows([] if selected is None else [selected]):
        figure = _with_similarity(figure, int(row), viewport)
    return figure


def ghost_lines(
    ghost: Outcome, viewport: Viewport, fine: bool, sampler: Sampler
) -> Generator[None, None, Lines]:
    """The boundary or curve of a pinned model; in ranking, the contour of the median score."""
    if ghost.function is None:
        return []
    if ghost.is_curve:
        return [contours.curve(ghost.function, viewport, ghost.places[:, 0], fine)]
    if isinstance(ghost.function, MulticlassFunction):
        return (yield from regions.trace(ghost.function, viewport, fine, sampler)).borders
    if ghost.scene.is_multiclass:
        return (
            yield from regions.borders_of_scores(
                ghost.function, ghost.scene.class_count, viewport, fine, sampler
            )
        )
    level = 0.0 if 0 in ghost.task.levels else float(np.median(ghost.decision))
    if ghost.normal is not None:
        return contours.straight(ghost.function, ghost.normal, viewport, [level])[0]
    sampled = yield from sampler.sample(ghost.function.grid, viewport, fine)
    return contours.traced(sampled, [level])[0]


def has_whiskers(outcome: Outcome) -> bool:
    """Whether slack is a true length on the canvas."""
    if outcome.is_curve:
        return outcome.model is not None
    return outcome.normal is not None and bool(outcome.scene.classes) and loss_has_margin(outcome.scene)


def whiskers(outcome: Outcome, rows: Ints) -> tuple[Floats, Floats]:
    """The ends of the segments that show slack: from each point to its margin, or to the tube."""
    scene = outcome.scene
    if not has_whiskers(outcome):
        return np.empty((0, 2)), np.empty((0, 2))
    if outcome.normal is None:
        tube = outcome.epsilon if loss_has_margin(scene) else 0.0
        starts, fitted = outcome.places[rows], outcome.decision[rows]
        return starts, np.column_stack([starts[:, 0], fitted + tube * np.sign(starts[:, 1] - fitted)])
    w = outcome.normal * outcome.units  # the shortest way to the margin is along w, in the model's units
    length = np.hypot(*w)
    distances = scene.points.signs[rows] * outcome.slack[rows] / length
    return outcome.places[rows], outcome.places[rows] + np.outer(distances, w / length * outcome.units)


def separation(outcome: Outcome) -> Separation | None:
    """The convex hulls of the classes, if their layer is on or they explain why there is no hard margin."""
    fit, points = outcome.fit, outcome.scene.points
    failed = fit and fit.status == "not_separable" and kernel_type_of(fit.settings).is_linear
    failed = failed and outcome.scene.settings.nu is None
    wanted = shows(outcome.scene, "hulls") or (failed and (outcome.on_plane or outcome.on_line))
    if not (wanted and outcome.scene.classes and len(outcome.places)):
        return None
    trained, units = points.trained & outcome.scene.usable, outcome.units
    each = tuple(
        hulls.convex_hull(outcome.places[trained & (points.labels == label)])
        for label in range(outcome.scene.class_count)
    )
    if outcome.scene.is_multiclass:
        return Separation(each, np.empty((0, 2)), None)
    below, above = each
    bridge = hulls.shortest_segment(below / units, above / units)
    overlap = hulls.intersection(below / units, above / units) * units
    return Separation(each, overlap, None if bridge is None else bridge * units)
