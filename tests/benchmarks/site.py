"""The static site in headless Chromium, from a local server: its size, start, frame rate and lesson steps."""

import gzip
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from svmviz.draw.viewport import around
from svmviz.files.links import MAX_POINTS, Link
from svmviz.lessons import course
from svmviz.scene import edits, generators
from svmviz.scene.scene import Recipe, Scene
from svmviz.web.site.build import build
from tests.web.browser import Tab, chromium, serving

# Moves the pointer on every frame of the screen, as a hand does.
_DRAG = """async ([x, y, seconds]) => {
    const canvas = document.querySelector("canvas.plane"), began = performance.now();
    seen.frames.clear();
    for (let now = began; now < began + 1000 * seconds; now = await new Promise(requestAnimationFrame)) {
        const angle = (now - began) / 300;
        const [clientX, clientY] = [x + 60 * Math.sin(angle), y + 60 - 60 * Math.cos(angle)];
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, pointerId: 1 }));
    }
}"""


def seconds(tab, action):
    """Elapsed, and of the processor in the page's process. On a busy machine only the second means much."""
    session = tab.context.browser.new_browser_cdp_session()

    def clocks():
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return np.array(
            [time.perf_counter(), sum(each["cpuTime"] for each in processes if each["type"] == "renderer")]
        )

    began = clocks()
    action()
    taken = clocks() - began
    session.detach()
    return taken


def text(taken):
    return f"{taken[0]:.1f} s ({taken[1]:.1f} s of processor)"


def size(folder, tab):
    def megabytes(paths):
        return sum(len(gzip.compress(path.read_bytes())) for path in paths) / 1e6

    asked = {folder / (url.removeprefix(tab.site) or "index.html") for url in tab.requests}
    whole = megabytes(path for path in folder.rglob("*") if path.is_file())
    print(f"Gzipped: a visit {megabytes(asked):.1f} MB, the whole folder {whole:.1f} MB")


def drag(tab, count, kernel):
    scene = edits.configure(generators.generated(Scene(), Recipe("moons", count, 0.25, 1)), kernel=kernel)
    points = replace(scene.points, items=scene.points.items.round(4))
    limits = around(points.items)
    tab.go(Link(replace(scene, points=points, limits=limits)))
    x, y = tab.pixel(points.items[np.abs(points.items).sum(axis=1).argmin()], limits)
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    elapsed, busy = seconds(tab, partial(tab.page.evaluate, _DRAG, [x, y, 3]))
    frames = tab.page.evaluate("seen.frames.size")
    tab.page.mouse.move(x + 20, y)
    tab.page.mouse.up()
    assert tab.wait().scene.points != points
    each = f"{1000 * busy / frames:.0f} ms of processor each"
    print(f"A drag of {count} points, {kernel}: {frames / elapsed:.0f} frames a second ({each})")


def lessons(tab):
    """Each step until all its views are finished, and then its answer."""
    times, button = {}, tab.control("lesson_forward_button")

    def forward():
        button.dispatch_event("click")
        tab.wait()

    for number, (_, steps) in enumerate(course.step_titles(), 1):
        for step in range(1, len(steps) + 1):
            times[f"{number}.{step}"] = seconds(
                tab, forward if step > 1 else partial(tab.go, Link(lesson=str(number)))
            )
            if button.text_content() == "Reveal":
                times[f"{number}.{step} answer"] = seconds(tab, forward)
    over = (np.array(list(times.values())) > 2).sum(axis=0)
    print(f"{len(times)} steps and answers: median {text(np.median(list(times.values()), axis=0))}")
    print(f"Over 2 s: {over[0]} ({over[1]} by the processor's time). The slowest:")
    for name in sorted(times, key=lambda name: -times[name][1])[:6]:
        print(f"  {name}: {text(times[name])}")


def measure(folder, address, browser):
    starts = []
    for _ in range(3):  # each with an empty cache
        tab = Tab(browser, address)
        starts.append(seconds(tab, tab.open))
        tab.context.close()
    print(f"Live after {text(np.median(starts, axis=0))}, the median of three")
    size(folder, tab := Tab(browser, address).open())
    for count, kernel in ((100, "linear"), (100, "rbf"), (500, "rbf"), (MAX_POINTS, "rbf")):
        drag(tab, count, kernel)
    lessons(tab)
    assert not tab.errors, tab.errors


def run():
    with tempfile.TemporaryDirectory() as scratch:
        build([], folder := Path(scratch, "site"), lambda share: None, print)
        with serving(folder) as address, chromium() as browser:
            measure(folder, address, browser)
