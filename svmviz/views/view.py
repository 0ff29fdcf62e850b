"""The base of every view: its controls as data, its job, its drawing, and what it paints over the plane."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

import msgspec

from svmviz.draw.box import Box
from svmviz.draw.layout import Column, ForMachine, Part, Placed, Scaled
from svmviz.draw.numerals import shortened
from svmviz.draw.painter import Painter
from svmviz.draw.style import Style
from svmviz.draw.text import Caption, Message, Text, heading
from svmviz.errors import InputError
from svmviz.figure.explanations import why_no_machine
from svmviz.figure.layers.context import Context
from svmviz.figure.outcome import Outcome
from svmviz.live.document import Document
from svmviz.live.events import Signal, Timer
from svmviz.live.job import Steps
from svmviz.live.recomputation import Recomputation
from svmviz.views.controls import Button, Control
from svmviz.views.plane.main_plane import MainPlane

R = TypeVar("R")
T = TypeVar("T")

HIDDEN = "This shows the answer, so it is hidden for now."
_FADED_SECONDS = 0.5  # between two repaints of a view that is out of date during a drag


class StepViews(NamedTuple):
    """The views that the running step of a lesson has opened. They have no tabs that lead to others."""

    names: tuple[str, ...] = ()
    plot: str | None = None  # the one that the step is about, which keeps only its main controls


class Surroundings(Protocol):
    """What a view may use of its `Workspace`."""

    document: Document
    plane: MainPlane
    notified: Signal
    dialogs: dict[str, Callable[[], object]]
    copied: Signal
    step_views: StepViews

    def open(self, name: str, **options: Any) -> "View[Any]": ...


@dataclass(frozen=True)
class ViewOptions:
    """What the user has chosen in a view. A subclass's fields are saved with the scene, so they are plain."""


