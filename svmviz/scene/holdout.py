"""The test set: holding points out, generating new ones, and removing them."""

from dataclasses import replace

import numpy as np

from svmviz.errors import InputError
from svmviz.scene import edits, generators, structured
from svmviz.scene.classes import with_classes
from svmviz.scene.scene import Scene
from svmviz.scene.training import NothingToLearn, training_split


def hold_out(scene: Scene, share: float, seed: int = 0) -> Scene:
    """Make that share of the points the test set, stratified by class, grade or target."""
    if not 0 < share < 1:
        raise InputError(f"The share to hold out must lie between 0 and 1, not {share:g}.")
    points, labels = scene.points, scene.labels
    training_split(train_on_all(scene))
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.flatnonzero(points.weights > 0))
    rows = rows[np.argsort(scene.task.y(scene)[rows], kind="stable")]
    count = min(max(1, round(share * len(rows))), len(rows) - 1)
    held_out = np.zeros(len(points), bool)
    held_out[rows[((np.arange(count) + rng.random()) * len(rows) / max(count, 1)).astype(int)]] = True
    for label in np.unique(labels[rows]):  # each class keeps a point to train on
        members = rows[labels[rows] == label]
        held_out[members[0]] &= not held_out[members].all()
    if not held_out.any():
        raise InputError("There are too few points to hold any out.")
    scene = replace(scene, points=replace(points, held_out=held_out))
    try:
        training_split(scene)
    except NothingToLearn:
        raise InputError(
            "That would leave no pair to train on. Try a smaller share or another seed."
        ) from None
    return scene


def why_no_fresh(scene: Scene) -> str:
    """Why no new test points can be generated; empty if they can."""
    name = scene.recipe.name if scene.recipe else None
    if name not in generators.GENERATORS and name not in structured.STRUCTURED:
        return "These points did not come from a generator, so there are no fresh ones to draw."
    source = generators.GENERATORS[name].task if name in generators.GENERATORS else None
    return "" if source is scene.task else scene.task.foreign_points_note.format(name=name)


def draw_fresh(scene: Scene, count: int, seed: int = 0) -> Scene:
    """More test points from the generator of the present ones. A second draw gives other points again."""
    if reason := why_no_fresh(scene):
        raise InputError(reason)
    assert scene.recipe is not None
    points, source = scene.points, generators if scene.recipe.name in generators.GENERATORS else structured
    stream = np.random.SeedSequence([scene.recipe.seed, seed, points.next_id])
    fresh = source.generate(replace(scene.recipe, count=count, seed=int(stream.generate_state(1)[0])))
    if fresh.kind != points.kind or fresh.items.shape[1:] != points.items.shape[1:]:
        raise InputError("The points are no longer of the kind that their generator makes.")
    # Grades are relative to the items drawn together, so these get a query of their own.
    query = points.queries.max(initial=0) + 1 if np.isfinite(fresh.grades).any() else 0
    scene = replace(scene, points=points.joined(fresh.changed(slice(None), held_out=True, queries=query)))
    scene = with_classes(scene, int(fresh.labels.max()) + 1)
    scene.task.pairs(scene)  # refuses too many
    return scene


def train_on_all(scene: Scene) -> Scene:
    return replace(scene, points=scene.points.changed(slice(None), held_out=False))


def delete_test_points(scene: Scene) -> Scene:
    return edits.remove(scene, scene.points.ids[scene.points.held_out])
