"""The scene of a step: from a file, a generator or the lesson's own lists of points."""

import os
from dataclasses import replace
from pathlib import Path

from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.lessons.language import unknown
from svmviz.lessons.quantities import row_of
from svmviz.lessons.schema import ScenePart
from svmviz.scene import edits, generators, structured
from svmviz.scene.comparisons import with_true_curve
from svmviz.scene.holdout import draw_fresh
from svmviz.scene.scene import Recipe, Scene

MAX_SCENE_BYTES = 20_000_000


def saved_scene(name: str, folder: Path) -> Scene:
    """Load a step's scene file. Lessons are untrusted, so it must lie within the lesson's folder."""
    if "\0" in name:
        raise InputError("the name of a file cannot hold a NUL character.")
    path = Path(os.path.realpath(folder / name))
    if not path.is_relative_to(folder.resolve()):
        raise InputError(f"“{name[:80]}” must lie in the lesson's folder or below it.")
    if not path.is_file():
        raise InputError(f"there is no file “{name[:80]}” in the lesson's folder.")
    return small_scene(path)


def small_scene(path: Path) -> Scene:
    if path.stat().st_size > MAX_SCENE_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_SCENE_BYTES / 1e6:.0f} MB.")
    return scene_format.load(path)


def _generated(part: ScenePart, name: str) -> Scene:
    if part.negative or part.positive or part.classes or part.pairs:
        raise InputError("give either generate or the points, not both.")
    recipe = Recipe(name, part.count, part.noise, part.seed)
    if name in structured.STRUCTURED:
        scene = structured.scene_for(recipe)
    elif name in generators.GENERATORS:
        scene = generators.generated(Scene(), recipe)
    else:
        raise unknown(name, "generator", [*generators.GENERATORS, *structured.STRUCTURED])
    return draw_fresh(scene, part.test) if part.test else scene


def _listed(part: ScenePart) -> Scene:
    if part.test:
        raise InputError("test points can only be drawn from a generator.")
    if part.classes and (part.negative or part.positive):
        raise InputError("give either classes, or negative and positive, not both.")
    points: list[dict[str, object]] = [
        {"text" if isinstance(item, str) else "x": item, "class": label}
        for label, items in enumerate(part.classes.values() or (part.negative, part.positive))
        for item in items
    ]
    if beyond := [number for pair in part.pairs for number in pair if number > len(points)]:
        raise InputError(f"a pair names point {beyond[0]}, and there are {len(points)} points.")
    pairs = [[better - 1, worse - 1] for better, worse in part.pairs]
    settings = {"task": "rank"} if pairs else {}
    document = {"points": points, "pairs": pairs, "settings": settings}
    return scene_format.from_document(
        document | ({"classes": list(part.classes)} if part.classes else {}), "it"
    )


def with_given_truth(scene: Scene, formula: str) -> Scene:
    """It is drawn only where the step compares with `bayes`."""
    if scene.settings.task != "regress":
        raise InputError(
            "a formula is the truth of a regression. A grid of probabilities needs a saved scene."
        )
    return replace(scene, truth=with_true_curve(scene, formula).truth)


def written_scene(part: ScenePart) -> Scene:
    if part.saved is not None:
        if part != ScenePart(saved=part.saved):
            raise InputError("saved holds a whole scene, so it goes with no other field.")
        return scene_format.loads(part.saved.encode(), "it")
    if part.view and not (part.view[0] < part.view[1] and part.view[2] < part.view[3]):
        raise InputError("view must be [left, right, bottom, top], with left < right and bottom < top.")
    scene = _listed(part) if part.generate is None else _generated(part, part.generate)
    if part.held_out:
        ids = scene.points.ids[[row_of(scene, number) for number in part.held_out]]
        scene = edits.change(scene, ids, held_out=True)
    if part.features and len(part.features) != len(scene.feature_names):
        raise InputError(
            f"features must have a name for each of the {len(scene.feature_names)} numbers of a point."
        )
    return replace(scene, limits=part.view, feature_names=tuple(part.features) or scene.feature_names)
