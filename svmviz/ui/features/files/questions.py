"""The questions that must be answered before a file can be parsed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from svmviz.files.data import Ambiguous, Choices
from svmviz.files.encoding import ENCODINGS, encoding_title
from svmviz.ui import dialogs
from svmviz.ui.host import Host

ANSWERS = {
    "decimal": {
        "point": "A decimal point: 1.5 is one and a half",
        "comma": "A decimal comma: 1,5 is one and a half",
    },
    "header": {"yes": "The first row holds names", "no": "The first row holds data"},
    "encoding": {name: encoding_title(name) for name in ENCODINGS},
}


def ask_how_to_parse(
    host: Host, question: Ambiguous, choices: Choices, then: Callable[[Choices], object]
) -> None:
    """`then` gets the choices with the answer."""

    def answered(place: int) -> None:
        answer: Any = question.options[place]
        then(replace(choices, **{question.field: answer}))

    texts = [ANSWERS.get(question.field, {}).get(option, option) for option in question.options]
    dialogs.pick(host, question.cause, texts, answered)
