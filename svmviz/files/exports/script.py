"""A script that rebuilds the model with scikit-learn.

It defines X, y (or pairs), model, decision_function and, if asked for, predict_proba.
With a threshold other than 0 it also defines threshold and predict.
Text from the user appears in string literals only.
"""

import math
from typing import Any

import numpy as np

from svmviz.engine.kernels.base import Kernel
from svmviz.engine.kernels.composite import walk
from svmviz.engine.kernels.polynomial import PolynomialMap
from svmviz.engine.kernels.standard import Poly
from svmviz.engine.problems.sklearn_code import Estimator
from svmviz.engine.results.fit import Fit
from svmviz.engine.results.joint import JointMulticlass
from svmviz.engine.results.multiclass import Multiclass, kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.selection.calibration import calibration_of
from svmviz.engine.solvers.solver_type import solver_of
from svmviz.errors import InputError
from svmviz.files.exports.probability_code import probability_code
from svmviz.files.exports.script_preprocessing import pipeline, pipeline_imports, preprocessing_steps
from svmviz.scene.preprocessed import written_inputs
from svmviz.scene.scene import Scene

MAX_VALUES = 2_000_000  # numbers written out in the script
MAX_GRAM_ITEMS = 10_000  # where the script holds a whole Gram matrix

_KERNEL_MAP = """# These features have the kernel as their inner product, on the span of the training items.
values, vectors = np.linalg.eigh(kernel({rows}, {rows}))
kept = values > 1e-13 * values.max()


def features(A):
    return kernel(A, {rows}) @ (vectors[:, kept] / np.sqrt(values[kept]))"""


_THRESHOLD_CLASSIFIER = """# This needs scikit-learn 1.6 or later.
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier

model = FixedThresholdClassifier(
    FrozenEstimator(model), threshold=threshold, response_method="decision_function"
).fit(X, y)"""


def _array(name: str, values: Any, size: int = 0) -> str:
    if (size := size or np.size(values)) > MAX_VALUES:
        raise InputError(f"The script would list {size:,} numbers; the limit is {MAX_VALUES:,}.")
    entries = values.tolist()
    if values.ndim == 1 and values.dtype != object:
        lines = [", ".join(map(repr, entries[start : start + 12])) for start in range(0, len(entries), 12)]
    else:
        lines = list(map(repr, entries))
    body = "".join(f"    {line},\n" for line in lines)
    return f"{name} = [\n{body}]" if values.dtype == object else f"{name} = np.array([\n{body}])"


def _refuse_impossible(fit: Fit, estimator: Estimator) -> None:
    settings = fit.settings
    if fit.status == "not_separable":
        raise InputError(f"There is no model to copy. {fit.note}")
    if math.isinf(settings.C) and fit.status != "optimal":
        raise InputError(
            "scikit-learn has no hard margin, and only a solved one tells which C stands in for it."
        )
    if not estimator.takes_kernel and not fit.kernel.is_psd:
        raise InputError(
            f"scikit-learn needs a valid kernel for this problem, and {fit.kernel.text} may not be."
        )


def _largest_alpha(fit: Fit) -> float:
    present = fit.examples.weights > 0
    return float((fit.alpha[present] / fit.examples.weights[present]).max())


def _cost(machines: list[Fit]) -> str:
    if not math.isinf(C := machines[0].settings.C):
        return f"C = {float(C)!r}"
    needed = max(map(_largest_alpha, machines)) or 1.0
    return (
        "# scikit-learn has no hard margin. On these points any C above every alpha gives the same model.\n"
        f"C = {10.0 ** (math.ceil(math.log10(needed)) + 1)!r}"
    )


