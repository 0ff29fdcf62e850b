"""The five problems, each with its questions, their usual slips and its worked solution."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from random import Random

from svmviz.files.choices import listed
from svmviz.homework import sampling
from svmviz.homework.example import LINEAR, SolvedExample
from svmviz.homework.questions import FLIPPED, ChoiceQuestion, NumberQuestion
from svmviz.homework.sampling import COORDINATES, KERNEL_COORDINATES
from svmviz.homework.sheet import Diagram, ProblemPart, SheetProblem
from svmviz.report.worked.notation import TEXT, Number, Root, square_root, whole_equation

CONVENTIONS = (
    "f(x) = w·x + b. The SVM minimises ½‖w‖² + C·Σξ, with y·f(x) ≥ 1 − ξ and ξ ≥ 0 at each point. "
    "A hard margin has every ξ = 0. The margin is 1/‖w‖ on each side."
)
_SOLVED = ("boundary", "margins", "support")
_CLASSES = {1: "+1", -1: "−1"}
_AXES = ("x₁", "x₂")
_NO_BREAK = "\N{NO-BREAK SPACE}"

number = TEXT.number


def _factor(value: Number) -> str:
    return TEXT.factor(number(value))


def _vector(values: Iterable[Number]) -> str:
    return TEXT.vector(map(number, values))


def _each(symbol: str, values: Mapping[str, Fraction], names: Iterable[str] = ()) -> str:
    """Such as α(P) = 1/2,  α(Q) = 0. With no names, all the values."""
    return ",  ".join(TEXT.equation(f"{symbol}({name})", values[name]) for name in names or values)


def _model(example: SolvedExample) -> str:
    return f"w = {_vector(example.w)} and b = {number(example.b)}"


def _boundary(example: SolvedExample) -> str:
    left, right = whole_equation(example.w, example.b)
    return f"{TEXT.sum(zip(left, _AXES, strict=True))} = {number(right)}"


def _given(example: SolvedExample, sentence: str) -> tuple[str, ...]:
    """The points of each class, and then the sentence."""
    points = example.points.items()
    classes = [
        f"Class {_CLASSES[y]} ({shape}):  "
        + ",  ".join(f"{name}{_NO_BREAK}{_vector(point.x)}" for name, point in points if point.y == y)
        for y, shape in ((1, "triangles"), (-1, "circles"))
    ]
    return *classes, sentence


def _margin_equations(example: SolvedExample) -> list[str]:
    """How w and b follow from the support vectors of a hard margin, and why they are optimal."""
    equations = [
        f"\t{name}:  {TEXT.sum([*zip(point.x, ('w₁', 'w₂'), strict=True), (1, 'b')])} = {number(point.y)}"
        for name, point in example.points.items()
        if name in example.support
    ]
    return [
        *equations,
        f"So {_model(example)}.",
        f"The other points lie outside the margins: {_each('y·f', example.margins, example.idle)}.",
        "This is the optimum, since w = Σαyx and Σαy = 0 hold with positive "
        f"multipliers: {_each('α', example.alpha, example.support)}.",
    ]


def _model_questions(example: SolvedExample) -> tuple[NumberQuestion, ...]:
    (w1, w2), (left, right) = example.w, whole_equation(example.w, example.b)
    unscaled = "it is not scaled so that f = y at the support vectors"
    swapped = "w1 and w2 are swapped"
    return (
        NumberQuestion("w1", "w₁", w1, {FLIPPED: -w1, swapped: w2, unscaled: left[0]}),
        NumberQuestion("w2", "w₂", w2, {FLIPPED: -w2, swapped: w1, unscaled: left[1]}),
        NumberQuestion("b", "b", example.b, {FLIPPED: -example.b, unscaled: -right}),
    )


def _margin_question(example: SolvedExample, name: str = "margin", label: str = "margin") -> NumberQuestion:
    square = example.optimum.norm_squared
    slips = {
        "that is 2/|w|, the width of the whole band": square_root(4 / square),
        "that is |w|, not 1/|w|": square_root(square),
        "that is 1/|w|^2, with no square root taken": 1 / square,
    }
    return NumberQuestion(name, label, example.margin, slips)


def _reach_question(example: SolvedExample, name: str) -> NumberQuestion:
    """y·f at a point."""
    reach, y = example.margins[name], example.points[name].y
    slips = {"that is f, not y*f": y * reach, "b is left out": reach - y * example.b}
    return NumberQuestion("yf", f"y·f({name})", reach, slips, marks=1)


def _linear_results(example: SolvedExample) -> dict[str, Number | Root | Mapping[str, Fraction]]:
    w1, w2 = example.w
    return {"w1": w1, "w2": w2, "b": example.b, "margin": example.margin, "alpha": example.alpha}


def hard_margin(random: Random) -> SheetProblem:
    example = sampling.hard_margin(random)
    slope, intercept = -example.w[0] / example.w[1], -example.b / example.w[1]
    support = ProblemPart(
        "a",
        "Draw the boundary and both margins, and name the support vectors.",
        (ChoiceQuestion("support", "support vectors", tuple(example.points), example.support, several=True),),
        (f"The widest band touches {listed(example.support)}: the support vectors.",),
    )
    model = ProblemPart(
        "b",
        "Find w and b.",
        _model_questions(example),
        ("Each lies on its margin, where f = y:", *_margin_equations(example)),
    )
    margin = ProblemPart(
        "c",
        "Find the margin, and write the boundary as x₂ = m·x₁ + c.",
        (
            _margin_question(example),
            NumberQuestion("slope", "slope m", slope, {"that is the slope of w": -1 / slope}, marks=1),
            NumberQuestion("intercept", "intercept c", intercept, marks=1),
        ),
        (
            f"‖w‖² = {number(example.optimum.norm_squared)}, so {TEXT.equation('1/‖w‖', example.margin)}.",
            f"The boundary is x₂ = {TEXT.sum([(slope, 'x₁'), (intercept, '')])}.",
        ),
    )
    return SheetProblem(
        1,
        _given(example, "Train a linear SVM with a hard margin."),
        (support, model, margin),
        Diagram(example, COORDINATES),
        Diagram(example, COORDINATES, _SOLVED),
        _linear_results(example),
    )


def multipliers(random: Random) -> SheetProblem:
    example = sampling.hard_margin(random)
    left, right = whole_equation(example.w, example.b)
    scale, total = example.w[0] / left[0], sum(example.alpha.values())
    expression = TEXT.sum([*zip(left, _AXES, strict=True), (-right, "")])
    support = [example.points[name] for name in example.support]
    rows = [[point.y * point.x[axis] for point in support] for axis in (0, 1)] + [[p.y for p in support]]
    sides: list[Number] = [*example.w, 0]
    equations = [
        f"\t{TEXT.sum(zip(row, (f'α({name})' for name in example.support), strict=True))} = {number(side)}"
        for row, side in zip(rows, sides, strict=True)
    ]
    model = ProblemPart(
        "a",
        "Scale this equation to find w and b.",
        _model_questions(example),
        (
            f"The nearest points are {listed(example.support)}. There {expression} is "
            f"±{number(abs(1 / scale))}, and f must equal y. Multiplying by {number(scale)} gives "
            f"{_model(example)}.",
        ),
    )
    alphas = ProblemPart(
        "b",
        "Find the multiplier α of every point.",
        tuple(
            NumberQuestion(f"alpha_{name}", f"α({name})", value, {"alpha is never negative": -value}, marks=1)
            for name, value in example.alpha.items()
        ),
        (
            "The other points lie outside the margins, so their α is 0. The two coordinates of "
            "Σαyx = w, and Σαy = 0, give:",
            *equations,
            f"So {_each('α', example.alpha, example.support)}.",
        ),
    )
    check = ProblemPart(
        "c",
        "Find Σα, and check that it equals ‖w‖².",
        (NumberQuestion("sum", "Σα", total, {"that is the sum over one class only": total / 2}),),
        (
            f"Σα = {TEXT.sum((alpha, '') for alpha in example.alpha.values())} = {number(total)}, and "
            f"‖w‖² = {' + '.join(f'{_factor(value)}²' for value in example.w)} = "
            f"{number(example.optimum.norm_squared)}.",
        ),
    )
    return SheetProblem(
        2,
        _given(example, f"The linear SVM with a hard margin has the boundary {_boundary(example)}."),
        (model, alphas, check),
        Diagram(example, COORDINATES, ("boundary",)),
        Diagram(example, COORDINATES, _SOLVED),
        _linear_results(example),
    )


def _slack_question(example: SolvedExample, name: str) -> NumberQuestion:
    reach = example.margins[name]
    slips = {"slack is never negative": -abs(1 - reach), "that is y*f, not max(0, 1 - y*f)": reach}
    return NumberQuestion(f"slack_{name}", f"ξ({name})", example.slack[name], slips, marks=1)


def slack(random: Random) -> SheetProblem:
    example = sampling.soft_margin(random)
    free, price = example.free[0], Fraction(example.C)
    y, total = example.points[free].y, sum(example.slack.values())
    paying = [name for name, value in example.slack.items() if value]
    wrong = max(paying, key=example.slack.__getitem__)
    half = example.optimum.norm_squared / 2
    objective = half + example.optimum.loss_term
    offset = ProblemPart(
        "a",
        "Find b, and draw the boundary and both margins.",
        (NumberQuestion("b", "b", example.b, {"the point is put on the other margin": example.b - 2 * y}),),
        (
            f"{free} has 0 < α < C, so it lies on its margin: w·{free} + b = {number(y)}. Since "
            f"w·{free} = {number(y - example.b)}, b = {number(example.b)}. "
            f"The boundary is {_boundary(example)}.",
        ),
    )
    slacks = ProblemPart(
        "b",
        "Find the slack ξ of every point. Which point is misclassified?",
        (
            *(_slack_question(example, name) for name in example.points),
            ChoiceQuestion("misclassified", "misclassified", tuple(example.points), [wrong], marks=1),
        ),
        (
            f"{_each('y·f', example.margins)}.",
            f"ξ = max(0, 1 − y·f), so {_each('ξ', example.slack, paying)}, and every other ξ is 0. "
            f"{wrong} is misclassified, as its ξ > 1.",
        ),
    )
    slips = {
        "the factor 1/2 is left out": objective + half,
        "the factor C is left out": half + total,
        "|w| is not squared": float(square_root(2 * half)) / 2 + price * total,
    }
    cost = ProblemPart(
        "c",
        "Find the objective ½‖w‖² + C·Σξ.",
        (NumberQuestion("objective", "objective", objective, slips),),
        (
            f"½‖w‖² + C·Σξ = {number(half)} + {_factor(price)}·{_factor(total)} = {number(objective)}.",
            f"Not asked: the multipliers are {_each('α', example.alpha)}.",
        ),
    )
    given = f"With C = {price} the linear SVM has w = {_vector(example.w)}, and {free} has 0 < α < C."
    return SheetProblem(
        3,
        _given(example, given),
        (offset, slacks, cost),
        Diagram(example, COORDINATES),
        Diagram(example, COORDINATES, _SOLVED),
        _linear_results(example) | {"C": price, "slack": example.slack, "objective": objective},
    )


def removal(random: Random) -> SheetProblem:
    before, after = sampling.removal(random)
    (removed,), idle = before.points.keys() - after.points.keys(), before.idle[0]
    narrow = _margin_question(before, "margin_with", f"with {removed}")
    wide = _margin_question(after, "margin_without", f"without {removed}")
    swapped = "the two margins are swapped"
    without_idle = ProblemPart(
        "a",
        f"Find y·f({idle}). Remove only {idle} and train again: does the boundary move?",
        (
            _reach_question(before, idle),
            ChoiceQuestion("moves", "yes or no", ("yes", "no"), ["no"], marks=1),
        ),
        (f"{_each('y·f', before.margins, [idle])} > 1, so its α is 0. No: nothing changes without it.",),
    )
    without_support = ProblemPart(
        "b",
        f"Put {idle} back, remove {removed} and train again. Find w and b.",
        _model_questions(after),
        (f"Without {removed}, the widest band touches {listed(after.support)}:", *_margin_equations(after)),
    )
    margins = ProblemPart(
        "c",
        f"Find the margin with and without {removed}.",
        (
            replace(narrow, slips={swapped: wide.value, **narrow.slips}),
            replace(wide, slips={swapped: narrow.value, **wide.slips}),
        ),
        (
            f"With {removed} (the dotted line), {TEXT.equation('1/‖w‖', before.margin)}.",
            f"Without it, {TEXT.equation('1/‖w‖', after.margin)}.",
        ),
    )
    return SheetProblem(
        4,
        _given(before, f"The linear SVM with a hard margin has {_model(before)}."),
        (without_idle, without_support, margins),
        Diagram(before, COORDINATES, ("boundary", "margins")),
        Diagram(after, COORDINATES, _SOLVED, before),
        _linear_results(after),
    )


def kernel(random: Random) -> SheetProblem:
    example, query = sampling.quadratic(random)
    places = {name: point.x for name, point in example.points.items()} | {"Z": query}
    plus, minus = sorted(example.support, key=lambda name: -example.points[name].y)
    (other,), alpha, value = example.idle, example.alpha[plus], example.f(query)
    pairs = list(combinations_with_replacement(example.points, 2))
    predicted = _CLASSES[1 if value > 0 else -1]

    def entry(first: str, second: str) -> Fraction:
        return Fraction(example.kernel(places[first], places[second]))

    def entry_question(first: str, second: str) -> NumberQuestion:
        dot = LINEAR(places[first], places[second])
        slips = {
            "1 + x.z is not squared": 1 + dot,
            "the 1 is left out of (1 + x.z)^2": dot**2,
            "that is 1 + (x.z)^2": 1 + dot**2,
        }
        return NumberQuestion(f"K_{first}{second}", f"K({first}, {second})", entry(first, second), slips, 1)

    def f_at(name: str) -> str:
        difference = f"{_factor(alpha)}·({entry(plus, name)} − {entry(minus, name)})"
        return (
            f"f({name}) = {TEXT.sum([(1, difference), (example.b, '')])} = {number(example.f(places[name]))}"
        )

    values = ProblemPart(
        "a",
        "Find K for every pair of points, each with itself too.",
        tuple(entry_question(*pair) for pair in pairs),
        (_each("K", {", ".join(pair): entry(*pair) for pair in pairs}) + ".",),
    )
    model = ProblemPart(
        "b",
        f"The support vectors {listed(example.support)} have the same α. Find it, and b. "
        f"Find y·f({other}), to check that {other} lies outside its margin.",
        (
            NumberQuestion("alpha", "α", alpha, {"alpha is never negative": -alpha}),
            NumberQuestion("b", "b", example.b),
            _reach_question(example, other),
        ),
        (
            f"With the same α, f(x) = (K({plus}, x) − K({minus}, x))α + b. On the margins:",
            *(
                f"\tf({name}) = ({entry(plus, name)} − {entry(minus, name)})α + b = {number(y)}"
                for name, y in ((plus, 1), (minus, -1))
            ),
            f"So α = {number(alpha)} and b = {number(example.b)}.",
            f"{f_at(other)}, so {_each('y·f', example.margins, [other])} > 1.",
        ),
    )
    prediction = ProblemPart(
        "c",
        f"Find f at Z{_NO_BREAK}{_vector(query)}, and its predicted class.",
        (
            NumberQuestion("f", "f(Z)", value, {"b is left out": value - example.b}),
            ChoiceQuestion("class", "class", tuple(_CLASSES.values()), [predicted], marks=1),
        ),
        (f"At Z{_NO_BREAK}{_vector(query)}, {f_at('Z')}. The predicted class is {predicted}.",),
    )
    given = (
        "Use a hard margin and the kernel K(x, z) = (1 + x·z)², so that "
        "f(x) = ΣαᵢyᵢK(xᵢ, x) + b over the three points."
    )
    gram = {"".join(pair): entry(*pair) for pair in pairs}
    return SheetProblem(
        5,
        _given(example, given),
        (values, model, prediction),
        Diagram(example, KERNEL_COORDINATES, queries={"Z": query}),
        Diagram(example, KERNEL_COORDINATES, _SOLVED, queries={"Z": query}),
        {"b": example.b, "alpha": example.alpha, "f": value, "kernel": gram},
    )


_MAKERS: tuple[Callable[[Random], SheetProblem], ...] = (hard_margin, multipliers, slack, removal, kernel)


def make_problem(problem: int, student: str, seed: int) -> SheetProblem:
    """It depends on these three alone, not on the other students or the other problems."""
    return _MAKERS[problem - 1](Random(f"{seed} {problem} {student}"))
