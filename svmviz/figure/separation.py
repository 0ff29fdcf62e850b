"""Why the classes can or cannot be told apart by a line: their convex hulls."""

from dataclasses import dataclass

from svmviz.engine import hulls
from svmviz.engine.arrays import Floats
from svmviz.figure.outcome import Outcome
from svmviz.scene.layers import shows


@dataclass(frozen=True, eq=False)
class Separation:
    hulls: tuple[Floats, Floats]  # of class −1 and class +1
    overlap: Floats  # the corners of what lies in both; none if they are apart
    bridge: Floats | None  # the shortest segment between them, if they are apart


def separation(outcome: Outcome) -> Separation | None:
    """When it is asked for, and when it explains why a hard margin does not exist."""
    fit, points = outcome.fit, outcome.scene.points
    explains = (
        fit and fit.status == "not_separable" and fit.settings.kernel_type.is_linear and outcome.on_plane
    )
    if (
        not outcome.model_type.has_classes
        or not len(outcome.places)
        or not (explains or shows(outcome.scene, "hulls"))
    ):
        return None
    trained = ~points.held_out & (points.weights > 0)
    below, above = (hulls.convex_hull(outcome.places[trained & (points.labels == label)]) for label in (0, 1))
    return Separation((below, above), hulls.intersection(below, above), hulls.shortest_segment(below, above))
