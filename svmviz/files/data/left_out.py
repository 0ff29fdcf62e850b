"""Bring back the rows and columns that a scene left out, once its settings can use them."""

from collections.abc import Collection
from dataclasses import replace

from svmviz.files.data.features import holds_categories
from svmviz.files.data.roles import is_id
from svmviz.files.data.scene_table import carried_over, choices_of, current_table, source_of
from svmviz.files.data.scenes import to_scene
from svmviz.scene.scene import Scene
from svmviz.scene.table import UNUSED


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
    return carried_over(scene, table, replace(new, settings=settings)), notes
