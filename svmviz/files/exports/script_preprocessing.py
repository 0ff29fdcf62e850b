"""A model's preprocessing as the steps of a scikit-learn pipeline, in source text."""

import re
from itertools import groupby

import numpy as np

from svmviz.engine.kernels.standard import Rbf
from svmviz.engine.results.multiclass import kernel_machines
from svmviz.engine.results.predictor import Predictor
from svmviz.tasks.base import task_of

_MODULES = {
    "make_column_transformer": "compose",
    "PCA": "decomposition",
    "SimpleImputer": "impute",
    "make_pipeline": "pipeline",
    "FunctionTransformer": "preprocessing",
    "MinMaxScaler": "preprocessing",
    "OneHotEncoder": "preprocessing",
    "StandardScaler": "preprocessing",
}
_FAR_OFFSET = 3  # in standard deviations of the widest column
_FILL_NUMBERS = 'SimpleImputer(strategy="median", keep_empty_features=True)'
_FILL_WORDS = 'SimpleImputer(strategy="most_frequent")'
_ONE_HOT = 'OneHotEncoder(handle_unknown="ignore", sparse_output=False)'


def _by_column(model: Predictor) -> str:
    """One transformer for each run of columns of one kind, which keeps the features in the same order."""
    fills, examples = model.preprocessor.imputer is not None, model.original
    numbers = _FILL_NUMBERS if fills else "FunctionTransformer(validate=True)"
    words = f"make_pipeline({_FILL_WORDS}, {_ONE_HOT})" if fills else _ONE_HOT
    words = words if model.settings.categories == "one-hot" else '"drop"'
    runs = groupby(range(examples.items.shape[1]), examples.categorical.__contains__)
    lines = (f"        ({words if has_words else numbers}, {list(run)}),\n" for has_words, run in runs)
    return f"make_column_transformer(\n{''.join(lines)}    )"


def _needs_centring(model: Predictor) -> bool:
    """Whether a column lies far from 0, and moving it there leaves f as it is.

    LIBSVM keeps kernel values in single precision, which loses a column such as a year.
    """
    machines, items, model_type = kernel_machines(model), model.examples.items, model.model_type
    if not machines or items.dtype == object:
        return False
    intercept_absorbs_shift = machines[0].kernel.is_linear and task_of(model_type).coefficients_cancel
    is_far = np.abs(items.mean(axis=0)) > _FAR_OFFSET * items.std(axis=0).max()
    return bool(is_far.any()) and (intercept_absorbs_shift or isinstance(machines[0].kernel, Rbf))


def preprocessing_steps(model: Predictor) -> list[str]:
    preprocessor, steps = model.preprocessor, []
    if preprocessor.codes:
        steps.append(_by_column(model))
    elif preprocessor.imputer:
        steps.append(_FILL_NUMBERS)
    if preprocessor.scaler:
        steps.append(preprocessor.scaler.sklearn_code)
    if preprocessor.projection:
        steps.append(f'PCA({len(preprocessor.projection.axes)}, svd_solver="full")')
    if _needs_centring(model):
        steps.append("StandardScaler(with_std=False)")
    return steps


def pipeline(steps: list[str]) -> str:
    return "make_pipeline(\n" + "".join(f"    {step},\n" for step in steps) + ")"


def pipeline_imports(source: str) -> str:
    """The lines that import what this source calls."""
    called = (name for name in _MODULES if re.search(rf"\b{name}\(", source))
    return "".join(
        f"\nfrom sklearn.{module} import {', '.join(names)}"
        for module, names in groupby(called, _MODULES.get)
    )
