"""What each solver can solve. The rest of svmviz asks `solver_of`, and never compares its name."""

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.kernels.base import Kernel
from svmviz.engine.problems.model_type import ModelType, model_type_of
from svmviz.engine.problems.problem import Problem
from svmviz.engine.results.fit import Fit
from svmviz.engine.settings import Settings
from svmviz.engine.solvers import interior_point, least_squares, platt, sgd
from svmviz.engine.solvers.run import Run
from svmviz.engine.solvers.stepwise import StepwiseRun, textbook_smo
from svmviz.engine.solvers.streamed import StreamedRun


class SolverType:
    """The defaults describe a solver of the SVM's dual problem."""

    name: str  # the value of the setting `solver`
    summary: str
    parameters: tuple[str, ...] = ()  # the settings that have a control while it is chosen
    losses: tuple[str, ...] = ("hinge", "squared_hinge", "epsilon")
    penalties: tuple[str, ...] = ("l2",)
    has_hard_margin = True
    has_alpha = True
    is_exact = True  # it reaches the optimum, and does not only approach it
    needs_intercept = False
    max_fixed_sums = 0  # see `ModelType.fixed_sums`
    needs_psd_kernel = False  # with any other kernel, smo runs in its place

    def can_solve(self, model_type: ModelType) -> bool:
        return not self.why_not(model_type)

    def why_not(self, model_type: ModelType) -> str:
        """Why it cannot solve this model. Empty if it can."""
        if self.needs_intercept and not model_type.has_intercept:
            return f"The {self.name} solver moves α in pairs, and ranking has no constraint that pairs them."
        if model_type.fixed_sums > self.max_fixed_sums:
            return f"The {self.name} solver cannot keep the sums of α that ν fixes. Use the smo solver."
        return ""

    def start(
        self, examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool
    ) -> Run:
        """Unless it is overridden, the run of SMO."""
        problem = Problem(examples, settings, kernel)
        return StepwiseRun(problem, textbook_smo) if stepwise else StreamedRun(problem, warm)


class Smo(SolverType):
    name = "smo"
    max_fixed_sums = 2
    summary = (
        "Updates the most promising pair of α, and takes second-order steps when pairs make slow progress."
    )


class InteriorPoint(SolverType):
    name = "interior-point"
    summary = "Moves every α at once: a few Newton steps at any C."
    needs_psd_kernel = True

    def start(
        self, examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool
    ) -> Run:
        if not kernel.is_psd:  # its Gram matrix may have no Cholesky factor
            return super().start(examples, settings, kernel, warm, stepwise)
        return interior_point.start(Problem(examples, settings, kernel), warm, stepwise)


class Platt(SolverType):
    name = "platt"
    summary = "The textbook SMO of 1998. Slow at large C."
    needs_intercept = True
    max_fixed_sums = 1

    def start(
        self, examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool
    ) -> Run:
        return platt.start(Problem(examples, settings, kernel), warm, stepwise)


class Sgd(SolverType):
    name = "sgd"
    summary = "Stochastic gradient descent on the primal, with a choice of loss and penalty."
    parameters = ("loss", "penalty", "step_size", "schedule", "epochs", "random_state")
    losses = ("hinge", "epsilon", "logistic", "square")
    penalties = ("l2", "l1")
    has_hard_margin = has_alpha = is_exact = False

    def start(
        self, examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool
    ) -> Run:
        return sgd.start(examples, settings, kernel, warm, stepwise)


class LeastSquares(SolverType):
    """Ridge regression and the lasso. It cannot be chosen: it runs in place of any exact solver."""

    name = "The square loss"
    parameters = ("penalty",)
    losses = ("square",)
    penalties = ("l2", "l1")
    has_hard_margin = has_alpha = False

    def start(
        self, examples: TrainingSet, settings: Settings, kernel: Kernel, warm: Fit | None, stepwise: bool
    ) -> Run:
        return least_squares.start(examples, settings, kernel, warm, stepwise)


SOLVERS = {solver.name: solver for solver in (Smo(), InteriorPoint(), Platt(), Sgd())}
LEAST_SQUARES = LeastSquares()


def solver_of(settings: Settings) -> SolverType:
    """The solver that runs: for ridge regression and the lasso, that is not the one chosen."""
    chosen = SOLVERS[settings.solver]
    is_square = settings.loss in model_type_of(settings).closed_form_losses
    return LEAST_SQUARES if is_square and chosen.is_exact else chosen
