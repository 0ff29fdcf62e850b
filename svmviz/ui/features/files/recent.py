"""The files that were opened or saved last, shared by all windows."""

from pathlib import Path

from svmviz.ui.preferences import preferences

MAX_FILES = 10


def paths() -> list[Path]:
    stored = preferences().value("recent")
    texts = stored if isinstance(stored, list) else [stored]  # a list of one comes back as its entry
    return [Path(text) for text in texts if isinstance(text, str) and text]


def remember(path: Path) -> None:
    newest_first = dict.fromkeys([path.absolute(), *paths()])
    preferences().setValue("recent", [str(each) for each in newest_first][:MAX_FILES])


def clear() -> None:
    preferences().remove("recent")
