"""Seeded point sets for each task. Noise runs from 0 to 1, and the points span a few units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator as Random

from svmviz.engine.data.arrays import Floats, Ints
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.engine.settings import Settings
from svmviz.engine.truth import TrueCurve, Truth
from svmviz.errors import InputError
from svmviz.scene import edits, shapes
from svmviz.scene.classes import with_classes
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene
from svmviz.tasks.base import Task, task_named

_CLASSIFY, _RANK, _REGRESS, _ONE_CLASS = map(task_named, ("classify", "rank", "regress", "one_class"))


def _alternating(count: int) -> Ints:
    return np.arange(count) % 2


Maker = Callable[[Random, int, float], Points]


@dataclass(frozen=True)
class Generator:
    task: Task
    make: Maker
    truth: Callable[[float], Truth] | None = None  # at a given noise, where it is known


def _no_positions(random: Random, count: int) -> Floats:
    return np.zeros(count)


def _uniform(random: Random, count: int) -> Floats:
    return random.random(count)


def _ascending(random: Random, count: int) -> Floats:
    return (np.arange(count) + random.uniform(1, 2, count)) / (count + 1)


def _halves(random: Random, count: int) -> Floats:
    return np.arange(count) // 2 % 2 / 2


def _noisy(
    shape: shapes.Shape,
    deviation: Callable[[float], float],
    positions: Callable[[Random, int], Floats] = _no_positions,
    cycle: Sequence[int] = (0, 1),
) -> Generator:
    """Points on a shape, with Gaussian noise. Their classes repeat `cycle`."""

    def make(random: Random, count: int, noise: float) -> Points:
        labels = np.resize(cycle, count)
        places = shape(labels, positions(random, count))
        return Points.of(places + random.normal(0, deviation(noise), (count, 2)), labels)

    priors = tuple(np.bincount(cycle) / len(cycle))
    return Generator(_CLASSIFY, make, lambda noise: shapes.mixture(shape, deviation(noise), priors))


_BLOBS = _noisy(partial(shapes.two_clouds, 1.7), lambda noise: 0.25 + noise)
_OVERLAP = _noisy(partial(shapes.two_clouds, 1.0), lambda noise: 0.5 + noise)


def _outlier(random: Random, count: int, noise: float) -> Points:
    """One point of class +1 lies just short of the other class."""
    points = _BLOBS.make(random, count, noise)
    negatives = points.items[points.labels == 0]
    nearest = negatives[np.argmax(negatives @ [0.85, 0.5])]
    return points.changed(1, items=nearest + np.array([0.25, 0.1]))


def _number_line(random: Random, count: int, noise: float) -> Points:
    """One column. Class +1 lies in the middle, so no single cut separates the classes."""
    labels, sides = _alternating(count), 1 - 2 * (np.arange(count) // 2 % 2)
    distances = np.where(labels, random.uniform(0, 1.3, count), random.uniform(2.2, 3.6, count))
    return Points.of((sides * distances + random.normal(0, 0.7 * noise, count))[:, None], labels)


def _curve(formula: str, outliers: bool = False) -> Generator:
    def make(random: Random, count: int, noise: float) -> Points:
        x = random.uniform(-3, 3, count)
        y = TrueCurve.parse(formula, 1).formula(x[:, None]) + random.normal(0, noise, count)
        if outliers:
            y[np.argsort(x)[-max(1, count // 15) :]] -= 4
        return Points.of(np.column_stack([x, y]), _alternating(count))

    return Generator(_REGRESS, make, lambda noise: TrueCurve.parse(formula, 1))


def _graded(score: Callable[[Floats], Floats]) -> Maker:
    def make(random: Random, count: int, noise: float) -> Points:
        items = random.uniform((-2.8, -2), (2.8, 2), (count, 2))
        order = np.argsort(np.argsort(score(items) + random.normal(0, 2 * noise, count)))
        grades = 1 + order * min(3, count) // count
        return Points.of(items, order >= count // 2, grades=grades)

    return make


def _with_strays(shape: Maker) -> Maker:
    """One point in ten is moved to anywhere in the view."""

    def make(random: Random, count: int, noise: float) -> Points:
        points, strays = shape(random, count, noise), np.arange(count) % 10 == 9
        anywhere = random.uniform((-3.6, -2.6), (3.6, 2.6), (count, 2))
        return Points.of(np.where(strays[:, None], anywhere, points.items), points.labels)

    return make


def _ring(random: Random, count: int, noise: float) -> Points:
    ring = shapes.polar(np.full(count, 1.8), random.uniform(0, 2 * np.pi, count))
    return Points.of(ring + random.normal(0, 0.7 * noise, (count, 2)), _alternating(count))


GENERATORS = {
    "blobs": _BLOBS,
    "overlap": _OVERLAP,
    "outlier": Generator(_CLASSIFY, _outlier),
    "xor": _noisy(shapes.corners, lambda noise: 0.2 + noise, _halves),
    "moons": _noisy(shapes.moons, lambda noise: 0.9 * noise, _uniform),
    "circles": _noisy(shapes.circles, lambda noise: 0.7 * noise, _uniform),
    "spirals": _noisy(partial(shapes.spirals, 2, 2.6), lambda noise: 0.35 * noise, _ascending),
    "unbalanced": _noisy(partial(shapes.two_clouds, 1.0), lambda noise: 0.5 + noise, cycle=(0, 1, *[0] * 8)),
    "number line": Generator(_CLASSIFY, _number_line),
    "3 blobs": _noisy(partial(shapes.clusters, 3), lambda noise: 0.3 + noise, cycle=range(3)),
    "3 spirals": _noisy(partial(shapes.spirals, 3, 1.6), lambda noise: 0.35 * noise, _ascending, range(3)),
    "5 blobs": _noisy(partial(shapes.clusters, 5), lambda noise: 0.3 + noise, cycle=range(5)),
    "slope": Generator(_RANK, _graded(lambda items: items @ np.array([0.9, 0.45]))),
    "peak": Generator(_RANK, _graded(lambda items: -2 * np.linalg.norm(items, axis=1))),
    "line": _curve("0.6*x + 0.3"),
    "line with outliers": _curve("0.6*x + 0.3", outliers=True),
    "cubic": _curve("0.2*x^3 - x"),
    "wave": _curve("1.5*sin(1.7*x)"),
    "cloud": Generator(_ONE_CLASS, _with_strays(_OVERLAP.make)),
    "two clouds": Generator(_ONE_CLASS, _with_strays(_BLOBS.make)),
    "ring": Generator(_ONE_CLASS, _with_strays(_ring)),
}


def generate(recipe: Recipe) -> Points:
    if recipe.name not in GENERATORS:
        raise InputError(f"There is no generator named {recipe.name!r}; there are {', '.join(GENERATORS)}.")
    generator = GENERATORS[recipe.name]
    recipe.check(generator.task.most_generated)
    return generator.make(np.random.default_rng(recipe.seed), recipe.count, recipe.noise)


def is_as_generated(scene: Scene) -> bool:
    """Whether the points are exactly a generator's, with no work of the user's in them."""
    recipe = scene.recipe
    if recipe is None or recipe.name not in GENERATORS or len(scene.pairs):
        return False
    return scene.points == generate(recipe)


def generated(scene: Scene, recipe: Recipe) -> Scene:
    """The scene's settings on newly generated points."""
    scene = replace(edits.blank(scene), points=generate(recipe), recipe=recipe)
    scene = with_classes(scene, int(scene.points.labels.max()) + 1)
    if (task := GENERATORS[recipe.name].task) is not scene.task:
        scene = edits.configure(scene, task=next(name for name in MODEL_TYPES if task_named(name) is task))
    return replace(scene, feature_names=("x",) if scene.is_line else task.generated_names)


