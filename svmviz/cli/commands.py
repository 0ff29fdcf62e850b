"""The things that the command line does. Each returns the exit status."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from svmviz.cli import report, scores, terminal
from svmviz.cli.flags import given_choices, given_flags, given_settings
from svmviz.cli.offscreen import prepare_offscreen
from svmviz.engine.results.predictor import Predictor
from svmviz.engine.runtime.slices import finish
from svmviz.engine.selection.folds import LEAVE_ONE_OUT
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
    overrides, choices = given_settings(options), given_choices(options)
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
        map(Path, given_flags(options, ("file", "new", "test", "labels", "test_labels", "truth")).values())
    )


def predict(options: Namespace) -> int:
    from svmviz.files.exports.predictions import predictions

    check_output(options.output, TABLE_SUFFIXES, _inputs(options))
    scene = _scene(options)
    if options.new:
        new = data.read_second(
            options.new, scene, replace(given_choices(options), labels=None, every_row=True)
        )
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
    for flag in given_flags(options, ("layers", "limits")):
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
