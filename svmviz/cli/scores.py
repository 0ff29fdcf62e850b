"""The part of the report on how a model does on training, test and cross-validated examples."""

import math
from typing import Any, NamedTuple

from svmviz.cli import terminal
from svmviz.draw.numerals import shortened
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import FoldCount, lone_class_note
from svmviz.figure.outcome import Outcome
from svmviz.report import METRICS, QUANTITIES, Scores, held_out_scores, training_scores
from svmviz.scene.training import held_out_split
from svmviz.scene.truth import known_truth

MOST_CLASSES = 12  # in a printed confusion matrix


class HeldOut(NamedTuple):
    """Each is None where it was not asked for, or there is no model."""

    test: Scores | None
    cross_validated: Scores | None
    folds: FoldCount | None


def _cross_validate(outcome: Outcome, model: Predictor, folds: FoldCount) -> Scores:
    if note := lone_class_note(model.original, model.model_type):
        terminal.tell(f"{note}, which no fold holds out.")
    validation = CrossValPredict(model, folds)
    with terminal.progress("Cross-validating") as show:
        for share in validation.run():
            show(share)
    return Scores.of(outcome, validation.predictions.examples, validation.predictions.decision)


def held_out(outcome: Outcome, folds: FoldCount | None) -> HeldOut:
    validated = _cross_validate(outcome, outcome.model, folds) if outcome.model and folds else None
    return HeldOut(held_out_scores(outcome), validated, folds)


def json_values(outcome: Outcome, found: HeldOut) -> dict[str, Any]:
    scene, test = outcome.scene, found.test
    values: dict[str, Any] = {"training_error": outcome.model and QUANTITIES["error"].value(outcome)}
    if scene.threshold:
        values["threshold"] = scene.threshold
    if held_out_split(scene):
        values["test_error"] = test and test.error
        if scene.classes:
            values["confusion"] = test and test.confusion
            if not scene.is_multiclass:
                values["auc"] = test and METRICS["auc"].value(test)
    if truth := known_truth(scene):
        values["true_error"] = outcome.true_error
        if truth.bayes_error is not None:
            values["bayes_error"] = truth.bayes_error
    if found.folds:
        values["cv_error"] = found.cross_validated and found.cross_validated.error
    return values


def _error(scores: Scores) -> str:
    if not scores.evaluation.outcome.task.error_is_share:
        return f"{scores.error:.6g}"
    return f"{scores.error:.2%} ({scores.mistakes:,} of {scores.count:,})"


def _confusion(test: Scores) -> list[tuple[str, str]]:
    if test.examples.class_count > MOST_CLASSES:
        return [("Test confusion", "a matrix that --json lists")]
    names = [shortened(name, 12) for name in test.examples.names]
    cells = [[f"{each:,}" for each in row] for row in test.confusion.tolist()]
    table = [["true \\ predicted", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    width = 2 + max(len(text) for row in table for text in row[1:])
    lines = [first.ljust(16) + "".join(text.rjust(width) for text in rest) for first, *rest in table]
    return under_title("Test confusion", lines)


def rows(outcome: Outcome, found: HeldOut) -> list[tuple[str, str]]:
    scene, training = outcome.scene, training_scores(outcome)
    listed = [("Threshold", f"{scene.threshold:g}")] if scene.threshold else []
    listed.append((QUANTITIES["error"].title(scene), _error(training)))
    if found.cross_validated:
        is_k_fold = isinstance(found.folds, int) and found.folds < len(training.examples.items)
        method = f"{found.folds} folds" if is_k_fold else "leave-one-out"
        listed.append((f"CV {scene.task.error_name}", f"{_error(found.cross_validated)}, by {method}"))
    if test := found.test:
        listed.append((QUANTITIES["test"].title(scene), _error(test)))
        if scene.classes:
            if not scene.is_multiclass and not math.isnan(auc := METRICS["auc"].value(test)):
                listed.append(("Test AUC", f"{auc:.4f}"))
            listed += _confusion(test)
    if truth := known_truth(scene):
        form = ".2%" if scene.task.error_is_share else ".6g"
        errors = {"true_error": outcome.true_error, "bayes_error": truth.bayes_error}
        listed += [
            (QUANTITIES[key].title(scene), format(error, form))
            for key, error in errors.items()
            if error is not None and not math.isnan(error)
        ]
    return listed


def under_title(title: str, entries: list[str]) -> list[tuple[str, str]]:
    """Rows of the report, of which only the first has the title."""
    return [("" if index else title, entry) for index, entry in enumerate(entries)]
