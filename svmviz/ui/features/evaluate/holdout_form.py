"""The row of controls that chooses the test points."""

from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from svmviz.scene import generators, holdout, structured
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, set_layout
from svmviz.ui.parts import button
from svmviz.ui.widgets import describe, named

_SHARE = "Of all the points, spread evenly over classes, grades or targets."
_DRAW = "Add new test points from the generator that made the present ones."


class HoldoutForm(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._document = document = host.document
        self._add_file = host.commands["add_test_points"]
        self._share = named(QSpinBox(minimum=1, maximum=90, value=25, singleStep=5, suffix="%"), "test_share")
        self._count = named(QSpinBox(minimum=2, singleStep=10, value=50), "test_count")
        self._seed = named(QSpinBox(maximum=9999, prefix="Seed "), "test_seed")
        describe(self._share, "Share to hold out", _SHARE)
        describe(self._count, "Number of fresh points")
        describe(self._seed, "Seed", "The same seed always chooses the same test points.")
        hold = button(
            "test_hold_out", "Hold out", "Make this share of the points the test set.", self._hold_out
        )
        self._draw = button("test_draw", "Draw fresh", _DRAW, self._draw_fresh)
        self._file = button(
            "test_file", "Add a file…", "Add its rows as test points.", self._add_file.trigger
        )
        self._train = button(
            "test_train",
            "Train on them",
            "Make every test point a training point.",
            partial(document.attempt, holdout.train_on_all, "clearing of the test set"),
        )
        self._delete = button(
            "test_delete",
            "Delete them",
            "Remove every test point.",
            partial(document.attempt, holdout.delete_test_points, "deletion of test points"),
        )
        adding = (hold, self._share, self._draw, self._count, self._seed, self._file)
        set_layout(self, hbox(*adding, STRETCH, self._train, self._delete, spacing=4))

    def refresh(self) -> None:
        scene = self._document.scene
        most = generators.MAX_RANKED if scene.model_type.has_pairs else generators.MAX_COUNT
        self._count.setMaximum(most if scene.points.kind == "numbers" else structured.MAX_COUNT)
        for widget in (self._draw, self._count):
            widget.setVisible(not holdout.why_no_fresh(scene))
        for widget in (self._train, self._delete):
            widget.setEnabled(bool(scene.points.held_out.any()))
        self._file.setEnabled(self._add_file.isEnabled())

    def _hold_out(self) -> None:
        change = partial(holdout.hold_out, share=self._share.value() / 100, seed=self._seed.value())
        self._document.attempt(change, "holding out")

    def _draw_fresh(self) -> None:
        change = partial(holdout.draw_fresh, count=self._count.value(), seed=self._seed.value())
        self._document.attempt(change, "drawing of test points")