class View(Generic[R]):
    """Subclass it, decorate it with `registry.register`, and implement `job` and `content`.

    The job runs in the background whenever `inputs` changes, and `content` draws its result. With no job,
    `content` gets None and reads `outcome`. Either may raise InputError, whose sentence is shown instead.
    """

    name: ClassVar[str]  # in lessons, `render --view` and `plot`
    title: ClassVar[str]
    summary: ClassVar[str]
    group: ClassVar[str]  # the views of a group take turns in one dock
    listed: ClassVar[bool] = True  # False for a variant that is reached by its name alone
    reveals_answer: ClassVar[bool] = True  # while a lesson conceals the answer, a sentence replaces it
    of_machine: ClassVar[bool] = False  # a two-class view: with many classes it shows the chosen machine
    drives_plane: ClassVar[bool] = False  # it stays active while another view is in front of it
    brings_plane: ClassVar[bool] = False  # on a page, its picture has the plane too
    takes_from_plane: ClassVar[tuple[str, ...]] = ()  # which of "layers" and "limits" its picture follows
    live: ClassVar[bool] = True  # whether the job follows a drag, or waits for its end
    refresh_seconds: ClassVar[float] = 0.12  # the least time between two repaints during a drag
    area: ClassVar[float] = 420 * 460  # the pixels that it needs at scale 1; in less, the type shrinks
    main_controls: ClassVar[tuple[str, ...]] = ()  # the names of those that it keeps as a lesson's plot
    options: Any = ViewOptions()

    def __init__(self, workspace: Surroundings) -> None:
        self.workspace, self.document, self.plane = workspace, workspace.document, workspace.plane
        self.changed = Signal(self.document.loop)  # the controls or the drawing
        self.active = False
        self.outcome = Outcome(
            self.document.scene
        )  # as on the plane, but with no model while it is concealed
        self._shown: tuple[Outcome, frozenset[str]] = self.outcome, frozenset()
        self._jobs: list[Recomputation[Any]] = []
        self._throttle = Timer(self.document.loop, 0.0, self.changed.emit)
        self._caption = Caption("")
        self.work: Recomputation[R] = self.add_job(self._guarded_inputs, self._guarded_job, self.live)
        self.work.delivered.connect(self._take_result)
        for signal in (self.document.figure_changed, self.document.scene_changed):
            signal.connect(self.refresh)
        for signal in (self.document.selection_changed, self.document.style_changed):
            signal.connect(self.redraw)
        self.document.replaced.connect(self._forget_outcome)

    @property
    def varied(self) -> Sequence[str]:
        """The settings of which it shows many values, so that a caption must not give them one."""
        return ()

    def controls(self) -> Sequence[Control]:
        return ()

    def inputs(self) -> object:
        """A value that differs whenever the job's result would."""
        return self.outcome

    def job(self) -> Steps | None:
        """Make the work here, from the present state. Its steps run on another thread."""
        return None

    def take(self, result: R) -> None:
        """Called with each result of the job, for a view that keeps more than the last one."""

    def content(self, result: R) -> Part:
        """Make a part that takes the pointer once, in `__init__`. Others may be made here."""
        raise NotImplementedError

    def caption(self, result: R) -> str:
        """What the content shows, in a sentence or two."""
        return ""

    def hint(self) -> str:
        """What the pointer can do. It is left off a page."""
        return ""

    def paint_over(self, ctx: Context) -> None:
        """Paint on the main plane; in a two-class view, on the figure of the chosen machine."""

    def pose(self) -> None:
        """Do what a user would do before making a picture of it, such as ending an animation."""

    def take_over(self, other: "View[Any]") -> None:
        """Before it replaces another view of its group, whose choices it may keep."""

    def start(self) -> None:
        """When it becomes active."""

    def stop(self) -> None:
        """When it is hidden or closed: end timers, and give back what it took of the plane."""

    def set(self, **changes: Any) -> None:
        """Change some options."""
        self.options = replace(self.options, **changes)
        self.refresh()

    def set_plain(self, changes: Mapping[str, Any]) -> None:
        """`set`, with values from a file or a caller, which are checked."""
        self.options = self.checked_options(changes, self.options)
        self.refresh()

    @classmethod
    def checked_options(cls, changes: Mapping[str, Any], present: Any = None) -> Any:
        """The present options, or else the defaults, with these changes. A wrong one raises InputError."""
        known = msgspec.to_builtins(present or cls.options)
        if unknown := [name for name in changes if name not in known]:
            raise InputError(f"The view {cls.name} has no option “{shortened(unknown[0], 40)}”.")
        try:
            return msgspec.convert({**known, **changes}, type(cls.options))
        except msgspec.ValidationError as error:
            raise InputError(f"An option of the view {cls.name} is wrong: {error}.") from None

    @property
    def chosen_options(self) -> dict[str, Any]:
        """Those that are not at their defaults, as `set_plain` takes them."""
        defaults = msgspec.to_builtins(type(self).options)
        return {
            name: value
            for name, value in msgspec.to_builtins(self.options).items()
            if value != defaults[name]
        }

    def add_job(
        self, inputs: Callable[[], object], job: Callable[[], Steps], live: bool = True
    ) -> Recomputation[T]:
        """A further job, which runs while the view is active and shows its progress there."""
        work: Recomputation[T] = Recomputation(self.document, inputs, job, live)
        work.changed.connect(self.redraw)
        self._jobs.append(work)
        return work

    def set_active(self, active: bool) -> None:
        if active == self.active:
            return
        self.active = active
        if active:
            self.plane.overlays.append(self._overlay)
            self._follow_outcome()
            self.start()
            for work in self._jobs:
                work.resume()
        else:
            self.plane.overlays.remove(self._overlay)
            self.stop()
            self._throttle.stop()
            self._forget_outcome()
            for work in self._jobs:
                work.pause()
                if not work.cancelled and self.live:  # a hidden view must not keep an old model in memory
                    work.forget()
        self.plane.changed.emit()
        self.redraw()

    def refresh(self) -> None:
        """Start the jobs whose inputs have changed, and repaint."""
        if self.active:
            self._follow_outcome()
            for work in self._jobs:
                work.refresh()
            self.redraw()

    def redraw(self) -> None:
        """Announce a change from the event loop, once for many calls, and less often during a drag."""
        dragging = self.document.history.in_gesture
        if self.active and not (self._throttle.active and dragging):
            waits = self.work.stale and not self.live  # its picture stays as it is until the drag ends
            self._throttle.start((_FADED_SECONDS if waits else self.refresh_seconds) if dragging else 0.0)

    @property
    def concealed(self) -> bool:
        return "numbers" in self.document.concealed

    @property
    def busy(self) -> bool:
        """Whether what it shows is about to change."""
        working = any(work.busy for work in self._jobs) or self._throttle.active
        return self.active and (working or not self.document.at_rest)

    @property
    def progress(self) -> float | None:
        """The share done of a job that is taking a while."""
        return min((work.share for work in self._jobs if work.share is not None), default=None)

    def all_controls(self) -> Sequence[Control]:
        """Its own or, while it needs a machine to be chosen, a button that chooses the first."""
        if not (self.of_machine and (machines := self.outcome.machines)):
            is_plot = self.workspace.step_views.plot == self.name
            return [each for each in self.controls() if each.name in self.main_controls or not is_plot]
        title = machines[0].classes.title([shortened(name, 14) for name in self.outcome.scene.class_names])
        explanation, classes = "Show, above the numbers, lists the others.", machines[0].classes
        return [
            Button(
                "choose_machine", f"Show {title}", explanation, lambda: self.document.choose_machine(classes)
            )
        ]

    def picture(self) -> Part:
        """The content with its caption. Raises InputError, with the reason, if there is none."""
        if reason := self._why_not() or self.work.reason:
            raise InputError(reason)
        result: Any = self.work.result
        if result is None and type(self).job is not View.job:
            raise InputError("Stopped." if self.work.cancelled else self.document.preparing or "Computing…")
        sides = self.outcome.sides if self.of_machine else None
        content = ForMachine(self.content(result), sides)
        self._caption.content = self.caption(result).replace(" = ", "\N{NBSP}=\N{NBSP}")
        title = heading(sides.title(self.document.scene.class_names)) if sides else None
        return _Page(title, content, self._caption, Text(self.hint(), "muted", size=12), self)

    def drawing(self) -> Part:
        """What the screen shows: the picture, or the reason why there is none."""
        try:
            return self.picture()
        except InputError as error:
            return _Page(None, Message(str(error)), None, None, self)

    def _why_not(self) -> str:
        if self.reveals_answer and self.concealed:
            return HIDDEN
        if self.of_machine and self.outcome.scene.is_multiclass:
            reason = why_no_machine(self.outcome.scene) if self.outcome.fit or self.concealed else "Solving…"
            return self.outcome.hint or reason
        return ""

    def _guarded_inputs(self) -> object:
        return self._why_not() or self.inputs()

    def _guarded_job(self) -> Steps:
        try:
            return _result_of(self._why_not() or self.job())
        except InputError as error:
            return _result_of(str(error))

    def _take_result(self) -> None:
        if self.work.result is not None:
            self.take(self.work.result)
        if type(self).paint_over is not View.paint_over and not self.document.history.in_gesture:
            self.plane.changed.emit()

    def _follow_outcome(self) -> None:
        """While a slow solve has left the edited items without a model, the last model stays."""
        document = self.document
        outcome = document.machine_outcome if self.of_machine else document.outcome
        if outcome.fit is None and not outcome.hint and self._shown[0].fit is not None:
            outcome = self._shown[0]
        if (outcome, document.concealed) != self._shown:
            self._shown, self.outcome = (outcome, document.concealed), document.disclosed(outcome)

    def _forget_outcome(self) -> None:
        self.outcome = Outcome(self.document.scene)
        self._shown = self.outcome, frozenset()

    def _overlay(self, ctx: Context) -> None:
        own = ctx.machine if self.of_machine and ctx.scene.is_multiclass else ctx
        if own and not (self.reveals_answer and self.concealed):
            self.paint_over(own)


