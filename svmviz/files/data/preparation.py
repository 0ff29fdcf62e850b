"""The one rule for preparing a data file, which the window and the command line share.

Gaps are filled, words are one-hot encoded, features are standardised where their scales call for it, and a
regression's C and ε follow the target's spread. A setting that the user gives always wins.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.preprocessing.scaling import calls_for_scaling, deviations
from svmviz.engine.settings import Settings
from svmviz.engine.training.overrides import overridden
from svmviz.files.data.choices import Choices, listed
from svmviz.files.data.scenes import to_scene
from svmviz.files.data.source import Source
from svmviz.scene import edits
from svmviz.scene.preprocessed import preprocessor_of, training_features
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs

KEEP_ALL = {"missing": "median", "categories": "one-hot"}  # the settings that lose no row and no column
PREPARED = "Prepared the data:"  # begins the note on what was done


def _scale(scene: Scene) -> str | None:
    if scene.points.kind != "numbers":
        return None
    unscaled = replace(scene, settings=replace(scene.settings, scale=None, project=0))
    return "standard" if calls_for_scaling(training_features(unscaled)) else None


def _in_target_units(scene: Scene) -> dict[str, float]:
    """The C and ε that give the model which the defaults give on a standardised target."""
    if not scene.model_type.has_targets or scene.settings.loss != "epsilon":
        return {}
    spread = float(deviations(scene.targets[~scene.points.held_out, None])[0])
    values = {"C": Settings.C * spread, "epsilon": Settings.epsilon * spread}
    return {name: float(f"{value:.2g}") for name, value in values.items() if 0 < value < 1e300}


def _summary(scene: Scene, from_target: Mapping[str, float]) -> list[str]:
    """One line on what was done, if anything was, and one on a projection."""
    if scene.points.kind != "numbers":
        return []
    steps, preprocessor = [], preprocessor_of(scene)
    if gaps := int(np.isnan(inputs(scene)).any(axis=1).sum()):
        steps.append(f"filled gaps in {count(gaps, 'row')}")
    if scene.categories:
        steps.append(f"one-hot encoded {listed(list(scene.categories), most=4)}")
    if preprocessor.scaler:
        steps.append(f"{preprocessor.scaler.adjective} the features")
    if values := [f"{name.replace('epsilon', 'ε')} = {number(value)}" for name, value in from_target.items()]:
        steps.append(f"set {' and '.join(values)} from the target's spread")
    notes = [f"{PREPARED} {'; '.join(steps)}."] if steps else []
    return notes + ([preprocessor.projection.note] if preprocessor.projection else [])


def prepared_scene(
    source: Source, choices: Choices, given: Mapping[str, Any], base: Settings | None = None
) -> tuple[Scene, list[str]]:
    """The scene of a data file, and notes. `given` holds the settings that the user chose."""
    start = overridden(base or Settings(), {**KEEP_ALL, **given})
    scene, notes = to_scene(source, choices, start)
    chosen: dict[str, Any] = {} if "scale" in given else {"scale": _scale(scene)}
    if not scene.categories:
        chosen["categories"] = Settings.categories
    if scene.points.kind != "numbers":
        chosen["missing"] = Settings.missing
    from_target = {name: value for name, value in _in_target_units(scene).items() if name not in given}
    if scene.settings.nu is not None:  # ν-SVR finds ε itself
        from_target.pop("epsilon", None)
    scene = edits.override(scene, {**given, **chosen, **from_target})
    return scene, notes + _summary(scene, from_target)
