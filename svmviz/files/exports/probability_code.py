"""The part of the exported script that turns the machines' f into probabilities."""

from svmviz.engine.selection.calibration import Calibration

_COUPLING = """    # Pairs are coupled by the second method of Wu, Lin and Weng, as in LIBSVM.
    k, later = len(model.classes_), np.clip(each, 1e-7, 1 - 1e-7)
    i, j = np.triu_indices(k, 1)
    wins = np.zeros((len(later), k, k))
    wins[:, i, j], wins[:, j, i] = 1 - later, later
    Q = np.eye(k) * (wins**2).sum(axis=1)[:, None] - wins * wins.transpose(0, 2, 1)
    p = np.linalg.solve(Q + 1, np.ones((len(Q), k, 1)))[..., 0]
    return p / p.sum(axis=1, keepdims=True)"""


def _machine_values(calibration: Calibration, is_libsvm: bool, is_pipeline: bool, rows: str) -> str:
    """An expression with a column of f for each machine. `rows` is what `model` takes for the items A."""
    count, is_voting = len(calibration.machines), calibration.machines[0].classes.negative is not None
    if count == 1:
        return "decision_function(A)[:, None]"
    if not is_voting:  # where only two classes have points, scikit-learn trains one machine for both
        return "np.outer(decision_function(A), [-1, 1])" if count == 2 else "decision_function(A)"
    final, rows = ("model[-1]", f"model[:-1].transform({rows})") if is_pipeline else ("model", rows)
    if is_libsvm:
        return f'-copy({final}).set_params(decision_function_shape="ovo").decision_function({rows})'
    return f"np.column_stack([machine.decision_function({rows}) for machine in {final}.estimators_])"


def probability_code(calibration: Calibration, is_libsvm: bool, is_pipeline: bool, rows: str) -> list[str]:
    """Blocks that define predict_proba(A). The sigmoids are written out, as other folds would give others."""
    machines = calibration.machines
    if len(machines) == 1:
        ending = "    return np.hstack([1 - each, each])"
    elif machines[0].classes.negative is None:
        ending = "    return each / each.sum(axis=1, keepdims=True)"
    else:
        ending = _COUPLING
    listed = "".join(f"    [{machine.sigmoid.A!r}, {machine.sigmoid.B!r}],\n" for machine in machines)
    values = _machine_values(calibration, is_libsvm, is_pipeline, rows)
    return [
        "from copy import copy\n\n"
        * ("copy(" in values)
        + "# For each machine, the A and B of P = 1/(1 + exp(A*f + B)).\n"
        f"sigmoids = np.array([\n{listed}])",
        f'def predict_proba(A):\n    """A column for each of model.classes_."""\n    f = {values}\n'
        f"    each = np.exp(-np.logaddexp(0, f * sigmoids[:, 0] + sigmoids[:, 1]))\n{ending}",
    ]
