"""A site on a server of our own on localhost, open in headless Chromium."""

import threading
from contextlib import contextmanager

from svmviz.files import links
from svmviz.web.site.preview import Preview
from tests.notebook.jupyter import BROWSER

PATIENCE = 60_000  # milliseconds
# Keeps the page's state where a test can read it, and each picture of the plane that was painted.
_WATCH = """
window.seen = { state: {}, frames: new Set() };
addEventListener("painted", ({ detail }) => detail.name === "plane" && seen.frames.add(detail.picture));
const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
Object.defineProperty(Worker.prototype, "onmessage", { set(handler) {
    this.addEventListener("message", ({ data }) => {
        const changes = data.answer ? JSON.parse(data.answer).changes : {};
        Object.assign(seen.state, changes);
    });
    set.call(this, handler);
} });
"""


@contextmanager
def serving(folder):
    """Gives the server's address."""
    with Preview(folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.address
        finally:
            server.shutdown()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        yield browser
        browser.close()


class Tab:
    """`frame` is where svmviz runs: the page itself, unless a test sets it to an iframe."""

    def __init__(self, browser, site, **options):
        options = {"viewport": {"width": 1280, "height": 720}, "permissions": ["clipboard-read"]} | options
        self.context, self.site = browser.new_context(**options), site
        self.context.add_init_script(_WATCH)
        self.context.set_default_timeout(PATIENCE)
        self.frame = self.page = self.context.new_page()
        self.requests, self.errors = [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._log)

    def _log(self, message):
        if message.type == "error" or self.errors or "Traceback" in message.text:
            self.errors.append(message.text)

    def wait(self):
        """Until Python has answered every event, and all is painted."""
        script = "document.querySelector('body.live .svmviz[aria-busy=false], #loading.failed')"
        self.frame.wait_for_function(f"() => {script}", polling=20)
        assert not self.frame.locator("#loading.failed").count(), self.frame.text_content("#loading")
        return self

    def open(self, fragment=""):
        self.page.goto(f"{self.site}#{fragment}".rstrip("#"))
        return self.wait()

    def go(self, link):
        """To another address in the running page."""
        script = """(fragment) => new Promise((done) => {
            addEventListener("hashchange", () => setTimeout(done), { once: true });
            location.hash = fragment;
        })"""
        self.frame.evaluate(script, link if isinstance(link, str) else links.to_fragment(link))
        return self.wait()

    def control(self, name):
        return self.frame.locator(f"[name='{name}']:visible")

    def click(self, *names):
        for name in names:
            self.control(name).click()
        return self.wait()

    def state(self, name):
        return self.frame.evaluate("(name) => seen.state[name]", name)

    def words(self, screen):
        return self.frame.locator(f"div.{screen} .words").text_content().replace("\N{NBSP}", " ")

    @property
    def numbers(self):
        rows = self.frame.locator(".numbers .row").all()
        return {row.get_attribute("data-name"): row.locator("span").last.text_content() for row in rows}

    @property
    def scene(self):
        return links.parse(self.state("link")).scene

    def pixel(self, place, limits):
        """In the page, of a place in the plane. `limits` are those that the plane must hold."""
        from svmviz.draw.box import Box
        from svmviz.draw.viewport import Viewport, squared

        area = Box(
            *next(shape["box"] for shape in self.state("plane")["shapes"] if shape["kind"] == "clipped")
        )
        canvas = self.frame.locator("canvas.plane").bounding_box()
        x, y = Viewport.on(area, squared(limits, *area[2:])).to_pixels(place)
        return float(x + canvas["x"]), float(y + canvas["y"])
