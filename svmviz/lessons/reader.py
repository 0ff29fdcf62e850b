"""Reading a lesson file. A mistake is reported by its step and field."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from svmviz.draw.latex import check_text
from svmviz.engine.problems.model_type import BASELINES
from svmviz.engine.results.multiclass import Classes
from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.files import atomic
from svmviz.files.encoding import decode_unicode
from svmviz.lessons import catalogue, schema
from svmviz.lessons.evaluator import with_settings
from svmviz.lessons.language import Expression, Kind, Vocabulary, check_settings, parse, unknown
from svmviz.lessons.lesson import Lesson, Option, Step, Visibility
from svmviz.lessons.scenes import saved_scene, with_given_truth, written_scene
from svmviz.lessons.text import Sentence, Text, sample, template, templates
from svmviz.scene import edits
from svmviz.scene.layers import LAYERS
from svmviz.scene.scene import Scene
from svmviz.views.exercises import EXERCISES
from svmviz.views.exercises.grading import Line
from svmviz.views.registry import all_views

MAX_BYTES = 1_000_000
MAX_KEY_DOTS = 16  # tomllib's time and memory grow with the square of a dotted key's parts
_KEY_PART = r"""(?:[A-Za-z0-9_-]++|'[^'\n]*+'|"(?:[^"\\\n]|\\.)*+")"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_KEY_DOTS + 1}}}")

_PLAIN_WORDS = {  # for msgspec's messages
    "Object contains unknown field": "there is no field",
    "Object missing required field": "it lacks the field",
    "Expected": "expected",
    " | null": "",
    "`str`": "text",
    "`array`": "a list",
    "`object`": "a table",
}
T = TypeVar("T")


class _FieldError(InputError):
    def __init__(self, places: list[str], cause: str) -> None:
        super().__init__(f"{', '.join(places)}: {cause}")
        self.places, self.cause = places, cause


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except _FieldError as inner:
        raise _FieldError([place, *inner.places], inner.cause) from None
    except (InputError, OSError) as error:
        raise _FieldError([place], str(error)) from None


def _convert(value: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
    for jargon, plain in _PLAIN_WORDS.items():
        cause = cause.replace(jargon, plain)
    cause = re.sub("`(.*?)`", r"“\1”", cause[:200]) + "."
    path = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.rstrip("`"))
    places = [place for place in path.split(".") if place]
    raise _FieldError(places, cause) if places else InputError(cause)


def _known(field: str, given: list[str], what: str, known: Collection[str]) -> tuple[str, ...]:
    with _at(field):
        for name in given:
            if name not in known:
                raise unknown(name, what, known)
    return tuple(given)


