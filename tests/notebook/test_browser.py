"""The widget in JupyterLab, under headless Chromium, with real mouse events."""

import numpy as np
import pytest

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
PIXEL = 0.01  # in the data's units


def wait_for_margin(page, expected):
    rows = "[...document.querySelectorAll('.svmviz .numbers .row')]"
    shown = f"{rows}.find((row) => row.textContent.startsWith('Margin'))?.lastChild.textContent"
    page.wait_for_function(f"Math.abs({shown} - {expected}) < {PIXEL}")


def test_the_widget_in_jupyterlab(tmp_path):
    expect.set_options(timeout=30_000)
    with running(tmp_path, [CELL]) as notebook:
        page, canvas = notebook.page, notebook.page.locator(".svmviz canvas")
        wait_for_margin(page, 1.5)
        pixels = np.array(
            notebook.value("live._canvas.viewport.to_pixels([(2, 1), (1, 1), (0, 2)]).tolist()")
        )
        canvas.hover()
        box = canvas.bounding_box()
        start, end, corner = pixels * box["width"] / 620 + (box["x"], box["y"])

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
        expect(page.locator(".svmviz .card")).to_contain_text(f"Point #2, class {NAME}")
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
