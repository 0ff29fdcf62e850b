"""A lesson on paper or as slides. It is played in a workspace of its own, and each step painted as it is."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from svmviz.draw.box import Box
from svmviz.draw.layout import Column, Part, Row, Scaled, Sections, Tiles, whole_height
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.surface import paint_page
from svmviz.draw.table import Table, TableLine
from svmviz.draw.text import Text, elided
from svmviz.errors import InputError
from svmviz.figure.layers.layout import paint_figure
from svmviz.lessons.lesson import Lesson
from svmviz.lessons.page import TEXT_SIZE, LessonPage
from svmviz.lessons.player import Player
from svmviz.live.document import Document
from svmviz.live.polled_loop import PolledLoop
from svmviz.report import readings
from svmviz.scene.scene import Scene
from svmviz.views.workspace import Workspace

Report = Callable[[float], object]  # takes the share done, and may raise to cancel

SLIDE = 1280, 720  # here and below, pixels at 96 to the inch
_PAPER_SCALE, _SLIDE_SCALE = 0.9, 1.3  # of type and marks
_MARGIN, _GAP = 46, 18
_PLANE_HEIGHT, _VIEW_HEIGHT, _TEXT_SHARE = 305, 370, 0.44  # on paper
_PLANE_AREA = 560 * 440  # in less, its type and marks shrink
_LEAST_SCALE = 0.7  # a view whose type would be smaller gets a page of its own


@dataclass(frozen=True)
class _Moment:
    """A step before or after Reveal. Its figures can be painted only until the lesson goes on."""

    number: int
    title: str
    is_answer: bool
    question: list[Part]  # with the step's text
    answer: list[Part]  # once revealed, the options and the explanation
    numbers: Table | None
    plane: Part | None  # None where a view brings it
    views: list[Part]


class _Plane(Part):
    """The workspace's own, which alone has the pinned models, the selection and what a view paints on it."""

    def __init__(self, workspace: Workspace, wait: Callable[[], None]) -> None:
        self._plane, self._wait = workspace.plane, wait

    def paint(self, painter: Painter, box: Box) -> None:
        self._plane.resize(box, painter.style)
        self._wait()
        paint_figure(ctx := self._plane.context(painter), True)
        self._plane.paint_foreground(ctx)


def _moment(page: LessonPage, wait: Callable[[], None]) -> _Moment:
    player, document, views = page.player, page.player.document, list[Part]()
    plane: Part | None = Scaled(_Plane(player.workspace, wait), _PLANE_AREA, least=0.75)
    wait()
    for view in player.workspace.views.values():
        view.pose()
        wait()
        with suppress(InputError):  # such as one that would give the answer away
            views.append(view.picture())
            plane = None if view.brings_plane else plane
    shown = {} if "numbers" in document.concealed else readings(document.machine_outcome)
    lines = [TableLine((each.title, each.text)) for key, each in shown.items() if key in player.numbers]
    question, answer = page.question_parts(), page.answer_parts()
    if player.pending and player.step.answer:
        answer.append(Text("Answer: ____________", size=TEXT_SIZE))
    title, numbers = f"{player.index + 1}. {player.step.title}", Table().fill((), lines) if lines else None
    return _Moment(player.index + 1, title, player.revealed, question, answer, numbers, plane, views)


def _iter_moments(
    lesson: Lesson, style: Style, answers: bool, report: Report
) -> Generator[_Moment, None, None]:
    """Every answer is revealed, as in class, since the next step may go on from it."""
    loop = PolledLoop()
    workspace = Workspace(Document(Scene(), loop, style))
    page = LessonPage(player := Player(workspace))

    def is_ready() -> bool:
        return not (page.busy or workspace.busy)

    def wait() -> None:
        while not is_ready():
            loop.run(is_ready, 0.2)
            report(player.index / len(lesson.steps))

    try:
        workspace.plane.request_figures()
        player.begin(lesson)
        for index in range(len(lesson.steps)):
            report(index / len(lesson.steps))
            if index:
                player.navigate(1)
            yield _moment(page, wait)
            if player.pending:
                player.reveal()
                wait()
                if answers:
                    yield _moment(page, wait)
    finally:
        workspace.restore_views(Scene())
        workspace.document.close()


