"""The choice among the models of a task, and the live readings under the slider of ν."""

from functools import partial

from svmviz.draw.numerals import number
from svmviz.engine.problems.model_type import MODEL_TYPES, ModelType, models_of
from svmviz.live.document import Document
from svmviz.report.nu import equivalent_sentence, shares_sentence
from svmviz.scene import edits
from svmviz.scene.generators import switch_task
from svmviz.scene.scene import Scene
from svmviz.ui.widgets import Choice, ElidedLabel, Label, describe, named


def choose_model(document: Document, model: ModelType) -> None:
    """Switch to a model of any task, as one step of undo."""

    def change(scene: Scene) -> Scene:
        return edits.configure(switch_task(scene, model.name), **dict(model.variant_settings))

    document.attempt(change, "change of model", wholesale=model.name != document.scene.settings.task)


class ModelChoice(Choice):
    def __init__(self, document: Document, every_task: bool = False) -> None:
        super().__init__("Model", "Which support vector machine to train.")
        self._document, self._every_task = document, every_task
        self.setObjectName("model")
        self.chosen.connect(self._choose)

    def refresh(self) -> None:
        present = self._document.scene.model_type
        options = {title: model.variant_summary or model.summary for title, model in self._models().items()}
        self.offer(options, present.variant_title or present.title)

    def _models(self) -> dict[str, ModelType]:
        tasks = MODEL_TYPES if self._every_task else [self._document.scene.settings.task]
        return {model.variant_title or model.title: model for task in tasks for model in models_of(task)}

    def _choose(self, title: str) -> None:
        if model := self._models().get(title):
            choose_model(self._document, model)
        self.refresh()


class NuReadings:
    """Two labels, which the caller lays out."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.shares = named(Label(tone="muted"), "nu_shares")
        self.equivalent = named(ElidedLabel(tone="muted"), "nu_equivalent")
        describe(
            self.shares,
            "The shares that ν bounds",
            "At the optimum, ν is at least the share of points with slack (ξ > 0), "
            "and at most the share of support vectors (α > 0).",
        )
        describe(
            self.equivalent,
            "The same model without ν",
            "On these points, the usual model with this setting has the same f.",
        )

    def refresh(self) -> None:
        outcome = self._document.disclosed(self._document.machine_outcome or self._document.outcome)
        fit = outcome.machine
        if fit is None or "nu" not in fit.model_type.parameters:
            self.shares.setText(
                "Choose one machine under Show\nto see its shares." if outcome.machines else "\n"
            )
            self.equivalent.setText("")
            return
        if self._document.watching and fit.status == "running":
            self.shares.setText("ν bounds the two shares\nonly at the optimum.")
            self.equivalent.setText("")
            return
        self.shares.setText(shares_sentence(fit, "\n"))
        self.equivalent.setText(equivalent_sentence(fit, partial(number, digits=4)))
