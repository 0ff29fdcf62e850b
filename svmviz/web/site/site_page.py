"""The site's page: the widget's, with menus, lessons, files, and an address that follows the work."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from svmviz.draw.layout import Column, Part
from svmviz.draw.numerals import shortened
from svmviz.draw.style import DARK, LIGHT
from svmviz.errors import InputError
from svmviz.files import links, scene_format
from svmviz.files.links import Link
from svmviz.lessons import course
from svmviz.live.events import Timer
from svmviz.scene.generators import opening
from svmviz.scene.history import History
from svmviz.scene.scene import Scene
from svmviz.scene.setting_controls import CONTROL_GROUPS
from svmviz.views.controls import Button, Check, Control, Note
from svmviz.web.controls import BrowserButton, Menu
from svmviz.web.page import Page, State
from svmviz.web.screens import Event, Screen
from svmviz.web.site.catalogue import Catalogue

if TYPE_CHECKING:
    from svmviz.web.site.file_opener import FileOpener
    from svmviz.web.site.lesson_pane import LessonPane

SAVE_SECONDS = 0.1  # after a change, until the address and the saved work follow it
PARTS = {  # what a link may show or hide. It may also name single settings
    "menus": "Menus",
    "tools": "Tools",
    "model": "Model",
    "multiclass": "Classes",
    "kernel": "Kernel",
    "C": "C, ν and ε",
    "solver": "Solver",
    "scale": "Scaling",
    "numbers": "Numbers",
}


@dataclass
class _Work:
    """What the browser keeps for a reload, until its tab is closed. Scenes are in their file format."""

    origin: str  # the link that was opened
    scene: Any = None  # the user's own, if they have changed it
    lesson: str = ""
    bookmark: tuple[int, Any, bool, int | None, str, Any] | None = None
    stepped_out: Any = None


def checked_controls(typed: str) -> tuple[str, ...]:
    """The names in a list such as “tools,kernel,C”."""
    known = dict.fromkeys([*PARTS, *CONTROL_GROUPS])
    names = tuple(filter(None, map(str.strip, typed.split(","))))
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"There is no control “{shortened(unknown[0], 40)}”. The controls are {', '.join(known)}."
        )
    return names


def _saved(scene: Scene | None) -> Any:
    return scene and scene_format.to_document(scene)


def _restored(document: Any) -> Scene | None:
    return document and scene_format.from_document(document)


class SitePage(Page):
    def __init__(self, published: str | Path | None = None) -> None:
        """`published` is the folder of the teacher's scenes and lessons."""
        super().__init__(opening(), (800, 500), has_threads=False)
        self._catalogue = Catalogue(Path(published) if published else None)
        self._site = ""
        self._origin = Link()  # what was opened last
        self._untouched: object = None  # what `_signature` was then
        self._shared: list[str] = list(PARTS)  # the parts that a copied link shows
        self._problem = ""  # why a link or a file did not open
        self._lesson: LessonPane | None = None
        self._kept: State = {"address": "", "work": "", "link": "", "embed": ""}
        self._kept_for: object = None
        self._link_refusal = self._link_contents = ""
        self._keeper = Timer(self.loop, SAVE_SECONDS, self._keep_work)
        self.document.too_large = links.too_large
        self.screens["lesson"] = Screen(self.document, self._lesson_drawing, (350, 380))
        self.panels |= {
            "header": self._header,
            "toolbar": lambda: self.toolbar.controls() if self._shows("tools") else [],
            "question": self._question,
            "lesson_title": lambda: self._lesson.title() if self._lesson else [],
            "lesson_navigation": lambda: self._lesson.sheet.navigation() if self._lesson else [],
            "lesson_controls": lambda: self._lesson.sheet.controls() if self._lesson else [],
        }

    @property
    def busy(self) -> bool:
        return super().busy or self._keeper.active or bool(self._lesson and self._lesson.sheet.busy)

    def answer_json(self, batch: str) -> str:
        """`worker.js` calls this."""
        answer = self.answer(msgspec.json.decode(batch))
        is_opening = self._lesson and (self._lesson.sheet.busy or self.document.jobs.busy)
        return msgspec.json.encode(answer | {"solved": self.document.at_rest and not is_opening}).decode()

    def handle(self, event: Event) -> None:
        super().handle(event)
        try:
            if "fragment" in event:
                self._site = event["site"]
                self._go_to(event["fragment"], event.get("work"), is_first=event["type"] == "open")
            elif event["type"] == "file":
                self._problem, content = "", event["content"]
                self._files.open(event["name"], content if content is None else base64.b64decode(content))
        except InputError as error:
            self._complain(str(error))

    def shortcut(self, keys: str) -> None:
        if not (self._lesson and self._lesson.shortcut(keys)):
            super().shortcut(keys)

    def panel_state(self) -> State:
        if (
            not self.loop.pointer_down
            and not self._keeper.active
            and self._kept_for != self._work_signature()
        ):
            self._keeper.start()
        return super().panel_state() | self._kept

    def open(self, link: Link, is_first: bool = False) -> None:
        """The first has nothing to undo. After that, undo brings back what a link has replaced."""
        self._problem = ""
        if "_files" in vars(self):
            self._files.controls.clear()
        if link.lesson:
            from svmviz.lessons.player import Bookmark

            self._lessons().open(link.lesson, Bookmark(link.step - 1))
        else:
            entry = self._catalogue.entry(link.name) if link.name else None
            links.check_size(scene := entry.scene() if entry else link.scene or opening())
            self._show(scene, "opening a scene", is_first)
            if entry and entry.summary:
                self.notices.notify(entry.summary)
        self._origin, self._untouched = link, self._signature()
        self._shared = list(PARTS if link.controls is None else link.controls)
        self._restrict()

    def _go_to(self, fragment: str, saved_work: str | None, is_first: bool) -> None:
        if not saved_work:
            self.open(links.from_fragment(fragment), is_first)
            return
        try:
            self._resume(msgspec.json.decode(saved_work, type=_Work), is_first)
        except (InputError, msgspec.MsgspecError):  # the site has changed since
            self.open(links.from_fragment(fragment), is_first)

    def _resume(self, work: _Work, is_first: bool) -> None:
        self.open(replace(origin := links.from_fragment(work.origin), lesson=""), is_first)
        self._origin = origin
        if own := _restored(work.scene):
            self._show(own, "earlier work")
        if work.bookmark:
            from svmviz.lessons.player import Bookmark

            step, scene, *answer = work.bookmark
            bookmark = Bookmark(step, _restored(scene), *answer)  # type: ignore[arg-type]
            self._lessons().open(work.lesson, bookmark, _restored(work.stepped_out))

    def _show(self, scene: Scene, label: str, is_first: bool = False) -> None:
        document = self.document
        if self._lesson:
            self._lesson.player.give_back_canvas()
        if not is_first:
            document.edit(scene, label, replaces_data=True)
        elif scene != document.scene or scene.open_views:
            document.own_history = History(scene)
            document.swap_history(document.own_history)
        self.workspace.restore_views(scene)

    def _open_from_menu(self, link: Link) -> None:
        self.open(replace(link, controls=self._origin.controls))

    def _complain(self, problem: str) -> None:
        self._problem = problem
        self.state.pop("work", None)  # it is sent again, so that the address goes back to that of the work
        self.update()

    @cached_property
    def _files(self) -> "FileOpener":
        from svmviz.web.site.file_opener import FileOpener

        return FileOpener(lambda scene, name: self._show(scene, "opening a file"))

    def _lessons(self) -> "LessonPane":
        from svmviz.web.site.lesson_pane import LessonPane

        if self._lesson is None:
            self._lesson = LessonPane(self, self._catalogue, self._complain)
            self._lesson.player.arranged.connect(self._restrict)
        return self._lesson

    def _lesson_drawing(self) -> Part:
        return self._lesson.sheet.drawing() if self._lesson else Column()

    def _shows(self, part: str) -> bool:
        return self._origin.controls is None or part in self._origin.controls

    def _restrict(self) -> None:
        offer = self._lesson.player.offer if self._lesson else None
        self.settings.show_only(offer.controls if offer else self._origin.controls)
        self.numbers.show_only(offer.numbers if offer else None if self._shows("numbers") else ())

    def _signature(self) -> object:
        """A value that differs whenever the scene to save would."""
        saved = self.workspace.scene_to_save()
        return self.document.scene, saved.limits, saved.open_views, saved.view_options

    def _work_signature(self) -> object:
        player = self._lesson.player if self._lesson and self._lesson.is_open else None
        return (
            self._signature(),
            self._origin,
            self._site,
            [*self._shared],
            player and (player.lesson, player.bookmark),
        )

    def _keep_work(self) -> None:
        if self._lesson and self._lesson.is_loading:
            self._keeper.start()
            return
        self._kept_for, scene = self._work_signature(), self.workspace.scene_to_save()
        lesson = self._lesson if self._lesson and self._lesson.is_open else None
        is_untouched = self._signature() == self._untouched and not self._origin.lesson
        work = _Work(links.to_fragment(self._origin), None if is_untouched else _saved(scene))
        link = self._origin if is_untouched else Link(scene, controls=self._origin.controls)
        if lesson:
            player, bookmark = lesson.player, lesson.player.bookmark
            work.lesson, work.bookmark = lesson.name, (bookmark.step, _saved(bookmark.scene), *bookmark[2:])
            if player.stage.is_taken:
                work.scene = _saved(self.document.own_history.scene)
                work.stepped_out = _saved(scene) if player.paused else None
            if player.running:
                link = Link(lesson=lesson.name, step=player.index + 1, controls=link.controls)
        self._kept = self._addresses(link) | {"work": msgspec.json.encode(work).decode()}
        self.update_menus()

    def _addresses(self, link: Link) -> State:
        shared = None if set(self._shared) == set(PARTS) else tuple(self._shared)
        try:
            self._link_refusal, fragment = "", links.to_fragment(link)
        except InputError as error:
            self._link_refusal = str(error)
            return {"address": "", "link": "", "embed": ""}
        self._link_contents = links.contents_sentence(link)
        copied = fragment if shared == link.controls else links.to_fragment(replace(link, controls=shared))
        address = f"{self._site}#{copied}".rstrip("#")
        return {"address": fragment, "link": address, "embed": links.iframe(address)}

    def _question(self) -> Sequence[Control]:
        if self._problem:
            close = Button("close_problem", "Close", "Close", partial(self._complain, ""), "close")
            return [Note("problem", self._problem, "", "warning", grows=True), close]
        return self._files.controls if "_files" in vars(self) else []

    def _header(self) -> list[Control]:
        name = Note("name", "svmviz", "", "heading")
        reset = Button("reset", "Start again", "Go back to what was opened", lambda: self.open(self._origin))
        if not self._shows("menus"):
            return [replace(name, grows=True), reset]
        own = list(self._own_entries())
        return [
            name,
            Menu("file", "File", "", [*self._file_entries(), reset]),
            *[Menu("course", "Course", "The scenes and lessons of this course", own)] * bool(own),
            Menu("lessons", "Lessons", "", self._lesson_entries),
            Menu("examples", "Examples", "Classic data sets", self._example_entries, grows=True),
            Menu(
                "share", "Share", "A link, or the code to embed this in a page", list(self._share_entries())
            ),
            Button("theme", "Light or dark", "Light or dark", self._switch_theme, "theme-light-dark"),
        ]

    def _switch_theme(self) -> None:
        self.document.restyle(theme=LIGHT if self.document.style.theme == DARK else DARK)

    def _file_entries(self) -> Iterator[Control]:
        yield BrowserButton("open", "Open a CSV file or a scene…", "It never leaves your browser", "open")
        yield Button(
            "save_scene", "Download the scene", "A file for this page or the desktop app", self._save_scene
        )
        yield Button(
            "save_points", "Download the points", "As CSV, with each point's α and f", self._save_points
        )
        yield BrowserButton("save_picture", "Download the picture", "As PNG", "picture", "plane")
        if self.view:
            yield BrowserButton("save_view", "Download the view's picture", "As PNG", "picture", "view")

    def _save_scene(self) -> None:
        text = scene_format.dumps(self.workspace.scene_to_save()).decode()
        self.request("save", {"name": f"scene{scene_format.SUFFIX}", "text": text})

    def _save_points(self) -> None:
        from svmviz.files.exports.table import points_csv

        solved = self.document.solved and self.document.disclosed(self.document.solved)
        text = points_csv(self.document.scene, solved.model if solved else None)
        self.request("save", {"name": "points.csv", "text": f"\ufeff{text}"})

    def _entry(self, name: str, title: str, link: Link, explanation: str = "") -> Button:
        return Button(name, title, explanation, partial(self._open_from_menu, link))

    def _own_entries(self) -> Iterator[Control]:
        own = self._catalogue.own
        yield from (
            self._entry(f"scene_{name}", title, Link(name=name)) for name, title in own.scenes.items()
        )
        for name, title in own.lessons.items():
            yield self._entry(f"lesson_{name}", f"Lesson: {title}", Link(lesson=name))

    @cached_property
    def _lesson_entries(self) -> list[Control]:
        titles, entries = self._catalogue.lesson_titles, list[Control]()
        for subject, numbers in course.SUBJECTS.items():
            entries.append(Note(subject, subject, "", "heading"))
            entries += [
                self._entry(f"lesson_{n}", titles[n - 1], Link(lesson=str(n)), f"Lesson {n}") for n in numbers
            ]
        return entries

    @cached_property
    def _example_entries(self) -> list[Control]:
        examples = self._catalogue.examples.items()
        return [self._entry(name, each.title, Link(name=name), each.summary) for name, each in examples]

    def _share_entries(self) -> Iterator[Control]:
        def share(part: str, is_shown: bool) -> None:
            self._shared = [*(other for other in self._shared if other != part), *[part] * is_shown]

        if self._link_refusal:
            yield Note("link_refusal", self._link_refusal, "", "warning")
            return
        yield BrowserButton("copy_link", "Copy link", "An address that holds this scene", "copy", "link")
        if self._link_contents:
            yield Note("link_contents", self._link_contents, "")
        yield BrowserButton("copy_embed", "Copy the code for an iframe", "For a course page", "copy", "embed")
        yield Note("shared", "They show", "", "heading")
        for part, title in PARTS.items():
            yield Check(f"share_{part}", title, "", part in self._shared, partial(share, part))
