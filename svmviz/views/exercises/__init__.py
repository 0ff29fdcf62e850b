"""The teaching tools: four exercises on the plane, the worked solution, and the removal of points."""

# isort: off
from svmviz.views.exercises import own_line, geometry, guess_support, place_margins, worked
from svmviz.views.exercises.exercise import Exercise

__all__ = ["EXERCISES", "worked"]  # the views register themselves, and are offered in this order

EXERCISES: dict[str, type[Exercise]] = {
    view.name: view
    for view in (own_line.OwnLine, geometry.Geometry, guess_support.GuessSupport, place_margins.PlaceMargins)
}
