"""From typed text to a tree. The text is parsed here, and never evaluated as Python.

expression := sum [ "where" "g" "(" "x" ")" "=" sum ]
sum        := product { ("+" | "-") product }
product    := signed { ("*" | "/") signed }
signed     := ("+" | "-") signed | atom [ "^" signed ]
atom       := number | name [ "(" [ name "=" ] sum { "," [ name "=" ] sum } ")" ] | "(" sum ")" | "|" sum "|"

The usual spellings of xᵀz are the name `linear`, and those of ‖x − z‖ the name DISTANCE. The second
point may also be written x′ or xⱼ. As in print, * may be left out before those two names, and in 2σ².
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from svmviz.errors import InputError

MAX_LENGTH = 1000
MAX_NESTING = 20

DISTANCE = "‖x − z‖"

_SECOND_POINT = re.compile(r"x(?:['’′](?! *[*@]? *[zy]\b)|_j\b|ⱼ)")  # but x'*z is MATLAB's xᵀz
_FIRST_POINT = re.compile(r"x(?:_i\b|ᵢ)")
_LEFT_SIDE = re.compile(r"^ *[Kkκ] *\( *x *, *[zy] *\) *=")
_TIMES = r"(?:(?:\^ *(?:T|\{T\}|\\top)|\.T|[ᵀ⊤'’]) *[*@]?|[.*@⋅])"
_INNER = rf"x *{_TIMES} *[zy]\b|[zy] *{_TIMES} *x\b|(?:dot\(|[<⟨]) *(?:x *, *[zy]|[zy] *, *x) *[)>⟩]"
_DIFFERENCE = r" *(?:x *- *[zy]|[zy] *- *x) *"
_TOKEN = re.compile(
    rf"(?P<inner>{_INNER})|(?P<distance>norm\({_DIFFERENCE}\)|\|\|{_DIFFERENCE}\|\||\|{_DIFFERENCE}\|)|"
    r"(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|"
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>[A-Za-z_][A-Za-z_0-9]*|[γσπ])"
    r"|(?P<sign>\*\*|[-+*/^(),=|])|(?P<other>\S)"
)
# One character for one, so that positions stay true.
_TYPESET = str.maketrans("−·×‖₀₁₂₃₄₅₆₇₈₉", "-**|0123456789")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_EXAMPLES = {"kernel expression": "a name such as rbf", "formula": "one such as sin(x1)"}
_NAMES = {"inner": "linear", "distance": DISTANCE}
_WORDS = {"**": "^", "π": "pi", "γ": "gamma", "σ": "sigma"}


class ExpressionError(InputError):
    """A mistake in an expression, at `text[start:end]`."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message, start, end)
        self.message, self.start, self.end = message, start, end

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Node:
    form: Literal["number", "name", "call", "sum", "product", "power"]
    start: int
    end: int
    word: str = ""  # the number or the name
    parts: tuple["Node", ...] = ()
    operators: tuple[str, ...] = ()  # for each part: + or -, * or /, or in a call its keyword

    def error(self, message: str) -> ExpressionError:
        return ExpressionError(message, self.start, self.end)

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class _Token(NamedTuple):
    kind: str
    word: str
    start: int
    end: int


def _respelled(text: str) -> str:
    """With x and z for the two points, and no "K(x, z) =". Every other character keeps its position."""

    def padded(word: str) -> Callable[[re.Match[str]], str]:
        return lambda match: word.ljust(len(match[0]))

    text = _SECOND_POINT.sub(padded("z"), _FIRST_POINT.sub(padded("x"), text.translate(_TYPESET)))
    return _LEFT_SIDE.sub(padded(""), text)


