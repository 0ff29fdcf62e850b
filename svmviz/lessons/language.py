"""Parser and type checker for the expressions in lessons. They are never run as Python."""

import ast
import difflib
import math
import re
import warnings
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import PARAMETERS, check_each, check_kernel_among, overridden
from svmviz.errors import InputError
from svmviz.lessons.changes import CHANGES
from svmviz.lessons.quantities import (
    BETWEEN,
    MODEL_FUNCTIONS,
    OF_ITEM,
    OF_OUTCOME,
    OF_POINT,
    OF_SCENE,
    SCENE_FUNCTIONS,
)

LONGEST = 400  # characters
DEEPEST = 30

Kind = Literal["number", "condition", "model"]

MATHS: dict[str, tuple[int, Callable[..., float]]] = {
    "abs": (1, abs),
    "sqrt": (1, math.sqrt),
    "exp": (1, math.exp),
    "log": (1, math.log),
    "min": (2, min),
    "max": (2, max),
}
BY_SUPPORT = ("only_support", "without_support", "testing_support")
_NUMBER: tuple[Kind, ...] = ("number",)
_SIGNATURES: dict[str, tuple[tuple[Kind, ...], Kind]] = {
    **dict.fromkeys((*OF_ITEM, *OF_POINT, "probability"), (_NUMBER, "number")),
    **dict.fromkeys(BETWEEN, (("model",), "number")),
    **{name: (count * _NUMBER, "number") for name, (count, _) in (SCENE_FUNCTIONS | MODEL_FUNCTIONS).items()},
    **dict.fromkeys(("using", *BY_SUPPORT), ((), "model")),
    **{name: (count * _NUMBER, "model") for name, (count, _) in CHANGES.items()},
}
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow)
_COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_MEASURES = (*OF_SCENE, *OF_OUTCOME, "separable", "cv_error")


@dataclass(frozen=True, eq=False)
class Expression:
    source: str
    tree: ast.expr


@dataclass(frozen=True)
class Vocabulary:
    """The names that a step adds to those of every step."""

    marks: Collection[str] = ()
    tool_values: Collection[str] = ()
    has_change: bool = False


def unknown(word: str, what: str, known: Iterable[str]) -> InputError:
    known = list(known)
    close = difflib.get_close_matches(word[:40], known, 1)
    advice = f" Did you mean “{close[0]}”?" if close else f" There are: {', '.join(known)}." * bool(known)
    return InputError(f"there is no {what} “{word[:40]}”.{advice}")


def check_settings(values: dict[str, Any]) -> None:
    names = [name for name in PARAMETERS if name not in ("class_weight", "max_iter", "precomputed")]
    for name, value in values.items():
        if name not in names:
            raise unknown(name, "setting", names)
        is_switch = isinstance(getattr(Settings, name, None), bool)
        if isinstance(value, bool) != is_switch or not isinstance(value, int | float | str):
            raise InputError(f"{name} must be {'true or false' if is_switch else 'a number or a word'}.")
    check_each(overridden(Settings(), values))
    if "kernel" in values:
        check_kernel_among(values["kernel"], ("numbers", "strings", "graphs", "images"))


def settings_of(call: ast.Call) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for keyword in call.keywords:
        match keyword.value:
            case ast.Name("inf"):
                value: Any = math.inf
            case ast.Name("true" | "false" as word):
                value = word == "true"
            case ast.Constant(value):
                pass
            case ast.UnaryOp(ast.USub(), ast.Constant(int(size) | float(size))):
                value = -size
            case _:
                raise InputError("using takes plain values, as in using(C=10, kernel='rbf').")
        values[str(keyword.arg)] = value
    return values


class _Checker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def expect(self, node: ast.expr, kind: Kind, depth: int) -> None:
        if depth > DEEPEST:
            raise InputError(f"it is nested more than {DEEPEST} deep.")
        if (found := self._kind(node, depth + 1)) != kind:
            raise InputError(f"“{ast.unparse(node)[:60]}” is a {found}, and a {kind} is needed.")

    def _all(self, nodes: Iterable[ast.expr], kind: Kind, depth: int) -> Kind:
        for node in nodes:
            self.expect(node, kind, depth)
        return kind

    def _kind(self, node: ast.expr, depth: int) -> Kind:
        match node:
            case ast.Constant(value) if type(value) in (int, float) and abs(value) < 1e300:  # type: ignore[arg-type]
                return "number"
            case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
                return self._all([operand], "number", depth)
            case ast.UnaryOp(ast.Not(), operand):
                return self._all([operand], "condition", depth)
            case ast.BinOp(left, sign, right) if isinstance(sign, _ARITHMETIC):
                return self._all([left, right], "number", depth)
            case ast.BoolOp(_, parts):
                return self._all(parts, "condition", depth)
            case ast.Compare(left, signs, others) if all(isinstance(sign, _COMPARISONS) for sign in signs):
                self._all([left, *others], "number", depth)
                return "condition"
            case ast.Attribute(ast.Name("tool"), name):
                if name not in self._vocabulary.tool_values:
                    raise unknown(name, "value of this step's tool called", self._vocabulary.tool_values)
                return "number"
            case ast.Attribute(model, name):
                self.expect(model, "model", depth)
                return self._measure(name)
            case ast.Name(name):
                return self._name(name)
            case ast.Call(ast.Name(name)) if name in MATHS:
                return self._arguments(node, name, MATHS[name][0] * _NUMBER, "number", depth)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                if isinstance(node.func, ast.Attribute):
                    self.expect(node.func.value, "model", depth)
                if name not in _SIGNATURES:
                    raise unknown(name, "function", [*_SIGNATURES, *MATHS])
                return self._arguments(node, name, *_SIGNATURES[name], depth)
        raise InputError("only numbers, names, arithmetic, comparisons, and, or and not are allowed.")

    def _name(self, name: str) -> Kind:
        if name in ("before", "after") and not self._vocabulary.has_change:
            raise InputError(f"“{name}” needs a change under reveal, and cannot be used within it.")
        if name in ("now", "before", "after"):
            return "model"
        if name in ("true", "false"):
            return "condition"
        return "number" if name == "inf" or name in self._vocabulary.marks else self._measure(name)

    def _measure(self, name: str) -> Kind:
        if name not in _MEASURES:
            raise unknown(name, "name", [*self._vocabulary.marks, *_MEASURES])
        return "condition" if name == "separable" else "number"

    def _arguments(self, call: ast.Call, name: str, kinds: tuple[Kind, ...], gives: Kind, depth: int) -> Kind:
        if name == "using":
            check_settings(settings_of(call))
        if len(call.args) != len(kinds) or (call.keywords and name != "using"):
            raise InputError(f"{name} takes {len(kinds)} unnamed argument{'s' * (len(kinds) != 1)}.")
        for argument, kind in zip(call.args, kinds, strict=True):
            self.expect(argument, kind, depth)
        return gives


def parse(source: str, kind: Kind, vocabulary: Vocabulary) -> Expression:
    if len(source) > LONGEST:
        raise InputError(f"it is longer than {LONGEST} characters.")
    # A power is written ^, except within quotes, where a kernel stays as it was typed.
    spelt = re.sub(r"""('.*?'|".*?")|\^""", lambda found: found[1] or "**", " ".join(source.split()))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(spelt, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"“{source[:60]}” is incomplete or is no {kind}.") from None
    _Checker(vocabulary).expect(tree, kind, 0)
    return Expression(source, tree)
