"""The base class of what a dock shows."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

import svmviz.ui.paint.context  # noqa: F401
from svmviz.errors import InputError
from svmviz.figure.captions import ONE_MACHINE
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.job import Steps
from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.chart.chart import Chart
from svmviz.ui.computation import HIDDEN, Computation, Following
from svmviz.ui.layouts import Item, hbox, scroller, set_layout, vbox
from svmviz.ui.machine_notice import MachineNotice
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.parts import Caption
from svmviz.ui.slide import Slide
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.slide.text import Text, heading
from svmviz.ui.widgets import CENTER, Label, named


class DockView(QWidget):
    """A subclass calls `arrange`, and overrides `refresh`, `display` and `paint_over` as it needs them.

    One that has more than controls overrides `slide_content`, unless it uses `arrange_plots`.
    It reads the model from `outcome`, or in a background job that it starts with `follow` or `run`.
    """

    reveals_answer = False  # while a lesson conceals the answer, a sentence replaces the job's result
    of_machine = False  # a two-class view: with many classes it shows the chosen machine, or offers to choose
    scrolls = False  # in too small a dock; otherwise the dock grows
    refresh_ms = 120  # the least time between two calls of `refresh` during a drag
    font_size = 13
    full_size: tuple[int, int] | None = None  # needed at scale 1; if given, text grows only as far as fits
    slide_size = (600, 340)  # the least that `slide_content` needs at scale 1
    work: Computation  # the job of `follow` or `run`, and its progress strip

    def __init__(
        self, document: Document, name: str, overlay_on: Canvas | None = None, caption: Label | None = None
    ) -> None:
        """`paint_over` paints on the canvas `overlay_on` while the view is visible."""
        super().__init__()
        self.document, self.look = document, document.style
        self.caption = named(caption or Caption(), f"{name}_caption")
        self.reason = named(Label(tone="muted", wrap=True, align=CENTER), f"{name}_reason")
        self.reason.setMargin(16)
        self._overlay_on = overlay_on
        self._content: QWidget | None = None  # what `reason` replaces
        self._charts: list[tuple[Chart, int]] = []  # of `arrange_plots`, each with its stretch factor
        self._was_concealed = self.concealed
        self._machine_notice = MachineNotice(document, self) if self.of_machine else None
        self.throttle = QTimer(self, singleShot=True)
        self.throttle.timeout.connect(self._refresh_if_visible)
        document.figure_changed.connect(self.schedule_refresh)
        document.scene_changed.connect(self.request_refresh)
        document.style_changed.connect(self._scale_font)

    @property
    def outcome(self) -> Outcome:
        """What the canvas shows, without its model while the answer is concealed."""
        document = self.document
        return document.disclosed(document.machine_outcome if self.of_machine else document.outcome)

    @property
    def concealed(self) -> bool:
        return "numbers" in self.document.concealed

    def refresh(self) -> None:
        """Called when the view appears and, while it is visible, after an edit or a new figure."""

    def display(self, result: Any) -> None:
        """Called with each result of the job."""

    def paint_over(self, ctx: PaintContext) -> None:
        """Paint on the main canvas."""

    def slide_content(self) -> Part:
        """What an exported picture shows. Raises InputError if there is nothing to show."""
        charts = [chart.part(stretch) for chart, stretch in self._charts if not chart.isHidden()]
        if not charts:
            raise InputError("This panel has only controls, so it has no picture.")
        return Column(Row(*charts), Text(self.caption.text()))

    def pose(self, name: str) -> None:
        """Do what a user would do before exporting the view that lessons call `name`."""

    @property
    def busy(self) -> bool:
        """Whether what it shows is about to change."""
        working = any(work.busy for work in self.findChildren(Computation))
        return working or self.throttle.isActive() or not self.document.at_rest

    def slide(self) -> Slide:
        """Raises InputError, with the reason, if the view does not apply."""
        if self.of_machine and self.document.machine_outcome.machines:
            raise InputError(ONE_MACHINE)
        if self.reason.text():
            raise InputError(self.reason.text())
        sides = self.document.figure.sides if self.of_machine else None
        title = sides.title(self.document.scene.class_names) if sides else ""
        return Slide(Column(heading(title), self.slide_content()), self.slide_size)

    def arrange(self, *items: Item, spacing: int = 4) -> None:
        """Lay the view out, from top to bottom."""
        inner = set_layout(QWidget() if self.scrolls else self, vbox(*items, spacing=spacing), (9, 2, 9, 4))
        if self.scrolls:
            area = scroller(inner)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            set_layout(self, vbox(area))

    def replaceable(self, *items: Item, spacing: int = 0) -> QGridLayout:
        """A row of items that `show_reason` replaces. Keep `work` out of it, since a hidden job stops."""
        self._content = set_layout(QWidget(), hbox(*items, spacing=spacing))
        grid = QGridLayout()
        grid.addWidget(self._content, 0, 0)
        grid.addWidget(self.reason, 0, 0)
        self.reason.hide()
        return grid

    def arrange_plots(self, *items: Item) -> None:
        """The usual layout: the caption above a row of plots, and the progress strip in their corner."""
        stretched = [item if isinstance(item, tuple) else (item, 1) for item in items]
        self._charts = [(plot, stretch) for plot, stretch in stretched if isinstance(plot, Chart)]
        grid = self.replaceable(*items)
        grid.addWidget(self.work, 0, 0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        self.work.setFixedWidth(240)
        self.work.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.arrange(self.caption, (grid, 1), spacing=0)
        self._show_content(False)  # until the first result

    def show_reason(self, reason: str) -> None:
        """Say why there is nothing to show: in place of the replaceable items, or else as the caption."""
        self.reason.setText(reason)
        self.caption.setText("" if self._content else reason)
        self._show_content(False)

    def follow(self, job: Callable[[Outcome], Steps], inputs: Callable[[], object] = lambda: None) -> None:
        """Run the job on each outcome of the canvas, also during a drag, and when `inputs()` changes."""
        self.work = self.add_job(job, inputs, self._take)

    def add_job(
        self, job: Callable[[Outcome], Steps], inputs: Callable[[], object], take: Callable[[Any], None]
    ) -> Computation:
        """As `follow`, for a further job. `take` gets each result, or the reason why there is none."""

        def steps(outcome: Outcome) -> Steps:
            is_whole = self.of_machine and outcome.scene.is_multiclass
            return self._guarded((one_step(_why_no_machine) if is_whole else job)(outcome))

        return _connected(Following(self.document, steps, inputs, self.of_machine), take)

    def run(self, job: Callable[[], Steps], inputs: Callable[[], object], live: bool = False) -> None:
        """Run the job whenever `work.refresh()` finds that `inputs()` has changed."""
        work = Computation(
            self.document, lambda: (inputs(), self.concealed), lambda: self._guarded(job()), live
        )
        self.work = _connected(work, self._take)

    def schedule_refresh(self) -> None:
        """Refresh from the event loop, once for many calls. An answer is concealed without that delay."""
        if self.concealed != self._was_concealed:
            self._refresh_if_visible()
        elif self.isVisible() and not self.throttle.isActive():
            self.throttle.start(self.refresh_ms if self.document.history.in_gesture else 0)

    def request_refresh(self) -> None:
        """Refresh now, unless a drag is on."""
        if self.document.history.in_gesture:
            self.schedule_refresh()
        else:
            self._refresh_if_visible()

    def repaint_overlay(self) -> None:
        if self._overlay_on:
            self._overlay_on.plane.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._scale_font()
        self.refresh()
        if self._overlay_on and self.overlay not in self._overlay_on.plane.overlays:
            self._overlay_on.plane.overlays.append(self.overlay)
        self.repaint_overlay()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._overlay_on and self.overlay in self._overlay_on.plane.overlays:
            self._overlay_on.plane.overlays.remove(self.overlay)
        self.repaint_overlay()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scale_font()
        if self._machine_notice:
            self._machine_notice.refresh()

    def overlay(self, ctx: PaintContext) -> None:
        """`paint_over`, on the whole figure or for a two-class view on that of the chosen machine."""
        if not (self.of_machine and ctx.scene.is_multiclass):
            self.paint_over(ctx)
        elif ctx.machine:
            self.paint_over(ctx.machine)

    def _guarded(self, steps: Steps) -> Steps:
        return _result_or_reason(steps, self.reveals_answer and self.concealed)

    def _take(self, result: Any) -> None:
        if isinstance(result, str):
            self.show_reason(result)
        else:
            self.reason.clear()
            self._show_content(True)
            self.display(result)

    def _show_content(self, shown: bool) -> None:
        if self._content:
            self.reason.setVisible(not shown)
            self._content.setVisible(shown)

    def _refresh_if_visible(self) -> None:
        self._was_concealed = self.concealed
        if self.isVisible():
            self.refresh()

    def _scale_font(self) -> None:
        look, before = self.document.style, self.look
        if self.full_size:
            look = look.fitted(self.size(), self.full_size)
            sheet = f"QWidget {{ font-size: {look.font(self.font_size).pixelSize()}px; }}"
            if sheet != self.styleSheet():
                self.setStyleSheet(sheet)
        self.look = look
        if look != before:
            self._refresh_if_visible()


def view_in(content: QWidget) -> DockView:
    """The view that a dock's content is, or that it shows of several."""
    return (
        content
        if isinstance(content, DockView)
        else next(view for view in content.findChildren(DockView) if not view.isHidden())
    )


def one_step(function: Callable[[Outcome], object]) -> Callable[[Outcome], Steps]:
    """A job for `follow`, from a function that is too quick to need pausing."""

    def job(outcome: Outcome) -> Steps:
        yield None
        return function(outcome)

    return job


def _why_no_machine(outcome: Outcome) -> str:
    return outcome.hint or (ONE_MACHINE if outcome.fit else "Solving…")


def _connected(work: Computation, take: Callable[[Any], None]) -> Computation:
    work.result.connect(take)
    work.failed.connect(take)
    return work


def _result_or_reason(steps: Steps, concealed: bool) -> Steps:
    """A job gives a sentence, or raises InputError, when the view does not apply."""
    try:
        return HIDDEN if concealed else (yield from steps)
    except InputError as error:
        return str(error)
