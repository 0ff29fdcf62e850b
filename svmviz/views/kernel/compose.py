"""Examples of the rules that make kernels, and the Gaussian built from its Taylor series."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated

import msgspec
import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.chart import Chart
from svmviz.draw.layout import Column, Part, Tiles
from svmviz.draw.numerals import count, number
from svmviz.draw.plot import Plot
from svmviz.draw.table import Table, TableLine
from svmviz.draw.text import Text
from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Steps
from svmviz.live.recomputation import one_step
from svmviz.scene.setting_controls import SliderScale
from svmviz.scene.training import inputs
from svmviz.views.controls import Control, Slider
from svmviz.views.registry import register
from svmviz.views.view import Surroundings, View, ViewOptions

MOST_TERMS = 16
ANCHOR = 1.5  # z lies here on the first axis
LINE = np.linspace(-2.0, 5.0, 211)  # and x runs along it

_G = "where g(x) = exp(-norm(x)^2/2)"
_PARTS: dict[Kind, tuple[str, str]] = {
    "numbers": ("rbf(gamma=0.5)", "linear"),
    "strings": ("normalize(spectrum(k=2))", "spectrum(k=1)"),
    "graphs": ("normalize(wl(h=2))", "wl(h=0)"),
    "images": ("pyramid(levels=2)", "intersection(bins=2)"),
}


@dataclass(frozen=True)
class KernelExample:
    title: str
    expression: str
    explanation: str


def rules(kind: Kind) -> list[KernelExample]:
    one, other = _PARTS[kind]
    scaled = KernelExample(
        "Scaling by g", f"g(x)*{one}*g(z) where g(x) = x1", "φ(x) is multiplied by g(x), here by x₁."
    )
    return [
        KernelExample("Multiple", f"4*{one}", "Four times K stretches feature space to twice its size."),
        KernelExample("Sum", f"{one} + {other}", "The features of both kernels, side by side."),
        KernelExample("Product", f"{one} * {other}", "Each feature of one kernel times each of the other."),
        KernelExample("Power", f"(1 + {other})^2", "A product of a kernel with itself."),
        KernelExample("Exponential", f"exp({one})", "A sum of all powers, each with a positive multiple."),
        KernelExample("Normalised", f"normalize(1 + {other})", "Every φ(x) gets length 1, so K is a cosine."),
        *([scaled] if kind == "numbers" else []),
        KernelExample(
            "Not a rule", f"{one} - {other}/10", "A difference need not be valid: see the Gram matrix."
        ),
    ]


STEPS = [
    KernelExample("1. Start", "linear", "xᵀz, the plain inner product."),
    KernelExample("2. Add powers", "1 + linear + linear^2/2", "Sums, multiples and powers keep it valid."),
    KernelExample("3. Add more", "series(linear, 8)", "The series of exp, up to the eighth power."),
    KernelExample("4. Take the limit", "exp(linear)", "Every power at once: infinitely many features."),
    KernelExample(
        "5. Scale by g", f"g(x)*exp(linear)*g(z) {_G}", "g(x) = exp(−‖x‖²/2) makes it the Gaussian."
    ),
]


def truncated(terms: int) -> str:
    """The Gaussian with only the first terms of the series of exp."""
    return f"g(x)*series(linear, {terms - 1})*g(z) {_G}"


def kernel_on_line(kernel: Kernel, columns: int = 1) -> Floats:
    """K(x, z) as x runs along LINE on the first axis."""
    places = np.zeros((len(LINE) + 1, columns))
    places[:, 0] = [ANCHOR, *LINE]
    with np.errstate(over="ignore", invalid="ignore"):
        return kernel.matrix(places[:1], places[1:])[0]


SERIES = {truncated(terms): terms for terms in range(1, MOST_TERMS + 1)}
GAUSSIAN = np.exp(-((LINE - ANCHOR) ** 2) / 2)


@cache
def partial_sum(terms: int) -> Floats:
    return kernel_on_line(make_kernel(Settings(kernel=truncated(terms)), LINE[:, None]))


@dataclass(frozen=True, eq=False)
class SeriesCurves:
    partial_sums: list[Floats]  # of 1, 2, … terms
    in_use: Floats | None  # the scene's kernel, unless it is one of those or has no values on the line


def curves(outcome: Outcome, terms: int) -> SeriesCurves:
    scene, sums = outcome.scene, [partial_sum(kept) for kept in range(1, terms + 1)]
    if scene.points.kind != "numbers" or scene.settings.kernel in SERIES:
        return SeriesCurves(sums, None)
    try:
        columns = max(1, inputs(outcome.preprocessed.scene).shape[1])
        return SeriesCurves(sums, kernel_on_line(outcome.scene_kernel, columns))
    except InputError:
        return SeriesCurves(sums, None)


class SeriesChart(Chart):
    description = "K(x, z) along a line: the Gaussian, the partial sums of its series, and the kernel in use"

    def __init__(self, shown: SeriesCurves) -> None:
        self.curves = shown

    def axes(self) -> tuple[Axis, Axis]:
        shown = np.nan_to_num(GAUSSIAN if self.curves.in_use is None else self.curves.in_use)
        y = Axis(np.clip(shown.min(), -1.0, -0.15), np.clip(shown.max(), 1.05, 2.5), "K(x, z)")
        return Axis(LINE[0], LINE[-1], f"x, with z = {ANCHOR}").padded(0.02), y.padded(0.02)

    def draw(self, plot: Plot) -> None:
        stroke, theme, (*fewer, last) = plot.style.stroke, plot.theme, self.curves.partial_sums
        for index, values in enumerate(fewer):
            plot.curve(LINE, values, stroke(theme.accent, 1, opacity=0.3), "" if index else "fewer terms")
        plot.curve(LINE, last, stroke(theme.accent, 2.4), count(len(fewer) + 1, "term"))
        if self.curves.in_use is not None:
            plot.curve(LINE, self.curves.in_use.clip(-50, 50), stroke(theme.ghost, 2), "kernel in use")
        plot.curve(LINE, GAUSSIAN, stroke(theme.foreground, 1.6, (3, 2.5)), "Gaussian")


@dataclass(frozen=True)
class ComposeOptions(ViewOptions):
    terms: Annotated[int, msgspec.Meta(ge=1, le=MOST_TERMS)] = 3
    rules: bool = True  # whether the tables of examples stand beside the series


@register
class ComposeView(View[SeriesCurves]):
    name, title, group = "compose", "Compose kernels", "kernel"
    summary = "The rules that make new kernels, and the Gaussian step by step"
    reveals_answer = False
    area = 450 * 600
    main_controls = ("terms",)
    options: ComposeOptions = ComposeOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.rules, self.steps = Table("rules", stretch=4), Table("gaussian_steps")

    @property
    def terms(self) -> int:
        return SERIES.get(self.document.scene.settings.kernel, self.options.terms)

    def controls(self) -> list[Control]:
        explanation = "How many terms of the series of exp are kept."
        scale = SliderScale(1, MOST_TERMS)
        return [Slider("terms", "Terms", explanation, self.terms, scale, self._keep_terms, grows=True)]

    def _keep_terms(self, terms: float) -> None:
        if self.document.scene.points.kind == "numbers":
            self.document.configure(gesture=True, kernel=truncated(round(terms)))
        self.set(terms=round(terms))

    def inputs(self) -> object:
        return self.outcome, self.terms

    def job(self) -> Steps:
        return one_step(curves, self.outcome, self.terms)

    def content(self, result: SeriesCurves) -> Part:
        if not self.options.rules:
            return SeriesChart(result)
        kind = self.document.scene.points.kind
        tables = Column(
            Text("Rules that keep a kernel valid", bold=True),
            self._offer(self.rules, rules(kind)),
            Text("The Gaussian, step by step", bold=True),
            self._offer(self.steps, STEPS, enabled=kind == "numbers"),
            gap=3,
            stretch=1.3,
        )
        return Tiles(tables, SeriesChart(result))

    def _offer(self, table: Table, examples: list[KernelExample], enabled: bool = True) -> Table:
        """A click makes an example the kernel. The one in use is marked."""
        kernel, tone = self.document.scene.settings.kernel, "foreground" if enabled else "muted"
        table.text_columns, table.choose = (0, 1), partial(self._apply, examples) if enabled else None
        table.selected = [row for row, example in enumerate(examples) if example.expression == kernel]
        lines = [TableLine((each.title, each.expression), each.explanation, tone) for each in examples]
        return table.fill((), lines)

    def _apply(self, examples: list[KernelExample], row: int, extend: bool) -> None:
        self.document.configure(kernel=examples[row].expression)

    def caption(self, result: SeriesCurves) -> str:
        kernel, kind = self.document.scene.settings.kernel, self.document.scene.points.kind
        explanations = {example.expression: example.explanation for example in (*rules(kind), *STEPS)}
        error = number(np.abs(result.partial_sums[-1] - GAUSSIAN).max(), 2)
        terms = count(len(result.partial_sums), "term")
        gap = f"With {terms} the series is at most {error} from the Gaussian here."
        if kernel in SERIES:
            return f"The kernel is step 5 with only the first terms. {gap}" if self.options.rules else gap
        if kind != "numbers":
            gap = f"The Gaussian needs coordinates, which {kind} do not have."
        return f"{explanations.get(kernel, '')} {gap}".strip()

    def hint(self) -> str:
        return "Click a rule or a step to make it the kernel." * self.options.rules
