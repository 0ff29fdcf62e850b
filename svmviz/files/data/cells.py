"""What one cell holds: a number as people write it, a word, or nothing."""

import math
import re
import unicodedata
from typing import NamedTuple

MISSING = frozenset(["", "?", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "#n/a", "#nv", "#na"])
_SPREADSHEET_ERROR = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|NULL|SPILL|WERT|ZAHL)[!?]|#{3,}|Err:\d+")
# These stand for a gap among numbers, but can be classes among words.
PLACEHOLDERS = frozenset(["-", "--", "–", "—", ".", "..", "none", "missing", "nil", "unknown"])

_USUAL = re.compile(r"-?[0-9]++(?:\.[0-9]++)?")  # most cells, which need none of the other tests
_PLAIN = re.compile(r"[+-]?(?:\d++(?:([.,])\d*+)?|([.,])\d++)(?:[eEdD][+-]\d++|[eE]\d++)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*+(?:(?!\1)([.,])\d*+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SIGNS = str.maketrans("−–‐‑", "----")
_UNITS = re.compile(r"^([+-]?)[$€£¥₹] ?| ?[$€£¥₹%]$")


class Cell(NamedTuple):
    number: float = math.nan
    word: str = ""
    mark: str = ""  # the decimal mark that the number shows, or implies by the way it groups thousands
    doubtful: bool = False  # like 1,234, which is read as a decimal until the rest of the file is known
    unit: bool = False  # a currency or percent sign was dropped

    @property
    def is_number(self) -> bool:
        return not math.isnan(self.number)

    @property
    def is_word(self) -> bool:
        return bool(self.word) and self.word.lower() not in PLACEHOLDERS


def _number(text: str) -> Cell | None:
    if plain := _PLAIN.fullmatch(text):
        value = float(text.replace(",", ".").replace("d", "e").replace("D", "e"))
        return Cell(value, "", plain[1] or plain[2] or "", bool(_EITHER.fullmatch(text)))
    if grouped := _GROUPED.fullmatch(text):
        mark = grouped[2] or {",": ".", ".": ","}.get(grouped[1], "")
        return Cell(float(text.replace(grouped[1], "").replace(",", ".")), mark=mark)
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Cell(-math.inf if text[0] == "-" else math.inf)
    return None


def unquoted(text: str) -> str:
    text = text.strip().strip("\ufeff\u200b\0")
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def parse_cell(text: str) -> Cell:
    if _USUAL.fullmatch(text):
        return Cell(
            float(text), "", "." * ("." in text), text[-4:-3] == "." and bool(_EITHER.fullmatch(text))
        )
    text = unicodedata.normalize("NFC", unquoted(text))
    if text.lower() in MISSING or _SPREADSHEET_ERROR.fullmatch(text):
        return Cell()
    if cell := _number(text):
        return cell
    if len(text) > 200:
        return Cell(word=text)
    # Spreadsheets put an apostrophe before a number kept as text; a comment may follow the last cell.
    tidy = unicodedata.normalize("NFKC", text).translate(_SIGNS).partition(" #")[0].removeprefix("'").strip()
    if tidy.startswith("(") and tidy.endswith(")"):
        tidy = "-" + tidy[1:-1]
    elif tidy.endswith("-"):
        tidy = "-" + tidy[:-1]
    bare, units = _UNITS.subn(r"\1", tidy)
    cell = _number(bare)
    return cell._replace(unit=bool(units)) if cell else Cell(word=text)
