"""The dual plot: each signed α, the constraint Σαy = 0, and w as a sum of terms."""

from dataclasses import dataclass

import numpy as np

from svmviz.draw.axis import Axis, counting_ticks
from svmviz.draw.box import Box
from svmviz.draw.chart import Chart
from svmviz.draw.events import Pointer, nearest_within
from svmviz.draw.layout import Part, Row, Tiles
from svmviz.draw.marks import point_mark
from svmviz.draw.numerals import count, number
from svmviz.draw.plot import DASHES, Plot
from svmviz.draw.strokes import distances_to_segments
from svmviz.draw.style import Stroke
from svmviz.draw.viewport import around
from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.model_type import ModelType, model_type_of
from svmviz.engine.results.fit import Fit
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import one_step
from svmviz.tasks.base import task_of
from svmviz.views.dots import MOST_DRAWN, Dots, LinkedChart, require_machine, sample, trained_example_rows
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View

_MOST_ARROWS = 150  # a longer chain is drawn as one line


@dataclass(frozen=True, eq=False)
class Chain:
    """w = Σ αᵢyᵢxᵢ drawn as vectors head to tail from the origin, in the first two coordinates."""

    examples: Ints  # those with α > 0, in the order of the chain
    joints: Floats  # one more than there are examples
    columns: int  # of w


@dataclass(frozen=True, eq=False)
class DualPicture:
    model_type: ModelType
    dots: Dots  # at (the example's number, its signed α)
    limit: float | None  # the bound on α, if it is finite and the same for all
    totals: tuple[float, float]  # Σα over those that pull f down, then up
    chain: Chain | None
    caption: str


def _chain(fit: Fit, signed: Floats) -> Chain:
    """Order the terms so that the two signs alternate, which keeps the partial sums small."""
    used = np.flatnonzero(signed)
    ups, downs = np.cumsum(np.maximum(signed[used], 0)), np.cumsum(np.maximum(-signed[used], 0))
    used = used[np.argsort(np.where(signed[used] > 0, ups, downs) - np.abs(signed[used]) / 2, kind="stable")]
    terms = signed[used, None] * fit.examples.scores(fit.examples.items[:, :2])[used]
    joints = np.vstack([np.zeros(terms.shape[1]), np.cumsum(terms, axis=0)])
    return Chain(used, joints, fit.examples.items.shape[1])


def _caption(fit: Fit, totals: tuple[float, float], drawn: int) -> str:
    task, total = task_of(fit.model_type), len(fit.alpha)
    parts = [f"α > 0 for {np.count_nonzero(fit.alpha):,} of {count(total, task.example_noun)}."]
    if not task.coefficients_cancel or abs(totals[1] - totals[0]) <= 1e-9 * max(totals):
        parts.append(task.balance_note.format(total=number(totals[1])))
    else:
        parts.append(
            f"Σ{task.coefficient_symbol} is {number(totals[1] - totals[0])}; it is 0 at the optimum."
        )
    if fit.w is None:
        parts.append("With this kernel w lies in feature space, so its terms are not drawn.")
    elif len(fit.w) > 2:
        parts.append(f"Of w's {len(fit.w):,} coordinates the first two are drawn.")
    if fit.w is not None and fit.preprocessor.changes_units:
        parts.append(f"w and x are in {fit.preprocessor.units_name}.")
    if drawn < total:
        parts.append(f"A sample of {drawn:,} is drawn.")
    return " ".join(parts)


