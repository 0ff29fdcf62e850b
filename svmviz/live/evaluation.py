"""The background jobs of the Evaluate view. A job that does not apply gives a sentence that says why."""

from collections.abc import Sequence
from dataclasses import replace

from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.cross_validation import CrossValPredict
from svmviz.engine.selection.folds import FoldCount
from svmviz.engine.selection.metrics import predicting
from svmviz.errors import InputError
from svmviz.figure.captions import explanation
from svmviz.figure.evaluation import TEST, TRAINING, GhostScore, evaluated
from svmviz.figure.outcome import Outcome
from svmviz.live.job import Progress, Steps
from svmviz.scene.training import held_out_split


def evaluation_job(outcome: Outcome, ghosts: Sequence[tuple[str, Predictor | None]]) -> Steps:
    """The evaluations of the training points and of any test points, by name. `ghosts` have titles."""
    model = outcome.model
    if model is None:
        return explanation(outcome) or "Solving…"
    found = {TRAINING: (yield from predicting(model, model.original, model.decision))}
    if split := held_out_split(outcome.scene):
        found[TEST] = yield from predicting(model, split.examples, outcome.decision[split.rows])
    evaluations = {}
    for name, predictions in found.items():
        examples, scores = predictions.examples, []
        for place, (title, ghost) in enumerate(ghosts if outcome.model_type.has_classes else ()):
            if ghost and ghost.examples.class_count == examples.class_count:
                theirs = yield from evaluated(outcome, (yield from predicting(ghost, examples)))
                scores.append(GhostScore(place, title, theirs))
        evaluations[name] = replace((yield from evaluated(outcome, predictions)), ghosts=tuple(scores))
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
