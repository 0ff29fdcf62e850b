"""Random expressions, formulas and lesson files. Each trial gives a result or raises InputError."""

import re
from contextlib import suppress
from pathlib import Path

from svmviz.draw import latex
from svmviz.engine.runtime.slices import finish
from svmviz.lessons import quantities
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.language import BY_SUPPORT, Vocabulary, parse
from svmviz.lessons.reader import parse_lesson, read_lesson
from svmviz.lessons.step_content import initial_scene, step_content
from svmviz.scene.scene import Scene

SAMPLE = Path(__file__).parent / "version-1" / "lesson.toml"
NUMBERS = ["0", "1", "2", "3", "-1", "0.5", "1e299", "1e-320", "inf", "-inf", "P", "9" * 30]
SETTINGS = [
    *(
        "C=inf",
        "C=1e-300",
        "C=0",
        "C='a'",
        "C=None",
        "C=1j",
        "C=" + "9" * 320,
        "gamma='scale'",
        "gamma=1e300",
    ),
    *(
        "kernel='poly'",
        "kernel='rbf'",
        "kernel='spectrum'",
        "kernel=1",
        "kernel=''",
        "degree=2.5",
        "degree=9",
    ),
    *(
        "task='rank'",
        "task='regress'",
        "solver='platt'",
        "solver='sgd'",
        "loss='logistic'",
        "**P",
        "epochs=-1",
    ),
]
FORMS = {
    "number": [
        *(f"(N {sign} N)" for sign in "+-*/^"),
        *("-N", "abs(N)", "sqrt(N)", "exp(N)", "log(N)", "min(N, N)", "M.K(N, N)", "M.change_from(M)"),
        *(f"M.{name}" for name in (*quantities.OF_SCENE, *quantities.OF_OUTCOME)),
        *(f"M.{name}(N)" for name in (*quantities.OF_ITEM, *quantities.OF_POINT)),
    ],
    "condition": ["N < N", "N == N <= N", "not B", "(B and B)", "(B or B)", "M.separable"],
    "model": [
        *("M.using(S)", "M.using(S, S)", "M.mapped()", "M.without(N)", "M.preferring(N, N)"),
        *("M.adding(N, N, N)", "M.moving(N, N, N)", *(f"M.{name}()" for name in BY_SUPPORT)),
    ],
}
LEAVES = {"number": NUMBERS, "condition": ["true", "false"], "model": ["now", "before", "after"]}
KINDS = {"N": "number", "B": "condition", "M": "model"}
JUNK = [
    "nan",
    "1e999",
    "-1",
    "0",
    "9" * 5000,
    "true",
    "\0",
    r"\u0000",
    "[]",
    "{}",
    "''",
    "²",
    "\\",
    "..",
    "1979-05-27",
]
LATEX = [
    *("x", "1", "+", "^", "_", "&", "{x}", "(", ")", "'", r"\\", r"\sum", r"\left(F\right)", r"\frac{F}{F}"),
    *(
        r"\sqrt[F]{F}",
        r"\overbrace{F}",
        r"\widehat{F}",
        r"\text{F}",
        r"\Huge F",
        "{F}",
        r"\color{F}",
        r"\tag{F}",
    ),
    *(r"\rule{L}{L}", r"\hspace{L}", r"\raisebox{L}{F}", r"\kern L", r"\\[L]", r"{F \above L F}", r"\Bigg("),
    *(
        r"\begin{pmatrix}F\\F\end{pmatrix}",
        r"\begin{array}{cc}F&F\end{array}",
        r"\xrightarrow{F}",
        r"\boxed{F}",
    ),
]
LENGTHS = ["1em", "19em", "-9999em", "1e9pt", "99999", "nanem", "infem", "2in", "1..2em", ""]


def expression(chance, kind, depth=3):
    def part(found):
        if found[0] == "S":
            return chance.choice(SETTINGS)
        return expression(chance, KINDS[found[0]], depth - 1)

    leaf = depth == 0 or chance.random() < 0.3
    return re.sub(r"\b[NBMS]\b", part, chance.choice((LEAVES if leaf else FORMS)[kind]))


def damaged(chance, text):
    tokens = re.findall(r"\w+|\W", text)
    words = [index for index, token in enumerate(tokens) if token.strip()]
    for _ in range(chance.choice((1, 1, 2))):
        tokens[chance.choice(words)] = chance.choice(chance.choice((JUNK, NUMBERS, tokens)))
    return "".join(tokens)


def any_expression(chance):
    kind = chance.choice(list(FORMS))
    source = expression(chance, kind)
    return kind, damaged(chance, source) if chance.random() < 0.2 else source, chance.randrange(4)


def any_lesson(chance):
    return (damaged(chance, SAMPLE.read_text("utf-8")),)


def any_formula(chance, depth=3):
    def part(found):
        if found[0] == "L":
            return chance.choice(LENGTHS)
        return any_formula(chance, depth - 1)[0] if depth else "x"

    return (re.sub(r"\b[FL]\b", part, " ".join(chance.choices(LATEX, k=chance.randint(1, 2)))),)


def try_expression(kind, source, step):
    vocabulary, marks = Vocabulary(["P"], has_change=True), {"P": 1}
    scene = finish(read_lesson(SAMPLE, formulas=False)).steps[step].scene
    judge = Evaluator(scene, marks, parse("without(P)", "model", vocabulary))
    parsed = parse(source, kind, vocabulary)
    with suppress(quantities.Unknown):
        finish(judge.value(parsed))


def try_lesson(text):
    for step in finish(parse_lesson(text.encode(), SAMPLE, formulas=False)).steps:
        finish(step_content(step, Evaluator(initial_scene(step, Scene()), step.marks, step.change), True))


TRIALS = {
    "expression": (any_expression, try_expression),
    "lesson": (any_lesson, try_lesson),
    "formula": (any_formula, lambda text: latex.typeset(latex.LatexSource(text))),
}