def _items(scene: Scene, fit: Predictor, chosen: Any) -> list[str]:
    items, kind = fit.original.items[chosen], scene.points.kind
    names = scene.feature_names[: items.shape[1]] if kind == "numbers" else ()
    columns = f"# The columns of X: {', '.join(map(repr, names))}\n" if 0 < len(names) <= 100 else ""
    if scene.categories:
        rows = np.fromiter(written_inputs(scene, items, math.nan), object)
        return [f"{columns}{_array('X', rows, items.size)}\nX = np.array(X, dtype=object)"]
    if kind in ("numbers", "strings"):
        return [columns + _array("X", items)]
    if not (machines := kernel_machines(fit)):
        raise InputError(f"scikit-learn takes no {kind} for this model.")
    if len(items) ** 2 > MAX_VALUES:
        raise InputError(f"A script holds the Gram matrix of at most {math.isqrt(MAX_VALUES):,} {kind}.")
    return [
        f"# scikit-learn has no kernels on {kind}, so an item is its row in this Gram matrix.\n"
        + _array("K", machines[0].kernel.matrix(items, items)),
        "X = np.arange(len(K))",
    ]


def _kernel_definition(kernel: Kernel) -> str:
    """Source that defines kernel(A, B)."""
    preambles = sorted({part.code_preamble for part in walk(kernel)} - {""}, reverse=True)  # imports first
    return "\n\n\n".join([*preambles, f"def kernel(A, B):\n    return {kernel.code()}"])


def _features(scene: Scene, fit: Predictor, kernel: Kernel, estimator: Estimator) -> list[str]:
    """Definitions that end with features(A), which gives what the estimator takes. Empty if that is A."""
    items = fit.examples.items
    if code := kernel.map_code("A"):
        return [f"def features(A):\n    return {code}"]
    if kernel.is_linear or (estimator.takes_kernel and kernel.sklearn_arguments()):
        return []
    if isinstance(kernel, Poly) and fit.settings.penalty == "l1":
        explicit = PolynomialMap(items.shape[1], kernel.degree, kernel.gamma, kernel.coef0)
        factors = explicit(np.ones((1, items.shape[1])))[0]
        terms = zip(factors.tolist(), explicit.terms, strict=True)
        return [
            "# The poly kernel's explicit map: a factor, and the columns that it multiplies.\nterms = [\n"
            + "".join(f"    ({factor!r}, {list(term)}),\n" for factor, term in terms)
            + "]",
            "def features(A):\n"
            "    return np.column_stack([factor * A[:, columns].prod(axis=1) for factor, columns in terms])",
        ]
    if len(items) > MAX_GRAM_ITEMS:
        raise InputError(
            f"scikit-learn would need the whole Gram matrix, so the limit is {MAX_GRAM_ITEMS:,} points."
        )
    precomputed = scene.points.kind in ("graphs", "images")
    source = "def kernel(A, B):\n    return K[np.ix_(A, B)]" if precomputed else _kernel_definition(kernel)
    features = "def features(A):\n    return kernel(A, {rows})" if estimator.takes_kernel else _KERNEL_MAP
    return [source, features.format(rows="prepared" if preprocessing_steps(fit) else "X")]


def _data(scene: Scene, fit: Predictor) -> tuple[list[str], bool]:
    """The arrays, without the examples of weight 0, and whether they include weights."""
    examples, weights = fit.examples, fit.examples.weights[fit.examples.weights > 0]
    items = _items(scene, fit, scene.task.script_items(examples))
    variables = scene.task.script_variables(scene, examples, _array)
    if (weights != 1).any():
        variables["weights"] = _array("weights", weights)
    elif (fit.settings.loss, fit.settings.penalty) == ("square", "l1"):
        variables.setdefault("weights", "weights = np.ones(len(y))")
    return [*items, *variables.values()], "weights" in variables


def _caveats(fit: Fit) -> str:
    settings = fit.settings
    needs_saga = (settings.loss, settings.penalty) == ("logistic", "l1")
    caveats = {
        f"svmviz approached this model by {settings.solver}; here it is solved exactly.": (
            not solver_of(settings).is_exact
        ),
        "With a kernel that is not valid, two solvers can stop at different models.": not fit.kernel.is_psd,
        "It needs scikit-learn 1.8 or later.": needs_saga,
    }
    return "".join(f"\n# {caveat}" for caveat, holds in caveats.items() if holds)


