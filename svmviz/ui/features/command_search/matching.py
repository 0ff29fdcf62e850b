"""Which entries match what was typed, and in which order."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache

from svmviz.ui.host import SearchEntry

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLINGS = {"α": "alpha", "γ": "gamma", "ε": "epsilon", "ν": "nu", "ξ": "xi", "σ": "sigma"}
_SPELLINGS |= {word: str(number) for number, word in enumerate(NUMBER_WORDS)}


def _words(text: str) -> list[str]:
    """The number of a step, such as 6.4, is one word."""
    return re.findall(r"\d+\.\d+|\w+", text.casefold())


@lru_cache(maxsize=4096)
def _spellings(text: str) -> tuple[str, ...]:
    """Its words, with a number word also as digits and a Greek letter also as its name."""
    words = _words(text)
    return (*words, *(_SPELLINGS[word] for word in words if word in _SPELLINGS))


def _begins(typed: str, words: Sequence[str]) -> bool:
    return _SPELLINGS.get(typed) in words or any(word.startswith(typed) for word in words)


def _rank(entry: SearchEntry, typed: list[str]) -> tuple[int, ...] | None:
    """Lower is better. A match in the title beats one that needs the place, or the explanation too."""
    if entry.enabled and any(typed == _words(name) for name in entry.other_names):
        return (-2,)
    if typed == _words(entry.place)[:1] and not entry.is_secondary:  # "kernel" lists the kernels
        return -1, not entry.enabled
    words: tuple[str, ...] = ()
    for depth, text in enumerate(
        (entry.title, " ".join([entry.place, *entry.other_names]), entry.explanation)
    ):
        words += _spellings(text)
        if all(_begins(each, words) for each in typed):
            is_first_word = _begins(typed[0], _spellings("".join(_words(entry.title)[:1])))
            return depth, not entry.enabled, entry.is_secondary, not is_first_word
    return None


def _ranked(entries: Sequence[SearchEntry], typed: list[str]) -> list[SearchEntry]:
    ranks = [(rank, index) for index, entry in enumerate(entries) if (rank := _rank(entry, typed))]
    return [entries[index] for _, index in sorted(ranks)]


def matches(entries: Sequence[SearchEntry], query: str) -> list[SearchEntry]:
    """Each typed word must begin a word of the entry. If none matches, misspelt words are corrected."""
    typed = _words(query)
    if not typed:
        return [entry for entry in entries if entry.enabled]
    if found := _ranked(entries, typed):
        return found
    known = {word for entry in entries for word in _spellings(f"{entry.title} {entry.place}")}
    return _ranked(entries, [(difflib.get_close_matches(each, known, 1, 0.7) or [each])[0] for each in typed])
