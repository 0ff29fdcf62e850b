"""The five kinds of problem, each with its question and its worked solution."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement
from random import Random

from svmviz.lessons.sheets import notation, sampling
from svmviz.lessons.sheets.example import Example
from svmviz.lessons.sheets.notation import each, factor, length, linear_sum, listed, number, unbroken, vector
from svmviz.lessons.sheets.problem import Diagram, Passage, Problem, Sheet
from svmviz.lessons.sheets.sampling import COORDINATES, KERNEL_COORDINATES
from svmviz.lessons.worked.closed_form import whole_equation
from svmviz.scene import edits

CONVENTIONS = (
    "f(x) = w·x + b. The SVM minimises ½‖w‖² + C·Σξ, with y·f(x) ≥ 1 − ξ and ξ ≥ 0 at each point. "
    "A hard margin has every ξ = 0. The margin is 1/‖w‖ on each side. Give exact fractions and roots."
)
_SOLVED = ("boundary", "margins", "support")


def _located(name: str, x: tuple[int, int]) -> str:
    return f"{name}{notation.NO_BREAK}{vector(x)}"


def _passage(example: Example, lines: list[str], diagram: Diagram) -> Passage:
    """The points of each class, and then the lines."""
    classes = [
        f"Class {notation.label(y)} ({shape}):  "
        + ",  ".join(_located(name, p.x) for name, p in example.points.items() if p.y == y)
        for y, shape in ((1, "triangles"), (-1, "circles"))
    ]
    return Passage((*classes, *map(unbroken, lines)), diagram)


def _cell(values: Mapping[str, Fraction]) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())


def _linear_answers(example: Example) -> dict[str, str]:
    return {
        "w1": str(example.w[0]),
        "w2": str(example.w[1]),
        "b": str(example.b),
        "margin": notation.root(1 / example.norm_squared),
        "alpha": _cell(example.alpha),
    }


def _linear_problem(
    title: str, example: Example, question: list[str], solution: list[str], shown: tuple[str, ...] = ()
) -> Problem:
    answers = _linear_answers(example)
    if any(example.slack.values()):
        answers |= {"C": str(example.C), "slack": _cell(example.slack)}
    return Problem(
        title,
        _passage(example, question, Diagram(example, COORDINATES, shown)),
        _passage(example, solution, Diagram(example, COORDINATES, _SOLVED)),
        example.scene(),
        answers,
    )


def _margin_equations(example: Example) -> list[str]:
    """How w and b follow from the support vectors of a hard margin, and why they are optimal."""
    equations = [
        f"\t{name}:  {linear_sum([*zip(point.x, ('w₁', 'w₂'), strict=True), (1, 'b')])} = {number(point.y)}"
        for name, point in example.points.items()
        if name in example.support
    ]
    others = {name: margin for name, margin in example.margins.items() if name not in example.support}
    alpha = {name: example.alpha[name] for name in example.support}
    return [
        *equations,
        f"So {notation.model(example)}.",
        f"The other points lie outside the margins: {each('y·f', others)}.",
        f"This is the optimum, since w = Σαyx and Σαy = 0 hold with positive "
        f"multipliers: {each('α', alpha)}.",
    ]


def _margin(example: Example) -> str:
    return f"1/‖w‖ = {length(1 / example.norm_squared)}"


def hard_margin(random: Random) -> Problem:
    example = sampling.hard_margin(random)
    question = [
        "Train a linear SVM with a hard margin.",
        "(a) Draw the boundary and both margins, and name the support vectors.",
        "(b) Find w and b.",
        "(c) Find the margin and the equation of the boundary.",
    ]
    solution = [
        f"(a) The widest band touches {listed(example.support)}: the support vectors.",
        "(b) Each lies on its margin, where f = y:",
        *_margin_equations(example),
        f"(c) ‖w‖² = {number(example.norm_squared)}, so the margin is {_margin(example)}. The band is "
        f"{length(4 / example.norm_squared)} wide. The boundary is {notation.boundary(example)}.",
    ]
    return _linear_problem("The hard margin", example, question, solution)


def multipliers(random: Random) -> Problem:
    example = sampling.hard_margin(random)
    question = [
        f"The linear SVM with a hard margin has the boundary {notation.boundary(example)}.",
        "(a) Scale this equation to find w and b.",
        "(b) Find the multiplier α of every point.",
        "(c) Check that Σα = ‖w‖².",
    ]
    left, right = whole_equation(example.w, example.b)
    scale = example.w[0] / left[0]
    expression = linear_sum([*zip(left, ("x₁", "x₂"), strict=True), (-right, "")])
    support = {name: example.points[name] for name in example.support}
    rows = [[point.y * point.x[axis] for point in support.values()] for axis in (0, 1)]
    rows.append([point.y for point in support.values()])
    equations = [
        f"\t{linear_sum(zip(row, (f'α({name})' for name in support), strict=True))} = {number(side)}"
        for row, side in zip(rows, (*example.w, Fraction()), strict=True)
    ]
    solution = [
        f"(a) The nearest points are {listed(example.support)}. There {expression} is "
        f"±{number(abs(1 / scale))}, and f must equal y. Multiplying by {number(scale)} gives "
        f"{notation.model(example)}.",
        "(b) The other points lie outside the margins, so their α is 0. The two coordinates of "
        "Σαyx = w, and Σαy = 0, give:",
        *equations,
        f"So {each('α', {name: example.alpha[name] for name in support})}.",
        f"(c) Σα = {linear_sum((alpha, '') for alpha in example.alpha.values())} = "
        f"{number(sum(example.alpha.values()))}, and ‖w‖² = "
        f"{' + '.join(f'{factor(value)}²' for value in example.w)} = {number(example.norm_squared)}.",
    ]
    return _linear_problem("The multipliers", example, question, solution, ("boundary",))


def slack(random: Random) -> Problem:
    example = sampling.soft_margin(random)
    name, price = example.free[0], Fraction(example.C)
    point, total = example.points[name], sum(example.slack.values())
    question = [
        f"With C = {price} the linear SVM has w = {vector(example.w)}, "
        f"and {name} is a support vector with 0 < α < C.",
        "(a) Find b, and draw the boundary and both margins.",
        "(b) Find the slack ξ of every point. Which point is misclassified?",
        "(c) Find the objective ½‖w‖² + C·Σξ.",
    ]
    paying = {name: value for name, value in example.slack.items() if value}
    wrong = next(name for name, value in paying.items() if value > 1)
    half = example.norm_squared / 2
    solution = [
        f"Given: C = {number(price)} and w = {vector(example.w)}.",
        f"(a) {name} has 0 < α < C, so it lies on its margin: "
        f"w·{name} + b = {number(point.y)}. "
        f"Since w·{name} = {number(point.y - example.b)}, "
        f"b = {number(example.b)}. The boundary is {notation.boundary(example)}.",
        f"(b) {each('y·f', example.margins)}.",
        f"ξ = max(0, 1 − y·f), so {each('ξ', paying)}, and every other ξ is 0. "
        f"{wrong} is misclassified, as its ξ > 1.",
        f"(c) ½‖w‖² + C·Σξ = {number(half)} + {factor(price)}·{factor(total)} "
        f"= {number(half + price * total)}.",
        f"Not asked: the multipliers are {each('α', example.alpha)}.",
    ]
    return _linear_problem("Slack", example, question, solution)


def removal(random: Random) -> Problem:
    before, after = sampling.removal(random)
    removed = next(name for name in before.points if name not in after.points)
    idle = next(name for name in before.points if name not in before.support)
    question = [
        f"The linear SVM with a hard margin has {notation.model(before)}.",
        f"(a) Remove only {idle} and train again. What changes, and why?",
        f"(b) Put {idle} back, remove {removed} and train again. Find w and b.",
        f"(c) Find the margin with and without {removed}.",
    ]
    solution = [
        f"(a) Nothing changes: {each('y·f', {idle: before.margins[idle]})} > 1, so its α is 0.",
        f"(b) Without {removed}, the widest band touches {listed(after.support)}:",
        *_margin_equations(after),
        f"(c) The margin grows from {length(1 / before.norm_squared)} to {length(1 / after.norm_squared)}. "
        "The dotted line is the earlier boundary.",
    ]
    return Problem(
        "Removing a point",
        _passage(before, question, Diagram(before, COORDINATES, ("boundary", "margins"))),
        _passage(before, solution, Diagram(after, COORDINATES, _SOLVED, before)),
        edits.pin(after.scene(), f"with {removed}", before.scene()),
        _linear_answers(after),
    )


def kernel(random: Random) -> Problem:
    example, query = sampling.quadratic(random)
    places = {name: point.x for name, point in example.points.items()} | {"Z": query}
    plus, minus = sorted(example.support, key=lambda name: -example.points[name].y)
    other = next(name for name in example.points if name not in example.support)
    alpha, value = example.alpha[plus], example.f(query)

    def entry(first: str, second: str) -> int:
        return int(example.kernel(places[first], places[second]))

    def f_at(name: str) -> str:
        difference = f"{factor(alpha)}·({entry(plus, name)} − {entry(minus, name)})"
        total = linear_sum([(1, difference), (example.b, "")])
        return f"f({name}) = {total} = {number(example.f(places[name]))}"

    question = [
        "Use a hard margin and the kernel K(x, z) = (1 + x·z)², so that "
        "f(x) = Σ αᵢyᵢK(xᵢ, x) + b over the three points.",
        "(a) Find K for every pair of points, each with itself too.",
        f"(b) The support vectors are {listed(example.support)}. Find their α, and b. "
        f"Check that {other} lies outside its margin.",
        f"(c) Find f at {_located('Z', query)}, and its predicted class.",
    ]
    gram = {f"{p}, {q}": Fraction(entry(p, q)) for p, q in combinations_with_replacement(example.points, 2)}
    equations = [
        f"\tf({name}) = ({entry(plus, name)} − {entry(minus, name)})α + b = {number(example.points[name].y)}"
        for name in (plus, minus)
    ]
    solution = [
        f"(a) {each('K', gram)}.",
        f"(b) Σαy = 0 gives {plus} and {minus} the same α, so "
        f"f(x) = (K({plus}, x) − K({minus}, x))α + b. On the margins:",
        *equations,
        f"So α = {number(alpha)} and b = {number(example.b)}.",
        f"{f_at(other)}, so {each('y·f', {other: example.margins[other]})} > 1.",
        f"(c) At {_located('Z', query)}, {f_at('Z')}. "
        f"The predicted class is {notation.label(1 if value > 0 else -1)}.",
    ]
    return Problem(
        "A kernel by hand",
        _passage(example, question, Diagram(example, KERNEL_COORDINATES, queries={"Z": query})),
        _passage(example, solution, Diagram(example, KERNEL_COORDINATES, _SOLVED, queries={"Z": query})),
        example.scene(),
        {"b": str(example.b), "alpha": _cell(example.alpha), "f": str(value)},
    )


KINDS: tuple[Callable[[Random], Problem], ...] = (hard_margin, multipliers, slack, removal, kernel)


def make_sheet(student: str, seed: int) -> Sheet:
    """It depends on the id and the seed alone, not on the other students."""
    problems = (kind(Random(f"{seed} {index} {student}")) for index, kind in enumerate(KINDS, 1))
    return Sheet(student, tuple(problems))
