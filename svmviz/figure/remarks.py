"""Sentences on a fit whose w is 0, or whose α or b is not unique."""

from collections.abc import Callable

from svmviz.engine.results.fit import Fit
from svmviz.tasks.base import task_of


def zero_weights(fit: Fit, number: Callable[[float], str]) -> str:
    """What w = 0 means, or nothing if w is not 0."""
    if fit.norm_squared != 0 or fit.status in ("running", "not_separable"):
        return ""
    return task_of(fit.model_type).zero_w_note.format(b=number(fit.b))


def remarks(fit: Fit, number: Callable[[float], str]) -> list[str]:
    """A sentence for each reason why another correct answer may look different, and for w = 0."""
    found, sentences = fit.uniqueness, [zero_weights(fit, number)]
    if found.alpha_is_unique is False:
        place = f"{task_of(fit.model_type).example_noun}s lie on the {task_of(fit.model_type).margin_noun}"
        sentences.append(
            f"{len(found.on_margin):,} {place}; α is not unique, "
            "so another correct answer may have other support vectors but the same w."
        )
    if found.b_interval:
        low, high = map(number, found.b_interval)
        sentences.append(f"b is not unique: every b from {low} to {high} is equally good.")
    return [sentence for sentence in sentences if sentence]
