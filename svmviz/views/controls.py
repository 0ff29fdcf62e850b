"""Controls as data. A front end makes a widget for each, and calls its function with what the user chose."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from svmviz.draw import numerals
from svmviz.scene.setting_controls import SliderScale


@dataclass(frozen=True)
class Control:
    """Its functions may raise InputError: the front end shows the sentence, and the control goes back."""

    name: str  # stays the same while the control changes; also its object name in Qt
    title: str
    explanation: str
    _: KW_ONLY
    enabled: bool = True
    labelled: bool = True  # whether the title stands beside a control that does not show it itself
    bold: bool = False  # whether that title is a heading
    new_line: bool = False  # whether it starts a line
    grows: bool = False  # whether it takes the room that is left in its line


@dataclass(frozen=True)
class Button(Control):
    run: Callable[[], object]
    icon: str = ""  # a Material Design name; where a front end has the icon, it stands in for the title
    repeats: bool = False  # while it is held down


@dataclass(frozen=True)
class Check(Control):
    value: bool
    set: Callable[[bool], object]


@dataclass(frozen=True)
class Option:
    title: str
    explanation: str = ""
    refusal: str = ""  # why it cannot be chosen now


@dataclass(frozen=True)
class Choice(Control):
    value: str
    options: Mapping[str, Option]
    set: Callable[[str], object]
    buttons: bool = False  # side by side in place of a list, for a few short options


@dataclass(frozen=True)
class Number(Control):
    """A box that takes any typed number or one of `words`, and perhaps a slider."""

    value: float | str
    set: Callable[..., object]  # takes the value
    slider: SliderScale | None = None
    slide: Callable[[float], object] | None = None  # in place of `set`, while the slider moves
    words: Sequence[str] = field(default=(), kw_only=True)

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else numerals.exact(self.value)

    def enter(self, typed: str) -> None:
        word = typed.strip().lower()
        self.set(word if word in self.words else numerals.parse(typed, self.title))


@dataclass(frozen=True)
class Slider(Control):
    """A slider with no box."""

    value: float
    slider: SliderScale
    slide: Callable[[float], object]


@dataclass(frozen=True)
class TextBox(Control):
    value: str
    set: Callable[[str], object]
    each_key: bool = False  # whether `set` is called while the user types, and not only on Enter
    placeholder: str = ""
    width: int = 14  # in characters
    selection: tuple[int, int] | None = None  # a new one takes the focus, and selects these characters
    submit: Callable[[], object] | None = None  # on Enter, after `set`


@dataclass(frozen=True)
class Note(Control):
    """Its title is shown as a line of text."""

    tone: str = "muted"  # or "heading" or "warning"
    marked: tuple[int, int] | None = None  # the characters that are a mistake, in a quotation of code


@dataclass(frozen=True)
class TableRow(Control):
    """A line to itself: its title, short texts in columns, and perhaps a button that removes it."""

    cells: Mapping[str, str]  # by their names
    tone: str = ""  # or "heading"
    colour: str = ""  # of the title
    remove: Callable[[], object] | None = None
    new_line: bool = field(default=True, kw_only=True)
    grows: bool = field(default=True, kw_only=True)


def options(explanations: Mapping[str, str], refusals: Mapping[str, str] | None = None) -> dict[str, Option]:
    """Options whose titles are their values."""
    return {name: Option(name, text, (refusals or {}).get(name, "")) for name, text in explanations.items()}
