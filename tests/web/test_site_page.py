"""The site's page, driven by the messages that the browser sends."""

import base64
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.files import links, scene_format
from svmviz.files.links import Link
from svmviz.scene import edits
from svmviz.scene.comparisons import compare_with
from svmviz.scene.generators import opening
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.views.registry import all_views

SQUARE = edits.configure(Scene(Points.of([[0, 0], [0, 2], [3, 0], [3, 2]], [0, 0, 1, 1])), C=100)
TABLE = """name,width,height,mail,kind
Ann,0,0,a@x.org,low
Bo,0,2,b@x.org,low
Cy,3,0,c@x.org,high
Di,3,2,d@x.org,high
"""


def drop(page, name, text):
    page.send({"type": "file", "name": name, "content": base64.b64encode(text.encode()).decode()})


def problem(page):
    return page.controls.get("problem", {}).get("title", "")


def reloaded(open_page, page):
    return open_page(page.state["address"], page.state["work"])


def test_the_address_follows_the_scene_its_view_and_the_view_s_options(open_page):
    page = open_page(links.to_fragment(Link(SQUARE)))
    assert page.numbers["margin"] == "1.5" and not page.controls["undo"]["enabled"]
    page.drag((2, 1))
    page.choose("kernel", "rbf")
    page.page.workspace.open("sweep", folds=3)
    page.send()
    other = open_page(page.state["address"])
    points = other.page.document.scene.points
    peer = SVC(C=100, gamma=1, tol=1e-9).fit(points.items, points.labels)
    assert len(points) == 5 and points == page.page.document.scene.points
    assert float(other.numbers["b"].replace("−", "-")) == pytest.approx(peer.intercept_[0], abs=1e-3)
    assert (other.page.view.name, other.page.view.options) == ("sweep", page.page.view.options)


def test_a_link_shows_only_the_chosen_controls(open_page):
    page = open_page()
    assert page.state["address"] == "" and page.state["link"] == "https://example.org/svm/"
    for part in ("menus", "tools", "model", "kernel", "solver", "scale", "numbers"):
        page.choose(f"share_{part}", False)
    assert "kernel" in page.controls and page.state["link"].replace("&", "&amp;") in page.state["embed"]
    other = open_page(page.state["link"].partition("#")[2])
    assert other.controls.keys() - {"name", "notice"} == {"reset", "C", "hard", "C_slider"}
    assert not other.numbers
    other.choose("C", "5")
    assert links.from_fragment(other.state["address"]).controls == ("multiclass", "C")
    other.choose("reset")
    assert other.controls["C"]["value"] == "1"


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        (links.to_fragment(Link(SQUARE))[:-30], "damaged or cut short"),
        ("scene=../x&v=1", "no scene “../x”"),
        ("lesson=/etc/a.toml&v=1", "no lesson “/etc/a.toml”"),
        ("lesson=23&v=1", "no lesson 23"),
        ("lesson=1&step=40&v=1", "no step 40"),
    ],
)
def test_a_bad_link_gets_a_sentence_and_the_page_works(open_page, fragment, cause):
    page = open_page(fragment)
    assert cause in problem(page) and page.numbers["status"].startswith("optimal")


def test_a_bad_address_in_a_running_page_loses_no_work(open_page):
    page = open_page(links.to_fragment(Link(SQUARE)))
    page.drag((2, 1))
    work, page.state["work"] = page.state["work"], None
    page.send({"type": "address", "site": page.state["link"].partition("#")[0], "fragment": "data=eJ"})
    assert "damaged" in problem(page) and page.state["work"] == work


def test_a_baseline_shows_its_error_and_its_own_setting(open_page):
    page = open_page(links.to_fragment(Link(compare_with(opening(), "neighbours"))))
    page.choose("neighbours", "1")
    assert page.controls["errors_neighbours"]["cells"] == {"training_error_neighbours": "0%"}
    assert page.numbers["error"].endswith(page.controls["errors_svm"]["cells"]["training_error_svm"])
    page.choose("errors_neighbours", None)
    assert "errors_svm" not in page.controls


def test_a_step_with_no_numbers_offers_no_choice_of_machine(open_page):
    assert "machine" not in open_page("lesson=20&step=1&v=1").controls