def _result_of(work: Steps | str | None) -> Steps:
    return work if work is None or isinstance(work, str) else (yield from work)


class _Page(Part):
    """A view's parts in their box. On the screen they fade while out of date, under a line of progress."""

    def __init__(
        self, title: Part | None, content: Part, caption: Text | None, hint: Part | None, view: View[Any]
    ) -> None:
        self._parts, self._hint, self._view = (title, content, caption), hint, view

    def place(self, box: Box, style: Style) -> Iterator[Placed]:
        title, content, caption = self._parts
        if caption and style.on_page:  # one line is centred, as under a figure in a book
            is_short = caption.heights(0.95 * box.width, style) == caption.heights(1e5, style)
            caption = Text(caption.content, align=0.5 * is_short)
        column = Column(
            title, content, caption, None if style.on_page else self._hint, gap=6, centred=style.on_page
        )
        margin = (14 if style.on_page else 8) * style.scale
        yield from Scaled(column, self._view.area).place(box.inset(*[margin] * 4), style)
        if not style.on_page:
            yield from super().place(box, style)

    def paint(self, painter: Painter, box: Box) -> None:
        theme, share = painter.style.theme, self._view.progress
        if self._view.work.stale and self._view.work.result is not None:
            painter.rectangle(box, theme.background, opacity=0.6)
            painter.text(
                "Out of date", (box.right - 8, box.top + 14 * painter.style.scale), theme.muted, anchor=1
            )
        if share is not None:
            painter.rectangle(box._replace(height=3), theme.rule)
            painter.rectangle(box._replace(width=max(share, 0.02) * box.width, height=3), theme.classes[0])
