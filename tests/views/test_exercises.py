import math
from dataclasses import replace

import numpy as np
import pytest

from svmviz.draw.events import Key
from svmviz.draw.painter import TextRecorder
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views.exercises import EXERCISES
from svmviz.views.exercises.removal import remove
from svmviz.views.view import HIDDEN
from tests.views.driver import PLANE

PLACES = [(-1, 0), (-3, 1), (-2.5, -2), (1, 0), (3, 1.5), (2.5, -2)]
WRONG = {
    "own_line": {"line": [(0, 0), (1, 1)]},
    "geometry": {"beta": 2},
    "guess_support": {"ids": [0, 1]},
    "place_margins": {"margin": 0.3},
}


def six(C=math.inf, **settings):
    """The boundary is x₁ = 0, the margin 1, and points 0 and 3 are the support vectors."""
    return edits.configure(Scene(Points.of(PLACES, [0, 0, 0, 1, 1, 1])), C=C, **settings)


def shown(view):
    return [cell for line in view.table.lines for cell in line.cells]


@pytest.mark.parametrize("C", [math.inf, 10.0])
@pytest.mark.parametrize("name", EXERCISES)
def test_a_right_and_a_wrong_attempt_leave_the_scene_alone(open_scene, name, C):
    app = open_scene(six(C))
    overlays = list(app.plane.overlays)
    scene, view = app.scene, app.open(name)
    view.set_attempt(**view.answer())
    assert view.verdict()[0]
    assert not np.isnan(list(view.values().values())).any()
    view.set_attempt(**WRONG[name])
    assert not view.verdict()[0]
    assert app.document.concealed
    app.plane_texts()
    app.workspace.close(name)
    assert app.scene is scene
    assert not app.document.concealed
    assert app.plane.overlays == overlays
    assert app.plane.tool is app.plane.tools["point"]


def test_a_drawn_line_is_measured_and_the_optimum_waits_for_reveal(open_scene):
    app = open_scene(six())
    view = app.open("own_line")
    app.drag_on_plane((0.5, -1.5), (0.5, 1.5))
    assert view.values()["my_margin"] == pytest.approx(0.5, abs=0.02)
    assert shown(view).count("?") == 2  # a hard margin has no rows for slack and the objective
    assert "boundary" not in app.plane_texts()
    app.plane.key(Key("Enter"))
    assert "separates the classes, but" in app.text()
    app.drag_on_plane(view.line.middle, (0, 0))
    assert view.verdict()[0]
    app.drag_on_plane(view.line.middle, (0.5, 0))
    app.control("tool_reveal").run()
    assert "?" not in shown(view)
    assert "boundary" in app.plane_texts()


def test_the_keys_move_each_handle(open_scene):
    app = open_scene(six())
    view = app.open("place_margins")
    for index in range(4):
        before = view.handles()[index]
        app.plane.key(Key("ArrowDown", shift=True))
        assert view.handles()[index][1] < before[1]
        app.plane.key(Key("n"))


def test_beta_moves_f_but_no_distance(open_scene):
    app = open_scene(six())
    view = app.open("geometry")
    view.set_attempt(probe=(-2, 1))
    app.control("beta").enter("4")
    expected = {"probe_f": -8, "probe_distance": -2, "min_yf": 4, "unit_distance": 0.25, "foot_x2": 1}
    assert {name: view.values()[name] for name in expected} == pytest.approx(expected)
    assert "class −1" in shown(view)
    with pytest.raises(InputError, match="positive"):
        app.control("beta").enter("-1")
    view.reveal()
    assert view.values()["beta"] == 1


def test_support_vectors_are_marked_by_mouse_and_keys(open_scene):
    app = open_scene(six())
    view = app.open("guess_support")
    for place in (PLACES[3], PLACES[4]):
        app.drag_on_plane(place, place)
    assert view.verdict() == (False, "1 support vector is missing, and 1 marked point is not among them.")
    app.drag_on_plane(PLACES[4], PLACES[4])
    app.document.select([0])
    app.plane.key(Key("Enter"))
    assert view.verdict()[0]
    app.drag_on_plane(PLACES[4], (0.2, 0.2))
    app.settle()
    assert not view.verdict()[0]