def dual_picture(outcome: Outcome) -> DualPicture:
    fit = require_machine(outcome)
    if not fit.has_support:
        if not solver_of(fit.settings).is_exact:
            raise InputError("sgd works on w itself and has no α. Choose the smo solver to see the dual.")
        raise InputError("The square loss has no support vectors. Choose the epsilon loss to see the dual.")
    rows, signed = trained_example_rows(outcome), outcome.task.signed_alpha(fit)
    numbers = 1 + np.arange(len(outcome.alpha))[outcome.task.example_indices(rows[:, 0], rows)]
    labels = outcome.task.pulls_up(fit)
    support = sample(np.flatnonzero(signed), 3 * MOST_DRAWN // 4 if len(rows) > MOST_DRAWN else MOST_DRAWN)
    drawn = np.union1d(support, sample(np.flatnonzero(signed == 0), MOST_DRAWN - len(support)))
    ids = outcome.scene.points.ids[rows]
    dots = Dots(np.column_stack([numbers, signed]), ids, labels.astype(np.int64), signed == 0, drawn)
    uppers = fit.upper[fit.upper > 0]
    bound = model_type_of(fit.equivalent).alpha_bound(fit.equivalent)
    limit = bound if np.isfinite(bound) and (uppers == bound).all() else None
    totals = float(np.maximum(-signed, 0).sum()), float(np.maximum(signed, 0).sum())
    chain = None if fit.w is None else _chain(fit, signed)
    return DualPicture(outcome.model_type, dots, limit, totals, chain, _caption(fit, totals, len(drawn)))


class StemChart(LinkedChart):
    name = "dual_stems"
    description = "Each line is one α: upwards if it raises f, downwards if it lowers f."
    stretch = 11
    picture: DualPicture

    @property
    def bound(self) -> float | None:
        """C, unless it is so far off that it would flatten the stems."""
        limit, largest = self.picture.limit, float(np.abs(self.dots.places[:, 1]).max())
        return limit if limit and limit < 5 * (largest or np.inf) else None

    def axes(self) -> tuple[Axis, Axis]:
        model_type, (numbers, signed) = self.picture.model_type, self.dots.places.T
        top, padding = 1.14 * (self.bound or float(np.abs(signed).max()) or 1.0), 0.6 + 0.015 * numbers[-1]
        x = Axis(1 - padding, numbers[-1] + padding, task_of(model_type).example_noun, counting_ticks)
        return x, Axis(
            -top * (1 if task_of(model_type).coefficients_cancel else 0.08),
            top,
            task_of(model_type).coefficient_symbol,
        )

    def draw(self, plot: Plot) -> None:
        dots, style = self.dots, plot.style
        if dots.hollow.any():
            plot.add_to_legend(point_mark(style, 0, 4 * style.scale, hollow=True), "α = 0")
        plot.reference_lines(ys=[0])
        if bound := self.bound:
            label = f"α = {task_of(self.picture.model_type).bound_symbol}"
            plot.reference_lines(style.stroke(plot.theme.muted, 1, DASHES), ys=[-bound, bound], label=label)
        few = len(dots.drawn) < 200
        for label_index, colour in enumerate(plot.theme.classes):
            own = (dots.labels[dots.drawn] == label_index) & ~dots.hollow[dots.drawn]
            xs, ys = dots.places[dots.drawn[own]].T
            stroke = style.stroke(colour, 1.5) if few else Stroke(colour, 1, opacity=0.25)
            plot.segments(plot.to_pixels(xs, 0), plot.to_pixels(xs, ys), stroke)
        self.draw_dots(plot, 3.5)


class BalanceChart(Chart):
    """The negative and the positive dual coefficients, as two stacked bars."""

    name = "dual_balance"
    description = "The sum of the α that lower f, and of those that raise it. The two sums are equal."
    stretch, tallest = 3, 5.0

    def __init__(self, picture: DualPicture, selected: Ints) -> None:
        self.picture, self.selected = picture, selected

    def axes(self) -> tuple[Axis, Axis]:
        return Axis.categorical("−+", "sign"), Axis(0, 1.05 * max(self.picture.totals) or 1, ticks=None)

    def draw(self, plot: Plot) -> None:
        dots, theme, stroke = self.picture.dots, plot.theme, plot.style.stroke(plot.theme.foreground, 1.2)
        for side, total in enumerate(self.picture.totals):
            stacked = np.flatnonzero(np.sign(dots.places[:, 1]) == 2 * side - 1)
            levels = np.r_[0, np.cumsum(np.abs(dots.places[stacked, 1]))]
            lefts, rights = plot.to_pixels(side - 0.37, levels), plot.to_pixels(side + 0.37, levels)
            plot.painter.rectangle(Box.between(lefts[-1], rights[0]), theme.classes[side])
            for index in sample(np.flatnonzero(np.isin(stacked, self.selected)), 200):
                plot.painter.rectangle(Box.between(lefts[index + 1], rights[index]), theme.accent)
            if len(stacked) < plot.box.height / 3:
                plot.segments(lefts[1:-1], rights[1:-1], plot.style.stroke(theme.background, 1))
            plot.curve([side - 0.5, side + 0.5], total, stroke)
            plot.text(
                number(total, 3), plot.to_pixels(side, plot.y.high / 2), theme.foreground, 11, boxed=True
            )
        plot.add_to_legend(stroke, "Σα")


class TermChart(LinkedChart):
    """w as the vector sum of one term for each support vector."""

    name = "dual_terms"
    description = "Each arrow is the term of one support vector. Their sum is w. Click one to select it."
    stretch, aspect = 10, 1.2

    def show(self, picture: DualPicture, chain: Chain) -> "TermChart":
        """With one column the terms are numbers, so they are set one above another."""
        self.dots, self.examples, self.equal_scales = picture.dots, chain.examples, chain.columns > 1
        self.partial_sums = np.c_[chain.joints, np.arange(len(chain.joints))][:, :2]
        self._label = f"w = Σ {task_of(picture.model_type).w_term}"
        return self

    def axes(self) -> tuple[Axis, Axis]:
        left, right, bottom, top = around(self.partial_sums, 0.1)
        if self.equal_scales:
            return Axis(left, right, "w₁"), Axis(bottom, top, "w₂")
        return Axis(left, right, "w"), Axis(bottom, top, "terms added", counting_ticks)

    def draw(self, plot: Plot) -> None:
        style, pixels = plot.style, plot.viewport.to_pixels(self.partial_sums)
        plot.reference_lines(xs=[0], ys=[0] if self.equal_scales else [])
        marked = sample(np.flatnonzero(np.isin(self.examples, self.selected)), _MOST_ARROWS)
        plot.segments(pixels[marked], pixels[marked + 1], style.stroke(plot.theme.accent, 8, opacity=0.4))
        if len(self.examples) > _MOST_ARROWS:
            kept = np.unique(np.linspace(0, len(self.examples), 600).astype(np.int64))
            plot.lines([self.partial_sums[kept]], Stroke(plot.theme.muted, 1))
        else:
            for label, colour in enumerate(plot.theme.classes):
                terms = np.flatnonzero(self.dots.labels[self.examples] == label)
                plot.arrows(pixels[terms], pixels[terms + 1], style.stroke(colour, 1.2))
        tail = pixels[:1] if self.equal_scales else np.array([[pixels[0, 0], pixels[-1, 1]]])
        stroke = style.stroke(plot.theme.foreground, 2.4)
        plot.arrows(tail, pixels[-1:], stroke)
        plot.add_to_legend(stroke, self._label)

    def dot_at(self, pointer: Pointer) -> int | None:
        assert self.viewport is not None
        pixels = self.viewport.to_pixels(self.partial_sums)
        distances = distances_to_segments(pointer.pixel, pixels[:-1], pixels[1:])
        nearest = nearest_within(distances, 6 * self.document.style.scale)
        return None if nearest is None else int(self.examples[nearest])

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        """Its arrows are not at the dots' places, so a box selects nothing."""


@register
class DualView(View[DualPicture]):
    name, title, group = "dual", "Dual variables", "optimum"
    summary = "The α of each point, and w as a sum over the support vectors"
    of_machine = True

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.stems, self.terms = StemChart(self.document), TermChart(self.document)

    def job(self) -> Steps:
        return one_step(dual_picture, self.outcome)

    def content(self, picture: DualPicture) -> Part:
        self.stems.picture, self.stems.dots = picture, picture.dots
        balance = (
            BalanceChart(picture, self.stems.selected)
            if task_of(picture.model_type).coefficients_cancel
            else None
        )
        alphas = Row(self.stems, balance, stretch=13)
        alphas.aspect = 1.7
        return Tiles(alphas, self.terms.show(picture, picture.chain) if picture.chain else None)

    def caption(self, picture: DualPicture) -> str:
        return picture.caption

    def hint(self) -> str:
        return LinkedChart.HINT
