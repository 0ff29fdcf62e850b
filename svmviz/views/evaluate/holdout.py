"""The summary of the test points, with the controls that choose them."""

from collections.abc import Sequence
from functools import partial

from svmviz.draw.numerals import number
from svmviz.errors import InputError
from svmviz.scene import holdout, structured
from svmviz.views.controls import Button, Control, Number
from svmviz.views.evaluate.base import NO_TEST_POINTS, Evaluations
from svmviz.views.evaluate.scores import SummaryView
from svmviz.views.registry import register

_HOLD_OUT = "Make this share of all the points the test set, spread evenly over classes, grades or targets."
_DRAW = "Add this many test points from the generator that made the present ones."
_SEED = "The same seed always chooses the same test points."


@register
class HoldoutView(SummaryView):
    name, title = "test_points", "Test points"
    summary = "Hold points out, draw fresh ones or add a file of them"

    @property
    def chosen(self) -> str:
        return "test" if self.document.scene.points.held_out.any() else "training"

    def caption(self, result: Evaluations) -> str:
        return f"{NO_TEST_POINTS} " * (self.chosen != "test") + super().caption(result)

    def controls(self) -> Sequence[Control]:
        scene, attempt = self.document.scene, self.document.attempt
        controls: list[Control] = [
            Button("test_hold_out", "Hold out", _HOLD_OUT, self.hold_out),
            self._whole_number("percent", "%", _HOLD_OUT, 1, 90),
            self._whole_number("seed", "Seed", _SEED, 0, 9999),
        ]
        if add_file := self.workspace.dialogs.get("add_test_points"):
            controls.append(Button("test_file", "Add a file…", "Add its rows as test points.", add_file))
        has_test = bool(scene.points.held_out.any())
        train = partial(attempt, holdout.train_on_all, "clearing of the test set")
        delete = partial(attempt, holdout.delete_test_points, "deletion of test points")
        clearing = [
            Button("test_train", "Train on them", "Train on every test point.", train, enabled=has_test),
            Button("test_delete", "Delete them", "Remove every test point.", delete, enabled=has_test),
        ]
        if not holdout.why_no_fresh(scene):
            most = scene.task.most_generated if scene.points.kind == "numbers" else structured.MAX_COUNT
            controls.append(Button("test_draw", "Draw fresh", _DRAW, self._draw_fresh, new_line=True))
            controls.append(self._whole_number("fresh", "Count", _DRAW, 2, most))
        return [*controls, *clearing, *self.class_controls()]

    def _whole_number(self, option: str, title: str, about: str, least: int, most: int) -> Number:
        def choose(value: float) -> None:
            if not (least <= value <= most and value == int(value)):
                raise InputError(f"Type a whole number from {least} to {most:,}, not {number(value)}.")
            self.set(**{option: int(value)})

        return Number(f"test_{option}", title, about, getattr(self.options, option), choose)

    def _draw_fresh(self) -> None:
        change = partial(holdout.draw_fresh, count=self.options.fresh, seed=self.options.seed)
        self.document.attempt(change, "drawing of test points")
