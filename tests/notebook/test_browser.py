"""The widget in JupyterLab, under headless Chromium, with real mouse events."""

import numpy as np
import pytest

import svmviz
from svmviz.draw.style import LIGHT, mixed, rgb
from tests.notebook.jupyter import BROWSER, running

pytestmark = pytest.mark.skipif(BROWSER is None, reason="there is no Chromium on the PATH")
REASON = 'it needs the extra "browser": pip install ".[browser]"'
pytest.importorskip("jupyterlab", reason=REASON)
expect = pytest.importorskip("playwright.sync_api", reason=REASON).expect

NAME = "<b id=bold>$x$</b>"
CELL = f"""
import sys
sys.modules["PySide6"] = None
import svmviz
live = svmviz.widget([[0, 0], [0, 2], [3, 0], [3, 2]], [{NAME!r}] * 2 + ["dog"] * 2, kernel="linear", C=100)
batches = []
live.on_msg(lambda _, message, buffers: batches.append([event["type"] for event in message["events"]]))
live
"""
HOLD_MESSAGES = """() => {
    const send = WebSocket.prototype.send, held = [];
    WebSocket.prototype.send = function (data) { held.push([this, data]) };
    window.deliver = () => {
        WebSocket.prototype.send = send;
        for (const [socket, data] of held) socket.send(data);
    };
}"""
COLOUR_AT = """(canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data]"""
SNAPSHOT_IS_CURRENT = """
    document.querySelector(".svmviz-snapshot img")?.src
    === document.querySelector(".svmviz canvas").toDataURL()
"""
PIXEL = 0.01  # in the data's units


def wait_for_margin(page, expected):
    rows = "[...document.querySelectorAll('.svmviz .numbers .row')]"
    shown = f"{rows}.find((row) => row.textContent.startsWith('Margin'))?.lastChild.textContent"
    page.wait_for_function(f"Math.abs({shown} - {expected}) < {PIXEL}")


def test_the_widget_in_jupyterlab(tmp_path):
    expect.set_options(timeout=30_000)
    with running(tmp_path, [CELL]) as notebook:
        page, canvas = notebook.page, notebook.page.locator(".svmviz canvas.plane")
        wait_for_margin(page, 1.5)
        expect(page.locator(".svmviz")).to_have_attribute("aria-busy", "false")
        pixels = np.array(
            notebook.value("live._page.workspace.plane.viewport.to_pixels([(2, 1), (1, 1), (0, 2)]).tolist()")
        )
        canvas.hover()
        box = canvas.bounding_box()
        start, end, corner = np.add(pixels, (box["x"], box["y"]))

        page.mouse.click(*start)
        wait_for_margin(page, 1)
        assert notebook.value("live.points[1].tolist()") == [NAME, NAME, "dog", "dog", "dog"]

        page.evaluate(HOLD_MESSAGES)  # a link that is as slow as can be
        page.mouse.down()
        page.mouse.move(*end, steps=20)
        page.mouse.up()
        page.evaluate("deliver()")
        wait_for_margin(page, 0.5)
        np.testing.assert_allclose(notebook.value("live.points[0][-1].tolist()"), (1, 1), atol=PIXEL)
        assert max(notebook.value("[batch.count('move') for batch in batches if 'release' in batch]")) == 1
        selected = rgb(mixed(LIGHT.classes[1], LIGHT.accent, 0.2))
        assert canvas.evaluate(COLOUR_AT, pixels[1].round().tolist())[:3] == pytest.approx(selected, abs=2)

        page.keyboard.press("Delete")
        wait_for_margin(page, 1.5)
        page.keyboard.press("Control+z")
        wait_for_margin(page, 0.5)

        page.mouse.move(*corner)
        expect(page.locator(".svmviz .plane .words")).to_contain_text(f"Point #2, class {NAME}")
        assert page.locator("#bold").count() == 0

        page.select_option(".svmviz [name=kernel]", "rbf")
        expect(page.locator(".svmviz [name=gamma]")).to_be_visible()
        page.locator(".svmviz [name=C_slider]").click(position={"x": 2, "y": 6})
        expect(page.locator(".svmviz [name=C]")).to_have_value("0.001")
        assert notebook.value("float(live.solution.alpha.max())") == 0.001
        page.locator(".svmviz [name=C]").fill("1/4")
        page.keyboard.press("Enter")
        expect(page.locator(".svmviz [name=C]")).to_have_value("0.25")

        assert not notebook.errors
        assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in notebook.requests)


