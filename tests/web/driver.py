"""Drives a `Page` by the messages that `page.js` sends, and keeps the state as that does."""

import json
import re
import time
from importlib.resources import files

_SCRIPT = files("svmviz.web").joinpath("page.js").read_text("utf-8")
KINDS = set(re.findall(r"^  (\w+)(?:: )?\((?:field|ctx)\b", _SCRIPT, re.MULTILINE))  # of controls and shapes


def leaves(shapes):
    return [leaf for shape in shapes for leaf in (leaves(shape["shapes"]) if "shapes" in shape else [shape])]


def flattened(controls):
    return [each for control in controls for each in (control, *flattened(control.get("controls", ())))]


class PageDriver:
    def __init__(self, page, answer=None, **opening):
        self.page, self._answer = page, answer or page.answer
        self.state, self.requests = {}, {}
        self.send({"type": "open", **opening})

    def exchange(self, events):
        text = json.dumps(self._answer({"id": 1, "events": events}), allow_nan=False)
        answer = json.loads(text)
        assert set(re.findall(r'"kind": "(\w+)"', text)) <= KINDS
        self.state |= answer["changes"]
        self.requests |= answer["requests"]
        return answer

    def send(self, *events):
        """Asks again while the page is busy."""
        deadline = time.monotonic() + 200
        while (answer := self.exchange(events))["busy"]:
            assert time.monotonic() < deadline
            time.sleep(min(answer["pause"] or 0, 0.02))
            events = ()

    @property
    def viewport(self):
        return self.page.workspace.plane.viewport

    def pointer(self, kind, place, right=False):
        at, button = self.viewport.to_pixels(place).tolist(), "right" if right else "left"
        return {"type": kind, "screen": "plane", "at": at, "button": button}

    def drag(self, *places, right=False):
        """With one place it is a click."""
        moves = [self.pointer("move", place, right) for place in places[1:]]
        self.send(self.pointer("press", places[0], right), *moves, self.pointer("release", places[-1], right))

    def hover(self, place):
        self.send(self.pointer("move", place))
        return [shape["text"] for shape in leaves(self.state["plane_overlay"]) if "text" in shape]

    def key(self, key, screen="plane", ctrl=False):
        self.send({"type": "key", "screen": screen, "key": key, "ctrl": ctrl, "shift": False})

    @property
    def controls(self):
        panels = [name for name in self.page.panels if name != "context_menu"]
        return {
            each["name"]: each | {"panel": name} for name in panels for each in flattened(self.state[name])
        }

    def choose(self, name, value=None):
        """An option is given by its title."""
        control = self.controls[name]
        if "options" in control:
            value = next(option["value"] for option in control["options"] if option["title"] == value)
        self.send({"type": "operate", "panel": control["panel"], "name": name, "value": value})

    def slide(self, name, *positions):
        about = {"type": "slide", "panel": self.controls[name]["panel"], "name": name}
        self.send(*(about | {"value": position} for position in positions), {"type": "slid"})

    @property
    def numbers(self):
        return {key: text for key, _, text, _ in self.state["numbers"]}

    @property
    def notice(self):
        return self.controls.get("notice", {}).get("title", "")

    def texts(self, screen):
        return [shape["text"] for shape in leaves(self.state[screen]["shapes"]) if "text" in shape]
