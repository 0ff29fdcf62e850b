"""Choosing test points, and how the model does on them."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSpinBox

from svmviz.figure.captions import explanation
from svmviz.figure.numerals import count
from svmviz.figure.outcome import Outcome
from svmviz.figure.scorecard import Scores, scorecard
from svmviz.live.background import Steps
from svmviz.scene import generators, holdout, structured
from svmviz.ui.computation import Following
from svmviz.ui.features.tradeoff.score_tables import Confusion, Measures
from svmviz.ui.features.tradeoff.view import View
from svmviz.ui.host import Host
from svmviz.ui.parts import button, sentence
from svmviz.ui.widgets import Label, describe, named, rule

_DRAW = "Add new test points from the generator that made the present ones."


def _scoring(outcome: Outcome) -> Steps:
    yield None
    return outcome, *scorecard(outcome)


class HeldOut(View):
    def __init__(self, window: Host) -> None:
        super().__init__(window)
        document = self.document
        self.work = Following(document, _scoring)
        self._share = named(QSpinBox(minimum=1, maximum=90, value=25, singleStep=5, suffix="%"), "test_share")
        self._count = named(QSpinBox(minimum=2, singleStep=10, value=50), "test_count")
        self._seed = named(QSpinBox(maximum=999_999), "test_seed")
        describe(
            self._share,
            "Share to hold out",
            "Of all the points, spread evenly over classes, grades or targets.",
        )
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
        self._words = sentence("test_words", "muted")
        self._no_model = sentence("test_no_model", "muted")
        self.matrices = [Confusion(document, "Training"), Confusion(document, "Test")]
        self.measures = Measures()
        self._lay_out()
        self.work.result.connect(self._show)

    def refresh(self) -> None:
        scene = self.document.scene
        held, reason = int(scene.points.held_out.sum()), holdout.why_no_fresh(scene)
        most = generators.MAX_RANKED if scene.model_type.has_pairs else generators.MAX_COUNT
        self._count.setMaximum(most if scene.points.kind == "numbers" else structured.MAX_COUNT)
        describe(self._draw, "Draw fresh", reason or _DRAW)
        for widgets, enabled in (
            ((self._draw, self._count), not reason),
            ((self._train, self._delete), held),
        ):
            for widget in widgets:
                widget.setEnabled(bool(enabled))
        if held:
            self._words.setText(f"{count(held, 'test point')} of {len(scene.points):,}, never trained on.")
        else:
            self._words.setText("No test points yet. They are never trained on.")

    def _lay_out(self) -> None:
        form, clearing = QGridLayout(), QHBoxLayout()
        for row, (title, box) in enumerate(
            (("Share", self._share), ("Count", self._count), ("Seed", self._seed))
        ):
            form.addWidget(Label(title), row, 0)
            form.addWidget(box, row, 1)
        for row, each in enumerate((self._hold, self._draw)):
            form.addWidget(each, row, 2)
            form.setColumnStretch(row + 1, 1)
        clearing.addWidget(self._train)
        clearing.addWidget(self._delete)
        self.column.setSpacing(6)
        self.column.addLayout(form)
        self.column.addWidget(self._words)
        self.column.addLayout(clearing)
        for widget in (rule(), self._no_model, *self.matrices, self.measures):
            self.column.addWidget(widget)
        self.column.addStretch()
        self.column.addWidget(self.work)
        self._show((Outcome(self.document.scene), None, None))

    def _hold_out(self) -> None:
        change = partial(holdout.hold_out, share=self._share.value() / 100, seed=self._seed.value())
        self.document.attempt(change, "holding out")

    def _draw_fresh(self) -> None:
        change = partial(holdout.draw_fresh, count=self._count.value(), seed=self._seed.value())
        self.document.attempt(change, "drawing of test points")

    def _show(self, result: tuple[Outcome, Scores | None, Scores | None]) -> None:
        outcome, trained, tested = result
        self._no_model.setText(explanation(outcome))
        self._no_model.setVisible(trained is None)
        for matrix, scores in zip(self.matrices, (trained, tested), strict=True):
            matrix.show_counts(scores.confusion if scores else None, outcome.scene.class_names)
        self.measures.show_scores(trained, tested)
