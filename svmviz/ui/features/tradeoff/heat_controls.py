"""The controls above the heat map: the values to try, and how a cell is scored."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from svmviz.engine.selection.folds import FOLDS, LEAVE_ONE_OUT
from svmviz.engine.training.applicability import has_c, has_gamma
from svmviz.live.tradeoff import SearchRequest
from svmviz.scene.scene import Scene
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.widgets import Choice, Label, describe, named

_K_FOLDS, _LEAVE_ONE_OUT, _TEST_POINTS = "k folds", "leave-one-out", "test points"
_SCORINGS = {
    _K_FOLDS: "Each of k parts of the training points is predicted by a model of the other parts.",
    _LEAVE_ONE_OUT: "Each training point is predicted by a model of all the others.",
    _TEST_POINTS: "The error on the test points, such as a file's validation rows.",
}
_WIDTHS = {"γ": "Give values of γ.", "σ": "Give values of σ, the width of the Gaussian: γ = 1/(2σ²)."}
_HOW_TO_TYPE = "Such as 0.1, 1, 10 or 2^-5, 2^-3, ..., 2^15. Leave it empty for the usual values."


class HeatControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.request = SearchRequest()
        self._c_label = Label("C")
        self._Cs = self._list_box("heat_map_Cs", "Values of C")
        self._widths = self._list_box("heat_map_gammas", "Values of γ or σ")
        self._width_name = named(Choice("γ or σ", "Whether the values are of γ or of σ."), "heat_map_width")
        self._width_name.setMinimumContentsLength(1)
        self._width_name.offer(_WIDTHS, "γ")
        self._scoring = named(Choice("Score by", "How the error of a cell is measured."), "heat_map_scoring")
        self._scoring.setMinimumContentsLength(10)
        self._scoring.offer(_SCORINGS, _K_FOLDS)
        self._folds = named(QSpinBox(minimum=2, maximum=100, value=FOLDS, prefix="k = "), "heat_map_folds")
        self._folds.setKeyboardTracking(False)
        describe(self._folds, "The number of folds")
        for signal in (self._width_name.chosen, self._scoring.chosen, self._folds.valueChanged):
            signal.connect(self._read)
        values = self._c_label, (self._Cs, 1), self._width_name, (self._widths, 1)
        set_layout(self, hbox(*values, Label("Score by"), self._scoring, self._folds, spacing=6))

    def refresh(self, scene: Scene) -> None:
        for widget in (self._c_label, self._Cs):
            widget.setVisible(has_c(scene.settings))
        for control in (self._width_name, self._widths):
            control.setVisible(has_gamma(scene.settings))

    def _list_box(self, name: str, title: str) -> QLineEdit:
        box = named(QLineEdit(placeholderText="your values, such as 0.1, 1, 10", maxLength=2000), name)
        describe(box, title, f"{title} to try. {_HOW_TO_TYPE}")
        box.editingFinished.connect(self._read)
        return box

    def _read(self) -> None:
        scoring = self._scoring.currentText()
        self._folds.setVisible(scoring == _K_FOLDS)
        self.request = SearchRequest(
            self._Cs.text(),
            self._widths.text(),
            by_sigma=self._width_name.currentText() == "σ",
            folds=LEAVE_ONE_OUT if scoring == _LEAVE_ONE_OUT else self._folds.value(),
            on_test=scoring == _TEST_POINTS,
        )
        self.changed.emit()
