"""Evaluate a lesson's expressions with the solver. Methods are generators, so they can be cancelled."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.training.parameters import overridden, resolve_aliases
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome
from svmviz.lessons import quantities
from svmviz.lessons.changes import CHANGES
from svmviz.lessons.language import MATHS, Expression, settings_of
from svmviz.lessons.quantities import Unknown, machine_of, row_of
from svmviz.live.incremental_solver import IncrementalSolver, same_problem
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.views.exercises.removal import rows_to_remove

CLOSE = 1e-4  # numbers that agree this well, absolutely or relatively, are equal
KEPT = 16  # solutions

_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_UNARY: dict[type, Callable[..., Any]] = {
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_ORDERS = {ast.Eq: (0,), ast.NotEq: (-1, 1), ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Gt: (1,), ast.GtE: (0, 1)}


def with_settings(scene: Scene, values: Mapping[str, Any]) -> Scene:
    settings = overridden(scene.settings, values)
    return edits.configure(scene, **{name: getattr(settings, name) for name in resolve_aliases(values)})


def _computed(function: Callable[..., float], arguments: list[float]) -> float:
    """NaN outside the function's domain, as for sqrt(-1) and log(0)."""
    try:
        return function(*arguments)
    except ValueError:
        return math.nan


def _order(one: float, other: float) -> int:
    return 0 if math.isclose(one, other, rel_tol=CLOSE, abs_tol=CLOSE) else 1 if one > other else -1


@dataclass
class SolutionCache:
    """The latest solutions, so that a model that has not changed is not solved again."""

    kept: list[Outcome] = field(default_factory=list)

    def of(self, scene: Scene) -> Sliced[Outcome]:
        for outcome in reversed(self.kept):
            if same_problem(outcome.scene, scene):
                return outcome
        outcome = yield from IncrementalSolver().outcome(scene)
        self.kept = [*self.kept, outcome][-KEPT:]
        return outcome


@dataclass
class Evaluator:
    scene: Scene
    marks: Mapping[str, int] = field(default_factory=dict)
    change: Expression | None = None
    before: Scene | None = None  # what the change was made to, once it has been made
    tool: Mapping[str, float] = field(default_factory=dict)
    drawn: Outcome | None = None  # the canvas's solution: α need not be unique, and the text must agree
    solutions: SolutionCache = field(default_factory=SolutionCache)

    def value(self, expression: Expression) -> Sliced[Any]:
        """A number, a truth or a scene. Raises Unknown, with the reason, if there is none."""
        try:
            return (yield from self._value(expression.tree))
        except Unknown:
            raise
        except ArithmeticError:
            raise Unknown("A number that this step needs does not exist here.") from None
        except InputError as error:
            raise Unknown(str(error)) from None

    def holds(self, condition: Expression) -> Sliced[bool | None]:
        try:
            return bool((yield from self.value(condition)))
        except Unknown:
            return None

    def _solved(self, scene: Scene) -> Sliced[Outcome]:
        if self.drawn and same_problem(self.drawn.scene, scene):
            return self.drawn
        return (yield from self.solutions.of(scene))

    def _value(self, node: ast.expr) -> Sliced[Any]:
        value = yield from self._raw(node)
        if isinstance(value, Scene | bool):
            return value
        if math.isnan(value):
            raise Unknown("A number that this step needs does not exist here.")
        return float(value)

    def _each(self, nodes: list[ast.expr]) -> Sliced[list[Any]]:
        values = []
        for node in nodes:
            values.append((yield from self._value(node)))
        return values

    def _raw(self, node: ast.expr) -> Sliced[Any]:
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(sign, operand):
                return _UNARY[type(sign)]((yield from self._value(operand)))
            case ast.BinOp(left, operation, right):
                return _computed(_ARITHMETIC[type(operation)], (yield from self._each([left, right])))
            case ast.BoolOp(word, parts):
                decisive = isinstance(word, ast.Or)
                for part in parts:
                    if (yield from self._value(part)) == decisive:
                        return decisive
                return not decisive
            case ast.Compare(left, signs, others):
                pairs = pairwise((yield from self._each([left, *others])))
                return all(_order(*two) in _ORDERS[type(s)] for s, two in zip(signs, pairs, strict=True))
            case ast.Attribute(ast.Name("tool"), name):
                return self.tool.get(name, math.nan)
            case ast.Attribute(model, name):
                return (yield from self._measure((yield from self._value(model)), name))
            case ast.Name(name):
                return (yield from self._name(name))
            case ast.Call(ast.Name(name), arguments) if name in MATHS:
                return _computed(MATHS[name][1], (yield from self._each(arguments)))
            case ast.Call(ast.Name(name)):
                return (yield from self._call(self.scene, name, node))
            case ast.Call(ast.Attribute(model, name)):
                return (yield from self._call((yield from self._value(model)), name, node))

    def _name(self, name: str) -> Sliced[Any]:
        before = self.before or self.scene
        if name == "after":
            assert self.change is not None
            return (yield from replace(self, scene=before).value(self.change))
        fixed = {"now": self.scene, "before": before, "inf": math.inf, "true": True, "false": False}
        if name in fixed or name in self.marks:
            return fixed[name] if name in fixed else self.marks[name]
        return (yield from self._measure(self.scene, name))

    def _measure(self, scene: Scene, name: str) -> Sliced[Any]:
        if name in quantities.OF_SCENE:
            return quantities.OF_SCENE[name](scene)
        outcome = yield from self._solved(scene)
        if name == "cv_error":
            return (yield from quantities.cv_error(outcome))
        return quantities.separable(outcome) if name == "separable" else quantities.OF_OUTCOME[name](outcome)

    def _call(self, scene: Scene, name: str, call: ast.Call) -> Sliced[Any]:
        given = yield from self._each(call.args)
        if name == "using":
            return with_settings(scene, settings_of(call))
        if name in CHANGES:
            return CHANGES[name][1](scene, *given)
        if name in quantities.OF_ITEM:
            return quantities.OF_ITEM[name](scene, row_of(scene, given[0]))
        if name in quantities.SCENE_FUNCTIONS:
            return quantities.SCENE_FUNCTIONS[name][1](scene, *given)
        outcome = yield from self._solved(scene)
        if name in quantities.MODEL_FUNCTIONS:
            return quantities.MODEL_FUNCTIONS[name][1](outcome, *given)
        if name == "probability":
            return (yield from quantities.probability(outcome, row_of(scene, given[0])))
        if name in quantities.BETWEEN:
            return quantities.BETWEEN[name](outcome, (yield from self._solved(given[0])))
        machine_of(outcome)
        if name in quantities.OF_POINT:
            return quantities.OF_POINT[name](outcome, row_of(scene, given[0]))
        ids = scene.points.ids[rows_to_remove(outcome, name != "only_support")]
        if name == "testing_support":
            return edits.change(scene, ids, held_out=True)
        return edits.remove(scene, ids)
