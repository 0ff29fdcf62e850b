"""The model types that the SVM is compared with. They are drawn as ghosts, and are not offered as tasks."""

from dataclasses import replace
from typing import TypeVar

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.problems.model_type import BASELINES, ModelType
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.settings import Settings
from svmviz.engine.truth import Truth


class Baseline(ModelType):
    """Subclass it and decorate it with `register_baseline`."""

    supervision = "classes"
    is_kernel_machine = False
    parameters: tuple[str, ...] = ()  # its own settings; it takes all others from the SVM
    needs_truth = False  # if so, `from_truth` takes the place of `fit`

    def settings_beside(self, svm: Settings, own: Settings) -> Settings:
        """What to train it with beside this SVM. Many classes are split one against the rest."""
        kept = {name: getattr(own, name) for name in self.parameters}
        settings = replace(svm, task=self.name, loss=self.losses[0], nu=None, probability=False)
        return replace(settings, multiclass="ovr", **kept)

    def caption(self, settings: Settings) -> str:
        """The label of its ghost."""
        return self.title

    def from_truth(self, examples: TrainingSet, settings: Settings, truth: Truth) -> Predictor:
        """The model that follows from the true distribution of the examples."""
        raise NotImplementedError


Subclass = TypeVar("Subclass", bound=type[Baseline])


def register_baseline(baseline: Subclass) -> Subclass:
    """Offer a model type under “Compare with”."""
    BASELINES[baseline.name] = baseline()
    return baseline
