"""The settings of a model in one line, for the caption of a picture."""

from collections.abc import Collection

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.problems.model_type import model_type_of
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import typed_as
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.figure.captions import model_name
from svmviz.figure.controls import applicable, shown_value
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import SLIDERS

_UNLISTED = ("task", "loss", "class_weight", "missing", "categories")


def _entry(scene: Scene, name: str) -> str:
    name = typed_as(scene.settings.gamma) if name == "gamma" else name
    title, value = PARAMETERS[name].title, shown_value(scene, name)
    title = title.lower() if len(title) > 1 else title
    if isinstance(value, bool):
        return title
    if isinstance(value, str):
        return f"{title}: {shortened(value, 120)}"
    return f"{title}\N{NBSP}=\N{NBSP}{number(value, 6)}"


def settings_caption(scene: Scene, varied: Collection[str] = ()) -> str:
    """The kernel and each number that has an effect, and any other setting that is not at its default."""
    settings, defaults, in_effect = scene.settings, Settings(), applicable(scene)
    in_effect.discard("sigma")
    if model_type_of(settings).is_kernel_machine:
        in_effect.add("kernel")
    entries = []
    for name, parameter in PARAMETERS.items():
        if name in _UNLISTED or name in varied or (name == "gamma" and "sigma" in varied):
            continue
        value = getattr(settings, name)
        is_main = name in ("kernel", "multiclass") or name in SLIDERS
        is_changed = parameter.is_public and value != getattr(defaults, name)
        if (name in in_effect and value is not None) if is_main else is_changed:
            entries.append(_entry(scene, name))
    if scene.threshold:
        entries.append(f"threshold\N{NBSP}=\N{NBSP}{number(scene.threshold, 6)}")
    if scene.class_weights == "balanced":
        entries.append("class weights: balanced")
    elif set(scene.class_weights) != {1.0}:
        entries.append(f"class weights: {' : '.join(map(number, scene.class_weights))}")
    tested = int(scene.points.held_out.sum())
    sizes = [
        count(len(scene.points) - tested, "training point"),
        *[count(tested, "test point")] * bool(tested),
    ]
    return "; ".join([f"{model_name(scene)} on {' and '.join(sizes)}", *entries])


def loss_name(loss: str) -> str:
    return {"epsilon": "ε-insensitive", "huberised": "Huberised square hinge"}.get(
        loss, loss.replace("_", " ")
    )