def test_a_tool_that_does_not_apply_offers_the_fix(open_scene):
    app = open_scene(six(1.0, kernel="rbf"))
    view = app.open("own_line")
    assert view.verdict() == (False, "This needs a straight boundary.")
    assert not app.document.concealed
    app.control("tool_fix").run()
    app.settle()
    assert "numbers" in app.document.concealed
    assert view.values()["best_margin"] == pytest.approx(1)


def test_a_tool_leaves_concealed_what_it_found_concealed(app):
    app.document.concealed = frozenset({"support"})
    app.open("own_line")
    app.workspace.close("own_line")
    assert app.document.concealed == {"support"}


def test_one_tool_ends_another(app):
    first, second = app.open("geometry"), app.open("own_line")
    assert not first.active and app.plane.tool.attempt is second and len(app.plane.overlays) == 1
    app.plane.use_tool("spray")
    app.control("tool_resume").run()
    assert app.plane.tool.attempt is second


@pytest.mark.parametrize("name", [*EXERCISES, "worked"])
def test_tools_survive_whatever_happens_to_the_scene(open_scene, name):
    app = open_scene(six())
    view = app.open(name)
    wide = Scene(Points.of(np.arange(24).reshape(6, 4) % 7, [0, 1] * 3), feature_names=tuple("abcd"))
    words = Scene(Points.of(np.array(["aa", "ab", "zz"], object), [0, 0, 1]), feature_names=())
    scenes = [
        edits.flip(six(), [1]),
        edits.change(edits.change(six(), [0], held_out=True), [3], weights=0.0),
        edits.remove(six(), [0, 1, 2]),
        Scene(),
        Scene(Points.of([(1, 1), (1, 1)], [0, 1])),
        opening("rank"),
        opening("regress"),
        wide,
        replace(words, settings=replace(words.settings, kernel="substring")),
        six(1.0, solver="sgd"),
        six(2.0),
    ]
    for index, scene in enumerate(scenes):
        app.document.edit(scene, "test", replaces_data=index > 3)
        app.plane.paint(TextRecorder(app.document.style), PLANE)  # before the new model is there
        app.settle()
        if name != "worked":
            view.reveal()
            assert view.verdict()[1].endswith(".")
            assert tuple(view.values()) == view.names
        app.plane.key(Key("ArrowLeft"))
        app.plane_texts()
    if name == "worked":
        assert view.worked.w == (1, 0)
    else:
        view.set_attempt(**view.answer())
        assert view.verdict()[0]


def test_removals_are_one_step_and_say_what_happened(open_scene):
    app, notes = open_scene(six()), []
    app.workspace.notified.connect(notes.append)
    remove(app.workspace, support=False)
    app.settle()
    assert app.scene.points.ids.tolist() == [0, 3]
    assert [label for label, _ in app.plane.figure.ghosts] == ["before: 6 points"]
    assert "The model is the same. The margin is still 1." in notes.pop()
    app.document.undo()
    app.settle()
    assert app.scene == six()
    remove(app.workspace, support=True)
    app.settle()
    assert notes == [
        "Removed 2 support vectors. The margin widened from 1 to 2.5. "
        "Of the removed points, none would now be misclassified."
    ]


def test_a_removal_that_cannot_be_made_offers_the_fix(open_scene):
    app = open_scene(six(1.0, solver="sgd"))
    remove(app.workspace, support=True).apply_fix(app.document)
    assert app.scene.settings.solver == "smo" and len(app.scene.points) == 6


def test_the_worked_solution_is_typeset_copied_and_hidden_with_the_rest(app):
    view, copied = app.open("worked"), []
    app.workspace.copied.connect(copied.append)
    assert "at most 12 points" in app.text()
    app.control("tool_fix").run()
    text = app.text()
    assert view.worked.exact and "✗" not in text
    for section in view.worked.sections:
        assert section.title in text and all(f"${line.latex[:20]}" in text for line in section.lines)
    app.control("copy_latex").run()
    assert copied == [view.worked.latex]
    for name, option in list(app.control("worked_section").options.items())[1:]:
        app.control("worked_section").set(name)
        assert app.text().startswith(option.title) and len(app.text()) < len(text) / 2
    app.document.concealed = frozenset({"numbers"})
    assert app.text() == HIDDEN and not app.control("copy_latex").enabled
