"""Calibrate the canvas's model when it is at rest, so that a drag never waits for cross-validation."""

from dataclasses import replace

from svmviz.engine.runtime.slices import Sliced
from svmviz.engine.selection.calibration import calibrate
from svmviz.errors import InputError
from svmviz.figure.outcome import Outcome


def _is_similar(one: Outcome, other: Outcome) -> bool:
    """Whether they have the same machines, and only the points or only the settings differ."""
    if one.machine_classes != other.machine_classes or one.scene.recipe != other.scene.recipe:
        return False
    return one.scene.settings == other.scene.settings or one.scene.points == other.scene.points


class Calibrator:
    def __init__(self, solved: Outcome | None = None) -> None:
        self._last = solved if solved and solved.calibration else None  # the last one calibrated or refused
        self._source: Outcome | None = None  # the same, without its calibration

    def calibrated(self, outcome: Outcome, at_rest: bool) -> Sliced[Outcome]:
        """The outcome with its own calibration if `at_rest`, and otherwise with the last, marked stale."""
        model, last = outcome.model, self._last
        if model is None or not (
            outcome.scene.settings.probability and "probability" in outcome.task.own_settings
        ):
            return outcome
        if last is not None and last.fit is model:
            if outcome is not self._source:  # otherwise the same object, so that no view computes again
                last = _with_calibration_of(last, outcome)
        elif not at_rest:
            return _with_calibration_of(last, outcome) if last and _is_similar(last, outcome) else outcome
        else:
            try:
                last = replace(outcome, calibration=(yield from calibrate(model)))
            except InputError as error:
                last = replace(outcome, calibration_hint=str(error))
        self._last, self._source = last, outcome
        return last


def _with_calibration_of(source: Outcome, outcome: Outcome) -> Outcome:
    return replace(
        outcome,
        calibration=source.calibration,
        calibration_hint=source.calibration_hint,
        calibration_is_stale=source.fit is not outcome.fit,
    )
