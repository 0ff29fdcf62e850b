"""Controls as the page is told of them, and the few kinds that only a page has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from svmviz.scene.setting_controls import SliderScale
from svmviz.views.controls import Button, Check, Choice, Control, Number, Option, Slider, TableRow, TextBox


@dataclass(frozen=True)
class Menu(Control):
    controls: Sequence[Control]
    icon: str = ""


@dataclass(frozen=True)
class BrowserButton(Control):
    """The page does its work alone: a browser allows that only during a click, and Python may have gone."""

    action: Literal["copy", "download", "picture", "open"]
    source: str = ""  # the part of the page's state that is copied or downloaded


@dataclass(frozen=True)
class IconOption(Option):
    icon: str = ""  # a Material Design name, which stands in for the title
    mark: tuple[str, str] | None = None  # an SVG path and its colour, which stand before the title


def _slider(scale: SliderScale, value: float) -> dict[str, int]:
    scale = scale.extended_to(value)
    first, last = scale.ends
    return {"min": first, "max": last, "value": scale.position(value), "stride": 4 if scale.log else 1}


def described(control: Control) -> dict[str, Any]:
    """As plain data. `kind` names the function of `page.js` that makes its element."""
    data = {name: value for name, value in vars(control).items() if not callable(value)}
    kind = next(each for each in type(control).__mro__ if Control in each.__bases__)
    data |= {"kind": kind.__name__, "enabled": bool(control.enabled)}
    if isinstance(control, Menu):
        data["controls"] = [described(each) for each in control.controls]
    elif isinstance(control, Choice):
        data["options"] = [{"value": value, **vars(option)} for value, option in control.options.items()]
        data["kind"] = "Tabs" if control.buttons else "Choice"
    elif isinstance(control, Check):
        data["value"] = bool(control.value)
    elif isinstance(control, TableRow):
        data["remove"] = control.remove is not None
    elif isinstance(control, Number | Slider):
        position = 1.0 if isinstance(control.value, str) else control.value
        data["slider"] = control.slider and _slider(control.slider, position)
        data["value"] = control.text if isinstance(control, Number) else ""
    return data


def flattened(controls: Sequence[Control]) -> Iterator[Control]:
    for control in controls:
        yield from flattened(control.controls) if isinstance(control, Menu) else [control]


def operate(control: Control, value: Any) -> None:
    """Do what the user did: press it, or give it a value."""
    if isinstance(control, Button):
        control.run()
    elif isinstance(control, TableRow) and control.remove:
        control.remove()
    elif isinstance(control, Number):
        control.enter(value)
    elif isinstance(control, Check):
        control.set(not control.value if value is None else value)
    elif isinstance(control, TextBox) or (isinstance(control, Choice) and value in control.options):
        control.set(value)


def submit(control: Control) -> None:
    """The user has pressed Enter in it."""
    if isinstance(control, TextBox) and control.submit:
        control.submit()


def slide(control: Control, position: int) -> None:
    if isinstance(control, Number | Slider) and control.slider:
        (control.slide or control.set)(control.slider.value(position))
