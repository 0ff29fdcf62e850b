"""Lesson text: sentences with $formulas$ and <<live numbers>>, some shown only on a condition."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from svmviz.draw.latex import LatexSource, pieces
from svmviz.draw.numerals import number, percent
from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.language import Expression, Vocabulary, parse
from svmviz.lessons.quantities import Unknown

LONGEST = 2000  # characters
NOISE = 1e-7  # smaller numbers are the solver's rounding


@dataclass(frozen=True)
class Placeholder:
    expression: Expression
    in_formula: bool
    form: str  # "+" always has a sign, "(" brackets a negative number, "%" is a share

    def written(self, value: float) -> str:
        if math.isnan(value):
            return r"\text{?}" if self.in_formula else "?"
        value = 0.0 if abs(value) < NOISE else value
        size = abs(value) if self.form == "+" else value
        text = percent(size) if self.form == "%" else number(size, 3)
        if self.in_formula:
            text = re.sub(r"e(.+)", r" \\cdot 10^{\1}", text)
            text = text.replace("%", r"\%").replace("∞", r"\infty ").replace("−", r"\text{−}")
        if self.form == "+":
            return f"{'+' if value >= 0 else '-' if self.in_formula else '−'} {text}"
        return f"({text})" if self.form == "(" and value < 0 else text


Template = tuple[str | Placeholder, ...]


@dataclass(frozen=True)
class Sentence:
    say: Template
    claim: Expression | None = None
    otherwise: Template = ()


Text = tuple[Sentence, ...]


def _in_formula(texts: list[str]) -> Iterator[bool]:
    """For each gap between the texts, whether it lies in a formula."""
    gap, found = "<<>>", []
    for piece in pieces(gap.join(texts)):
        found += [isinstance(piece, LatexSource)] * (piece if isinstance(piece, str) else piece.latex).count(
            gap
        )
    return iter(found)


def template(source: str, vocabulary: Vocabulary) -> Template:
    if len(source) > LONGEST:
        raise InputError(f"it is longer than {LONGEST:,} characters.")
    parts: list[str | Placeholder] = []
    split = re.split(r"<<(.*?)>>", source.strip(), flags=re.DOTALL)
    if any("<<" in part for part in split[::2]):
        raise InputError("a << opens a live number that no >> closes.")
    in_formula = _in_formula(split[::2])
    for index, part in enumerate(split):
        if index % 2 == 0:
            parts.append(part)
            continue
        part = part.strip()
        bracketed = re.fullmatch(r"\([^()]*(\([^()]*\)[^()]*)*\)", part)
        form = "%" if part.endswith("%") else "+" if part.startswith("+") else "(" if bracketed else ""
        expression = parse(part.removesuffix("%"), "number", vocabulary)
        parts.append(Placeholder(expression, next(in_formula), form))
    return tuple(parts)


def sample(parts: Template, value: float = 1.0) -> str:
    """The template with the same value in each placeholder, as for checking its formulas."""
    return "".join(part if isinstance(part, str) else part.written(value) for part in parts)


def without_values(text: Text) -> str:
    """The sentences that depend on no claim, with a question mark for each number."""
    return " ".join(sample(sentence.say, math.nan) for sentence in text if sentence.claim is None)


def templates(text: Text) -> Iterator[Template]:
    for sentence in text:
        yield from (sentence.say, sentence.otherwise)


def _filled(parts: Template, evaluator: Evaluator) -> Sliced[str]:
    filled = ""
    for part in parts:
        if isinstance(part, str):
            filled += part
            continue
        try:
            value = yield from evaluator.value(part.expression)
        except Unknown:
            value = math.nan
        filled += part.written(value)
    return filled


def filled_in(text: Text, evaluator: Evaluator) -> Sliced[tuple[str, bool]]:
    """The paragraph with its numbers filled in, and whether a sentence was left out."""
    sentences, whole = [], True
    for sentence in text:
        holds = True if sentence.claim is None else (yield from evaluator.holds(sentence.claim))
        parts = sentence.say if holds else () if holds is None else sentence.otherwise
        whole &= bool(parts)
        sentences.append((yield from _filled(parts, evaluator)))
    return " ".join(filter(None, sentences)), not whole
