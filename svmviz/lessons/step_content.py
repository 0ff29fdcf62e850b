"""A step evaluated on the current points: its scene, its texts and the verdict on an answer."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.lessons.catalogue import ALWAYS_SHOWN
from svmviz.lessons.evaluator import CLOSE, Evaluator, with_settings
from svmviz.lessons.lesson import Lesson, Step, Visibility
from svmviz.lessons.quantities import Unknown
from svmviz.lessons.text import filled_in, without_values
from svmviz.lessons.typed_answer import read_answer, written_answer
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with
from svmviz.scene.layers import LAYERS, shows
from svmviz.scene.scene import Scene
from svmviz.views.exercises.grading import Verdict

LEFT_OUT = "What no longer holds for these points is left out."
NONE_HOLDS = "None of the answers holds for these points."


@dataclass(frozen=True)
class StepContent:
    text: str = ""
    question: str = ""
    options: tuple[str, ...] = ()
    explanation: str = ""
    note: str = ""
    right: tuple[bool, ...] = ()  # for each option, once revealed
    answer: str = ""  # the number that was to be typed, once revealed


def _as_shown(scene: Scene, part: Visibility) -> Scene:
    """With the classifiers and the threshold that a step's start or answer asks for."""
    scene = reduce(compare_with, part.compare, scene)
    return scene if part.threshold is None else edits.set_threshold(scene, part.threshold)


def _with_marks(scene: Scene, step: Step) -> Scene:
    """A step's letters become the points' names, so that the plane and every view use them."""
    names = dict.fromkeys(step.earlier_marks.values(), "") | {
        number: name for name, number in step.marks.items()
    }
    for number, name in names.items():
        scene = edits.change(scene, [number - 1], names=name)
    return scene


def initial_scene(step: Step, present: Scene) -> Scene:
    """The scene that a step starts on. Raises InputError if its settings do not suit the student's points."""
    scene = step.scene or with_settings(replace(present, ghosts=()), step.settings)
    scene = _with_marks(scene, step)
    scene = _as_shown(replace(scene, open_views=(), view_options={}), step.start)
    start = step.start.layers
    shown = {name for name in LAYERS if shows(scene, name)} if start is None else {*ALWAYS_SHOWN, *start}
    shown |= {"ghosts"} if step.start.compare else set()
    return replace(
        scene, layers={name: name in shown or name in (step.reveal.layers or ()) for name in LAYERS}
    )


def concealed(step: Step) -> frozenset[str]:
    """The layers, and perhaps "numbers", to hide until the answer is revealed."""
    later = set(step.reveal.layers or ())
    if "optimum" in later:  # it is drawn as a ghost
        later.add("ghosts")
    numbers = (later or step.reveal.numbers) and not set(step.start.numbers) - {"tool"}
    numbers = numbers if step.hide_numbers is None else step.hide_numbers
    return frozenset(later - set(step.start.layers or ()) | ({"numbers"} if numbers else set()))


def unsolved_content(step: Step) -> StepContent:
    """What can be read before anything has been solved."""
    return StepContent(without_values(step.start.text), without_values(step.question))


def step_content(step: Step, evaluator: Evaluator, revealed: bool) -> Sliced[StepContent]:
    """Only the explanation speaks of the changed scene: revealing must not rewrite the question.

    The text of a step with a goal reports the student's progress, so it keeps following the canvas.
    """
    asked = evaluator if step.goal else _as_asked(evaluator)
    texts = [
        (step.start.text, asked),
        (step.question, asked),
        (step.reveal.text if revealed else (), evaluator),
    ]
    filled, right, note = [], [], ""
    for text, source in (*texts, *((option.text, asked) for option in step.options)):
        words, cut = yield from filled_in(text, source)
        filled.append(words)
        note = LEFT_OUT if cut else note
    for option in step.options if revealed else ():
        right.append(bool((yield from asked.holds(option.right))))
    if right and not any(right):
        note = NONE_HOLDS
    answer = ""
    if revealed and step.answer:
        with suppress(Unknown):
            answer = written_answer((yield from asked.value(step.answer)))
    return StepContent(filled[0], filled[1], tuple(filled[3:]), filled[2], note, tuple(right), answer)


def _as_asked(evaluator: Evaluator) -> Evaluator:
    """On the scene that the question was about, which the step's change may since have replaced."""
    return replace(evaluator, scene=evaluator.before) if evaluator.change and evaluator.before else evaluator


def _as_text(error: Exception) -> str:
    return str(error).replace("$", r"\$")


def typed_verdict(step: Step, evaluator: Evaluator, typed: str) -> Sliced[Verdict]:
    """Judge a typed number."""
    assert step.answer is not None
    try:
        given = read_answer(typed)
    except InputError as error:
        return Verdict(False, _as_text(error))
    try:
        right = yield from evaluator.value(step.answer)
    except Unknown as reason:
        return Verdict(False, f"This cannot be judged now. {_as_text(reason)}")
    if math.isclose(given, right, rel_tol=step.tolerance, abs_tol=CLOSE):
        return Verdict(True, "Right.")
    hint, _ = yield from filled_in(step.hint, evaluator)
    near = math.isclose(given, right, rel_tol=5 * step.tolerance)
    return Verdict(False, f"{'Close, but not exact enough.' if near else 'No.'} {hint}".strip())


def verdict(step: Step, evaluator: Evaluator, choice: int) -> Sliced[Verdict]:
    """Judge the chosen option or, if the step has a goal, whether it is reached."""
    condition = step.goal or step.options[choice].right
    try:
        if (yield from evaluator.value(condition)):
            return Verdict(True, "Right.")
    except Unknown as reason:
        return Verdict(False, f"This cannot be judged now. {_as_text(reason)}")
    why, _ = yield from filled_in(
        step.hint if step.goal else step.options[choice].why or step.hint, evaluator
    )
    return Verdict(False, f"{'Not yet.' if step.goal else 'No.'} {why}".strip())


def revealed_scene(step: Step, evaluator: Evaluator) -> Sliced[Scene]:
    """The scene after the step's change, or unchanged if the student has already reached the goal."""
    scene = changed = evaluator.scene
    if step.change and not (step.goal and (yield from evaluator.holds(step.goal))):
        changed = yield from evaluator.value(step.change)
        if "ghosts" in (step.reveal.layers or ()) and scene.is_plane and changed.is_plane:
            changed = edits.pin(changed, "before", scene)
    return _as_shown(changed, step.reveal)


def initial_scenes(lesson: Lesson, index: int) -> Sliced[list[Scene]]:
    """The scene that each step up to this one starts on, for someone who reveals every answer."""
    scenes = [initial_scene(lesson.steps[0], Scene())]
    for earlier, step in zip(lesson.steps, lesson.steps[1 : index + 1], strict=False):
        scene = scenes[-1]
        if step.scene is None:
            with suppress(Unknown):  # as in playing, a change that cannot be made is left out
                scene = yield from revealed_scene(earlier, Evaluator(scene, earlier.marks, earlier.change))
        scenes.append(initial_scene(step, scene))
        yield
    return scenes
