"""What the command search finds: the window's commands, the choices of the controls and the generators."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from PySide6.QtGui import QAction, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QMenu

from svmviz.engine.data.items import Kind
from svmviz.engine.kernels.registry import ALIASES, names_for
from svmviz.engine.problems.model_type import MODEL_TYPES, models_of
from svmviz.engine.ranges import Options
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.live.document import Document
from svmviz.scene import edits, setting_controls
from svmviz.scene.generators import GENERATORS, generate, switch_task
from svmviz.scene.scene import Recipe, Scene
from svmviz.tasks.base import variant_of
from svmviz.ui.features.command_search.matching import NUMBER_WORDS
from svmviz.ui.host import Host, SearchEntry
from svmviz.ui.shell import MENUS
from svmviz.views.data import generate as generate_panel
from svmviz.views.registry import GROUPS, all_views, views_of
from svmviz.views.settings import choose_model

MENUS_THAT_PAUSE_A_LESSON = ("Data", "Explore")
_USUAL_WORDS = {  # of courses and libraries, by the name of the command or view that they mean
    "test_points": ("split", "train test split", "validation set", "holdout"),
    "feature_space": ("feature map", "kernel map", "kernel trick", "phi"),
    "lift": ("3d",),
    "heat_map": ("grid search",),
    "c_path": ("validation curve", "cross validation", "regularisation path", "regularization path"),
    "compare": ("compare",),
    "dual": ("lagrange multipliers",),
    "weights": ("coefficients",),
    "compose": ("expression", "custom kernel"),
    "sweep": ("learning curve",),
    "gram": ("kernel matrix",),
    "evaluate": ("accuracy", "metrics"),
    "standardize": ("normalise", "normalize", "standardize"),
}


def _other_names(name: str) -> tuple[str, ...]:
    """For a view, also the name that lessons and `render --view` use."""
    return (name.replace("_", " "),) * (name in all_views()) + _USUAL_WORDS.get(name, ())


def _of_action(action: QAction, path: tuple[str, ...]) -> SearchEntry:
    tip = QTextDocumentFragment.fromHtml(action.toolTip()).toPlainText()
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    title = action.iconText()
    explanation = tip.removesuffix(f" ({keys})")
    return SearchEntry(
        title,
        " ▸ ".join(path),
        action.trigger,
        "" if explanation == title else explanation,
        keys,
        action.isEnabled(),
        action.isChecked(),
        bool(path) and path[0] in MENUS_THAT_PAUSE_A_LESSON,
        other_names=_other_names(action.objectName()),
    )


def _in_menu(host: Host, menu: QMenu, path: tuple[str, ...]) -> Iterator[tuple[QAction, tuple[str, ...]]]:
    menu.aboutToShow.emit()  # some menus are filled only then
    submenus = {each.menuAction(): each for each in host.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from _in_menu(host, submenus[action], (*path, action.iconText()))
        else:
            yield action, path


def _commands(host: Host) -> Iterator[SearchEntry]:
    paths: dict[QAction, tuple[str, ...]] = {}
    for name in MENUS:
        for action, path in _in_menu(host, host.menus[name], (name,)):
            paths[action] = path
    for action in host.commands.values():
        paths.setdefault(action, ())
    del paths[host.commands["search"]]
    for action, path in paths.items():
        if action.isVisible() and not action.isSeparator():
            yield _of_action(action, path)


def _models(document: Document) -> Iterator[SearchEntry]:
    for task, model_type in MODEL_TYPES.items():
        for model in models_of(task):
            if variant_of(model).title:
                yield SearchEntry(
                    variant_of(model).title,
                    f"Model ▸ {model_type.title}",
                    partial(choose_model, document, model),
                    variant_of(model).summary,
                    checked=model is document.scene.model_type,
                    pauses_lesson=True,
                )


def _regressions(document: Document) -> Iterator[SearchEntry]:
    """Models that are known by a name, although they are only settings of regression."""

    def choose(penalty: str) -> None:
        def change(scene: Scene) -> Scene:
            return edits.configure(switch_task(scene, "regress"), nu=None, loss="square", penalty=penalty)

        document.attempt(change, "change of model", replaces_data=document.scene.settings.task != "regress")

    for title, penalty in (("Ridge regression", "l2"), ("Lasso", "l1")):
        explanation = f"The square loss with the {penalty.upper()} penalty"
        yield SearchEntry(title, "Model ▸ Regress", partial(choose, penalty), explanation, pauses_lesson=True)


def _other_kernels(document: Document) -> Iterator[SearchEntry]:
    """Those for other kinds of items are found, with the way to them."""
    kind = document.scene.points.kind
    for other in get_args(Kind):
        for name in sorted(set(names_for(other)) - set(names_for(kind))):
            explanation = f"It is a kernel for {other}: open some from Data ▸ Examples."
            yield SearchEntry(name, f"Kernel for {other}", lambda: None, explanation, enabled=False)


def _options(document: Document) -> Iterator[SearchEntry]:
    """Those of the kernel's control, and of each other control that is a list."""
    scene = document.scene
    offered = {"kernel": setting_controls.kernel_options(scene)}
    for name in sorted(setting_controls.applicable(scene)):
        if isinstance(PARAMETERS[name].range, Options):
            offered[name] = setting_controls.options(scene, name)
    for name, (options, refusals) in offered.items():
        aliases = {f"{alias} ({option})": option for alias, option in ALIASES.items() if option in options}
        for title, option in ({option: option for option in options} | aliases).items():
            yield SearchEntry(
                title,
                PARAMETERS[name].title,
                partial(document.configure, False, **{name: option}),
                refusals.get(option, options[option]),
                enabled=option not in refusals,
                checked=option == getattr(scene.settings, name),
                pauses_lesson=True,
            )


def _generators(document: Document) -> Iterator[SearchEntry]:
    for name in GENERATORS:
        classes = int(generate(Recipe(name, 20, 0.1, 0)).labels.max()) + 1
        title = f"{NUMBER_WORDS[classes].title()} classes: {name}" if classes > 2 else name
        run = partial(generate_panel.generate, document, name)
        explanation = "Replace the points by generated ones. Undo brings them back."
        yield SearchEntry(title, "Generate", run, explanation, pauses_lesson=True)


def _views(host: Host) -> Iterator[SearchEntry]:
    """Those that have no command of their own."""
    for name, group in GROUPS.items():
        for view in views_of(name):
            if view.name not in host.commands or (view.name in GROUPS and view.title != group.title):
                yield SearchEntry(
                    view.title if view.listed else view.name.replace("_", " ").capitalize(),
                    f"Explore ▸ {group.title}",
                    partial(host.workspace.open, view.name),
                    view.summary,
                    enabled=host.commands[name].isEnabled(),
                    pauses_lesson=True,
                    other_names=_other_names(view.name),
                )


def entries(host: Host) -> list[SearchEntry]:
    """In the order in which equally good matches are listed."""
    document = host.document
    return [
        *_commands(host),
        *_models(document),
        *_regressions(document),
        *_options(document),
        *_generators(document),
        *_views(host),
        *_other_kernels(document),
        *(entry for source in host.search_sources for entry in source()),
    ]
