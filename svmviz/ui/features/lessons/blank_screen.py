"""What a presentation remote's blank-screen button does during a lesson. It sends a full stop or B."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel

from svmviz.ui.host import Host

KEYS = (".", "B")
_ENDING = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.FocusOut)


class BlankScreen(QLabel):
    """It covers the window until the next key or click, which does nothing else."""

    def __init__(self, host: Host) -> None:
        super().__init__("Press any key to go on", host)
        self._host, self._keys = host, [QKeySequence(key) for key in KEYS]
        self._usual: dict[QAction, list[QKeySequence]] = {}  # the shortcuts of the commands that lose a key
        self._command = host.add_command("blank_screen", None, "Blank the screen (lesson)", self._cover)
        self._command.setEnabled(False)
        self.setObjectName("blank_screen")
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
        self.setStyleSheet("background: black; color: #444; padding: 12px")
        self.hide()

    def take_keys(self, wanted: bool) -> None:
        """Otherwise they would open the solver and pick the spray."""
        if wanted == self._command.isEnabled():
            return
        self._command.setEnabled(wanted)
        self._command.setShortcuts([])
        for command, keys in self._usual.items():
            command.setShortcuts(keys)
        commands = self._host.commands.values() if wanted else ()
        self._usual = {each: each.shortcuts() for each in commands if set(each.shortcuts()) & {*self._keys}}
        for command, keys in self._usual.items():
            command.setShortcuts([key for key in keys if key not in self._keys])
        self._command.setShortcuts(self._keys if wanted else [])

    def _cover(self) -> None:
        self.setGeometry(self._host.rect())
        self.show()
        self.raise_()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        if event.type() in _ENDING and self.isVisible():
            if event.type() != QEvent.Type.FocusOut:
                self._host.canvas.setFocus()
            self.hide()
            return True
        return super().event(event)
