"""The builder's steps, from a workspace to a file and back into a workspace."""

import tomllib

import pytest

from svmviz.engine.results.multiclass import Classes
from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.lessons import draft, writer
from svmviz.lessons.capture import capture, moment_of, with_moment
from svmviz.lessons.draft_step import Draft
from svmviz.lessons.reader import parse_lesson
from svmviz.scene import edits, structured
from svmviz.scene.generators import opening
from svmviz.scene.layers import shows
from svmviz.views.view import HIDDEN
from tests.lessons.student import Student
from tests.views.driver import text_of


@pytest.fixture
def play(open_scene, tmp_path):
    def play(scene, fields, question="Well?"):
        step = Draft(scene, "One", question=question, other_fields=fields)
        finish(writer.write_lesson("Mine", [step], tmp_path / "mine.toml"))
        student = Student(open_scene())
        student.open(tmp_path / "mine.toml")
        return student

    return play


def test_a_step_is_played_as_it_was_seen(app, play, tmp_path):
    app.document.configure(kernel="rbf", gamma=2.0)
    app.document.edit(edits.show_layer(edits.set_threshold(app.scene, -0.5), "shading", False), "edit")
    app.document.select([4])
    app.plane.zoom(1.5)
    app.open("loss_plot", curves=["square"])
    student = play(*capture(app.workspace))
    later = student.app
    assert [path.name for path in tmp_path.glob("mine*")] == ["mine.toml"]
    assert later.scene.points == app.scene.points and later.scene.settings == app.scene.settings
    assert later.scene.threshold == -0.5 and later.plane.limits == app.plane.limits
    assert student.player.offer.controls == ("gamma", "C") and later.document.selection.tolist() == [4]
    assert later.document.concealed == {"advice"}
    assert shows(later.scene, "boundary") and not shows(later.scene, "shading")
    assert text_of(later.workspace.find("loss_plot")) == app.text()


def test_an_exercise_is_captured_with_its_attempt(app, play):
    app.open("geometry").set_attempt(probe=(1, 2), beta=3)
    student = play(*capture(app.workspace))
    assert student.player.tool.attempt() == {"probe": [1, 2], "beta": 3} and "Projection" in student.text()


def test_the_chosen_machine_is_captured(app, play):
    app.document.edit(edits.add(app.scene, [[5, 5]], 2), "edit")
    app.document.choose_machine(Classes(0, 2))
    assert play(*capture(app.workspace)).app.document.figure.sides == (0, 2)


def test_a_view_takes_its_options_to_reveal_and_shows_beside_hidden_layers(app, play):
    app.open("loss_plot", curves=["square"])
    scene, fields = capture(app.workspace)
    later = with_moment(fields, "docks", "loss_plot", "reveal")
    assert (moment_of(fields, "docks", "loss_plot"), moment_of(later, "docks", "loss_plot")) == (
        "start",
        "reveal",
    )
    student = play(scene, later)
    assert not student.app.workspace.views
    student.press("forward")
    assert student.app.workspace.find("loss_plot").options.curves == ("square",)
    assert play(scene, later, question="").app.workspace.find("loss_plot")
    fields = with_moment(with_moment(fields, "layers", "band", "reveal"), "numbers", "margin", None)
    for name in ("support", "error"):
        fields = with_moment(fields, "numbers", name, "reveal")
    other = play(scene, fields).app
    assert (
        other.document.concealed == {"band", "advice"}
        and text_of(other.workspace.find("loss_plot")) != HIDDEN
    )


@pytest.mark.parametrize("kind", ["strings", "graphs", "images"])
def test_any_items_are_kept_in_the_file_and_through_the_builder(kind, tmp_path):
    scene, path = structured.example(kind), tmp_path / "mine.toml"
    finish(writer.write_lesson("Mine", [Draft(scene, "One")], path))
    first = path.read_text("utf-8")
    title, steps, head = finish(draft.from_lesson(path))
    assert finish(writer.write_lesson(title, steps, path, head)).steps[0].scene == scene
    assert path.read_text("utf-8") == first


def test_only_scenes_that_do_not_fit_go_beside_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SCENE_BYTES", 4000)
    path = tmp_path / "mine.toml"
    lesson = finish(writer.write_lesson("Mine", [Draft(opening(), "One"), Draft(opening(), "Two")], path))
    first, second = (step["scene"] for step in tomllib.loads(path.read_text("utf-8"))["step"])
    assert "saved" in first and second.startswith("mine-scenes/") and lesson.steps[1].scene == opening()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("scene = { saved = '{' }", "scene: it"),
        ("scene = { saved = '', count = 5 }", "no other field"),
        ("scene.generate = 'blobs'\nview_options.duel = {}", "no view “duel”. Did you mean “dual”"),
        (
            "scene.generate = 'blobs'\nview_options.worked.section = 'x'",
            "view_options: An option of the view",
        ),
        ("scene.generate = 'blobs'\nmachine = ['a']", "machine: only a model of more than two classes"),
        ("scene.classes = { a = [[0, 0]], b = [[1, 0]], c = [[0, 1]] }\nmachine = ['d']", "no class “d”"),
        (
            "scene.classes = { a = [[0, 0]], b = [[1, 0]], c = [[0, 1]] }\nthreshold = 1",
            "two classes has one",
        ),
    ],
)
def test_a_mistake_in_a_field_of_version_3_is_named(fields, message, tmp_path):
    source = f"svmviz_lesson = 3\ntitle = 'T'\n[[step]]\ntitle = 'One'\n{fields}"
    with pytest.raises(InputError, match=message):
        finish(parse_lesson(source.encode(), tmp_path / "mine.toml"))
