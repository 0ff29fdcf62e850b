"""The row of controls that chooses the set, the folds, the positive class and the threshold."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QRadioButton, QSlider, QWidget

from svmviz.draw.numerals import shortened
from svmviz.engine.selection.folds import LEAVE_ONE_OUT, FoldCount
from svmviz.figure.evaluation import CROSS_VALIDATED, SETS, TRAINING
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.scene import edits
from svmviz.ui.layouts import STRETCH, hbox, set_layout
from svmviz.ui.parts import button
from svmviz.ui.widgets import Choice, Label, NumberBox, describe, named

_FOLDS: dict[str, FoldCount] = {"5 folds": 5, "10 folds": 10, "Leave-one-out": LEAVE_ONE_OUT}
_ABOUT_SETS = (
    "The points that the model was trained on.",
    "The points that are held out, and never trained on.",
    "Each training point, predicted by a model that was trained without it.",
)
_THRESHOLD = "A point is predicted as +1 where f is above this: on the canvas, and in all that is saved."
_STEPS = 200  # of the slider, on each side of 0


class Options(QWidget):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._reach = 1.0  # the slider runs from −reach to reach
        self._machine_threshold = 0.0  # for looking at one machine of many, whose vote has no threshold
        self._shown: float | None = None
        self._names: tuple[str, ...] = ()
        self._sets = {name: named(QRadioButton(name), f"evaluate_{name.lower()}") for name in SETS}
        self._sets[TRAINING].setChecked(True)
        for (name, radio), about in zip(self._sets.items(), _ABOUT_SETS, strict=True):
            describe(radio, name, about)
            radio.clicked.connect(self.changed)
        self._folds = named(Choice("Folds", "How the training points are split."), "evaluate_folds")
        self._folds.offer(dict.fromkeys(_FOLDS, ""), "5 folds")
        self._folds.setMinimumContentsLength(9)
        self._folds.chosen.connect(partial(self.choose, CROSS_VALIDATED))
        self._label = named(
            Choice("Positive class", "Whose precision, recall and curves are shown."), "evaluate_class"
        )
        self._label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._label.currentIndexChanged.connect(self.changed)
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "threshold_slider")
        self._slider.setRange(-_STEPS, _STEPS)
        self._slider.setMinimumWidth(50)
        describe(self._slider, "Threshold", _THRESHOLD)
        self._slider.valueChanged.connect(self._slide)
        self._slider.sliderReleased.connect(document.end_gesture)
        self._box = named(NumberBox("Threshold", _THRESHOLD), "threshold")
        self._box.entered.connect(self.set_threshold)
        self._box.refused.connect(document.refused)
        self._reset = button(
            "threshold_reset", "Reset", "Put the threshold back to 0.", partial(self.set_threshold, 0.0)
        )
        self._of_classes = set_layout(QWidget(), hbox(Label("Positive"), self._label))
        self._of_two = set_layout(
            QWidget(), hbox(Label("Threshold"), (self._slider, 1), self._box, self._reset)
        )
        set_layout(
            self,
            hbox(*self._sets.values(), self._folds, self._of_classes, (self._of_two, 1), STRETCH, spacing=8),
        )
        document.scene_changed.connect(self._follow_scene)
        document.replaced.connect(self._forget_machine_threshold)
        self._follow_scene()

    @property
    def threshold(self) -> float:
        scene = self._document.scene
        return self._machine_threshold if scene.is_multiclass else scene.threshold

    @property
    def chosen(self) -> str:
        return next(name for name, radio in self._sets.items() if radio.isChecked())

    @property
    def folds(self) -> FoldCount:
        return _FOLDS[self._folds.currentText()]

    @property
    def label(self) -> int | None:
        index = self._label.currentIndex()
        return index if index < len(self._names) else None

    def choose(self, name: str, *_: object) -> None:
        self._sets[name].setChecked(True)
        self.changed.emit()

    def set_threshold(self, threshold: float, gesture: bool = False) -> None:
        if self._document.scene.is_multiclass and np.isfinite(threshold):
            self._machine_threshold = threshold
            self._follow_scene()
        else:
            change = partial(edits.set_threshold, threshold=threshold)
            self._document.attempt(change, "change of threshold", gesture=gesture)

    def adapt_to(self, outcome: Outcome) -> None:
        """Offer the outcome's classes, and thresholds over the range of its f."""
        names = outcome.scene.class_names if outcome.model_type.has_classes else ()
        if names != self._names:
            self._names, self._machine_threshold = names, 0.0
            with QSignalBlocker(self._label):
                self._label.clear()
                self._label.addItems(
                    [shortened(name, 14) for name in names] + ["each (mean)"] * (len(names) > 2)
                )
                self._label.setCurrentIndex(self._label.count() - 1)
        self._of_classes.setVisible(bool(names))
        self._of_two.setVisible(len(names) == 2)
        self._reach = 1.05 * float(np.nanmax(np.abs(outcome.decision))) or 1.0
        self._show_threshold()

    def _slide(self, steps: int) -> None:
        self.set_threshold(float(f"{self._reach * steps / _STEPS:.3g}"), gesture=True)

    def _forget_machine_threshold(self) -> None:
        self._machine_threshold = 0.0

    def _follow_scene(self) -> None:
        if self.threshold != self._shown:
            self._show_threshold()
            self.changed.emit()

    def _show_threshold(self) -> None:
        self._shown = self.threshold
        self._box.show_value(self.threshold)
        self._box.setFixedWidth(self._box.sizeHint().width())
        self._reset.setEnabled(self.threshold != 0)
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(_STEPS * np.clip(self.threshold / self._reach, -1, 1)))