def test_shift_chooses_another_command(open_page):
    page = open_page()
    page.key("p")
    assert len(page.page.document.scene.ghosts) == 1
    page.send({"type": "key", "screen": "plane", "key": "p", "ctrl": False, "shift": True})
    assert not page.page.document.scene.ghosts


def test_a_dropped_table_opens_survives_a_reload_and_its_unused_columns_stay_out_of_the_link(open_page):
    page = open_page()
    drop(page, "people.csv", TABLE)
    page.choose("kernel", "linear")
    assert "Opened 4 points." in page.controls["notes"]["title"] and page.numbers["margin"] == "1.5"
    assert b"x.org" not in scene_format.dumps(links.parse(page.state["link"]).scene)
    assert page.controls["link_contents"]["title"].startswith("It holds the points' names.")
    other = reloaded(open_page, page)
    other.choose("save_scene")
    saved = scene_format.loads(other.requests["save"]["text"].encode())
    assert saved.points == page.page.document.scene.points and "mail" in [c.name for c in saved.table.columns]
    page.choose("undo")
    page.choose("undo")
    assert page.page.document.scene == opening()


def test_the_examples_keep_the_names_that_links_hold(open_page):
    page = open_page("scene=example.iris-three-species&v=1")
    assert len(page.page.document.scene.points) == 150 and "Fisher" in page.notice
    assert {name.removeprefix("example.") for name in page.controls} >= {
        *(
            "iris-setosa-against-the-rest",
            "iris-versicolor-against-virginica",
            "wine-three-cultivars",
            "wine",
        ),
        *("breast-cancer-in-the-plane", "breast-cancer-all-30-columns", "handwritten-digits-3-against-8"),
        *("handwritten-digits-all-ten", "iris-petal-width-from-length-regression"),
    }


def test_an_ambiguous_file_is_asked_about(open_page):
    page = open_page()
    drop(page, "a.csv", "x;y;kind\n1,000;2,000;a\n3,000;4,000;b\n")
    assert page.page.document.scene == opening()
    page.choose("answer", "comma")
    assert page.page.document.scene.points.items.tolist() == [[1, 2], [3, 4]]


def test_too_many_points_are_refused_however_they_come(open_page):
    places = np.random.default_rng(0).normal(size=(links.MAX_POINTS, 2)).round(2)
    full = replace(SQUARE, points=Points.of(places + 4 * np.sign(places[:, :1]), places[:, 0] > 0))
    page = open_page(links.to_fragment(Link(full)))
    page.key("n")
    assert "up to 2,000 points" in page.notice and "desktop app" in page.notice
    drop(
        page,
        "large.csv",
        "x,y,kind\n" + "".join(f"{k % 50}.5,{k % 47}.5,{'ab'[k % 2]}\n" for k in range(2001)),
    )
    assert "these are 2,001" in problem(page)
    page.send({"type": "file", "name": "huge.csv", "content": None})
    assert "limit of 5 MB" in problem(page) and page.page.document.scene.points == full.points


def test_a_lesson_s_step_answer_and_the_student_s_own_scene_survive_a_reload(open_page):
    page = open_page(links.to_fragment(Link(SQUARE)))
    page.drag((2, 1))
    own = page.page.document.scene.points
    page.choose("lesson_8")
    while page.controls["lesson_place"]["title"] != "Step 2 of 4":
        page.key("PageDown")
    assert page.state["address"] == "lesson=8&step=2&v=1" and "solver" not in page.controls
    page.key("ArrowDown", "lesson")
    page.key("ArrowDown", "lesson")
    page.choose("lesson_check_button")
    assert "✓" in page.texts("lesson")
    other = reloaded(open_page, page)
    assert "✓" in other.texts("lesson") and other.controls["lesson_forward_button"]["title"] == "Next"
    other.key("o")
    other.key("n")
    stepped_out = other.page.document.scene.points
    last = reloaded(open_page, other)
    assert last.page.document.scene.points == stepped_out and "lesson_resume_button" in last.controls
    last.choose("leave_lesson")
    assert last.page.document.scene.points == own


@pytest.mark.parametrize("task", MODEL_TYPES)
def test_every_view_reaches_the_page_as_plain_data(open_page, task):
    page = open_page()
    page.choose("task", MODEL_TYPES[task].title)
    for name, view in all_views().items() if task == "classify" else [("dual", None), ("generate", None)]:
        page.page.workspace.open(name)
        page.send()
        assert page.texts("view"), view