def _for_many_classes(
    model: Multiclass, estimator: Estimator, constructor: str, weighted: bool
) -> tuple[str, str]:
    """The constructor of the whole model, and the lines that it needs after the other imports."""
    if estimator.output != Estimator.output:
        raise InputError(f"scikit-learn cannot combine {estimator.name} models for more than two classes.")
    if model.function.is_voting and estimator.takes_kernel:  # LIBSVM is one against one by itself
        return f"{constructor[:-1]}, break_ties=True)" if model.settings.break_ties else constructor, ""
    wrapper = "OneVsOneClassifier" if model.function.is_voting else "OneVsRestClassifier"
    imports = f"\nfrom sklearn.multiclass import {wrapper}"
    if weighted:
        imports += "\nfrom sklearn import set_config\n\nset_config(enable_metadata_routing=True)"
        constructor += ".set_fit_request(sample_weight=True)"
    return f"{wrapper}({constructor})", imports


def _threshold_code(threshold: float, estimator: Estimator) -> list[str]:
    """Blocks that define predict(A), and give a classifier's own `predict` the threshold too."""
    blocks = [
        f"threshold = {float(threshold)!r}",
        "def predict(A):\n    return np.where(decision_function(A) > threshold, 1, -1)",
    ]
    if estimator.output == Estimator.output:
        blocks.append(_THRESHOLD_CLASSIFIER)
    return blocks


def sklearn_script(scene: Scene, fit: Predictor) -> str:
    if isinstance(fit, JointMulticlass):
        raise InputError("scikit-learn has no estimator for the Weston-Watkins loss.")
    machines = kernel_machines(fit)
    kernel_arguments = machines[0].kernel.sklearn_arguments() if machines else None
    estimator = fit.model_type.estimator(fit.settings, kernel_arguments or 'kernel="precomputed"')
    constructor, features, cost, caveats = f"{estimator.name}({estimator.arguments})", [], "", ""
    for machine in machines:
        _refuse_impossible(machine, estimator)
    if machines:
        features = _features(scene, fit, machines[0].kernel, estimator)
        cost = f"{_cost(machines)}\n" if "C" in fit.model_type.parameters else ""
        caveats = _caveats(machines[0])
    data, weighted = _data(scene, fit)
    imports = ""
    if isinstance(fit, Multiclass):
        constructor, imports = _for_many_classes(fit, estimator, constructor, weighted)
    steps, rows, preparation = preprocessing_steps(fit), "X", []
    if steps and (features or weighted):  # a pipeline passes on no weights, pairs or training rows by itself
        preparation = [f"preprocessing = {pipeline(steps)}\nprepared = preprocessing.fit_transform(X)"]
        rows = "prepared"
    elif steps:
        constructor = pipeline([*steps, constructor])
    trained, asked = (f"features({rows})", "features(A)") if features else (rows, "A")
    training = scene.task.script_training(constructor, trained, weighted)
    if preparation:
        fitted = ["preprocessing", *["FunctionTransformer(features)"] * bool(features), "model"]
        training, asked = f"{training}\nmodel = make_pipeline({', '.join(fitted)})", "A"
    imports = pipeline_imports("".join([*preparation, training])) + imports
    if scene.points.has_gaps:
        imports = f"\nfrom numpy import nan{imports}"
    calibration = calibration_of(fit)
    blocks = [
        f"# A model from svmviz, rebuilt with scikit-learn.{caveats}\n"
        f"import numpy as np\nfrom sklearn.{estimator.module} import {estimator.name}{imports}",
        "\n".join(data),
        *preparation,
        *features,
        cost + training,
        f"def decision_function(A):\n    return {estimator.output.format(asked)}",
        *(_threshold_code(scene.threshold, estimator) if scene.threshold else []),
        *(probability_code(calibration, estimator.takes_kernel, bool(steps), asked) if calibration else []),
        'if __name__ == "__main__":\n    print(decision_function(X))\n',
    ]
    return "\n\n\n".join(blocks)