def status(page):
    return page.locator(".svmviz .numbers .row", has_text="Status").locator("span").last


def test_the_notebook_loses_nothing_of_the_widget(tmp_path):
    expect.set_options(timeout=30_000)
    with running(tmp_path, [CELL, "1"], permissions=["clipboard-read"]) as notebook:
        page, canvas, cells = notebook.page, notebook.page.locator(".svmviz canvas.plane"), notebook.cells()
        snapshot, message = page.locator(".svmviz-snapshot"), page.locator(".svmviz .message")
        wait_for_margin(page, 1.5)
        expect(snapshot).to_be_hidden()
        expect(page.locator(".svmviz")).to_have_attribute("aria-busy", "false")
        x, y = notebook.value("live._page.workspace.plane.viewport.to_pixels((2, 1)).tolist()")
        canvas.click(position={"x": x, "y": y})
        wait_for_margin(page, 1)

        for keys, margin in (("Control+Z", 1.5), ("Control+Shift+z", 1)):  # with Caps Lock, and on a Mac
            page.keyboard.press(keys)
            wait_for_margin(page, margin)

        for part in ("canvas.plane", ".numbers", "[name=redo]", "[name=fit]", ".message"):
            page.locator(f".svmviz {part}").click(force=True, position={"x": 3, "y": 3})
            page.keyboard.type("xddrmaizy", delay=10)
            assert notebook.cells() == cells and not page.locator(".jp-Dialog").count(), part
        page.locator(".svmviz [name=kernel]").focus()
        page.keyboard.type("r")
        page.locator(".svmviz [name=gamma]").fill("2.79e-10")
        page.keyboard.press("Enter")
        expect(page.locator(".svmviz .numbers")).to_contain_text("2 of 5, 40%")
        assert page.locator(".svmviz [name=gamma]").evaluate("box => box.scrollWidth <= box.clientWidth")
        assert notebook.cells() == cells

        page.evaluate(HOLD_MESSAGES)  # as when the kernel is busy
        page.select_option(".svmviz [name=kernel]", "linear")
        assert "optimal" not in status(page).inner_text()
        expect(message).to_contain_text("it is busy")
        page.evaluate("deliver()")
        wait_for_margin(page, 1)
        expect(status(page)).to_contain_text("optimal")

        canvas.press("Escape")  # the saved picture leaves out the selection
        page.mouse.move(0, 0)
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(page.locator(".svmviz")).to_have_css("color-scheme", "dark")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        page.wait_for_function(SNAPSHOT_IS_CURRENT)

        canvas.focus()
        page.keyboard.press("Control+s")
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty", timeout=30_000)

        notebook.kernel("restartKernel")
        expect(message).to_contain_text("kernel has gone")
        expect(page.locator(".svmviz [name=kernel]")).to_be_disabled()
        with page.expect_download() as download:
            page.click(".svmviz [name=download]")
        download.value.save_as(tmp_path / "points.csv")
        table = svmviz.load(tmp_path / "points.csv")
        np.testing.assert_allclose(table.X, [(0, 0), (0, 2), (3, 0), (3, 2), (2, 1)], atol=PIXEL)
        assert table.y.tolist() == [NAME, NAME, "dog", "dog", "dog"]
        rows = (tmp_path / "points.csv").read_text("utf-8-sig").splitlines()
        page.click(".svmviz [name=copy]")
        assert page.evaluate("navigator.clipboard.readText()").splitlines() == rows

        picture = canvas.evaluate("canvas => canvas.toDataURL()")
        page.reload()
        expect(snapshot.locator("img")).to_be_visible()
        assert snapshot.locator("img").get_attribute("src") == picture
        assert snapshot.locator("pre").text_content().splitlines() == rows
        expect(page.get_by_text("model not found")).to_be_attached()
        expect(page.get_by_text("model not found")).to_be_hidden()
        assert page.locator("#bold").count() == 0
