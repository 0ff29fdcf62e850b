"""`svmviz.plot`."""

import os
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from svmviz.api.inputs import refuse_unknown
from svmviz.api.scenes import with_given_truth
from svmviz.api.solution import Solution
from svmviz.engine.data import validation
from svmviz.engine.ranges import Boolean
from svmviz.errors import InputError, needing_extra
from svmviz.figure.outcome import Outcome
from svmviz.scene.points import Points
from svmviz.scene.training import inputs
from svmviz.views.registry import view_named

if TYPE_CHECKING:
    from svmviz.notebook.axes import Axes

LAYER_OPTIONS = (
    *("boundary", "margins", "band", "shading", "points", "test", "support", "slack", "slack_values"),
    *("alpha_values", "terms", "mistakes", "pairs", "direction", "hulls", "machine_lines", "grid", "legend"),
)


def _with_test_points(solution: Solution, outcome: Outcome, X: Any, y: Any) -> Outcome:
    scene, gaps = outcome.scene, outcome.scene.settings.fills_gaps
    if scene.settings.precomputed:
        raise InputError(
            "A Solution that was trained on a Gram matrix is drawn on its own points: give no X."
        )
    trained = inputs(scene)
    items = validation.items_like(trained, X, "X", "the training data", solution._columns, gaps)
    if np.array_equal(items, trained, equal_nan=gaps):
        return outcome
    if y is None and scene.task.needs_y:
        raise InputError("plot needs y as well as X.")
    y = scene.task.read_y(y, len(items), solution.classes)[0]
    points = scene.points.joined(Points.of(held_out=True, **scene.task.point_columns(items, y)))
    return replace(outcome, scene=replace(scene, points=points))


def _outcome(model: Any, X: Any, y: Any) -> Outcome:
    if X is None and y is not None:
        raise InputError("plot needs X as well as y.")
    model = getattr(model, "solution_", model) if X is None else model
    if isinstance(model, Solution):
        outcome = model._drawable_outcome()
        return outcome if X is None else _with_test_points(model, outcome, X, y)
    if isinstance(model, type) or not hasattr(model, "__sklearn_tags__"):
        raise InputError(f"plot draws a Solution or a fitted scikit-learn model, not {type(model).__name__}.")

    from svmviz.notebook.sklearn_outcome import outcome_of_estimator

    return outcome_of_estimator(model, X, y)


def plot(
    model: Any,
    X: Any = None,
    y: Any = None,
    ax: "Axes | None" = None,
    view: str | None = None,
    truth: "str | os.PathLike[str] | None" = None,
    **options: Any,
) -> "Axes":
    """Draw a model with its boundary, margins, support vectors and slack, and return the matplotlib Axes.

    Two columns are drawn in their own units, and other data in feature space. Nothing is trained again.

    Parameters
    ----------
    model : Solution, or a fitted scikit-learn estimator or pipeline
    X, y : optional
        The points of a scikit-learn model. A Solution has its own, and draws others as hollow test points.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure. Limits that are already set stay.
    view : str, optional
        The name of another view to draw, such as "dual", "c_path" or "roc".
    truth : str or path, optional
        A file of true probabilities on a grid, or a regression's true curve, such as "sin(x1)".
        The Bayes boundary or that curve is drawn too, with the model's true error.
    **options
        Switch a layer on or off: boundary, margins, band, shading, points, test, support, slack,
        slack_values, alpha_values, terms, mistakes, pairs, direction, hulls, machine_lines, grid or legend.
        With a view, also its own options, such as vary={"gamma": [0.1, 1, 10]}, score="f1" or repeats=10.

    Examples
    --------
    >>> solution = svmviz.fit([[0, 0], [2, 1]], ["cat", "dog"], kernel="linear")
    >>> svmviz.plot(solution, shading=False).get_xlabel()
    'x₁'
    """
    with needing_extra("svmviz.plot"):
        from svmviz.notebook.axes import Axes, draw_on, draw_view_on, new_axes

    view_options = [] if view is None else [field.name for field in fields(view_named(view).options)]
    refuse_unknown("plot", options, [*view_options, *LAYER_OPTIONS])
    chosen = {name: options.pop(name) for name in view_options if name in options}
    for name, shown in options.items():
        Boolean().check(name, shown)
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    outcome = _outcome(model, X, y)
    outcome = replace(outcome, scene=with_given_truth(replace(outcome.scene, layers=options), truth))
    if is_own_figure := ax is None:
        ax = new_axes(fills_figure=view is not None)
    if view is None:
        draw_on(ax, outcome, legend_beside=is_own_figure)
    else:
        draw_view_on(ax, outcome, view, **chosen)
    return ax
