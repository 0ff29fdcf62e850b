"""The curves of the C path: their names, their pens and when each applies."""

from dataclasses import dataclass

from PySide6.QtGui import QPen

from svmviz.engine.training.parameters import has_margin
from svmviz.figure.outcome import has_support, loss_has_margin
from svmviz.scene.scene import Scene
from svmviz.ui.style import Style


@dataclass(frozen=True)
class Series:
    key: str  # the field of CPath
    scale: str  # the axis that it is read on: error, margin, support or terms
    title: str
    explanation: str
    colour: int  # among the theme's series
    dashes: tuple[float, ...] = ()
    absent: str = ""  # why it does not apply

    def pen(self, style: Style) -> QPen:
        return style.pen(style.theme.series[self.colour], 2.2 if self.key == "cv_error" else 1.6, self.dashes)


def series_of(scene: Scene) -> list[Series]:
    settings, model_type = scene.settings, scene.model_type
    error = model_type.error_name
    what = model_type.error_description
    no_margin = "This loss and penalty have no margin." if not has_margin(settings) else ""
    if scene.is_multiclass:
        no_margin = "Each machine has a margin of its own."
    return [
        Series("training_error", "error", f"Training {error}", f"{what} in the training set.", 5, (3, 1.5)),
        Series(
            "cv_error",
            "error",
            "Cross-validated",
            f"{what} in each of up to 5 folds, held out in turn: the mean ± one standard deviation.",
            0,
        ),
        Series(
            "test_error",
            "error",
            f"Test {error}",
            f"{what} in the test set.",
            1,
            absent="" if scene.points.held_out.any() else "There are no test points: see Data, Test points.",
        ),
        Series(
            "margin",
            "margin",
            "Margin 1/‖w‖",
            "On each side of the boundary. Its axis is logarithmic.",
            4,
            absent="Regression has a tube of half-width ε, not a margin."
            if model_type.has_targets
            else no_margin,
        ),
        Series(
            "support",
            "support",
            f"{model_type.support_noun.capitalize()}s",
            "How many have α > 0.",
            5,
            (1, 1.2),
            "" if has_support(scene) else "This solver and loss give no support vectors.",
        ),
        Series(
            "penalty_term",
            "terms",
            "Penalty ½‖w‖²" if settings.penalty == "l2" else "Penalty ½‖w‖₁",
            "The first term of the objective. Its axis is logarithmic.",
            2,
        ),
        Series(
            "loss_term",
            "terms",
            model_type.loss_title if loss_has_margin(scene) else "Loss C·Σ loss",
            "The second term of the objective. Its axis is logarithmic, so 0 is not drawn.",
            3,
            (3, 1.5),
        ),
    ]
