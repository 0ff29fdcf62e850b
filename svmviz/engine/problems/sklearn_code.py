"""How scikit-learn spells a model, as source text for the exported script."""

from dataclasses import dataclass

from svmviz.engine.settings import Settings
from svmviz.errors import InputError


@dataclass(frozen=True)
class Estimator:
    module: str  # within sklearn
    name: str
    arguments: str = ""  # may use the script's variables C and weights
    output: str = "model.decision_function({})"  # the expression for f at the rows {}
    takes_kernel: bool = False


def linear_estimator(settings: Settings, has_intercept: bool = True) -> Estimator:
    """A linear model with these settings' loss and penalty. svmviz minimises R(w)/2 + C · loss."""
    is_l1 = settings.penalty == "l1"
    if is_l1 and settings.loss in ("hinge", "epsilon"):
        raise InputError(
            f"scikit-learn has no exact solver for the {settings.loss} loss with the L1 penalty."
        )
    rest = "fit_intercept=False, " * (not has_intercept) + "tol=1e-10, max_iter=1_000_000"
    if settings.loss == "hinge":
        return Estimator("svm", "LinearSVC", f'C=C, loss="hinge", {rest}')
    if settings.loss == "logistic":
        penalty = 'C=2 * C, l1_ratio=1, solver="saga"' if is_l1 else "C=C"
        return Estimator("linear_model", "LogisticRegression", f"{penalty}, {rest}")
    name, alpha = ("Lasso", "1 / (2 * C * weights.sum())") if is_l1 else ("Ridge", "1 / C")
    return Estimator("linear_model", name, f"alpha={alpha}, {rest}", "model.predict({})")
