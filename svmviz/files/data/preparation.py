"""The one rule for preparing a data file, which the window and the command line share.

Gaps are filled, words are one-hot encoded, features are standardised where their scales call for it, and a
regression's C and ε follow the target's spread. A setting that the user gives always wins.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.draw.numerals import count, number
from svmviz.engine.kernels.build import has_formulas
from svmviz.engine.preprocessing.preprocessor import learn
from svmviz.engine.preprocessing.scaling import calls_for_scaling, even_sample
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import overridden
from svmviz.files.choices import Choices, listed
from svmviz.files.data.features import holds_categories
from svmviz.files.data.limits import check_shape
from svmviz.files.data.roles import is_id
from svmviz.files.data.scene_table import carried_over, choices_of, current_table, source_of
from svmviz.files.data.scenes import to_scene
from svmviz.files.data.source import Source
from svmviz.scene import edits
from svmviz.scene.preprocessed import preprocessor_of
from svmviz.scene.scene import Scene
from svmviz.scene.table import UNUSED
from svmviz.scene.training import categorical, inputs

KEEP_ALL = {"missing": "median", "categories": "one-hot"}  # the settings that lose no row and no column
PREPARED = "Prepared the data:"  # begins the note on what was done


def _scale(scene: Scene) -> str | None:
    if scene.points.kind != "numbers":
        return None
    table = even_sample(inputs(scene)[~scene.points.held_out])
    unscaled = learn(table, replace(scene.settings, scale=None, project=0), categorical(scene))
    return "standard" if calls_for_scaling(unscaled(table)) else None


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
    if scene.categories:
        width = sum(len(scene.categories.get(name, [name])) for name in scene.feature_names)
        check_shape(f"{source.name}, with its words one-hot encoded,", len(scene.points), width)
    automatic = None if "scale" in given else _scale(scene)
    chosen: dict[str, Any] = (
        {} if "scale" in given else {"scale": None if has_formulas(scene.settings.kernel) else automatic}
    )
    if not scene.categories:
        chosen["categories"] = Settings.categories
    if scene.points.kind != "numbers":
        chosen["missing"] = Settings.missing
    from_target = {
        name: value for name, value in scene.task.suited_settings(scene).items() if name not in given
    }
    scene = replace(edits.override(scene, {**given, **chosen, **from_target}), automatic_scale=automatic)
    return scene, notes + _summary(scene, from_target)


def unused_word_columns(scene: Scene) -> list[str]:
    """The columns of categories in the scene's table, if it uses none."""
    table = scene.table
    if table is None or scene.categories or scene.points.kind != "numbers":
        return []
    free = (c for c in table.columns if c.name != table.label and c.role in ("", "feature"))
    return [c.name for c in free if holds_categories(c) and not is_id(source_of(table), c)]


def can_gain(scene: Scene, changed: Collection[str]) -> bool:
    """Whether `with_left_out` may have something to add, after these settings were changed."""
    table, settings = scene.table, scene.settings
    if table is None or scene.points.kind != "numbers" or not len(scene.points):
        return False
    if "missing" in changed and settings.missing == "median" and (table.ids == UNUSED).any():
        return True
    return "categories" in changed and settings.categories == "one-hot" and bool(unused_word_columns(scene))


def with_left_out(scene: Scene, changed: Collection[str]) -> tuple[Scene, list[str]]:
    """The scene with the rows that have gaps or the columns of words, if those settings were changed."""
    if not can_gain(scene, changed):
        return scene, []
    table, settings = current_table(scene), scene.settings
    words = unused_word_columns(scene) if "categories" in changed and settings.categories == "one-hot" else []
    choices = replace(choices_of(scene, table), features=[*table.features, *words])
    # The scene may hold columns of words while their encoding is switched off.
    new, notes = to_scene(source_of(table), choices, replace(settings, categories="one-hot"))
    if not words and len(new.points) <= len(scene.points):
        return scene, []
    return carried_over(
        scene, table, replace(new, settings=settings, automatic_scale=scene.automatic_scale)
    ), notes
