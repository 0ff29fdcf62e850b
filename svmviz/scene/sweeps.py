"""A sweep of a scene: its examples, the usual values to try, and generated points drawn again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.ranges import Integer
from svmviz.engine.selection.plan import TRAIN_SIZE, Plan, Sweep, variable_range
from svmviz.engine.selection.sweep import sweep
from svmviz.engine.sigma import sigma_of
from svmviz.errors import InputError
from svmviz.scene.generators import generate, is_as_generated
from svmviz.scene.preprocessed import training_features
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import SLIDERS
from svmviz.scene.training import held_out_split, training_split
from svmviz.scene.truth import bayes_error


def _redraw(scene: Scene) -> Callable[[int], TrainingSet] | None:
    """For training points that are just as a generator made them. Any test points stay the same."""
    recipe, trained = scene.recipe, replace(scene, points=scene.points.take(~scene.points.held_out))
    if recipe is None or not is_as_generated(trained):
        return None

    def draw(repeat: int) -> TrainingSet:
        seed = int(np.random.SeedSequence([recipe.seed, repeat]).generate_state(1)[0] >> 1)
        return training_split(replace(trained, points=generate(replace(recipe, seed=seed)))).examples

    return draw


def sweep_of(scene: Scene, plan: Plan) -> Iterator[Sweep]:
    test, redraw = held_out_split(scene), _redraw(scene) if plan.repeats > 1 else None
    plan = replace(plan, threshold=scene.threshold)
    return sweep(
        training_split(scene).examples, scene.settings, plan, test.examples if test else None, redraw
    )


def bayes_rate(scene: Scene, plan: Plan) -> float | None:
    """What to compare a sweep's scores with, where they are errors and the truth is known."""
    return bayes_error(scene) if plan.score == "error" else None


def _half_decades(first: int, last: int) -> list[float]:
    return [float(f"{10 ** (step / 2):.1g}") for step in range(first, last + 1)]


def usual_values(scene: Scene, name: str) -> list[float]:
    """About ten round values, so that they stay the same as points move. γ and σ lie around "scale"."""
    is_whole = isinstance(variable_range(name), Integer)
    if name == "C":
        return _half_decades(-4, 6)
    if name == "epochs":
        return [1, 2, 3, 5, 10, 20, 50, 100]
    if name in ("gamma", "sigma"):
        middle = round(2 * math.log10(resolve_gamma("scale", training_features(scene))))
        gammas = _half_decades(middle - 4, middle + 4)
        return gammas if name == "gamma" else [float(f"{sigma_of(gamma):.1g}") for gamma in reversed(gammas)]
    if name == TRAIN_SIZE:
        most = max(2, 3 * len(training_split(scene).rows) // 4)  # five folds train on four fifths
        values = np.geomspace(min(most, max(2 * scene.class_count, most / 30)), most, 10)
    elif name in scene.task.settings_in_units_of_y:
        values = np.linspace(0, float(f"{np.std(training_split(scene).examples.targets):.1g}") or 1, 11)
    elif name == "nu":
        values = np.r_[0.02, np.arange(1, 10) / 10]
    elif slider := SLIDERS.get(name):
        values = np.linspace(slider.low, slider.high, 11)
    else:
        raise InputError(f"Give the values of {name} to try.")
    return list(
        dict.fromkeys(round(value) if is_whole else float(f"{value:.2g}") for value in values.tolist())
    )