def _with_task(scene: Scene, task: str) -> Scene:
    """Settings that are at their defaults, or were brought by the old task, become the new task's."""
    defaults, settings = Scene().settings, scene.settings
    brought = scene.task.opening_settings.items()
    values = {name: getattr(defaults, name) for name, value in brought if getattr(settings, name) == value}
    for name, value in task_named(task).opening_settings.items():
        if getattr(settings, name) == getattr(defaults, name):
            values[name] = value
    return edits.configure(scene, task=task, **values)


def opening(task: str = Settings.task, like: Scene | None = None) -> Scene:
    """The small default example of a task."""
    scene = edits.blank(like or Scene())
    if task != scene.settings.task:
        scene = _with_task(scene, task)
    for name, value in scene.task.example_settings.items():
        if getattr(scene.settings, name) == getattr(Settings, name):
            scene = edits.configure(scene, **{name: value})
    return generated(scene, Recipe(*scene.task.opening))


def switch_task(scene: Scene, task: str) -> Scene:
    """Change the task. The points stay, unless they are the old task's unedited default example."""
    if task == scene.settings.task:
        return scene
    if scene.points == generate(Recipe(*scene.task.opening)) and not len(scene.pairs):
        return opening(task, scene)
    task_named(task).check_kind(scene.points.kind)
    return _with_task(scene, task)
