"""The outcome of the machine that the user has chosen from a model of many classes."""

from dataclasses import replace

from svmviz.engine.results.multiclass import Classes
from svmviz.engine.results.predictor import Predictor
from svmviz.figure.outcome import Outcome
from svmviz.scene.training import inputs, training_split


def chosen_outcome(outcome: Outcome, chosen: Classes | None) -> Outcome | None:
    """None if the model has no such machine. Where only two classes have points, their machine is shown."""
    classes = outcome.machine_classes
    if len(classes) == 1:
        return outcome.machine_outcome(0)
    return outcome.machine_outcome(classes.index(chosen)) if chosen in classes else None


def with_state(machine: Outcome, state: Predictor) -> Outcome:
    """The machine at a solver's state. The solver runs on the preprocessed points, as the model's did."""
    assert machine.fit is not None
    if machine.preprocessor.changes_units:
        state = state.after(machine.preprocessor, machine.fit.original, machine.fit.settings)
    return replace(machine, fit=state, rows=training_split(machine.preprocessed.scene).rows, seconds=0.0)


def placed_beside(outcome: Outcome, machine: Outcome) -> Outcome:
    """The whole outcome, with every point placed in the machine's picture of feature space."""
    if machine.embedding is None:
        return outcome
    places = machine.embedding.place(inputs(outcome.preprocessed.scene))
    return replace(outcome, embedding=replace(machine.embedding, places=places))
