"""A model in words: its name, a label that tells it from others, and its settings in one line."""

from collections.abc import Collection

from svmviz.draw.numerals import count, number, shortened
from svmviz.engine.kernels.registry import kernel_type_of
from svmviz.engine.problems.model_type import model_type_of, nu_in_use
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import typed_as
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.figure.outcome import loss_has_margin
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import SLIDERS, applicable, shown_value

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


def model_name(scene: Scene) -> str:
    """What a textbook calls the model."""
    return scene.task.model_name(scene.settings)


def model_label(scene: Scene) -> str:
    """A few words that tell one model from another."""
    settings = scene.settings
    if "kernel" not in model_type_of(settings).parameters:
        return model_type_of(settings).title
    gamma = "" if isinstance(settings.gamma, str) else number(settings.gamma, 3)
    parts = [kernel_type_of(settings).caption(shortened(settings.kernel, 24), gamma, settings.degree)]
    if not loss_has_margin(scene):
        name = model_name(scene).lower()
        parts.append(name if settings.penalty == "l2" or name == "lasso" else f"{name}, L1")
    elif settings.penalty != "l2":
        parts.append(f"{settings.loss} loss, {settings.penalty.upper()}")
    elif scene.variant.loss_formula and scene.variant.title:
        parts.append(scene.variant.title.lower())
    parts += [f"{settings.scale} scaling"] if settings.scale else []
    parts += ["Weston-Watkins"] * (scene.is_multiclass and settings.is_joint)
    if "epochs" in model_type_of(settings).parameters:
        parts += ["averaged"] * settings.average + [count(settings.epochs or 0, "epoch")] * bool(
            settings.epochs
        )
    if "C" in model_type_of(settings).parameters:
        parts.append(f"C = {number(settings.C, 3)}")
    if nu_in_use(settings):
        parts.append(f"ν = {number(nu_in_use(settings), 3)}")
    elif settings.loss == "epsilon":
        parts.append(f"ε = {number(settings.epsilon, 3)}")
    return ", ".join(parts)