class _StepReader:
    def __init__(self, part: schema.StepPart, folder: Path, earlier: Scene | None) -> None:
        self._part, self._reveal = part, part.reveal or schema.RevealPart()
        _known("tool", [part.tool] if part.tool is not None else [], "tool", EXERCISES)
        self._tool = EXERCISES.get(part.tool or "")
        tool_values = self._tool.names if self._tool else ()
        self._vocabulary = Vocabulary(part.marks, tool_values, self._reveal.change is not None)
        with _at("scene"):
            if isinstance(part.scene, str):
                self.scene = saved_scene(part.scene, folder)
            elif part.scene is not None:
                self.scene = written_scene(part.scene)
            elif earlier is not None:
                self.scene = earlier
            else:
                raise InputError("the first step needs one.")
        with _at("settings"):
            check_settings(part.settings)
            self.scene = with_settings(self.scene, part.settings)
        if isinstance(part.scene, schema.ScenePart) and part.scene.truth is not None:
            with _at("scene"), _at("truth"):
                self.scene = with_given_truth(self.scene, part.scene.truth)

    def step(self, earlier_marks: Mapping[str, int]) -> Step:
        part = self._part
        self._check_points()
        self._check_question()
        with _at("reveal"):
            reveal = self._visibility(self._reveal)
            plain = replace(self._vocabulary, has_change=False)
            with _at("change"):
                change = None if self._reveal.change is None else parse(self._reveal.change, "model", plain)
        return Step(
            part.title,
            None if part.scene is None else self.scene,
            part.settings,
            part.marks,
            earlier_marks if part.scene is None else {},
            part.tool,
            self._visibility(part),
            self._text("question", part.question),
            tuple(self._option(index, option) for index, option in enumerate(part.options, 1)),
            None if part.goal is None else self._expression("goal", part.goal),
            None if part.answer is None else self._expression("answer", str(part.answer), "number"),
            part.tolerance,
            self._text("hint", part.hint),
            change,
            reveal,
            part.hide_numbers,
            part.hide_tool_controls,
        )

    def _check_points(self) -> None:
        for name in self._part.marks:
            if not re.fullmatch("[A-Z]", name) or name in "CK":
                raise _FieldError(["marks"], f"“{name[:20]}” must be one capital letter other than C and K.")
        for field, numbers in (("marks", self._part.marks.values()), ("select", self._part.select or ())):
            for number in numbers:
                if self._part.scene is not None and not len(self.scene.points.rows([number - 1])):
                    raise _FieldError([field], f"the scene has no point {number}.")

    def _check_question(self) -> None:
        part = self._part
        if part.options and part.goal is not None:
            raise _FieldError(["goal"], "a step has options or a goal, not both.")
        judged = bool(part.options) or part.goal is not None
        if judged and part.answer is not None:
            raise _FieldError(["answer"], "a step with options or a goal cannot also have a typed answer.")
        if not part.question and (judged or part.answer is not None or part.reveal):
            raise _FieldError(["question"], "options, a goal, an answer and a reveal need one.")

    def _expression(self, field: str, source: str, kind: Kind = "condition") -> Expression:
        with _at(field):
            return parse(source, kind, self._vocabulary)

    def _text(self, field: str, text: schema.TextPart) -> Text:
        sentences = []
        for index, each in enumerate([text] if isinstance(text, str) else text, 1):
            with _at(field if isinstance(text, str) else f"{field} {index}"):
                if isinstance(each, str):
                    sentences += [Sentence(template(each, self._vocabulary))] if each.strip() else []
                    continue
                otherwise = template(each.otherwise, self._vocabulary) if each.otherwise else ()
                claim = self._expression("if", each.condition)
                sentences.append(Sentence(template(each.say, self._vocabulary), claim, otherwise))
        return tuple(sentences)

    def _option(self, index: int, part: schema.OptionPart) -> Option:
        with _at(f"options {index}"):
            right = self._expression("if", part.condition)
            return Option(self._text("say", part.say), right, self._text("why", part.why))

    def _visibility(self, part: schema.ShowingPart) -> Visibility:
        attempt = {
            name: value for name, value in msgspec.structs.asdict(part.attempt).items() if value is not None
        }
        _known(
            "attempt",
            list(attempt),
            "part of this tool called",
            self._tool.attempt_parts if self._tool else (),
        )
        if "line" in attempt:
            with _at("attempt"):
                Line.through(attempt["line"])
        plot = _known("plot", [] if part.plot is None else [part.plot], "dock", catalogue.docks())
        options = self._view_options(part)
        docks = (*options, *_known("docks", part.docks, "dock", catalogue.docks()), *plot)
        return Visibility(
            self._text("text", part.text),
            None if part.layers is None else _known("layers", part.layers, "layer", LAYERS),
            _known("controls", part.controls, "control", catalogue.controls()),
            _known("numbers", part.numbers, "number", catalogue.numbers()),
            tuple(reversed(dict.fromkeys(reversed(docks)))),
            options,
            part.plot,
            _known("compare", part.compare, "classifier", BASELINES),
            attempt,
            None if part.select is None else tuple(part.select),
            self._threshold(part),
            None if part.machine is None else self._machine(part.machine),
        )

    def _view_options(self, part: schema.ShowingPart) -> dict[str, dict[str, Any]]:
        views, options = all_views(), dict(part.view_options)
        for name in _known("view_options", list(options), "view", catalogue.docks()):
            with _at("view_options"):
                views[name].checked_options(options[name])
        if part.curves:
            if part.plot is None or not catalogue.curves(part.plot):
                plots = ", ".join(filter(catalogue.curves, views))
                raise _FieldError(["curves"], f"they need a plot that is one of {plots}.")
            curves = _known("curves", part.curves, "curve", catalogue.curves(part.plot))
            options[part.plot] = options.get(part.plot, {}) | {"curves": curves}
        return options

    def _threshold(self, part: schema.ShowingPart) -> float | None:
        if part.threshold and not edits.set_threshold(self.scene, part.threshold).threshold:
            raise _FieldError(["threshold"], "only a classifier of two classes has one.")
        return part.threshold

    def _machine(self, sides: list[str]) -> Classes:
        """Two classes against each other, or one against the rest."""
        if not self.scene.is_multiclass:
            raise _FieldError(["machine"], "only a model of more than two classes has several.")
        known = self.scene.class_names
        *negative, positive = sorted({known.index(name) for name in _known("machine", sides, "class", known)})
        return Classes(negative[0] if negative else None, positive)


def lesson_document(data: bytes) -> schema.LessonPart:
    if len(data) > MAX_BYTES:
        raise InputError(f"a lesson may have at most {MAX_BYTES / 1e6:.0f} MB.")
    text = decode_unicode(data, "it")
    if long_key := _LONG_KEY.search(text):
        line = text.count("\n", 0, long_key.start()) + 1
        raise InputError(f"line {line} has a key with more than {MAX_KEY_DOTS} dots.")
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError("it is nested too deeply.") from None
    except ValueError as error:  # a TOMLDecodeError, or an integer with too many digits
        raise InputError(f"it is not valid TOML: {str(error)[:200]}.") from None
    version = document.get("svmviz_lesson")
    if isinstance(version, int) and version > schema.VERSION:
        raise InputError(f"it is from a newer svmviz, and this one reads up to version {schema.VERSION}.")
    if version not in range(1, schema.VERSION + 1):
        raise InputError(f"it is not an svmviz lesson, which starts with svmviz_lesson = {schema.VERSION}.")
    return _convert(document, schema.LessonPart)


def _check_formulas(step: Step) -> Sliced[None]:
    texts = {"text": step.start.text, "question": step.question, "hint": step.hint}
    texts |= {f"options {index}": option.text + option.why for index, option in enumerate(step.options, 1)}
    for field, text in (texts | {"reveal, text": step.reveal.text}).items():
        for parts in templates(text):
            with _at(field):
                check_text(sample(parts))
            yield


def parse_lesson(data: bytes, path: Path, formulas: bool = True) -> Sliced[Lesson]:
    """Parse and validate a lesson. `formulas=False` skips the slow check that its LaTeX typesets."""
    steps, scene = list[Step](), None
    with _at(path.name):
        part = lesson_document(data)
        for index, entry in enumerate(part.step, 1):
            with _at(f"step {index}"):
                reader = _StepReader(_convert(entry, schema.StepPart), path.parent, scene)
                scene = reader.scene
                steps.append(reader.step(steps[-1].marks if steps else {}))
                yield
                if formulas:
                    yield from _check_formulas(steps[-1])
    return Lesson(part.title, tuple(steps))


def read_lesson(path: Path, formulas: bool = True) -> Sliced[Lesson]:
    if not path.is_file():
        raise OSError(f"There is no lesson file {path}.")
    return (yield from parse_lesson(atomic.read(path, MAX_BYTES), path, formulas))
