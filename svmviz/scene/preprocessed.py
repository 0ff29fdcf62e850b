"""A scene as its model sees it."""

from dataclasses import replace

import numpy as np

from svmviz.engine.data.items import Items
from svmviz.engine.kernels.build import has_formulas
from svmviz.engine.preprocessing.preprocessor import Preprocessor, fill_values, learn, without_preprocessing
from svmviz.engine.preprocessing.scaling import DWARFING_RATIO, scales_differ
from svmviz.scene.scene import Scene
from svmviz.scene.training import categorical, inputs

UNEVEN_SCALES = "One column's numbers are much larger than another's"


def _learnt_from(scene: Scene, table: Items) -> Items:
    """The rows of the table that are trained on or, with none, all of them."""
    if scene.whole_set is not None:
        return scene.whole_set.items
    trained = scene.task.is_trained(scene)
    return table[trained] if trained.any() and not trained.all() else table


def allows_gaps(scene: Scene) -> bool:
    """Whether a new or edited point may have a gap."""
    return scene.settings.fills_gaps or scene.points.has_gaps


def filled_items(scene: Scene) -> Items:
    """The items with each gap filled, so that every point has a place, even one that is not trained on."""
    items = scene.points.items
    if not scene.points.has_gaps:
        return items
    return np.where(np.isnan(items), fill_values(_learnt_from(scene, items), categorical(scene)), items)


def own_places(scene: Scene) -> Items:
    """Where the points of a scene that has its own axes are drawn. A number line lies at the height 0."""
    items = filled_items(scene)
    return np.insert(items, 1, 0.0, axis=1) if scene.is_line else items


def filled_inputs(scene: Scene) -> Items:
    return scene.task.inputs(filled_items(scene))


def preprocessor_of(scene: Scene) -> Preprocessor:
    """The preprocessor that training on the scene learns."""
    table = _learnt_from(scene, inputs(scene))
    return learn(table, scene.settings, categorical(scene)) if table.size else Preprocessor()


def training_features(scene: Scene) -> Items:
    """The training rows as the kernel gets them, from which γ = "scale" is computed."""
    return preprocessor_of(scene)(filled_inputs(scene)[scene.training_rows])


def written_inputs(scene: Scene, items: Items, gap: object) -> list[list[object]]:
    """Rows of the scene's inputs as a user writes them: a word for each code, and `gap` for each gap."""
    cells = items.astype(object)
    for column in categorical(scene):
        words = np.array([*scene.categories[scene.feature_names[column]], gap], object)
        cells[:, column] = words[np.nan_to_num(items[:, column], nan=-1).astype(int)]
    cells[np.isnan(items)] = gap
    return list(cells.tolist())


def feature_names(scene: Scene, preprocessor: Preprocessor, brief: bool = False) -> tuple[str, ...]:
    """The names of the features that the model sees. A brief name does not say that its feature is scaled."""
    preprocessor = replace(preprocessor, scaler=None) if brief else preprocessor
    return tuple(preprocessor.names(scene.task.input_names(scene.feature_names), scene.categories))


def preprocessed_scene(scene: Scene, preprocessor: Preprocessor) -> Scene:
    """The same points with the model's features as their items. It needs no preprocessing."""
    task, names = scene.task, feature_names(scene, preprocessor)
    columns = task.point_columns(preprocessor(filled_inputs(scene)), task.y(scene))
    return replace(
        scene,
        points=replace(scene.points, weights=scene.points.weights * scene.usable, **columns),
        settings=without_preprocessing(scene.settings),
        feature_names=task.column_names(names, task.target_name(scene)),
        categories={},
        automatic_scale=None,
        whole_set=None,
        ghosts=(),
        recipe=None,
        truth=None,
        limits=None,
    )


def needs_scaling(scene: Scene) -> bool:
    """Whether to advise it. Formulas such as log(x1) are written for the original units."""
    return has_uneven_scales(scene) and not has_formulas(scene.settings.kernel)


def has_uneven_scales(scene: Scene) -> bool:
    """Whether nothing is scaled although one column spreads far more than another."""
    if scene.settings.scale or scene.points.kind != "numbers" or len(scene.points) < 8:
        return False
    table = np.delete(inputs(scene), categorical(scene), axis=1) if scene.categories else inputs(scene)
    return scales_differ(table, DWARFING_RATIO)


def preprocessing_notes(scene: Scene) -> list[str]:
    """Sentences on how the features are scaled and projected."""
    if not (scene.settings.scale or scene.settings.project):
        return []
    preprocessor = preprocessor_of(scene)
    return [step.note for step in (preprocessor.scaler, preprocessor.projection) if step]
