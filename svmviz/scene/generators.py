"""Seeded point sets for each task. Noise runs from 0 to 1, and the points span a few units."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator as Random

from svmviz.engine.arrays import Floats, Ints
from svmviz.engine.model_type import MODEL_TYPES, Supervision
from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.classes import with_classes
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene

MAX_COUNT = 100_000
MAX_RANKED = 1_000  # grades pair nearly every item with every other


def _alternating(count: int) -> Ints:
    return np.arange(count) % 2


def _clouds(random: Random, labels: Ints, apart: float, spread: float) -> Floats:
    return np.outer(2 * labels - 1, [0.85 * apart, 0.5 * apart]) + random.normal(0, spread, (len(labels), 2))


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(random: Random, count: int, noise: float) -> Points:
    labels = _alternating(count)
    return Points.of(_clouds(random, labels, 1.7, 0.25 + noise), labels)


def _overlap(random: Random, count: int, noise: float) -> Points:
    labels = _alternating(count)
    return Points.of(_clouds(random, labels, 1.0, 0.5 + noise), labels)


def _outlier(random: Random, count: int, noise: float) -> Points:
    """One point of class +1 lies just short of the other class."""
    points = _blobs(random, count, noise)
    negatives = points.items[points.labels == 0]
    nearest = negatives[np.argmax(negatives @ [0.85, 0.5])]
    return points.changed(1, items=nearest + np.array([0.25, 0.1]))


def _xor(random: Random, count: int, noise: float) -> Points:
    corners = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])[np.arange(count) % 4]
    return Points.of(1.2 * corners + random.normal(0, 0.2 + noise, (count, 2)), _alternating(count))


def _moons(random: Random, count: int, noise: float) -> Points:
    labels = _alternating(count)
    arc = _polar(np.full(count, 1.6), random.uniform(0, np.pi, count)) - [0.8, 0.4]
    return Points.of(arc * (1 - 2 * labels)[:, None] + random.normal(0, 0.9 * noise, (count, 2)), labels)


def _circles(random: Random, count: int, noise: float) -> Points:
    labels = _alternating(count)
    rings = _polar(np.where(labels, 0.8, 2.0), random.uniform(0, 2 * np.pi, count))
    return Points.of(rings + random.normal(0, 0.7 * noise, (count, 2)), labels)


def _spirals(random: Random, count: int, noise: float) -> Points:
    labels = _alternating(count)
    along = np.sqrt((np.arange(count) + random.uniform(1, 2, count)) / (count + 1))
    arms = _polar(2.6 * along, 2.6 * np.pi * along + np.pi * labels)
    return Points.of(arms + random.normal(0, 0.35 * noise, (count, 2)), labels)


def _unbalanced(random: Random, count: int, noise: float) -> Points:
    labels = (np.arange(count) % 10 == 1).astype(np.int64)
    return Points.of(_clouds(random, labels, 1.0, 0.5 + noise), labels)


Maker = Callable[[Random, int, float], Points]


def _clusters(classes: int) -> Maker:
    """A Gaussian cloud for each class, evenly spaced round a circle."""

    def make(random: Random, count: int, noise: float) -> Points:
        labels = np.arange(count) % classes
        centres = _polar(np.full(count, 0.6 + 0.3 * classes), np.pi / 2 + 2 * np.pi * labels / classes)
        return Points.of(centres + random.normal(0, 0.3 + noise, (count, 2)), labels)

    return make


def _three_spirals(random: Random, count: int, noise: float) -> Points:
    labels = np.arange(count) % 3
    along = np.sqrt((np.arange(count) + random.uniform(1, 2, count)) / (count + 1))
    arms = _polar(2.6 * along, 1.6 * np.pi * along + 2 * np.pi * labels / 3)
    return Points.of(arms + random.normal(0, 0.35 * noise, (count, 2)), labels)


def _curve(shape: Callable[[Floats], Floats], outliers: bool = False) -> Maker:
    def make(random: Random, count: int, noise: float) -> Points:
        x = random.uniform(-3, 3, count)
        y = shape(x) + random.normal(0, noise, count)
        if outliers:
            y[np.argsort(x)[-max(1, count // 15) :]] -= 4
        return Points.of(np.column_stack([x, y]), _alternating(count))

    return make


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
    ring = _polar(np.full(count, 1.8), random.uniform(0, 2 * np.pi, count))
    return Points.of(ring + random.normal(0, 0.7 * noise, (count, 2)), _alternating(count))


@dataclass(frozen=True)
class Generator:
    supervision: Supervision
    make: Maker


GENERATORS = {
    "blobs": Generator("classes", _blobs),
    "overlap": Generator("classes", _overlap),
    "outlier": Generator("classes", _outlier),
    "xor": Generator("classes", _xor),
    "moons": Generator("classes", _moons),
    "circles": Generator("classes", _circles),
    "spirals": Generator("classes", _spirals),
    "unbalanced": Generator("classes", _unbalanced),
    "3 blobs": Generator("classes", _clusters(3)),
    "3 spirals": Generator("classes", _three_spirals),
    "5 blobs": Generator("classes", _clusters(5)),
    "slope": Generator("pairs", _graded(lambda items: items @ np.array([0.9, 0.45]))),
    "peak": Generator("pairs", _graded(lambda items: -2 * np.linalg.norm(items, axis=1))),
    "line": Generator("targets", _curve(lambda x: 0.6 * x + 0.3)),
    "line with outliers": Generator("targets", _curve(lambda x: 0.6 * x + 0.3, outliers=True)),
    "cubic": Generator("targets", _curve(lambda x: 0.2 * x**3 - x)),
    "wave": Generator("targets", _curve(lambda x: 1.5 * np.sin(1.7 * x))),
    "cloud": Generator("none", _with_strays(_overlap)),
    "two clouds": Generator("none", _with_strays(_blobs)),
    "ring": Generator("none", _with_strays(_ring)),
}


def generate(recipe: Recipe) -> Points:
    if recipe.name not in GENERATORS:
        raise InputError(f"There is no generator named {recipe.name!r}; there are {', '.join(GENERATORS)}.")
    generator = GENERATORS[recipe.name]
    recipe.check(MAX_RANKED if generator.supervision == "pairs" else MAX_COUNT)
    return generator.make(np.random.default_rng(recipe.seed), recipe.count, recipe.noise)


def generated(scene: Scene, recipe: Recipe) -> Scene:
    """The scene's settings on newly generated points."""
    scene = replace(edits.blank(scene), points=generate(recipe), recipe=recipe)
    scene = with_classes(scene, int(scene.points.labels.max()) + 1)
    supervision = GENERATORS[recipe.name].supervision
    if supervision != scene.model_type.supervision:
        task = next(name for name, other in MODEL_TYPES.items() if other.supervision == supervision)
        scene = edits.configure(scene, task=task)
    return replace(scene, feature_names=("x", "y")) if scene.model_type.has_targets else scene


