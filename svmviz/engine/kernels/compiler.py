"""Compile the syntax tree of an expression into a kernel."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from svmviz.engine.data.items import Kind
from svmviz.engine.kernels import formula, precomputed
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.composite import Exp, Finite, Normalized, One, Power, Product, Sum, Warped
from svmviz.engine.kernels.registry import (
    ALIASES,
    KERNELS,
    MAX_DEGREE,
    SETTING_RANGES,
    NamedKernel,
    kernel_named,
    names_for,
)
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.kernels.syntax import DISTANCE, Node
from svmviz.engine.ranges import Integer, Range
from svmviz.engine.sigma import BOTH_GIVEN, SIGMAS, gamma_of, sigma_of
from svmviz.errors import InputError

_OPERATIONS = {"exp": ("K",), "normalize": ("K",), "series": ("K", "degree")}
_GAUSSIAN = "exp(-norm(x-z)^2/2)"
_POWERS = Integer(0, MAX_DEGREE)
_BOTH_SIDES = "A function of x must multiply a kernel together with the same function of z, as in x1*rbf*z1."


def _number(node: Node, name: str, allowed: Range = _POWERS) -> Any:
    value = allowed.convert(formula.number(node))
    try:
        allowed.check(name, value)
    except InputError as error:
        raise node.error(str(error)) from None
    return value


def _arguments(call: Node, names: tuple[str, ...], keyword_only: tuple[str, ...] = ()) -> dict[str, Node]:
    given: dict[str, Node] = {}
    for position, (keyword, part) in enumerate(zip(call.operators, call.parts, strict=True)):
        name = keyword or (names[position] if position < len(names) else "")
        if name not in names + keyword_only:
            takes = f"only {', '.join(names)}" if names else "no parameters"
            raise part.error(f"{call.word} takes {takes}" + (f", not {keyword}." if keyword else "."))
        if name in given:
            raise part.error(f"{name} is given twice.")
        given[name] = part
    return given


def _factors(node: Node, operator: str = "*") -> Iterator[tuple[str, Node | None]]:
    """The factors of a product, through brackets, each with * or /. None stands for −1."""
    if node.form == "product":
        for inner, part in zip(node.operators, node.parts, strict=True):
            yield from _factors(part, "*" if inner == operator else "/")
    elif node.form == "sum" and len(node.parts) == 1:
        if node.operators[0] == "-":
            yield operator, None
        yield from _factors(node.parts[0], operator)
    else:
        yield operator, node


def _power(base: Kernel, exponent: int) -> Kernel:
    """(c + γ·linear)^d is the poly kernel, whose explicit map is known."""
    terms = base.terms if isinstance(base, Sum) else ((1.0, base),)
    gamma = sum(multiple for multiple, kernel in terms if kernel.is_linear)
    if gamma > 0 and all(kernel.is_linear or isinstance(kernel, One) for _, kernel in terms):
        constant = sum(multiple for multiple, kernel in terms if not kernel.is_linear)
        return Poly(gamma=gamma, degree=exponent, coef0=float(constant))
    return Power(base, exponent)


def _is_squared_distance(node: Node | None) -> bool:
    return node is not None and node.form == "power" and [part.word for part in node.parts] == [DISTANCE, "2"]


@dataclass(frozen=True)
class Compiler:
    kind: Kind | None  # None accepts the kernels of every kind
    columns: int | None  # None where it is not known
    setting: Callable[[str], float]  # the value of a setting, such as gamma, where the text gives none

    def read(self, tree: Node) -> Kernel:
        """A single named kernel is not wrapped, so that solvers can recognise it."""
        kernel = self._kernel(tree)
        return Finite(kernel) if kernel.parts else kernel

    def _kernel(self, node: Node) -> Kernel:
        multiple, kernel = self._term(node)
        return kernel if multiple == 1 else Sum(((multiple, kernel),))

    def _term(self, node: Node) -> tuple[float, Kernel]:
        """The node as a multiple of a kernel."""
        multiple, kernels = 1.0, []
        sides: dict[str, list[tuple[str, Node]]] = {"x": [], "z": []}
        for operator, factor in _factors(node):
            if factor is not None and factor.word == "gamma":
                factor = self._with_settings(factor)
            if factor is None:
                multiple = -multiple
            elif (points := formula.points_in(factor)) == set():
                value = formula.number(factor)
                if operator == "/" and not value:
                    raise factor.error("A kernel cannot be divided by 0.")
                multiple = multiple * value if operator == "*" else multiple / value
            elif points is not None and len(points) == 1:
                sides[points.pop()].append((operator, factor))
            else:
                kernels.append(self._factor(factor))
                if operator == "/":
                    raise factor.error("A kernel can be divided by a number, but not by a kernel.")
        if not math.isfinite(multiple):
            raise node.error("This multiple is too large.")
        kernel = Product(tuple(kernels)) if len(kernels) > 1 else kernels[0] if kernels else One()
        return multiple, self._warped(kernel, sides) if sides["x"] or sides["z"] else kernel

    def _warped(self, kernel: Kernel, sides: dict[str, list[tuple[str, Node]]]) -> Kernel:
        for _, node in sides["x"] + sides["z"]:
            if self.kind not in (None, "numbers"):
                raise node.error(f"A function of x needs coordinates, and {self.kind} have none.")
            formula.check(node, self.columns)
        unmatched = list(sides["x"])
        texts = [(operator, formula.canonical_text(node, "z")) for operator, node in unmatched]
        for operator, node in sides["z"]:
            if (wanted := (operator, formula.canonical_text(node, "z"))) not in texts:
                raise node.error(_BOTH_SIDES)
            place = texts.index(wanted)
            del unmatched[place], texts[place]
        if unmatched:
            raise unmatched[0][1].error(_BOTH_SIDES)
        return Warped(kernel, tuple(sides["x"]))

    def _factor(self, node: Node) -> Kernel:
        if node.form == "sum":
            terms = zip(node.operators, map(self._term, node.parts), strict=True)
            return Sum(
                tuple((size if operator == "+" else -size, kernel) for operator, (size, kernel) in terms)
            )
        if node.form == "power":
            base, exponent = self._kernel(node.parts[0]), _number(node.parts[1], "A power")
            return _power(base, exponent) if exponent > 1 else base if exponent else One()
        if node.word in _OPERATIONS:
            return self._operation(node)
        if kernel_type := kernel_named(node.word):
            return self._named(node, kernel_type)
        raise self._unknown(node)

    def _operation(self, node: Node) -> Kernel:
        given = _arguments(node, _OPERATIONS[node.word])
        if len(given) < len(_OPERATIONS[node.word]):
            raise node.error(f"Write {node.word}({', '.join(_OPERATIONS[node.word])}), where K is a kernel.")
        if node.word == "exp" and any(_is_squared_distance(factor) for _, factor in _factors(given["K"])):
            return self._gaussian(given["K"])
        inner = self._kernel(given["K"])
        if node.word == "normalize":
            return Normalized(inner)
        return Exp(inner, _number(given["degree"], "degree") if "degree" in given else None)

    def _gaussian(self, exponent: Node) -> Kernel:
        """The rbf kernel, from the exponent −γ‖x − z‖² however its factors are arranged."""
        factors = list(_factors(exponent))
        operator, distance = next(entry for entry in factors if _is_squared_distance(entry[1]))
        factors.remove((operator, distance))
        gamma = -1.0
        for own, factor in factors:
            value = -1.0 if factor is None else formula.number(self._with_settings(factor))
            gamma *= value if own == "*" else 1 / value if value else math.inf
        if operator == "/" or not 0 < gamma < math.inf:
            raise exponent.error(
                f"The Gaussian needs {DISTANCE}² times a negative number, as in {_GAUSSIAN}."
            )
        value_of_gamma = replace(exponent, form="number", word=repr(gamma), parts=(), operators=())
        return self._factor(
            replace(exponent, form="call", word="rbf", parts=(value_of_gamma,), operators=("gamma",))
        )

    def _with_settings(self, node: Node) -> Node:
        """With numbers in place of the names gamma and sigma."""
        if node.form == "name" and node.word in ("gamma", "sigma"):
            gamma = self.setting("gamma")
            return replace(
                node, form="number", word=repr(float(gamma if node.word == "gamma" else sigma_of(gamma)))
            )
        return replace(node, parts=tuple(map(self._with_settings, node.parts)))

    def _named(self, node: Node, kernel_type: type[NamedKernel]) -> Kernel:
        if self.kind is not None and self.kind != kernel_type.kind:
            raise node.error(
                f"The kernel {node.word} compares {kernel_type.kind}, and these items are {self.kind}: "
                f"use {' or '.join(names_for(self.kind))}."
            )
        if kernel := kernel_type.from_call(node, self.columns):
            return kernel
        names = tuple(kernel_type.parameters)
        given = _arguments(node, names, keyword_only=("sigma",) if "gamma" in names else ())
        if "sigma" in given and "gamma" in given:
            raise given["sigma"].error(BOTH_GIVEN)
        values: dict[str, float] = {}
        for name, own in kernel_type.parameters.items():
            if name in given:
                values[name] = _number(given[name], name, own.range if own else SETTING_RANGES[name])
            elif name == "gamma" and "sigma" in given:
                values[name] = gamma_of(_number(given["sigma"], "sigma", SIGMAS))
            else:
                values[name] = own.default if own else self.setting(name)
        return kernel_type(**values)

    def _unknown(self, node: Node) -> InputError:
        if node.word == precomputed.NAME:
            return node.error("A precomputed kernel is only for training in Python, and stands alone.")
        if node.word == DISTANCE:
            return node.error(f"{DISTANCE} can be used only in the Gaussian, squared, as in {_GAUSSIAN}.")
        if node.word == "g":
            return node.error("Say what g is, as in g(x)*rbf*g(z) where g(x) = 1 + norm(x).")
        if node.form == "call" and node.word in formula.FUNCTIONS:
            for part in node.parts:
                self._kernel(part)  # a misspelt name inside is the likelier mistake
            return node.error(f"{node.word} cannot be applied to a kernel; exp, series and normalize can.")
        names = names_for(self.kind) if self.kind else list(KERNELS)
        close = get_close_matches(node.word.lower(), [*names, *ALIASES, *_OPERATIONS, *formula.FUNCTIONS], 1)
        advice = f"did you mean {close[0]}?" if close else f"use {', '.join(names)}."
        return node.error(f"There is no kernel named {node.word!r}: {advice}")
