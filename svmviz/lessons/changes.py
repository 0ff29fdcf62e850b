"""The functions of a lesson's expressions that turn one scene into another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from svmviz.draw.viewport import around
from svmviz.engine.kernels.build import resolve_gamma
from svmviz.engine.kernels.polynomial import PolynomialMap
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.problems.model_type import BASELINES, Baseline
from svmviz.figure.outcome import Outcome
from svmviz.lessons.quantities import Unknown, row_of
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with, compared
from svmviz.scene.scene import Scene
from svmviz.scene.training import inputs


def _id(scene: Scene, number: float) -> int:
    return int(scene.points.ids[row_of(scene, number)])


def _plane(scene: Scene) -> Scene:
    if not scene.is_plane:
        raise Unknown("Only points of the plane can be added or moved.")
    return scene


def _mapped(scene: Scene) -> Scene:
    scene = Outcome(scene).preprocessed.scene
    settings, items = scene.settings, inputs(scene)
    if kernel_type_of(settings) is not Poly or items.ndim != 2:
        raise Unknown("Only the kernel poly has an explicit map here.")
    gamma = resolve_gamma(settings.gamma, items[~scene.points.held_out])
    features = PolynomialMap(items.shape[1], settings.degree, gamma, settings.coef0)(items)
    names = tuple(f"φ{column + 1}" for column in range(features.shape[1]))
    task = scene.task
    points = replace(scene.points, **task.point_columns(features, task.y(scene)))
    lifted = replace(scene, points=points, feature_names=task.column_names(names, task.target_name(scene)))
    return edits.configure(replace(lifted, ghosts=(), recipe=None, truth=None, limits=None), kernel="linear")


def _rescaled(scene: Scene, first: float, second: float) -> Scene:
    rescaled = edits.change(_plane(scene), scene.points.ids, items=scene.points.items * (first, second))
    return replace(rescaled, recipe=None, truth=None, limits=around(Outcome(rescaled).places))


def _baseline(baseline: Baseline, scene: Scene) -> Scene:
    own = compared(compare_with(scene, baseline.name))[baseline.name]
    return replace(scene, settings=baseline.settings_beside(scene.settings, own))


# Each with the count of the numbers that it takes after the scene.
CHANGES: dict[str, tuple[int, Callable[..., Scene]]] = {
    "mapped": (0, _mapped),
    "without": (1, lambda scene, point: edits.remove(scene, [_id(scene, point)])),
    "testing": (1, lambda scene, point: edits.change(scene, [_id(scene, point)], held_out=True)),
    "training": (1, lambda scene, point: edits.change(scene, [_id(scene, point)], held_out=False)),
    "adding": (3, lambda scene, x1, x2, y: edits.add(_plane(scene), [[x1, x2]], int(y > 0))),
    "moving": (3, lambda scene, point, *x: edits.change(_plane(scene), [_id(scene, point)], items=[x])),
    "preferring": (2, lambda scene, one, other: edits.add_pair(scene, _id(scene, one), _id(scene, other))),
    "rescaled": (2, _rescaled),
    "weighting": (1, lambda scene, weight: edits.weigh_class(scene, 1, weight)),
    **{
        name: (0, partial(_baseline, baseline))
        for name, baseline in BASELINES.items()
        if not baseline.needs_truth
    },
}
