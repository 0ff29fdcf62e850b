"""The lesson's dock, which shows a `LessonPage`, and the parts of the window that follow the player."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from svmviz.engine.runtime.slices import finish
from svmviz.files import scene_format
from svmviz.lessons import course
from svmviz.lessons.page import LessonPage
from svmviz.lessons.player import Player
from svmviz.scene.scene import Scene
from svmviz.ui.control_panel import ControlPanel
from svmviz.ui.dialogs import complain
from svmviz.ui.features.lessons.blank_screen import BlankScreen
from svmviz.ui.host import Host, Restriction
from svmviz.ui.layouts import QWIDGETSIZE_MAX, set_layout, vbox
from svmviz.ui.surface import SurfaceWidget
from svmviz.ui.unsaved import UnsavedWork
from svmviz.ui.widgets import ElidedLabel, named

POINTS_NAME = "Points from a lesson"
PLOT_SHARE = 0.53  # of the width beside the lesson, for a step's plot
VIEW_SHARE = 0.47  # likewise, at most, for any other view


class LessonPanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._dock, document = host, host.docks["lesson"], host.document
        self.player = player = Player(host.workspace)
        self.page = page = LessonPage(player)
        self._own_widths: dict[str, float] | None = None  # of the docks that the user had open
        self._offered: Scene | None = None
        self._navigation = ControlPanel(document, page.navigation)
        self.surface = named(SurfaceWidget(document, page.drawing), "lesson_surface")
        self.surface.setAccessibleName("The lesson's text")
        self._controls = ControlPanel(document, page.controls)
        self._above = set_layout(QWidget(), vbox(self._navigation), (12, 4, 12, 6))
        self._below = set_layout(QWidget(), vbox(self._controls), (12, 6, 12, 6))
        set_layout(self, vbox(self._above, (self.surface, 1), self._below, spacing=0))
        self._blank_screen = BlankScreen(host)
        self._sizing = QTimer(self, singleShot=True, interval=0)
        self._sizing.timeout.connect(self._size_views)
        page.changed.connect(self._refresh)
        player.arranged.connect(self._arrange)
        player.failed.connect(self._complain)
        player.edited_points.changed.connect(self._register_points)
        player.edited_points.offered.connect(self._offer_points)
        player.stepped.connect(self._follow_step)
        document.style_changed.connect(self._sizing.start)
        host.lesson_exit_requested.connect(player.give_back_canvas)
        host.lesson_pause_requested.connect(player.pause)
        self._dock.visibilityChanged.connect(self._follow_dock)

    def swap_focus(self) -> None:
        if self.isAncestorOf(self._host.focusWidget()):
            self._host.canvas.setFocus()
            return
        boxes = [box for box in self.findChildren(QLineEdit, "lesson_answer") if box.isVisible()]
        (boxes[0] if boxes else self.surface).setFocus(Qt.FocusReason.TabFocusReason)

    def keep_points(self) -> None:
        if self._offered:
            self._host.scene_offered.emit(self._offered, POINTS_NAME)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif isinstance(focus := self.focusWidget(), QPushButton):
            focus.click()

    def _refresh(self) -> None:
        focus = self._host.focusWidget()
        self._navigation.refresh()
        self._controls.refresh()
        if focus and self._controls.isAncestorOf(focus) and focus.isHidden():
            self.surface.setFocus()  # Qt would pass it on to a slider, which takes Page Down
        self.surface.update()

    def _follow_step(self) -> None:
        host, player = self._host, self.player
        for name in ("lesson_focus", "lesson_check"):
            host.commands[name].setEnabled(player.running)
        host.commands["lesson_pause"].setEnabled(player.running or player.paused)
        host.commands["lesson_pause"].setText(
            "Return to the lesson" if player.paused else "Step out of the lesson"
        )
        if heading := self._dock.titleBarWidget().findChild(ElidedLabel):
            heading.setText(self.page.heading)
        # While the lesson is paused, the panel is only the button that returns to it.
        was_paused = self.surface.isHidden()
        for widget in (self.surface, self._below):
            widget.setVisible(not player.paused)
        self.setMaximumHeight(self._above.sizeHint().height() if player.paused else QWIDGETSIZE_MAX)
        if was_paused or not player.running:
            host.canvas.setFocus()  # not a control, where one more Page Down would change the user's scene

    def _arrange(self) -> None:
        host, player, offer = self._host, self.player, self.player.offer
        if offer and self._own_widths is None:
            self._own_widths = {group: host.docks[group].width() for group in host.workspace.views}
        host.restrict("paused", Restriction((), (), player.navigate) if player.paused else None)
        host.restrict("lesson", Restriction(*offer, player.navigate) if offer else None)
        self._blank_screen.take_keys(player.running)
        if not (player.running or player.paused):
            host.close_dock("lesson")
        elif self._dock.isHidden():
            host.open_dock("lesson")
        self._sizing.start()

    def _size_views(self) -> None:
        """A view's usual share would leave too little for the plane, between it and the lesson."""
        host, player = self._host, self.player
        if not player.stage.is_taken:
            for group, width in (self._own_widths or {}).items():
                host.resize_dock(group, width)
            self._own_widths = None
            return
        room = host.width() - host.column.width()
        for group, view in host.workspace.views.items():
            width = min(host.docks[group].share * host.width(), VIEW_SHARE * room)
            width = PLOT_SHARE * room if player.running and view.name == player.plot else width
            host.resize_dock(group, width)

    def _complain(self, reason: str) -> None:
        complain(self._host, reason)

    def _register_points(self) -> None:
        scene, suffix = self.player.edited_points.latest, scene_format.SUFFIX
        if scene is None:
            self._host.unsaved.remove(suffix)
        else:
            question = "Save the points that you edited in the lesson?"
            work = UnsavedWork(POINTS_NAME, question, suffix, scene, scene_format.dumps, on_canvas=True)
            self._host.unsaved.add(work)

    def _offer_points(self, scene: Scene) -> None:
        self._offered = scene
        self._host.commands["keep_lesson_points"].setEnabled(True)
        text = "You edited the lesson's points. Keep them now, or later from the Lessons menu."
        self._host.banner.notify(text, ("Keep the points", self.keep_points))

    def _follow_dock(self) -> None:
        """Deferred, since docks must not be changed while Qt is showing or hiding one."""
        QTimer.singleShot(0, self, self._match_dock)

    def _match_dock(self) -> None:
        player = self.player
        if self._dock.isHidden():
            if player.running or player.paused:
                player.leave()
        elif not (player.running or player.paused):
            player.begin(player.lesson or finish(course.find_lesson("1")))
