"""What the name of a column says about it."""

import re
import unicodedata
from collections.abc import Collection, Iterable

# In the CSV export. A plain "weight" or "test" could be a measurement.
MULTICLASS_RESULTS = ["support_vector", "prediction"]  # in svmviz's own export, after a score for each class
SCORE_PREFIX, PROBABILITY_PREFIX = "score of ", "probability of "
WEIGHT, TEST = "sample_weight", "test_point"

_CLASS = (
    r"(class|klasse|classe|clase|label|etiqueta|étiquette|species|variety|diagnosis|survived)"
    r"(es|s| ?(name|label|id))?"
)
_TARGET = r"target|outcome|response|output"
_ID = (
    r"|#|№|id|idx|index|no|nr|num|number|obs|case|sample|subject|row|row ?(names?|number|num|no|id)|"
    r"unnamed: 0|serial no|s no|sample code number|.* id|id .*"
)


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spaces and punctuation, as R and SQL rewrite them."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\W_]+", "", folded) or folded.strip()


def is_header(cells: Iterable[str], keys: Collection[str]) -> bool:
    """Whether a row names all the columns that have these keys."""
    return bool(keys) and set(keys) <= set(map(name_key, cells))


def _is(pattern: str, name: str) -> bool:
    words = re.sub(r"[\s_.-]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]))
    return bool(re.fullmatch(pattern, words.strip().lower()))


def names_classes(name: str) -> bool:
    return _is(_CLASS, name)


def names_label(name: str) -> bool:
    return _is(f"{_CLASS}|{_TARGET}", name)


def names_id(name: str) -> bool:
    return _is(_ID, name) and not names_label(name)


def names_train_flag(name: str) -> bool:
    return _is("(is |in )?train(ing)?( set)?", name)


def names_query(name: str) -> bool:
    return _is("qid|query id", name)


def names_bookkeeping(name: str) -> bool:
    """Whether the name is that of a date, a batch or a comment, and not of a measurement."""
    return _is(r"year|date|(set|fold|split|batch) ?\d*|notes?|comments?|remarks?", name)


def names_sex(name: str) -> bool:
    """Whether the column holds a sex, which is seldom the label if another column holds classes."""
    return _is("sex|gender", name)


def names_text(name: str) -> bool:
    return _is("text|sequence|seq|string|word|sentence|message|name", name)


def names_items(name: str) -> bool:
    return _is("(.* )?names?", name)


def names_summary(cell: str) -> bool:
    return _is(r"((grand|sub) ?)?(total|totals|sum|summe|gesamt|mean|average|mittelwert):?", cell)