class _Pages:
    """Begins each page, and writes its footer."""

    def __init__(self, painter: Painter, new_page: Callable[[], object], box: Box, title: str) -> None:
        self.painter, self.box, self._new_page, self._title = painter, box, new_page, title
        self._number = 1

    def turn(self) -> None:
        self._new_page()
        self._number += 1
        self.paint_footer()

    def paint_footer(self) -> None:
        style, box, y = self.painter.style, self.box, self.box.bottom + 20
        title = elided(self._title, 0.8 * box.width, style, 11)
        self.painter.text(title, (box.left, y), style.theme.muted, 11, anchor=0)
        self.painter.text(str(self._number), (box.right, y), style.theme.muted, 11, anchor=1)

    def legible(self, views: list[Part], width: float, height: float) -> list[Part]:
        """The views if they can be read together in so little room, or else none."""
        placed = Tiles(*views).place(Box(0, 0, width, height), self.painter.style)
        return views if all(each.style.scale >= _LEAST_SCALE for each in placed) else []

    def paint_alone(self, title: Part, views: list[Part]) -> None:
        for view in views:
            self.turn()
            paint_page(self.painter, Column(title, view), self.box)


def _fitted(parts: list[Part | None], stretch: float = 1) -> Sections:
    """One column, whose type shrinks if it must."""
    sections = Sections(column_width=10_000)
    sections.sections, sections.stretch = [[part] for part in parts if part], stretch
    return sections


def paint_slides(
    painter: Painter, new_page: Callable[[], object], lesson: Lesson, answers: bool, report: Report
) -> None:
    """A title, then a slide for each step and, with `answers`, another for its answer."""
    style, box = (
        replace(painter.style, scale=_SLIDE_SCALE, on_page=True),
        Box(0, 0, *SLIDE).inset(32, 22, 32, 40),
    )
    pages = _Pages(painter, new_page, box, lesson.title)
    with painter.styled(style), closing(_iter_moments(lesson, style, answers, report)) as moments:
        paint_page(painter, Column(Text(lesson.title, bold=True, align=0.5, size=36)), box)
        for moment in moments:
            pages.turn()
            title, width = Text(moment.title, bold=True, size=22), 460 if moment.plane else 860
            views = pages.legible(moment.views, width, 600)
            text = _fitted([*moment.question, *moment.answer, moment.numbers], 0.9 if views else 0.56)
            row = Row(
                Tiles(*views, stretch=1.2 if moment.plane else 2.2) if views else None, moment.plane, text
            )
            paint_page(painter, Column(title, row), box)
            pages.paint_alone(title, [] if views else moment.views)


def paint_handout(
    painter: Painter,
    new_page: Callable[[], object],
    lesson: Lesson,
    answers: bool,
    report: Report,
    size: tuple[float, float],
) -> None:
    """Each step's text beside its plane, with its views under both. Nothing is cut by a page's end."""
    style = replace(painter.style, scale=_PAPER_SCALE, on_page=True)
    box = Box(0, 0, *size).inset(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
    pages, width = _Pages(painter, new_page, box, lesson.title), _TEXT_SHARE * box.width
    with painter.styled(style), closing(_iter_moments(lesson, style, answers, report)) as moments:
        heading = Text(lesson.title + " (with answers)" * answers, bold=True, size=26)
        heading.paint(painter, box)
        pages.paint_footer()
        first = top = box.top + whole_height(heading, box.width, style) + _GAP / 2
        for moment in moments:
            words = f"Answer to step {moment.number}" if moment.is_answer else moment.title
            title = Text(words, bold=True, size=15)
            parts = [title, *([] if moment.is_answer else moment.question), *moment.answer, moment.numbers]
            text, views = (
                Column(*parts, gap=6, centred=False),
                pages.legible(moment.views, box.width, _VIEW_HEIGHT),
            )
            below, needed = _VIEW_HEIGHT * bool(views), whole_height(text, width, style)
            height = min(max(_PLANE_HEIGHT * bool(moment.plane), needed), box.bottom - first - _GAP - below)
            if top + _GAP / 2 + height + below > box.bottom:
                pages.turn()
                top = box.top
            if not moment.is_answer:
                painter.rectangle(Box(box.left, top, box.width, 0.8), style.theme.muted)
            upper = Box(box.left, top + _GAP / 2, box.width, height)
            paint_page(painter, _fitted(parts) if needed > height else text, upper._replace(width=width))
            if moment.plane:
                paint_page(painter, moment.plane, upper.inset(width + _GAP / 2, 0, 0, height - _PLANE_HEIGHT))
            paint_page(painter, Tiles(*views), upper._replace(top=upper.bottom, height=below))
            top = upper.bottom + below + _GAP / 2
            if moment.views and not views:
                pages.paint_alone(title, moment.views)
                top = box.bottom