OPENINGS: dict[Supervision, Recipe] = {
    "classes": Recipe("overlap", 30, 0.15, 19),
    "pairs": Recipe("slope", 7, 0.25, 3),
    "targets": Recipe("line", 24, 0.35, 2),
    "none": Recipe("cloud", 50, 0.1, 1),
}


def _with_task(scene: Scene, task: str) -> Scene:
    """Settings that are at their defaults, or were brought by the old task, become the new task's."""
    defaults, settings = Scene().settings, scene.settings
    brought = scene.model_type.opening_settings
    values = {name: getattr(defaults, name) for name, value in brought if getattr(settings, name) == value}
    for name, value in MODEL_TYPES[task].opening_settings:
        if getattr(settings, name) == getattr(defaults, name):
            values[name] = value
    return edits.configure(scene, task=task, **values)


def opening(task: str = Settings.task, like: Scene | None = None) -> Scene:
    """The small default example of a task."""
    scene = edits.blank(like or Scene())
    if task != scene.settings.task:
        scene = _with_task(scene, task)
    if scene.model_type.has_targets and scene.settings.epsilon == Settings.epsilon:
        scene = edits.configure(scene, epsilon=0.35)
    return generated(scene, OPENINGS[scene.model_type.supervision])


def switch_task(scene: Scene, task: str) -> Scene:
    """Change the task. The points stay, unless they are the old task's unedited default example."""
    if task == scene.settings.task:
        return scene
    if scene.points == generate(OPENINGS[scene.model_type.supervision]) and not len(scene.pairs):
        return opening(task, scene)
    if MODEL_TYPES[task].has_targets and scene.points.kind != "numbers":
        raise InputError(f"Regression needs a numeric target, and these {scene.points.kind} have none.")
    return _with_task(scene, task)
