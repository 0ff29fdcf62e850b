"""The sections of a worked solution."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmviz.engine.data.arrays import Ints
from svmviz.engine.kernels.features import Features
from svmviz.engine.kernels.polynomial import PolynomialMap, feature_count
from svmviz.engine.kernels.standard import Linear, Poly
from svmviz.engine.kernels.syntax import Node
from svmviz.engine.results.fit import Fit
from svmviz.engine.training.applicability import is_plain_svm
from svmviz.errors import InputError
from svmviz.report.worked import latex_lines as tex
from svmviz.report.worked.features import factor_latex, formula_latex
from svmviz.report.worked.latex_lines import PAGE_WIDTH, wrapped
from svmviz.report.worked.notation import LATEX, Number, square_root, whole_equation
from svmviz.report.worked.optimum import (
    Numbers,
    all_as_typed,
    as_typed,
    has_exact_form,
    optimum_of,
    typed_features,
)
from svmviz.scene.points import Points

MAX_POINTS = 12
_MAX_COLUMNS = 6  # wider points go by their names, x⁽¹⁾ and so on
_MAX_COEFFICIENT = 1000
_MAX_MONOMIALS = 21

equals, equation, given = LATEX.equals, LATEX.equation, LATEX.given
number, terms, vector = LATEX.number, LATEX.terms, LATEX.vector


@dataclass(frozen=True)
class FormulaLine:
    latex: str
    example: int | None = None  # the one that the line is about
    holds: bool | None = None  # the verdict, if the line is a check
    remark: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    text: str  # plain ASCII with no character that LaTeX treats specially, like titles and remarks
    lines: tuple[FormulaLine, ...]


@dataclass(frozen=True)
class Worked:
    sections: tuple[Section, ...]
    exact: bool  # every condition was verified in fractions
    alpha: tuple[Number, ...]  # for each present example
    w: tuple[Number, ...] | None
    b: Number

    @property
    def latex(self) -> str:
        """A fragment for a document that uses amsmath."""
        parts = []
        for section in self.sections:
            formulas = (
                part for line in section.lines for part in tex.page_lines(line.latex + _annotation(line))
            )
            rows = " \\\\\n".join(f"& {formula}" for formula in formulas)
            parts.append(
                f"\\paragraph{{{section.title}}}\n{section.text}\n\\begin{{align*}}\n{rows}\n\\end{{align*}}\n"
            )
        return "\n".join([r"\begingroup\allowdisplaybreaks", *parts, "\\endgroup\n"])


def _annotation(line: FormulaLine) -> str:
    words = ", ".join(filter(None, [line.remark, {True: "holds", False: "fails", None: ""}[line.holds]]))
    return rf" \quad \text{{({words})}}" if words else ""


def obstacle(fit: Fit) -> str | None:
    """Why this fit has no worked solution."""
    count = np.count_nonzero(fit.examples.weights)
    if not fit.model_type.has_classes or not is_plain_svm(fit.settings):
        return "A worked solution is for two classes with C, the hinge loss and the L2 penalty."
    if count > MAX_POINTS:
        return f"A worked solution is for at most {MAX_POINTS} points, and there are {count:,}."
    if fit.status == "not_separable":
        return "No boundary separates these points, so the hard margin has no solution to work out."
    if not fit.has_support:
        return "A worked solution needs α, which sgd does not find. Choose another solver."
    if fit.status != "optimal":
        return f"A worked solution needs the optimum, and this fit is {fit.status}."
    return None


def _lines(texts: list[str]) -> list[FormulaLine]:
    return [FormulaLine(text) for text in texts]


def _matrix_lines(products: Numbers) -> list[str]:
    """Q whole or, where that is wider than a page, a few columns at a time."""
    rows = [list(map(given, row)) for row in products]
    if len(tex.column_groups(rows, PAGE_WIDTH - 6)) == 1:
        return [f"Q {equals(*products.ravel())} {tex.matrix(rows)}"]
    return [
        rf"Q_{{\text{{columns {some.start + 1} to {some.stop}}}}} {equals(*products[:, some].ravel())} "
        + tex.matrix([row[some] for row in rows])
        for some in tex.column_groups(rows, PAGE_WIDTH - 15)
    ]


def _vector_lines(symbol: str, values: Numbers, subscripts: list[str]) -> list[str]:
    """A vector whole or, where that is wider than a page, a few entries at a time."""
    entries = list(map(number, values))
    if tex.width(vector(entries)) <= PAGE_WIDTH - 5:
        return [f"{symbol} {equals(*values)} {vector(entries)}"]
    named = [equation(symbol + index, value) for index, value in zip(subscripts, values, strict=True)]
    return [r", \quad ".join(named[first : first + 3]) for first in range(0, len(named), 3)]


class _Derivation:
    def __init__(self, fit: Fit, labels: Sequence[str]) -> None:
        self.fit, self.optimum = fit, optimum_of(fit)
        self.examples = np.flatnonzero(fit.examples.weights > 0).tolist()
        self.subscripts = [f"_{{{labels[example]}}}" for example in self.examples]
        self.names = [f"x^{{({labels[example]})}}" for example in self.examples]  # x₁ and x₂ are the axes
        self.hard, self.exact = math.isinf(fit.settings.C), not self.optimum.tolerance
        items = fit.examples.items[self.examples]
        self.x = self.inputs = None if items.dtype == object else all_as_typed(items)
        self.formulas: list[Node] = []  # of the user's features, on which the problem is the linear one
        if isinstance(fit.kernel, Features):
            self.formulas, typed = [each.tree for each in fit.kernel.phi.formulas], typed_features(fit)
            self.x = fit.kernel.phi(items).astype(object) if typed is None else typed
        self.narrow = self.x is not None and self.x.shape[1] <= _MAX_COLUMNS
        if self.narrow and self.x is not None:
            self.narrow = all(tex.width(vector(map(given, row))) <= 0.6 * PAGE_WIDTH for row in self.x)
        self.linear = isinstance(fit.kernel, Linear | Features)
        self.signed = self.optimum.signed
        self.w = self.signed @ self.x if self.linear and self.x is not None else None

    def _point(self, k: int) -> str:
        if self.narrow and self.x is not None:
            return vector(map(given, self.x[k]))
        return rf"\phi({self.names[k]})" if self.formulas else self.names[k]

    def _definition(self, k: int) -> str:
        if not self.formulas or self.inputs is None or self.x is None:
            return f"{self.names[k]} = {self._point(k)}"
        mapped = rf"\phi({self.names[k]}) {equals(*self.x[k])} {self._point(k)}"
        if len(point := list(map(given, self.inputs[k]))) > _MAX_COLUMNS:
            return mapped
        return rf"{self.names[k]} = {point[0] if len(point) == 1 else vector(point)}, \quad {mapped}"

    def _constraint(self, k: int) -> FormulaLine:
        y = self.optimum.y[k]
        if self.linear and self.narrow and self.x is not None:
            parts = [(given(y * value), f"w_{{{column + 1}}}") for column, value in enumerate(self.x[k])]
        else:
            point = self._point(k) if self.narrow or self.linear else vector([self._point(k)])
            parts = [(str(y), rf"w \cdot {point}" if self.linear else rf"w \cdot \phi{point}")]
        side = "1" if self.hard else rf"1 - \xi{self.subscripts[k]}"
        return FormulaLine(rf"{' '.join(terms([*parts, (str(y), 'b')]))} \geq {side}", self.examples[k])

    def points(self) -> tuple[Section, ...]:
        """No section if the points cannot be written out."""
        if not self.narrow:
            return ()
        lines = (
            FormulaLine(
                rf"{self._definition(k)}, \quad y{self.subscripts[k]} = {{{int(self.optimum.y[k]):+}}}",
                self.examples[k],
            )
            for k in range(len(self.names))
        )
        if self.formulas:
            phi = FormulaLine(rf"\phi(x) = {vector(map(formula_latex, self.formulas))}")
            return (Section("The points", "Each point has its features and a class y.", (phi, *lines)),)
        return (Section("The points", "Each point has a class y.", tuple(lines)),)

    def primal(self) -> Section:
        start = r"\min \; \frac{1}{2}\Vert w \Vert^2"
        constraints = [self._constraint(k) for k in range(len(self.subscripts))]
        if self.hard:
            return Section(
                "The primal",
                "Each point must lie on or outside its margin.",
                (FormulaLine(start), *constraints),
            )
        costs = terms(
            (given(u), rf"\xi{subscript}")
            for u, subscript in zip(self.optimum.upper, self.subscripts, strict=True)
        )
        lines = *_lines(wrapped(f"{start} +", costs)), *constraints, FormulaLine(r"\xi_i \geq 0")
        return Section(
            "The primal",
            "A point on the wrong side of its margin has slack, which is added to the cost.",
            lines,
        )

    def dual(self) -> Section:
        y, upper = self.optimum.y, self.optimum.upper
        alphas = [rf"\alpha{subscript}" for subscript in self.subscripts]
        products = np.outer(y, y) * self.optimum.gram
        texts = wrapped(
            r"\max \;", terms(("1", a) for a in alphas), r"- \frac{1}{2}\alpha^T Q \alpha", MAX_POINTS
        )
        texts += wrapped("", terms(zip(map(str, y), alphas, strict=True)), "= 0", MAX_POINTS)
        if self.hard:
            texts.append(r"\alpha_i \geq 0")
        elif len(set(upper)) == 1:
            texts.append(rf"0 \leq \alpha_i \leq {given(upper[0])}")
        else:
            texts += [rf"0 \leq {a} \leq {given(u)}" for a, u in zip(alphas, upper, strict=True)]
        texts.append(f"Q_{{ij}} = y_i y_j {self._kernel()}")
        texts += _matrix_lines(products)
        return Section("The dual", "There is one multiplier for each point.", tuple(_lines(texts)))

    def _kernel(self) -> str:
        kernel = self.fit.kernel
        if self.formulas:
            return r"\, \phi(x^{(i)}) \cdot \phi(x^{(j)})"
        if not isinstance(kernel, Poly):
            return r"\, x^{(i)} \cdot x^{(j)}" if self.linear else r"\, K(x^{(i)}, x^{(j)})"
        inner = terms(
            [(given(as_typed(kernel.gamma)), r"x^{(i)} \cdot x^{(j)}"), (given(as_typed(kernel.coef0)), "")]
        )
        return f"{vector([' '.join(inner)])}^{{{kernel.degree}}}"

    def _polynomial(self) -> list[str]:
        """f expanded in monomials, whose coefficients are rational."""
        kernel = self.fit.kernel
        if not isinstance(kernel, Poly) or self.x is None or not self.exact or not kernel.is_psd:
            return []
        if feature_count(self.x.shape[1], kernel.degree, kernel.coef0) > _MAX_MONOMIALS:
            return []
        plain = PolynomialMap(self.x.shape[1], kernel.degree, 1, float(kernel.coef0 > 0))
        gamma, coef0, monomials = as_typed(kernel.gamma), as_typed(kernel.coef0), []
        for term, ways in zip(plain.terms, plain.ways, strict=True):
            factor = round(ways) * gamma ** len(term) * coef0 ** (kernel.degree - len(term))
            powers = (f"x_{{{k + 1}}}" + f"^{{{n}}}" * (n > 1) for k, n in Counter(term).items())
            if term:  # the constant's weight is a multiple of Σαy = 0
                monomials.append((factor * (self.signed @ self.x[:, term].prod(axis=1)), " ".join(powers)))
        monomials.append((self.optimum.b, ""))
        sign = equals(*(value for value, _ in monomials))
        return wrapped(f"f(x) {sign}", terms((number(value), symbol) for value, symbol in monomials))

    def solution(self) -> Section:
        optimum, support = self.optimum, np.flatnonzero(self.optimum.alpha).tolist()
        texts = _vector_lines(r"\alpha", optimum.alpha, self.subscripts)
        points = [self._point(k) if self.linear else rf"\phi({self.names[k]})" for k in support]
        parts = terms(zip(map(number, self.signed[support]), points, strict=True))
        feature = "x^{(i)}" if self.linear and not self.formulas else r"\phi(x^{(i)})"
        texts += wrapped(rf"w = \sum_i \alpha_i y_i {feature} {equals(*self.signed)}", parts, width=4)
        if self.w is not None and self.narrow:
            texts += _vector_lines("w", self.w, [f"_{{{column + 1}}}" for column in range(len(self.w))])
        texts += [*self._intercept(), *self._polynomial()]
        size = optimum.norm_squared
        texts.append(equation(r"\Vert w \Vert^2", size))
        if size > optimum.tolerance**2:
            for name, top in (("margin on each side", 1), ("width of the band", 2)):
                square = top**2 / (size if self.exact else float(size))
                texts.append(equation(rf"\text{{{name}}} = {top} / \Vert w \Vert", square_root(square)))
            texts += self._boundary()
        return Section("The solution", " ".join([*self._remarks(), self._exactness()]), tuple(_lines(texts)))

    def _boundary(self) -> list[str]:
        """The equation of a linear boundary, in whole numbers if they are small."""
        if self.w is None or not self.narrow:
            return []
        values = [*self.w, -self.optimum.b]
        if self.exact:
            left, right = whole_equation(list(map(Fraction, self.w)), Fraction(self.optimum.b))
            if max(map(abs, [*left, right])) <= _MAX_COEFFICIENT:
                values = list(map(Fraction, [*left, right]))
        symbols = list(map(factor_latex, self.formulas)) or [f"x_{{{k + 1}}}" for k in range(len(self.w))]
        parts = terms(zip(map(number, values[:-1]), symbols, strict=True))
        return wrapped(r"\text{boundary: } \;", parts, f"{equals(*values)} {number(values[-1])}")

    def _b_interval(self) -> tuple[Number, Number] | None:
        limits = self.optimum.b_limits if self.exact else self.fit.uniqueness.b_interval
        return limits if limits and limits[0] < limits[1] else None

    def _intercept(self) -> list[str]:
        texts = [equation("b", self.optimum.b)]
        if limits := self._b_interval():
            texts.append(rf"\text{{equally good: }} {number(limits[0])} \leq b \leq {number(limits[1])}")
        return texts

    def _remarks(self) -> list[str]:
        """Sentences on whether α and b are unique."""
        found = self.fit.uniqueness
        if self._b_interval():
            texts = ["No support vector is free, so b is not unique: the middle of its interval is taken."]
        elif self.optimum.has_free:
            fixed = "the multipliers and b" if found.alpha_is_unique else "b"
            texts = [f"The free support vectors lie on their margins, which fixes {fixed}."]
        else:
            texts = ["No support vector is free, but the conditions allow only one b."]
        if found.alpha_is_unique is False:
            texts.append(
                f"{len(found.on_margin)} points lie on the margin; the multipliers are not unique, "
                "so another correct answer may have other support vectors but the same w."
            )
        if abs(float(self.optimum.norm_squared)) <= self.optimum.tolerance**2:
            texts.append("Here w = 0: no boundary does better than none, so f = b everywhere.")
        return texts

    def _exactness(self) -> str:
        if self.exact:
            return "All is verified in exact fractions; those that are not simple are shown as decimals."
        cause = "This kernel is not worked in fractions"
        if has_exact_form(self.fit):
            cause = "No exact solution could be verified"
        return f"{cause}, so these are decimals, checked to within {self.optimum.tolerance:.0e}."

    def _condition(self, k: int) -> FormulaLine:
        optimum, subscript = self.optimum, self.subscripts[k]
        alpha, margin, slack = optimum.alpha[k], optimum.margins[k], optimum.slack[k]
        has = equation(rf"\alpha{subscript}", alpha)
        reaches = equation(f"y{subscript} f({self.names[k]})", margin)
        if alpha == 0:
            latex, remark = rf"{has}, \quad {reaches} \geq 1", "not a support vector"
        elif alpha == optimum.upper[k]:
            xi = rf"\xi{subscript}"
            name = "C" if self.fit.examples.weights[self.examples[k]] == 1 else f"C{subscript}"
            latex = rf"{has} = {name}, \quad {reaches} \leq 1, \quad {equation(xi, slack)}"
            remark = "bound"
        else:
            below = "" if self.hard else f" < {given(optimum.upper[k])}"
            latex, remark = rf"0 < {has}{below}, \quad {reaches}", "free"
        return FormulaLine(latex, self.examples[k], optimum.holds(k), remark)

    def conditions(self) -> Section:
        optimum = self.optimum
        balance = wrapped(
            r"\sum_i \alpha_i y_i =", terms((number(v), "") for v in self.signed), f"{equals(*self.signed)} 0"
        )
        lines = [*_lines(balance[:-1]), FormulaLine(balance[-1], holds=optimum.balanced)]
        lines += map(self._condition, range(len(self.subscripts)))
        text = (
            "A point whose multiplier is 0 lies on or outside its margin, a free support vector lies on it, "
            "and a bound one lies on it or past it."
        )
        return Section("The KKT conditions", text, tuple(lines))

    def certificate(self) -> Section:
        optimum = self.optimum
        half, total, loss = optimum.norm_squared / 2, optimum.alpha.sum(), optimum.loss_term
        sign = equals(half, total, loss, half + loss)
        cost = "" if self.hard else f"{number(half)} + {number(loss)} {sign} "
        agree = abs(half + loss - (total - half)) <= optimum.tolerance * max(
            total, optimum.upper[optimum.upper < math.inf].sum()
        )
        primal = rf"\text{{primal}} {sign} {cost}{number(half + loss)}"
        dual = rf"\text{{dual}} {sign} {number(total)} - {number(half)} {sign} {number(total - half)}"
        lines = FormulaLine(primal), FormulaLine(dual, holds=bool(agree))
        return Section("The duality gap", "The two objectives are equal, which proves both optimal.", lines)


def point_labels(points: Points, rows: Ints) -> list[str]:
    """What the formulas call these points: their names if those are short and differ, else their numbers."""
    names = points.names[rows].tolist()
    given = [name for name in names if name]
    fit_formulas = all(re.fullmatch("[A-Za-z][A-Za-z0-9]{0,2}", name) for name in given)
    usable = fit_formulas and len(set(given)) == len(given)
    return [name if name and usable else str(row + 1) for name, row in zip(names, rows, strict=True)]


def work_out(fit: Fit, labels: Sequence[str] = ()) -> Worked:
    """`labels` are the examples' `point_labels`. Raises InputError with the `obstacle`, if there is one."""
    if reason := obstacle(fit):
        raise InputError(reason)
    derivation = _Derivation(fit, labels or [str(k + 1) for k in range(len(fit.examples.weights))])
    sections = (
        *derivation.points(),
        derivation.primal(),
        derivation.dual(),
        derivation.solution(),
        derivation.conditions(),
        derivation.certificate(),
    )
    w = None if derivation.w is None else tuple(derivation.w)
    return Worked(sections, derivation.exact, tuple(derivation.optimum.alpha), w, derivation.optimum.b)
