"""The things that the command line does. Each returns the exit status."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

from svmviz import display
from svmviz.cli import report, scores, terminal
from svmviz.cli.offscreen import prepare_offscreen
from svmviz.engine.data.items import Kind
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.folds import LEAVE_ONE_OUT
from svmviz.engine.settings import Settings
from svmviz.engine.sigma import BOTH_GIVEN
from svmviz.engine.training.parameters import PARAMETERS, check_each, check_kernel_among, overridden
from svmviz.engine.training.solve import train
from svmviz.errors import InputError
from svmviz.figure.explanations import underfitting
from svmviz.figure.outcome import Outcome
from svmviz.files import atomic, data, scene_format
from svmviz.files.data.preparation import with_left_out
from svmviz.files.data.roles import label_lacking_in
from svmviz.files.data.scene_table import table_of
from svmviz.files.overwriting import TABLE_SUFFIXES, check_output
from svmviz.scene import edits
from svmviz.scene.preprocessed import UNEVEN_SCALES, needs_scaling, preprocessing_notes
from svmviz.scene.scene import Scene
from svmviz.scene.training import training_split

NOT_SEPARABLE = 1
_FLAGS_OF_OTHER_FILES = ("truth", "test", "test-labels", "sheet", "decimal", "header", "encoding")


def _given(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(options, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def _overrides(options: Namespace) -> dict[str, Any]:
    """The settings given as flags, validated early because reading the file may take long."""
    overrides = _given(options, PARAMETERS)
    if overrides.keys() >= {"gamma", "sigma"}:
        raise InputError(BOTH_GIVEN)
    likely_task = {"task": "regress"} if overrides.get("loss") == "epsilon" else {}
    check_each(overridden(Settings(), likely_task | overrides))
    if "kernel" in overrides:
        check_kernel_among(overrides["kernel"], get_args(Kind))
    return overrides


def _choices(options: Namespace) -> data.Choices:
    choices = _given(options, (field.name for field in fields(data.Choices)))
    flags = [name.replace("_", "-") for name in choices if name not in PARAMETERS]
    if flags and options.file is None:
        raise InputError(f"--{flags[0]} needs a data file.")
    if options.test_labels and not options.test:
        raise InputError("--test-labels needs --test.")
    if options.test or options.truth or getattr(options, "new", None):
        flags = [flag for flag in flags if flag not in _FLAGS_OF_OTHER_FILES]
    if flags and scene_format.is_scene(options.file):
        raise InputError(f"--{flags[0]} is for data files, and {options.file.name} is a scene.")
    return data.Choices(**choices)


def _with_label_to_predict(
    source: data.Source, choices: data.Choices, new: Path | None
) -> tuple[data.Choices, list[str]]:
    """Where the label is open, it is the column that the file to predict lacks."""
    if new and choices.label is None and choices.features is None:
        with suppress(InputError):  # which is told when that file is read for the model
            other = data.read(new, choices=replace(choices, labels=None, like=table_of(source)))
            if label := label_lacking_in(other, source, choices.task):
                return replace(choices, label=label), [f"Took “{label}” as the label: {new.name} lacks it."]
    return choices, []


def _scene(options: Namespace) -> Scene:
    overrides, choices = _overrides(options), _choices(options)
    if scene_format.is_scene(options.file):
        scene, notes = with_left_out(edits.override(scene_format.load(options.file), overrides), overrides)
        scene = edits.override(scene, overrides)
        notes += preprocessing_notes(scene)
    else:
        source = data.read(options.file, choices=choices)
        choices, notes = _with_label_to_predict(source, choices, getattr(options, "new", None))
        scene, more = data.prepared_scene(source, choices, overrides)
        notes += more
    if choices.test:
        test = data.read_second(choices.test, scene, replace(choices, labels=choices.test_labels))
        scene, more = data.add_test_points(scene, test)
        notes += more
    if choices.truth is not None:
        scene, more = data.add_truth(scene, choices.truth, choices)
        notes += more
    for note in notes:
        terminal.tell(note)
    if needs_scaling(scene) and "scale" not in overrides:
        terminal.tell(f"{UNEVEN_SCALES}: try --scale standard.")
    return scene


def _trained(scene: Scene) -> Outcome:
    split = training_split(scene)
    return Outcome(scene, finish(train(split.examples, scene.settings)), split.rows)


def _tell_underfitting(outcome: Outcome) -> None:
    if warning := underfitting(outcome):
        terminal.tell(warning)


def _status(found: Predictor | None) -> int:
    if found and found.note:
        terminal.tell(found.note)
    return NOT_SEPARABLE if found and found.status == "not_separable" else 0


def fit(options: Namespace) -> int:
    outcome = _trained(_scene(options))
    held_out = scores.held_out(outcome, options.folds)
    if options.json:
        print(report.as_json(outcome, held_out), flush=True)
    else:
        print("\n".join(map(terminal.escape_controls, report.lines(outcome, held_out))), flush=True)
    _tell_underfitting(outcome)
    return _status(outcome.fit)


def _inputs(options: Namespace) -> list[Path]:
    return list(
        map(Path, _given(options, ("file", "new", "test", "labels", "test_labels", "truth")).values())
    )


def predict(options: Namespace) -> int:
    from svmviz.files.exports.predictions import predictions

    check_output(options.output, TABLE_SUFFIXES, _inputs(options))
    scene = _scene(options)
    if options.new:
        new = data.read_second(options.new, scene, replace(_choices(options), labels=None, every_row=True))
        scene, notes = data.add_rows_to_predict(scene, new)
    elif unlabelled := data.rows_to_predict(scene):
        new, notes = unlabelled, data.add_rows_to_predict(scene, unlabelled)[1]
    else:
        raise InputError(
            f"Every row of {options.file.name} has a label; give a file of rows to predict as well."
        )
    for note in notes[1:]:
        terminal.tell(note)
    outcome = _trained(scene)
    if (model := outcome.model) is None:
        return _status(outcome.fit)
    _status(model)
    _tell_underfitting(outcome)
    found = finish(predictions(scene, model, new))
    atomic.write(options.output, found.data)
    terminal.tell(f"Saved {found.summary} in {options.output}.")
    return 0


def _check_plane_flags(options: Namespace) -> None:
    from svmviz.views.registry import view_named

    taken = view_named(options.view).takes_from_plane
    for flag in _given(options, ("layers", "limits")):
        if flag not in taken:
            raise InputError(f"--{flag} is for the plane, which the view {options.view} does not draw.")


def render(options: Namespace) -> int:
    check_output(options.output, [options.output.suffix.lower()], _inputs(options))
    chosen = {
        name: value
        for name in ("vary", "score", "repeats", "on", "folds")
        if (value := getattr(options, name)) is not None
    }
    if options.folds == LEAVE_ONE_OUT:
        chosen["on"] = chosen.pop("folds")
    if chosen and not options.view:
        raise InputError(f"--{next(iter(chosen))} needs a view that varies a setting, such as --view sweep.")
    if options.view:
        _check_plane_flags(options)
    if options.option:
        from svmviz.views.registry import view_named

        if not options.view:
            raise InputError("--option is a choice in a view, so it needs --view.")
        view_named(options.view).checked_options(dict(options.option))
        chosen |= options.option
    scene = _scene(options)
    if options.layers is not None:
        scene = edits.show_only_layers(scene, options.layers)
    scene = replace(scene, limits=options.limits or scene.limits)
    prepare_offscreen()

    from svmviz.figure.model_captions import settings_caption
    from svmviz.ui import picture
    from svmviz.ui.picture.page_setup import PageSetup

    caption = settings_caption(scene) if options.caption else ""
    if options.view:
        setup = PageSetup.of(options.size, options.theme, caption)
        return _status(picture.render_view(scene, options.view, options.output, setup, **chosen))
    found = picture.render(scene, options.output, options.size, options.theme, caption, options.limits)
    if found is None:
        terminal.tell("There is no model for these points, so the picture shows them alone.")
    return _status(found)


def search(options: Namespace) -> int:
    from svmviz.cli import search
    from svmviz.scene.sweeps import bayes_rate

    plan, scene = search.plan_of(options), _scene(options)
    sweep = search.run(scene, plan, options)
    rate = bayes_rate(scene, plan)
    lines = [search.as_json(sweep, options, rate)] if options.json else search.lines(sweep, rate)
    print("\n".join(lines), flush=True)
    return 0


def window(options: Namespace) -> int:
    overrides, choices = _overrides(options), _choices(options)
    if options.file and options.lesson:
        raise InputError("Give a file or --lesson, not both.")
    if options.file:
        options.file.stat()
    if options.lesson is not None:
        from svmviz.lessons.course import find_lesson

        finish(find_lesson(options.lesson))  # a mistake is told here, before any window opens
    if obstacle := display.obstacle(instead="`svmviz fit FILE`"):
        raise OSError(obstacle)

    from svmviz.ui import app

    status: int = app.run(options.file, choices, overrides, options.lesson)
    return status