def _tokens(text: str, subject: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(_respelled(text)):
        if match.lastgroup == "other":
            raise ExpressionError(f"{match[0]!r} has no meaning in a {subject}.", *match.span())
        if match.lastgroup == "raised":
            yield _Token("sign", "^", *match.span())
            yield _Token("number", match[0].translate(_RAISED), *match.span())
        elif match.lastgroup in _NAMES:
            yield _Token("of_pair", _NAMES[match.lastgroup], *match.span())
        else:
            yield _Token(match.lastgroup or "", _WORDS.get(match[0], match[0]), *match.span())
    yield _Token("end", "", len(text), len(text))


class _Parser:
    def __init__(self, text: str, subject: str) -> None:
        self.tokens, self.subject = list(_tokens(text, subject)), subject
        self.position = 0
        self.depth = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def unexpected(self, wanted: str) -> ExpressionError:
        found = "but it ends here" if self.next.kind == "end" else f"not {self.next.word!r}"
        return ExpressionError(f"The {self.subject} needs {wanted}, {found}.", *self.next[2:])

    def expect(self, word: str, wanted: str = "") -> _Token:
        if self.next.word != word:
            raise self.unexpected(wanted or repr(word))
        return self.take()

    def expression(self) -> Node:
        tree = self.sum()
        if self.next.word == "where":
            for word in ("where", "g", "(", "x", ")", "="):
                self.expect(word, "'g(x) =' after 'where'")
            tree = _with_g(tree, self.sum())
        self.expect("", "an operator such as + or *")
        return tree

    def sum(self) -> Node:
        parts, operators = [self.product()], ["+"]
        while self.next.word in ("+", "-"):
            operators.append(self.take().word)
            parts.append(self.product())
        return _chain("sum", parts, operators)

    def product(self) -> Node:
        parts, operators = [self.signed()], ["*"]
        while self.next.word in ("*", "/") or self.next.kind == "of_pair":
            operators.append("*" if self.next.kind == "of_pair" else self.take().word)
            parts.append(self.signed())
        return _chain("product", parts, operators)

    def signed(self) -> Node:
        if self.depth > MAX_NESTING:
            raise ExpressionError(f"A {self.subject} may nest {MAX_NESTING} deep at most.", *self.next[2:])
        self.depth += 1
        if self.next.word in ("+", "-"):
            sign, part = self.take(), self.signed()
            node = Node("sum", sign.start, part.end, parts=(part,), operators=(sign.word,))
        else:
            node = self.atom()
            if self.next.word == "^":
                self.take()
                exponent = self.signed()
                node = Node("power", node.start, exponent.end, parts=(node, exponent))
            elif node.form == "number" and self.next.word == "sigma":
                node = _chain("product", [node, self.signed()], ["*", "*"])
        self.depth -= 1
        return node

    def atom(self) -> Node:
        if self.next.kind not in ("number", "name", "of_pair") and self.next.word not in ("(", "|"):
            raise self.unexpected(
                "a number or a name" if self.subject == "formula" else "a kernel or a number"
            )
        token = self.take()
        if token.kind == "number":
            return Node("number", token.start, token.end, token.word)
        if token.word == "(":
            return replace(self.sum(), start=token.start, end=self.expect(")", "an operator or ')'").end)
        if token.word == "|":
            inside = self.sum()
            return Node("call", token.start, self.expect("|").end, "abs", (inside,), ("",))
        return self.call(token) if self.next.word == "(" else Node("name", token.start, token.end, token.word)

    def call(self, name: _Token) -> Node:
        self.take()
        parts: list[Node] = []
        keywords = []
        while self.next.word != ")":
            if parts:
                self.expect(",", "',' or ')'")
            named = self.next.kind == "name" and self.tokens[self.position + 1].word == "="
            start = self.next.start
            keywords.append(self.take().word if named else "")
            if named:
                self.take()
            parts.append(replace(self.sum(), start=start))
        return Node("call", name.start, self.take().end, name.word, tuple(parts), tuple(keywords))


def _chain(form: Literal["sum", "product"], parts: list[Node], operators: list[str]) -> Node:
    if len(parts) == 1:
        return parts[0]
    return Node(form, parts[0].start, parts[-1].end, parts=tuple(parts), operators=tuple(operators))


def point_of(node: Node) -> str:
    """x for the names x, x1, x2, …, z for z, z1, z2, …, and nothing for any other node."""
    return node.word[0] if node.form == "name" and re.fullmatch("[xz][0-9]*", node.word) else ""


def _at(node: Node, point: str) -> Node:
    if point_of(node) == "z":
        raise node.error("Define g by x alone; g(z) then follows.")
    if point_of(node):
        return replace(node, word=point + node.word[1:])
    return replace(node, parts=tuple(_at(part, point) for part in node.parts))


def _with_g(node: Node, definition: Node) -> Node:
    if node.form != "call" or node.word != "g":
        return replace(node, parts=tuple(_with_g(part, definition) for part in node.parts))
    if [(part.form, part.word) for part in node.parts] not in ([("name", "x")], [("name", "z")]):
        raise node.error("Write g(x) or g(z).")
    return replace(_at(definition, node.parts[0].word), start=node.start, end=node.end)


@lru_cache(maxsize=64)
def parse(text: str, subject: str = "kernel expression") -> Node:
    """`subject` is what messages call the text."""
    if len(text) > MAX_LENGTH:
        message = f"A {subject} may have {MAX_LENGTH:,} characters at most."
        raise ExpressionError(message, MAX_LENGTH, len(text))
    if not text.strip():
        raise ExpressionError(f"The {subject} is empty: give {_EXAMPLES[subject]}.", 0, len(text))
    return _Parser(text, subject).expression()
