"""The lesson on the site's page. The player is loaded when the first lesson opens."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from svmviz.engine.runtime.slices import Sliced
from svmviz.errors import InputError
from svmviz.lessons.page import LessonPage
from svmviz.lessons.player import Bookmark, Player
from svmviz.live.jobs import LatestJob
from svmviz.scene.scene import Scene
from svmviz.views.controls import Button, Control, Note
from svmviz.web.page import Page
from svmviz.web.site.catalogue import Catalogue

if TYPE_CHECKING:
    from svmviz.lessons.lesson import Lesson

_KEYS = {"PageDown": +1, "PageUp": -1}


class LessonPane:
    def __init__(self, page: Page, catalogue: Catalogue, failed: Callable[[str], None]) -> None:
        self._page, self._catalogue = page, catalogue
        self.player = player = Player(page.workspace)
        self.sheet = LessonPage(player)
        self._published_name = ""
        self._stepped_out: Scene | None = None  # to go back to, once the step is set up
        self._reading = LatestJob(page.document.jobs, self, failed)
        player.failed.connect(failed)
        player.stepped.connect(self._follow_step)
        player.edited_points.offered.connect(self._offer_points)
        self.sheet.changed.connect(page.screens["lesson"].update)
        self.sheet.changed.connect(page.update)

    @property
    def is_open(self) -> bool:
        return self.player.running or self.player.paused

    @property
    def is_loading(self) -> bool:
        return self._reading.busy or self.player.busy

    @property
    def name(self) -> str:
        """Of the open lesson, in a link."""
        lesson = self.player.lesson
        return str(lesson.number) if lesson and lesson.number else self._published_name

    def open(self, name: str, at: Bookmark, stepped_out: Scene | None = None) -> None:
        def read() -> "Sliced[Lesson]":
            lesson = yield from self._catalogue.iter_lesson(name)
            if at.step >= len(lesson.steps):
                raise InputError(
                    f"“{lesson.title}” has no step {at.step + 1:,}: the last is {len(lesson.steps)}."
                )
            return lesson

        def play(lesson: "Lesson") -> None:
            self._published_name, self._stepped_out = name, stepped_out
            self.player.open(lesson, at)

        self._reading.submit(read(), play)

    def title(self) -> list[Control]:
        leave = Button("leave_lesson", "Leave the lesson", "Leave the lesson", self.player.leave, "close")
        return [Note("lesson_heading", self.sheet.heading, "", "heading", grows=True), leave] * self.is_open

    def shortcut(self, keys: str) -> bool:
        """Whether the keys were used."""
        player = self.player
        if self.is_open and keys in _KEYS:
            player.navigate(_KEYS[keys])
        elif self.is_open and keys == "Ctrl+Enter":
            player.check()
        elif self.is_open and keys == "o":
            player.resume() if player.paused else player.pause()
        else:
            return False
        return True

    def _follow_step(self) -> None:
        if self._stepped_out:
            self._page.loop.call_soon(partial(self._step_out, self._stepped_out))
            self._stepped_out = None

    def _step_out(self, scene: Scene) -> None:
        self.player.pause()
        self._page.document.edit(scene, "earlier work", replaces_data=True)

    def _offer_points(self, scene: Scene) -> None:
        keep = partial(self._page.document.edit, scene, "keeping the lesson's points", replaces_data=True)
        self._page.notices.notify("Your own scene is back.", ("Keep the points edited in the lesson", keep))
