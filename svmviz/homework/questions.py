"""A question with its key: one box on the sheet, one column of the form and one field of a quiz."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from svmviz.errors import InputError
from svmviz.lessons.typed_answer import typed_number
from svmviz.report.worked.notation import ASCII, TEXT, Notation, Number, Root

FLIPPED = "the sign is flipped"
_THREE_FIGURES = 0.005  # the largest relative error of a number that is rounded to three figures
_CLOSE = 0.05
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d\d?[-/. ]+[^\W\d]{3}|[^\W\d]{3}[-/. ]+\d\d|4\d{4}"
)

# Ways to type the options that are not the letters of points, in lower case.
_SPELLINGS = {
    "yes": r"^(y|true|yes\b.*)$",
    "no": r"^(n|false|nothing( changes)?|no(\s*[,.:;(-].*| because.*| change)?)$",
    "+1": r"^(class )?(\+? ?1(\.0*)?|\+|positive|triangles?)$",
    "−1": r"^(class )?([-−–] ?(1(\.0*)?)?|negative|circles?)$",
}


def tolerance(value: Number | Root) -> float:
    """How far off a decimal may be: it may be rounded to three figures, or to two places."""
    size = abs(float(value))
    return max(_THREE_FIGURES * size, abs(round(size, 2) - size)) + 1e-6


@dataclass(frozen=True)
class NumberQuestion:
    name: str  # ASCII, and the same on every sheet
    label: str
    value: Number | Root
    # The usual mistakes, each with the value that it leads to. Their ASCII words go into the feedback.
    slips: Mapping[str, Number | Root] = field(default_factory=dict)
    marks: int = 2

    def key(self, notation: Notation = TEXT) -> str:
        return notation.number(self.value)

    @property
    def wrong_values(self) -> dict[str, float]:
        """The slips that can be told from the right answer. Any number may have the wrong sign."""
        right = float(self.value)
        slips = {slip: float(value) for slip, value in self.slips.items()}
        slips.setdefault(FLIPPED, -right)
        return {slip: value for slip, value in slips.items() if abs(value - right) > tolerance(right)}

    def mistake(self, typed: str) -> str | None:
        """None if it is right, else the slip, or "" for no known one. Raises InputError if unreadable."""
        if _DATE.fullmatch(typed):
            raise InputError("it looks like a date, which a spreadsheet makes of a fraction such as 2/3")
        if re.search(r"(?<![t√])\(.*,", typed.lower()):
            raise InputError("it may be a pair of numbers")
        if re.fullmatch(r"\([\d.]+\)", typed):
            raise InputError("a spreadsheet may have written its minus sign as brackets")
        # No answer reaches a thousand, so a comma is a decimal mark.
        answer = typed_number(re.sub(r"(?<=\d),(?=\d)", ".", typed))
        is_fraction = re.fullmatch(r"[-−+]?\d+ ?/ ?\d+", typed)  # 1/25 is no rounding of 1/24

        def matches(value: float) -> bool:
            is_exact = is_fraction and not isinstance(self.value, Root)
            return abs(answer - value) <= (1e-9 if is_exact else tolerance(value))

        if matches(right := float(self.value)):
            return None
        slips = [slip for slip, value in self.wrong_values.items() if matches(value)]
        is_close = not is_fraction and abs(answer - right) <= _CLOSE * abs(right)
        return slips[0] if slips else "close, but not right to three figures" * is_close


@dataclass(frozen=True)
class ChoiceQuestion:
    name: str
    label: str
    options: tuple[str, ...]
    right: Collection[str]
    several: bool = False  # whether the student may choose more than one
    marks: int = 2

    def key(self, notation: Notation = TEXT) -> str:
        return " ".join(self.right).replace("−", notation.minus)

    def _chosen(self, typed: str) -> list[str]:
        chosen, rest = [], unicodedata.normalize("NFKC", typed).casefold().strip("'\"")
        rest = re.sub(r"\b(and|points?)\b", " ", rest).strip()
        for option in self.options:
            rest, found = re.subn(_SPELLINGS.get(option, option.casefold()), " ", rest)
            chosen += [option] * bool(found)
        if not chosen or re.search(r"\w", rest):
            options = ", ".join(self.options).replace("−", ASCII.minus)
            raise InputError(f"it is not {'made' if self.several else 'one'} of {options}")
        return chosen

    def mistake(self, typed: str) -> str | None:
        """As for a `NumberQuestion`."""
        chosen = set(self._chosen(typed))
        if chosen == set(self.right):
            return None
        if self.several and chosen < set(self.right):
            return "a point is missing"
        return "there is a point too many" if chosen > set(self.right) else ""


Question = NumberQuestion | ChoiceQuestion
