"""The dock in which a solver is watched, one step at a time."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QScrollArea, QStackedWidget, QWidget

from svmviz.engine.solvers.solver_type import solver_of
from svmviz.engine.solvers.steps import PairStep, SgdStep, SingleStep
from svmviz.errors import InputError
from svmviz.figure.diagnostics.step_captions import convergence_caption, headline, step_caption
from svmviz.figure.diagnostics.step_sentences import sgd_rule
from svmviz.scene.layers import LAYERS, shows
from svmviz.ui.chart.chart import Chart
from svmviz.ui.computation import HIDDEN
from svmviz.ui.dock_view import DockView
from svmviz.ui.features.watch import overlay
from svmviz.ui.features.watch.inset import BoxChart, SortedAlphaChart, TangentChart
from svmviz.ui.features.watch.player import Frame, Player
from svmviz.ui.features.watch.transport import Transport
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, scroller, set_layout, vbox
from svmviz.ui.paint.context import PaintContext
from svmviz.ui.slide.layout import Column, Part, Row
from svmviz.ui.slide.plane import PlanePart
from svmviz.ui.slide.text import Text
from svmviz.ui.widgets import ElidedLabel, Label, describe, named, rule

_CONVERGENCE = (
    "The optimum lies between the primal and the dual. The gap is their difference, as a share. "
    "With a hard margin, f is first scaled so that every y·f ≥ 1."
)


def _with_no_break_spaces(rule: str) -> str:
    """The update rule, made to wrap between its terms and never within a vector."""
    return rule.replace(", ", ",\N{NO-BREAK SPACE}").replace("= ", "=\N{NO-BREAK SPACE}")


class WatchPanel(DockView):
    of_machine = True
    slide_size = (820, 480)

    def __init__(self, host: Host) -> None:
        document = host.document
        super().__init__(document, "watch", host.canvas, Label(wrap=True))
        self._shown: object = None
        self._canvas = host.canvas
        self.player = player = Player(document, self)
        self.transport = Transport(host, player)
        self.headline = named(ElidedLabel(tone="heading"), "watch_headline")
        self.convergence = named(ElidedLabel(tone="muted"), "watch_convergence")
        describe(self.convergence, "Primal, dual and gap", _CONVERGENCE)
        self.warning = named(Label(tone="warning", wrap=True), "watch_warning")
        self.rule = named(Label(tone="muted", wrap=True), "watch_rule")
        self.rule_with_values = named(Label(wrap=True), "watch_filled")
        self.box, self.tangent = BoxChart(document), TangentChart(document)
        self.alphas = SortedAlphaChart(document)
        self.inset = named(QStackedWidget(), "watch_inset")
        for chart in (self.box, self.tangent, self.alphas):
            self.inset.addWidget(chart)
        self.optimum = named(QCheckBox("Show the exact optimum"), "watch_optimum")
        describe(self.optimum, self.optimum.text(), LAYERS["optimum"].summary)
        self.optimum.clicked.connect(host.commands["layer_optimum"].trigger)
        self._middle = vbox((self.inset, 3), (self._explanation(), 2), spacing=5)
        top = (self.transport, self.convergence, self.optimum, rule(), self.headline)
        self.arrange(*top, (self._middle, 1), vbox(player.seeking, player.surveying, spacing=0), spacing=5)
        player.changed.connect(self.refresh)

    def _explanation(self) -> QScrollArea:
        """The text about the step. It scrolls, so that a long sentence never moves the chart."""
        labels = (self.warning, self.caption, self.rule, self.rule_with_values)
        for label in labels:
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        area = scroller(set_layout(QWidget(), vbox(*labels, STRETCH), (0, 2, 0, 0)))
        area.setAccessibleName("What the step did")
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return area

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.player.begin()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if event.spontaneous():  # the window was minimised
            self.player.pause()
        else:
            self.player.end()

    def paint_over(self, ctx: PaintContext) -> None:
        if (frame := self.player.frame_of(ctx.outcome.fit)) and not self.concealed:
            overlay.paint(ctx, frame)

    def refresh(self) -> None:
        scene = self.document.scene
        self.optimum.setVisible(not solver_of(scene.settings).is_exact and scene.is_plane)
        self.optimum.setChecked(shows(scene, "optimum"))
        frame, reason = self.player.frame, self.player.reason
        dragging, hidden = self.player.timeline is None, self.concealed
        self._warn_of_divergence()
        if (frame, reason, dragging, hidden) == self._shown:
            return
        self._shown = frame, reason, dragging, hidden
        self.repaint_overlay()
        if frame is not None and not (reason or hidden):
            self._show_frame(frame)
            return
        self.headline.setText("Nothing to watch" if reason else "")
        self.caption.setText(
            reason or HIDDEN * hidden or "The run starts again when this edit ends." * dragging
        )
        for label in (self.convergence, self.rule, self.rule_with_values):
            label.clear()
        self.inset.hide()

    def pose(self, name: str) -> None:
        self.player.go(1)

    def slide_content(self) -> Part:
        if self.player.frame is None or self.player.reason or self.concealed:
            raise InputError(self.caption.text() or "There is no run to show.")
        labels = (self.warning, self.caption, self.rule, self.rule_with_values, self.convergence)
        chart = cast(Chart, self.inset.currentWidget())
        inset = [] if self.inset.isHidden() else [chart.part()]
        texts = (Text(label.text(), size=12) for label in labels)
        step = Column(Text(self.headline.text(), bold=True), *inset, *texts, stretch=2)
        return Row(PlanePart(self._canvas, stretch=3), step)

    def _warn_of_divergence(self) -> None:
        """sgd ends without a last step only when it diverges. Warn of that at the steps before."""
        timeline, frame = self.player.timeline, self.player.frame
        end = timeline.end if timeline and not solver_of(timeline.scene.settings).is_exact else None
        diverges = not self.concealed and end and end.step is None and frame and not frame.state.last
        self.warning.setText(end.fit.note if end and diverges else "")
        self.warning.setVisible(bool(diverges))

    def _show_frame(self, frame: Frame) -> None:
        fit, step = frame.state.fit, frame.state.step
        self.headline.setText(headline(frame.timeline.scene, fit, step, frame.working_set))
        self.convergence.setText(convergence_caption(fit))
        self.caption.setText(step_caption(frame.timeline.scene, fit, step))
        rule, filled = sgd_rule(fit, step) if isinstance(step, SgdStep) else ("", "")
        self.rule.setText(rule)
        self.rule_with_values.setText(_with_no_break_spaces(filled))
        chart: QWidget | None = None
        if isinstance(step, PairStep | SingleStep):
            chart = self.box
            self.box.show_step(step, frame)
        elif not solver_of(fit.settings).is_exact:
            chart = self.tangent
            self.tangent.show_step(step if isinstance(step, SgdStep) else None, frame)
        elif fit.has_support and fit.status != "not_separable":
            chart = self.alphas
            self.alphas.show_frame(frame)
        self.inset.setVisible(chart is not None)
        if chart is not None:
            self.inset.setCurrentWidget(chart)
            self._middle.setStretchFactor(self.inset, 2 if chart is self.tangent else 4)


def player_of(host: Host) -> Player:
    """The player of the dock, which is opened if need be. A dock in view keeps its size."""
    panel = host.docks["watch"].widget()
    return cast(WatchPanel, panel if panel and panel.isVisible() else host.open_dock("watch")).player
