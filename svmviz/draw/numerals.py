"""Numbers, counts and names as people read and type them."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from svmviz.errors import InputError


def number(value: float | None, digits: int = 4) -> str:
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text and 1 <= abs(value) < 1e7:
        text = f"{value:.0f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return "∞" if value == math.inf else repr(float(value)).removesuffix(".0")


def percent(share: float, decimals: int = 1) -> str:
    return re.sub(r"\.0*$|(\.\d*[1-9])0+$", r"\1", f"{100 * share:.{decimals}f}") + "%"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1e3:.{int(seconds < 0.01)}f} ms"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    """A user's text on one line, cut to at most `most` characters."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"


def repeats(texts: Sequence[str]) -> list[bool]:
    """For each text, whether another is the same."""
    counts = Counter(texts)
    return [counts[text] > 1 for text in texts]


def parse(text: str, name: str) -> float:
    """Read 1e3, 0,5, 1/3, −2 or ∞. NaN and infinity pass, for the caller to refuse by name if it must."""
    typed = "".join(text.split()).replace("−", "-").replace("∞", "inf")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3}){2,}(\.\d*)?|[+-]?[1-9]\d{0,2},\d{3}\.\d*", typed):
        typed = typed.replace(",", "")
    elif re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed):
        either = f"{typed.replace(',', '')} or {typed.replace(',', '.')}"
        raise InputError(f"{name}: {typed} could mean {either}. Type one of those.")
    top, slash, bottom = typed.replace(",", ".").partition("/")
    try:
        return float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a number, such as 0.5 or 1e3, not “{text.strip()[:40]}”.") from None
