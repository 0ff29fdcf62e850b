"""Choosing test points, and how the model does on them."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QSpinBox

from svmviz.figure.captions import explanation
from svmviz.figure.numerals import count
from svmviz.figure.outcome import Outcome
from svmviz.figure.scorecard import Scores, scorecard
from svmviz.scene import generators, holdout, structured
from svmviz.ui.dock_view import DockView, one_step
from svmviz.ui.features.tradeoff.score_tables import Confusion, Measures
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox
from svmviz.ui.parts import button, sentence
from svmviz.ui.widgets import Label, describe, named, rule

_SHARE = "Of all the points, spread evenly over classes, grades or targets."
_DRAW = "Add new test points from the generator that made the present ones."


class HeldOut(DockView):
    scrolls = True
    full_size = (300, 100)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "test_points", caption=sentence(tone="muted"))
        self.follow(one_step(lambda outcome: (outcome, *scorecard(outcome))))
        self._share = named(QSpinBox(minimum=1, maximum=90, value=25, singleStep=5, suffix="%"), "test_share")
        self._count = named(QSpinBox(minimum=2, singleStep=10, value=50), "test_count")
        self._seed = named(QSpinBox(maximum=999_999), "test_seed")
        describe(self._share, "Share to hold out", _SHARE)
        describe(self._count, "Number of fresh points")
        describe(self._seed, "Seed", "The same seed always chooses the same test points.")
        self._hold = button(
            "test_hold_out", "Hold out", "Make this share of the points the test set.", self._hold_out
        )
        self._draw = button("test_draw", "Draw fresh", _DRAW, self._draw_fresh)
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
        self._no_model = sentence("test_no_model", "muted")
        self.matrices = [Confusion(document, "Training"), Confusion(document, "Test")]
        self.measures = Measures()
        self._lay_out()

    def refresh(self) -> None:
        scene = self.document.scene
        held, reason = int(scene.points.held_out.sum()), holdout.why_no_fresh(scene)
        most = generators.MAX_RANKED if scene.model_type.has_pairs else generators.MAX_COUNT
        self._count.setMaximum(most if scene.points.kind == "numbers" else structured.MAX_COUNT)
        describe(self._draw, "Draw fresh", reason or _DRAW)
        for widget in (self._draw, self._count):
            widget.setEnabled(not reason)
        for widget in (self._train, self._delete):
            widget.setEnabled(held > 0)
        if held:
            self.caption.setText(f"{count(held, 'test point')} of {len(scene.points):,}, never trained on.")
        else:
            self.caption.setText("No test points yet. They are never trained on.")

    def _lay_out(self) -> None:
        form = QGridLayout()
        boxes = {"Share": self._share, "Count": self._count, "Seed": self._seed}
        for row, (title, box) in enumerate(boxes.items()):
            form.addWidget(Label(title), row, 0)
            form.addWidget(box, row, 1)
        for row, each in enumerate((self._hold, self._draw)):
            form.addWidget(each, row, 2)
            form.setColumnStretch(row + 1, 1)
        controls = (form, self.caption, hbox(self._train, self._delete))
        scores = (self._no_model, *self.matrices, self.measures)
        self.arrange(*controls, rule(), *scores, STRETCH, self.work, spacing=6)
        self.display((Outcome(self.document.scene), None, None))

    def _hold_out(self) -> None:
        change = partial(holdout.hold_out, share=self._share.value() / 100, seed=self._seed.value())
        self.document.attempt(change, "holding out")

    def _draw_fresh(self) -> None:
        change = partial(holdout.draw_fresh, count=self._count.value(), seed=self._seed.value())
        self.document.attempt(change, "drawing of test points")

    def display(self, result: tuple[Outcome, Scores | None, Scores | None]) -> None:
        outcome, trained, tested = result
        self._no_model.setText(explanation(outcome))
        self._no_model.setVisible(trained is None)
        for matrix, scores in zip(self.matrices, (trained, tested), strict=True):
            matrix.show_counts(scores.confusion if scores else None, outcome.scene.class_names)
        self.measures.show_scores(trained, tested)
