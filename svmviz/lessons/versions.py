"""Which version of the lesson format a step needs. The words of version 1 are fixed for ever."""

import re
from typing import Any

# Fields, settings, and the names that they take, with _ for a space.
_NAMES = """
    C attempt b band beta blobs boundary c_path change circles class_weights classify coef0 compare
    compose controls count cubic degree differences direction docks dual else epochs epsilon error
    expression feature_space flags gamma gap generate geometry ghosts goal gram grid guess_support
    heat_map hinge hint hulls if kernel landscapes layers legend lift line line_with_outliers logistic
    loss loss_plot margin margins marks mistakes molecules moons motifs negative networks noise numbers
    objective optimum options outlier overlap own_line pairs peak penalty place_margins points positive
    probe question race random_state rank ranking regress reveal say scene schedule seed select settings
    shading similarity slack slack_values slope solver spirals square status step step_size strings
    support svmviz_lesson task test test_points text title tol tool towns unbalanced view w watch wave
    weights why worked xor
"""
# The names in expressions.
_QUANTITIES = """
    C K abs adding after alpha alpha_negative alpha_positive alpha_yx1 alpha_yx2 and b before bound
    change_from cost count dual error exp f false free hinge_sum hull_distance inf least_eigenvalue log
    mapped margin max min min_yf mistakes moving norm not now objective only_support or penalty preferring
    separable slack slack_sum sqrt support test_error testing_support tool true using w1 w2 without
    without_support x1 x2 y
"""
_NAMING_FIELDS = ("layers", "controls", "numbers", "docks", "tool", "generate", "task", "loss")
_EXPRESSION_FIELDS = ("if", "goal", "change")


def _is_old_expression(source: str) -> bool:
    source = re.sub(r"""'.*?'|".*?"|tool\.\w+""", "", source)
    names = re.findall(r"\b([a-z]\w*)\s*(=(?!=))?", source)
    return all(name in (_NAMES if is_setting else _QUANTITIES).split() for name, is_setting in names)


def _is_old(value: Any, field: str = "") -> bool:
    if isinstance(value, dict):
        return field == "marks" or all(key in _NAMES.split() and _is_old(value[key], key) for key in value)
    if isinstance(value, list):
        return all(_is_old(each, field) for each in value)
    if not isinstance(value, str):
        return True
    if field in _NAMING_FIELDS:
        return value.replace(" ", "_") in _NAMES.split()
    expressions = [value] if field in _EXPRESSION_FIELDS else re.findall(r"<<(.*?)>>", value, re.DOTALL)
    return "$$" not in value and all(map(_is_old_expression, expressions))


def oldest_version(steps: list[dict[str, Any]]) -> int:
    """The oldest version that surely holds these steps."""
    return 1 if _is_old(steps) else 2


def newer_fields(step: dict[str, Any]) -> list[str]:
    """The fields of a valid step, and of its reveal, that version 1 lacks."""
    return [field for field in (*step, *step.get("reveal", ())) if field not in _NAMES.split()]
