"""The choice among the models of a task, and the live readings under the slider of ν."""

from functools import partial

from svmviz.engine.model_type import models_of
from svmviz.figure.nu_captions import equivalent_sentence, shares_sentence
from svmviz.figure.numerals import number
from svmviz.live.document import Document
from svmviz.ui.widgets import Choice, ElidedLabel, Label, describe, named


class ModelChoice(Choice):
    def __init__(self, document: Document) -> None:
        super().__init__("Model", "Which support vector machine to train.")
        self._document = document
        self.setObjectName("model")
        self.chosen.connect(self._choose)

    def refresh(self) -> None:
        settings = self._document.scene.settings
        options = {model.variant_title: model.variant_summary for model in models_of(settings.task)}
        self.offer(options, settings.model_type.variant_title)

    def _choose(self, title: str) -> None:
        for model in models_of(self._document.scene.settings.task):
            if model.variant_title == title:
                self._document.configure(False, **dict(model.variant_settings))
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
