"""Subsample a large scene, for views that solve many times."""

from dataclasses import replace

from svmviz.engine.kernels.build import resolve_gamma
from svmviz.scene.preprocessed import training_features
from svmviz.scene.scene import Pairs, Scene


def sampled(scene: Scene) -> tuple[Scene, str]:
    """The scene itself, or a seeded sample with a sentence that says so.

    Each point that stays takes on the weight of those that go, so that C and γ mean what they did.
    """
    kept, weights = scene.task.sample(scene)
    if kept.all():
        return scene, ""
    pairs = Pairs(scene.pairs.ids[kept[scene.drawn_pairs].all(axis=1)])
    small = replace(scene, points=replace(scene.points, weights=weights).take(kept), pairs=pairs)
    gamma = resolve_gamma(scene.settings.gamma, training_features(scene))
    noun = scene.task.item_noun + "s"
    note = f"From a sample of {len(small.points):,} of the {len(scene.points):,} {noun}."
    return replace(small, settings=replace(small.settings, gamma=gamma)), note
