"""The background jobs of the Evaluate view. A job that does not apply gives a sentence that says why."""

from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import FoldCount
from svmviz.engine.selection.metrics import predicting
from svmviz.errors import InputError
from svmviz.figure.captions import explanation
from svmviz.figure.evaluation import TEST, TRAINING, evaluated
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Progress, Steps
from svmviz.scene.training import held_out_split


def evaluation_job(outcome: Outcome) -> Steps:
    """The evaluations of the training points and of any test points, by name."""
    model = outcome.model
    if model is None:
        return explanation(outcome) or "Solving…"
    found = {TRAINING: (yield from predicting(model, model.original, model.decision))}
    if split := held_out_split(outcome.scene):
        found[TEST] = yield from predicting(model, split.examples, outcome.decision[split.rows])
    evaluations = {}
    for name, predictions in found.items():
        evaluations[name] = yield from evaluated(outcome, predictions)
    return evaluations


def cross_validation_job(outcome: Outcome | None, folds: FoldCount) -> Steps:
    if outcome is None or outcome.model is None:
        return None
    try:
        validation = CrossValPredict(outcome.model, folds)
        for share in validation.run():
            yield Progress(share)
    except InputError as error:
        return str(error)
    return (yield from evaluated(outcome, validation.predictions))
