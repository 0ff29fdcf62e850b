"""The model of all the examples for one C after another."""

from collections.abc import Sequence
from dataclasses import replace

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.preprocessing.preprocessor import needs_preprocessing, preprocess, without_preprocessing
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.results.multiclass import Multiclass
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.results.subsets import SolvedSubsets, Subsets
from svmviz.engine.runtime.slices import Sliced, finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.applicability import require_c
from svmviz.engine.training.parameters import PARAMETERS, check
from svmviz.engine.training.solve import train
from svmviz.engine.training.subsets import SubsetTrainer, class_subsets


class Path:
    """Each model starts from the one before, so go up in C. Where it pays, all share one Gram matrix."""

    def __init__(self, examples: TrainingSet, settings: Settings, warm: Predictor | None = None) -> None:
        self._examples, self._settings, self.model = examples, settings, warm
        self._preprocessor, prepared = preprocess(examples, settings)
        self._trainer = SubsetTrainer(prepared, without_preprocessing(settings))
        self._classes, self._subsets = (
            class_subsets(prepared, settings) if prepared.is_multiclass else ((), Subsets.whole(prepared))
        )
        self._solved: SolvedSubsets | None = None

    def at(self, C: float) -> Sliced[Predictor]:
        settings, trainer = replace(self._settings, C=C), self._trainer
        model_type = model_type_of(settings)
        if not model_type.trains_on_subsets or not trainer.can_share(self._subsets, settings):
            self.model = yield from train(self._examples, settings, self.model)
            return self.model
        solved = self._solved = yield from trainer.solve(self._subsets, C, self._solved)
        if self._classes:
            model: Predictor = Multiclass.of(
                trainer.examples, solved.settings, self._classes, solved.to_keep()
            )
        else:
            model = solved.model(0)
        if needs_preprocessing(self._examples, settings):
            self.model = model.after(self._preprocessor, self._examples, settings)
        else:
            self.model = replace(model, settings=settings)  # the trainer's have a number for gamma="scale"
        return self.model


def c_path(
    examples: TrainingSet, settings: Settings, Cs: Sequence[float], warm: Predictor | None = None
) -> list[Predictor]:
    """A model for each C, in the order given."""
    require_c(settings)
    for C in Cs:
        PARAMETERS["C"].range.check("C", C)
    check(replace(settings, C=max(Cs, default=settings.C)))  # an infinite C may not suit the solver
    path = Path(examples, settings, warm)
    models = {C: finish(path.at(C)) for C in sorted(set(Cs))}
    return [models[C] for C in Cs]
