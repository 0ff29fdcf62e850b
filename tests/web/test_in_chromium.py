"""The built site, in a subfolder of a local server, under headless Chromium with real events.

It fetches Python for the browser on its first run, so it runs only where SVMVIZ_TEST_SITE is set.
"""

import json
import os
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.svm import SVC

import svmviz
from svmviz import cli
from svmviz.engine.problems.model_type import MODEL_TYPES
from svmviz.files import links, scene_format
from svmviz.files.links import Link
from svmviz.lessons import course
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.views.registry import all_views
from svmviz.web.site.build import RECORD
from tests.web.browser import Tab, chromium, serving
from tests.web.test_site_page import SQUARE, TABLE

pytestmark = pytest.mark.skipif(not os.environ.get("SVMVIZ_TEST_SITE"), reason="SVMVIZ_TEST_SITE is not set")

LIMITS = (-1.0, 4.0, -1.0, 3.0)
NAME = "<img id=markup src=x>"
SCENE = replace(SQUARE, limits=LIMITS, class_names=(NAME, "dog"))
PIXEL = 0.02  # in the data's units


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    scene_format.save(SCENE, own := root / "Square.svmviz")
    (root / "course").mkdir()
    assert cli.main(["site", str(own), "-o", str(root / "course" / "svm")]) == 0
    return root


@pytest.fixture(scope="module")
def new_tab(folder):
    with serving(folder) as address, chromium() as browser:
        yield lambda **options: Tab(browser, f"{address}course/svm/", **options)


def check_and_close(tab):
    host = tab.site.removesuffix("course/svm/")
    assert not tab.errors and all(url.startswith((host, f"blob:{host}")) for url in tab.requests)
    assert not tab.frame.locator("#markup").count()
    tab.context.close()


@pytest.fixture(scope="module")
def tab(new_tab):
    """One for most tests, since starting Python takes seconds."""
    yield (tab := new_tab().open())
    check_and_close(tab)


def margin(tab):
    return float(tab.wait().numbers["margin"])


def test_click_drag_keys_reload_and_a_link_s_round_trip(tab):
    tab.go("scene=square&v=1")
    assert margin(tab) == 1.5 and NAME in tab.words("plane")
    mouse, keyboard = tab.page.mouse, tab.page.keyboard
    mouse.click(*tab.pixel((2, 1), LIMITS))
    assert margin(tab) == pytest.approx(1, abs=PIXEL)
    mouse.down()
    mouse.move(*tab.pixel((1, 1), LIMITS), steps=10)
    mouse.up()
    assert margin(tab) == pytest.approx(0.5, abs=PIXEL)
    keyboard.press("Delete")
    assert margin(tab) == 1.5
    keyboard.press("Control+z")
    tab.click("explore", "open_optimum", "optimum_views_weights", "share", "copy_link")
    copied, before = tab.page.evaluate("navigator.clipboard.readText()"), tab.numbers["w"]
    scene = links.parse(copied).scene
    assert copied == tab.page.url and scene.open_views == ("weights",)
    np.testing.assert_allclose(scene.points.items[-1], (1, 1), atol=PIXEL)
    tab.page.reload()
    assert tab.wait().numbers["w"] == before and "The intercept b" in tab.words("view")
    tab.go(copied.partition("#")[2][:-40])
    assert "damaged" in tab.page.text_content(".question") and tab.numbers["w"] == before


def test_a_link_that_is_copied_at_once_holds_the_last_edit(tab):
    tab.go("scene=square&v=1")
    for place in (2, 1), (2, 0.5):
        tab.page.mouse.click(*tab.pixel(place, LIMITS))
    count = len(tab.wait().scene.points)
    tab.page.evaluate("for (const name of ['undo', 'copy_link']) document.getElementsByName(name)[0].click()")
    copied = tab.wait().page.evaluate("navigator.clipboard.readText()")
    assert copied == tab.page.url and len(links.parse(copied).scene.points) == count - 1


@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "rbf", "C": 10},
        {"kernel": "poly", "nu": 0.4},
        {"kernel": "2*laplacian + linear", "solver": "interior-point"},
        {"solver": "sgd", "loss": "logistic", "epochs": 20},
    ],
    ids=str,
)
def test_the_numbers_are_the_desktop_s(tab, settings, tmp_path):
    scene = edits.configure(opening(), **settings)
    tab.go(Link(scene)).click("file")
    with tab.page.expect_download() as download:
        tab.control("save_points").click()
    rows = np.genfromtxt(download.value.path(), delimiter=",", names=True, encoding="utf-8-sig")
    X, y = scene.points.items, scene.points.labels
    own = svmviz.fit(X, y, gamma=1, coef0=1, **{"kernel": "linear"} | settings)
    np.testing.assert_allclose(rows["f"], own.decision_function(X), atol=1e-5)
    if settings.get("kernel") == "rbf":
        np.testing.assert_allclose(
            rows["f"], SVC(C=10, gamma=1, tol=1e-9).fit(X, y).decision_function(X), atol=1e-4
        )


