"""The numbers beside the plane as data, for the window's column and the web page."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial

from svmviz.draw.numerals import percent
from svmviz.engine.problems.model_type import BASELINES
from svmviz.engine.results.predictor import Predictor
from svmviz.figure.explanations import underfitting
from svmviz.figure.figure import Comparison, Errors
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.report import SUMMARY, readings
from svmviz.report.metrics import errors_of
from svmviz.report.quantities import penalty_share
from svmviz.report.quantity import Reading
from svmviz.scene.comparisons import compared, stop_comparing
from svmviz.views.controls import Button, Control, Note, TableRow
from svmviz.views.settings import MachineChoice, baseline_controls

USUAL_NUMBERS = tuple(key for key in SUMMARY if key != "gap")
_STOP_SECONDS = 0.3  # of a solve, before it can be stopped
_WHOLE_MODELS = "Comparisons are of whole models. Choose “all classes” under Show to see them."


class ModelNumbers:
    """A front end shows `machine`, `readings` with `penalty_share`, `remarks` and `comparisons`."""

    def __init__(self, document: Document, outcome: Callable[[], Outcome] | None = None) -> None:
        """`outcome` gives the one to describe, if that is not the one on the plane."""
        self._document = document
        self._outcome = outcome or (lambda: document.machine_outcome)
        self._keys: Collection[str] = USUAL_NUMBERS
        self._machine = MachineChoice(document)
        self._remarks = ""
        self._remarks_for: Predictor | None = None

    def show_only(self, keys: Collection[str] | None, more: bool = False) -> None:
        """Some keys of SUMMARY. None brings back the usual ones, and with `more` all."""
        self._keys = keys if keys is not None else SUMMARY if more else USUAL_NUMBERS

    def machine(self) -> list[Control]:
        """The choice of the machine that the numbers are of. It comes and goes with them."""
        return self._machine.controls() if self._keys else []

    def readings(self) -> dict[str, Reading]:
        document, outcome = self._document, self._outcome()
        found = readings(outcome, concealed="numbers" in document.concealed)
        if document.watching and outcome.fit and outcome.fit.status == "running":
            found["status"] = found["status"]._replace(text=f"at step {outcome.fit.iterations:,}")
        elif document.preparing:
            found["status"] = found["status"]._replace(text="preparing…")
        return {key: found[key] for key in SUMMARY if key in found and key in self._keys}

    def penalty_share(self) -> float | None:
        """Of the objective, for the bar under its two terms."""
        share = penalty_share(self._document.disclosed(self._outcome()))
        return None if share is None else round(share, 3)

    def remarks(self) -> list[Control]:
        """They are computed with the final figure only, and stay for as long as its model does."""
        document, outcome = self._document, self._outcome()
        if outcome.fit and outcome.fit.status == "running" and outcome.seconds > _STOP_SECONDS:
            return [Button("stop", "Stop", "End this solve where it is.", document.stop)]
        figure = document.figure.machine or document.figure
        if figure.fine:
            self._remarks_for = figure.outcome.model
            self._remarks = f"{underfitting(figure.outcome)} {figure.outcome.remarks}".strip()
        model = document.disclosed(outcome).model
        if model is None or model is not self._remarks_for or "support" not in self._keys:
            return []
        return [Note("remarks", self._remarks, "", "", grows=True)] if self._remarks else []

    def comparisons(self) -> list[Control]:
        """The errors of the baselines beside those of the SVM, with each baseline's own settings."""
        document = self._document
        if "error" not in self._keys or {"ghosts", "numbers"} & document.concealed:
            return []
        if document.figure.machine is not None and compared(document.scene):
            return [Note("comparisons_reason", _WHOLE_MODELS, "", grows=True)]
        if not document.figure.comparisons:
            return []
        has_test = bool(document.outcome.scene.points.held_out.any())
        headings = {"training_heading": "Train"} | ({"test_heading": "Test"} if has_test else {})
        return [
            TableRow("errors", "Errors", "", headings, "heading"),
            _error_row("svm", "SVM", "", errors_of(document.outcome), has_test),
            *(control for each in document.figure.comparisons for control in self._baseline(each, has_test)),
        ]

    def _baseline(self, comparison: Comparison, has_test: bool) -> Iterator[Control]:
        document, name = self._document, comparison.name
        baseline, stop = BASELINES[name], partial(stop_comparing, name=name)
        about = f"{baseline.title}. {baseline.summary}."
        yield replace(
            _error_row(name, baseline.title, about, comparison.errors, has_test),
            colour=document.style.theme.ghost_colour(comparison.index),
            remove=partial(document.attempt, stop, "end of a comparison"),
        )
        yield from baseline_controls(document, baseline)
        if comparison.note:
            yield Note(f"note_{name}", comparison.note, "", new_line=True, grows=True)


def _error_row(name: str, title: str, explanation: str, errors: Errors, has_test: bool) -> TableRow:
    shares = {"training": errors.training} | ({"test": errors.test} if has_test else {})
    cells = {
        f"{kind}_error_{name}": "—" if share is None else percent(share) for kind, share in shares.items()
    }
    return TableRow(f"errors_{name}", title, explanation, cells)
