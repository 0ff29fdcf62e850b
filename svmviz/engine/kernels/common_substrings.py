"""What two strings have in common, piece by piece."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass

from svmviz.engine.data.items import objects
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.composite import walk
from svmviz.engine.kernels.strings import Spectrum, Substrings

MAX_LISTED = 200


@dataclass(frozen=True)
class Substring:
    text: str
    counts: tuple[int, int]  # in the first string and in the second, overlaps included
    contribution: int


@dataclass(frozen=True)
class Breakdown:
    """One string kernel's value, as the sum of its pieces."""

    kernel: str
    value: int
    pieces: tuple[Substring, ...]  # the longest first, then those that contribute most
    unlisted: int  # how many further pieces there are


@dataclass(frozen=True)
class CommonSubstrings:
    value: float  # of the whole kernel
    breakdowns: tuple[Breakdown, ...]  # one for each string kernel in the expression


def _common(one: Counter[str], other: Counter[str]) -> list[tuple[str, int, int]]:
    return [(text, count, other[text]) for text, count in one.items() if text in other]


def _pieces(kernel: Spectrum | Substrings, one: str, other: str) -> Iterator[list[Substring]]:
    """The common pieces of each length, from the shortest."""
    if isinstance(kernel, Spectrum):
        yield [
            Substring(text, (a, b), a * b) for text, a, b in _common(kernel.counts(one), kernel.counts(other))
        ]
        return
    for length in range(1, len(one) + 1):
        common = _common(Spectrum(length).counts(one), Spectrum(length).counts(other))
        if not common:
            return
        yield [Substring(text, (a, b), min(a, b) if kernel.repeats else 1) for text, a, b in common]


def _breakdown(kernel: Spectrum | Substrings, one: str, other: str, limit: int) -> Breakdown:
    listed: deque[Substring] = deque(maxlen=limit)
    value = count = 0
    for pieces in _pieces(kernel, one, other):
        value += sum(piece.contribution for piece in pieces)
        count += len(pieces)
        listed.extendleft(sorted(pieces, key=lambda piece: (-piece.contribution, piece.text))[::-1])
    return Breakdown(kernel.text, value, tuple(listed), count - len(listed))


def common_substrings(kernel: Kernel, one: str, other: str, limit: int = MAX_LISTED) -> CommonSubstrings:
    value = float(kernel.matrix(objects([one]), objects([other]))[0, 0])
    parts = dict.fromkeys(part for part in walk(kernel) if isinstance(part, Spectrum | Substrings))
    return CommonSubstrings(value, tuple(_breakdown(part, one, other, limit) for part in parts))