def test_the_settings_and_the_menus_work_by_keyboard(tab):
    keyboard = tab.go(Link(SCENE)).page.keyboard
    tab.control("C").focus()
    keyboard.press("Control+a")
    keyboard.type("1/4\n")
    assert tab.wait().scene.settings.C == 0.25
    for key in ("Tab", "Tab", "ArrowRight"):
        keyboard.press(key)
    assert tab.wait().scene.settings.C == 0.32
    tab.control("kernel").select_option("expression…")
    tab.wait()
    keyboard.type(" + rfb\n")
    assert tab.wait().page.text_content("mark") == "rfb" and tab.scene.settings.kernel == "linear"
    keyboard.type("rbf\n")
    assert tab.wait().scene.settings.kernel == "linear + rbf"
    tab.control("layers").focus()
    for key in ("Enter", "ArrowDown", "Space", "Escape"):
        keyboard.press(key)
    assert tab.wait().scene.layers == {"boundary": False}
    tab.page.focus("canvas.plane")
    for key in ("n", "Shift+ArrowRight"):
        keyboard.press(key)
    assert len(points := tab.wait().scene.points.items) == 5 and points[-1, 0] > 1.55


def test_a_dropped_file_opens_and_the_scene_and_its_picture_download(tab):
    script = """([text]) => {
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], "people.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    tab.page.evaluate(script, [TABLE.replace("high", "élevé")])  # in Latin-1, whose name must be guessed
    tab.page.wait_for_selector("[data-name=notes]")
    files = []
    for name in ("save_scene", "save_picture"):
        tab.click("file")
        with tab.page.expect_download() as download:
            tab.control(name).click()
        files.append(download.value.path())
    scene = scene_format.loads(files[0].read_bytes())
    assert scene.points.items.tolist() == SQUARE.points.items.tolist() and "élevé" in scene.class_names
    with Image.open(files[1]) as picture:
        assert picture.width > 2000 and len(picture.getcolors(10**6)) > 100


def test_a_lesson_plays_by_keyboard_and_every_lesson_opens(tab):
    tab.go(Link(lesson="8", step=2))
    tab.page.focus("canvas.lesson")
    for key in ("ArrowDown", "Enter"):
        tab.page.keyboard.press(key)
    assert "✗" in tab.wait().words("lesson")
    for key in ("ArrowDown", "Enter"):
        tab.page.keyboard.press(key)
    assert "✓" in tab.wait().words("lesson") and r"\sum" in tab.words("lesson")
    tab.page.keyboard.press("PageDown")
    assert tab.wait().page.url.endswith("#lesson=8&step=3&v=1")
    tab.go(Link(lesson="16", step=3)).control("lesson_answer").focus()
    tab.page.keyboard.type("4/2\n")
    assert "✓" in tab.wait().words("lesson")
    for number, (_, steps) in enumerate(course.step_titles(), 1):
        assert tab.go(Link(lesson=str(number))).words("lesson").startswith(steps[0])
        assert "bug" not in tab.page.text_content(".svmviz")


def test_every_view_and_task_works_with_what_the_site_holds(tab):
    for name in all_views():
        assert tab.go(Link(replace(opening(), open_views=(name,)))).words("view")
        assert "bug" not in tab.page.text_content(".svmviz"), name
    for task in MODEL_TYPES:
        tab.control("task").select_option(task)
        assert tab.wait().numbers["status"].startswith("optimal")


def test_a_step_shows_its_picture_before_python_arrives(new_tab):
    tab = new_tab()
    tab.context.route("**/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    tab.page.goto(f"{tab.site}#lesson=8&step=2&v=1")
    tab.page.wait_for_selector("div.lesson .words:has-text('The two classes balance')", state="attached")
    assert "support vector" in tab.words("plane") and tab.page.is_visible("#loading progress")
    check_and_close(tab)


def test_touch_in_a_dark_iframe_on_a_phone(new_tab, folder):
    tab = new_tab(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True, color_scheme="dark")
    code = links.iframe(links.address_of(Link(name="square"), tab.site))
    head = '<meta name="viewport" content="width=device-width"><link rel="icon" href="svm/licences.txt">'
    (folder / "course" / "index.html").write_text(f'{head}<body style="margin: 0">{code}')

    def enter_frame():
        tab.frame = tab.page.wait_for_selector("iframe").content_frame()
        return margin(tab)

    tab.page.goto(tab.site.removesuffix("svm/"))
    assert enter_frame() == 1.5 and tab.state("theme")["name"] == "dark"
    assert tab.frame.evaluate("document.documentElement.scrollWidth") <= 390
    tab.page.touchscreen.tap(*tab.pixel((2, 1), LIMITS))
    assert margin(tab) == pytest.approx(1, abs=PIXEL)
    session = tab.context.new_cdp_session(tab.page)

    def touch(*paths):
        for kind, places in zip(
            ("touchStart", "touchMove", "touchMove"), zip(*paths, strict=True), strict=True
        ):
            points = [
                dict(zip("xy", tab.pixel(place, LIMITS), strict=True), id=n) for n, place in enumerate(places)
            ]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    touch([(2.2, 1), (1.7, 1), (1.2, 1)])  # a finger is not exact
    assert margin(tab) == pytest.approx(0.5, abs=PIXEL)
    touch([(1.5, 0), (1.25, 0), (1, 0)], [(2.5, 0), (2.75, 0), (3, 0)])
    assert np.ptp(tab.wait().scene.limits[:2]) == pytest.approx(2.5, rel=0.1) and len(tab.scene.points) == 5
    tab.page.reload()
    assert enter_frame() == pytest.approx(0.5, abs=PIXEL)
    check_and_close(tab)


def test_building_again_replaces_only_the_site_s_own_files(folder, tmp_path):
    site = tmp_path / "site"
    assert cli.main(["site", str(folder / "Square.svmviz"), "-o", str(site)]) == 0
    (site / "CNAME").write_text("mine")
    before = set(json.loads((site / RECORD).read_text()))
    assert cli.main(["site", "-o", str(site)]) == 0
    after = set(json.loads((site / RECORD).read_text()))
    present = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    assert before - after and present == after | {RECORD, "CNAME"}
