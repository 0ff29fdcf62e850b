"""What is known of the source of a scene's points."""

from svmviz.errors import InputError
from svmviz.scene.comparisons import distribution_of
from svmviz.scene.scene import Scene


def bayes_error(scene: Scene) -> float | None:
    """The least error that a classifier can expect on new points; None where it is not known."""
    try:
        return distribution_of(scene).bayes_rate if scene.model_type.has_classes else None
    except InputError:
        return None
