"""Reaching a step of a lesson without playing the steps before it."""

from contextlib import suppress

from svmviz.engine.runtime.slices import Sliced
from svmviz.lessons.evaluator import Evaluator
from svmviz.lessons.lesson import Lesson
from svmviz.lessons.quantities import Unknown
from svmviz.lessons.step_content import initial_scene, revealed_scene
from svmviz.scene.scene import Scene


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
