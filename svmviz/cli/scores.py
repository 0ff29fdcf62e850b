"""The part of the report on how a model does on training, test and cross-validated examples."""

from typing import Any, NamedTuple

from svmviz.cli import terminal
from svmviz.draw.numerals import shortened
from svmviz.engine.problems.model_type import ModelType
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import FoldCount, lone_class_note
from svmviz.engine.selection.metrics import Predictions, class_curves, confusion, predicting
from svmviz.scene.scene import Scene
from svmviz.scene.training import held_out_split

MOST_CLASSES = 12  # in a printed confusion matrix


class HeldOut(NamedTuple):
    """Each is None where it was not asked for, or there is no model."""

    test: Predictions | None
    cross_validated: Predictions | None
    folds: FoldCount | None


def _cross_validate(fit: Predictor, folds: FoldCount) -> Predictions:
    if note := lone_class_note(fit.original, fit.model_type):
        terminal.tell(f"{note}, which no fold holds out.")
    validation = CrossValPredict(fit, folds)
    with terminal.progress("Cross-validating") as show:
        for share in validation.run():
            show(share)
    return validation.predictions


def held_out(scene: Scene, fit: Predictor, folds: FoldCount | None) -> HeldOut:
    if fit.status == "not_separable":
        return HeldOut(None, None, folds)
    split = held_out_split(scene)
    test = finish(predicting(fit, split.examples)) if split else None
    return HeldOut(test, _cross_validate(fit, folds) if folds else None, folds)


def json_values(scene: Scene, found: HeldOut) -> dict[str, Any]:
    model_type, test, validated = scene.model_type, found.test, found.cross_validated
    values: dict[str, Any] = {}
    if held_out_split(scene):
        values["test_error"] = test and model_type.error(test.examples, test.decision)
        if model_type.has_classes:
            values["confusion"] = test and confusion(test.examples, test.decision)
        if model_type.has_classes and not scene.is_multiclass:
            curves = test and class_curves(test, 1)
            values["auc"] = curves and curves.auc
    if found.folds:
        values["cv_error"] = validated and model_type.error(validated.examples, validated.decision)
    return values


def _error(model_type: ModelType, found: Predictions) -> str:
    error = model_type.error(found.examples, found.decision)
    wrong = model_type.mistakes(found.examples, found.decision)[found.examples.weights > 0]
    return f"{error:.2%} ({wrong.sum():,} of {len(wrong):,})" if model_type.error_is_share else f"{error:.6g}"


def _confusion(test: Predictions) -> list[tuple[str, str]]:
    if test.examples.class_count > MOST_CLASSES:
        return [("Test confusion", "a matrix that --json lists")]
    names = [shortened(name, 12) for name in test.examples.names]
    cells = [[f"{each:,}" for each in row] for row in confusion(test.examples, test.decision).tolist()]
    table = [["true \\ predicted", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    width = 2 + max(len(text) for row in table for text in row[1:])
    lines = [first.ljust(16) + "".join(text.rjust(width) for text in rest) for first, *rest in table]
    return [("" if index else "Test confusion", line) for index, line in enumerate(lines)]


def rows(fit: Predictor, found: HeldOut) -> list[tuple[str, str]]:
    model_type, name = fit.model_type, fit.model_type.error_name
    listed = [(f"Training {name}", _error(model_type, Predictions(fit.examples, fit.decision, fit.decision)))]
    if found.cross_validated:
        is_k_fold = isinstance(found.folds, int) and found.folds < len(fit.examples.items)
        method = f"{found.folds} folds" if is_k_fold else "leave-one-out"
        listed.append((f"CV {name}", f"{_error(model_type, found.cross_validated)}, by {method}"))
    if test := found.test:
        listed.append((f"Test {name}", _error(model_type, test)))
        if model_type.has_classes:
            if not test.examples.is_multiclass and (curves := class_curves(test, 1)):
                listed.append(("Test AUC", f"{curves.auc:.4f}"))
            listed += _confusion(test)
    return listed
