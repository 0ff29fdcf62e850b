"""Kernels on text, and what two strings have in common under them, piece by piece.

A character is a Unicode code point, and case matters. The spectrum kernel is that of Leslie, Eskin and Noble
(2002). The other two count through a suffix automaton (Blumer et al., 1985).
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from types import MappingProxyType

from svmviz.engine.data.items import objects
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.composite import walk
from svmviz.engine.kernels.indexed import CountIndex, Index, IndexedKernel
from svmviz.engine.kernels.registry import Argument, register
from svmviz.engine.ranges import Integer
from svmviz.errors import InputError

MAX_SPECTRUM_LENGTH = 100_000
MAX_SUBSTRING_LENGTH = 1000
MAX_SUBSTRING_TOTAL = 500_000  # characters in all the strings together
MAX_LISTED = 200


def check_length(text: str, limit: int, kernel: str) -> None:
    if len(text) > limit:
        raise InputError(
            f"The {kernel} kernel takes strings of up to {limit:,} characters, "
            f"and the one that starts {text[:20]!r} has {len(text):,}."
        )


class _StringKernel(IndexedKernel):
    kind = "strings"
    code_preamble = '''from collections import Counter


def pieces(text, k=None):
    """The count of each substring of length k, or of any length."""
    lengths = [k] if k else range(1, len(text) + 1)
    return Counter(text[i : i + n] for n in lengths for i in range(len(text) - n + 1))


def shared(A, B, k, combine):
    A, B = [pieces(a, k) for a in A], [pieces(b, k) for b in B]
    K = [[sum(combine(a[s], b[s]) for s in a.keys() & b.keys()) for b in B] for a in A]
    return np.array(K, float)'''


@register
@dataclass(frozen=True)
class Spectrum(_StringKernel):
    k: int

    name = "spectrum"
    summary = "Products of the counts of each substring of length k."
    parameters = MappingProxyType({"k": Argument(3, Integer(1, 100))})

    def code(self) -> str:
        return f"shared(A, B, {self.k}, lambda a, b: a * b)"

    def counts(self, text: str) -> Counter[str]:
        check_length(text, MAX_SPECTRUM_LENGTH, "spectrum")
        return Counter([text[start : start + self.k] for start in range(len(text) - self.k + 1)])

    def index(self, members: list[str]) -> Index:
        return _SpectrumIndex(self, members)


class _SpectrumIndex(CountIndex):
    def __init__(self, kernel: Spectrum, members: list[str]) -> None:
        self._kernel = kernel
        super().__init__(map(kernel.counts, members))

    def weighted_counts(self, item: str) -> Counter[str]:
        return self._kernel.counts(item)


@register
@dataclass(frozen=True)
class Substrings(_StringKernel):
    name = "substring"
    summary = "Distinct substrings in common, of any length."
    repeats = False  # whether a substring counts as often as both strings have it

    def code(self) -> str:
        return f"shared(A, B, None, {'min' if self.repeats else 'lambda a, b: 1'})"

    def index(self, members: list[str]) -> Index:
        for text in members:
            check_length(text, MAX_SUBSTRING_LENGTH, self.text)
        if (total := sum(map(len, members))) > MAX_SUBSTRING_TOTAL:
            raise InputError(
                f"The {self.text} kernel takes {MAX_SUBSTRING_TOTAL:,} characters in all, "
                f"and these strings have {total:,}: use spectrum."
            )
        return _SubstringIndex(self, members)


@register
class Occurrences(Substrings):
    name = "occurrences"
    summary = "Each common substring, as often as the string with fewer has it."
    repeats = True


class _Automaton:
    """The suffix automaton of several strings.

    A state stands for substrings that end at the very same places: the suffixes of its longest one, down to
    just above the longest of its `link`. So some 2n states cover all n²/2 substrings.
    """

    def __init__(self, texts: list[str]) -> None:
        self.moves: list[dict[str, int]] = [{}]
        self.link, self.longest = [-1], [0]
        for text in texts:
            state = 0
            for letter in text:
                state = self._extend(state, letter)

    def _add(self, moves: dict[str, int], link: int, longest: int) -> int:
        self.moves.append(moves)
        self.link.append(link)
        self.longest.append(longest)
        return len(self.link) - 1

    def _extend(self, state: int, letter: str) -> int:
        if letter in self.moves[state]:
            return self._split(state, letter)
        new = self._add({}, 0, self.longest[state] + 1)
        while state >= 0 and letter not in self.moves[state]:
            self.moves[state][letter] = new
            state = self.link[state]
        if state >= 0:
            self.link[new] = self._split(state, letter)
        return new

    def _split(self, state: int, letter: str) -> int:
        """The state whose longest substring is this state's followed by the letter."""
        target = self.moves[state][letter]
        if self.longest[target] == self.longest[state] + 1:
            return target
        self.link[target] = self._add(dict(self.moves[target]), self.link[target], self.longest[state] + 1)
        while state >= 0 and self.moves[state].get(letter) == target:
            self.moves[state][letter] = self.link[target]
            state = self.link[state]
        return self.link[target]

    def matches(self, text: str) -> Iterator[tuple[int, int]]:
        """Wherever the text meets a state: that state, and how many of its substrings end there."""
        moves, link, longest = self.moves, self.link, self.longest
        state = length = 0
        for letter in text:
            while state and letter not in moves[state]:
                state = link[state]
                length = longest[state]
            if letter in moves[state]:
                state, length = moves[state][letter], length + 1
            suffix, reach = state, length
            while suffix:
                shorter = link[suffix]
                yield suffix, reach - longest[shorter]
                suffix, reach = shorter, longest[shorter]


class _SubstringIndex(CountIndex):
    """A piece is "this state, for the t-th time", as min(a, b) counts the t that both a and b reach."""

    def __init__(self, kernel: Substrings, members: list[str]) -> None:
        self._kernel, self._automaton = kernel, _Automaton(members)
        self._states = len(self._automaton.link)
        super().__init__(dict.fromkeys(self.weighted_counts(text), 1) for text in members)

    def weight(self, piece: int) -> int:
        state, automaton = piece % self._states, self._automaton
        return automaton.longest[state] - automaton.longest[automaton.link[state]]

    def weighted_counts(self, item: str) -> dict[int, int]:
        check_length(item, MAX_SUBSTRING_LENGTH, self._kernel.text)
        met = defaultdict(list)
        for state, substrings in self._automaton.matches(item):
            met[state].append(substrings)
        if not self._kernel.repeats:
            return {state: max(times) for state, times in met.items()}
        return {
            time * self._states + state: substrings
            for state, times in met.items()
            for time, substrings in enumerate(sorted(times, reverse=True))
        }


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
