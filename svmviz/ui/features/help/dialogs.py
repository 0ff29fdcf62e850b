"""The list of shortcuts, read from the commands themselves, and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QMessageBox, QWidget

from svmviz.ui.host import Host
from svmviz.ui.layouts import scroller, vbox
from svmviz.ui.widgets import Label

ON_THE_CANVAS = {
    "Add a point": "Click",
    "Add one of the other class": "Right-click",
    "Move a point": "Drag it",
    "Select": "Drag a box",
    "Add to the selection": "Shift+click",
    "Nudge the selection": "Arrows",
    "Nudge it further": "Shift+arrows",
    "Select nothing": "Esc",
    "Pan": "Right-drag",
    "Zoom": "Scroll",
}
COLUMNS = 3


def shortcuts(host: Host) -> list[tuple[str, str]]:
    found = list(ON_THE_CANVAS.items())
    for name, action in host.commands.items():
        if not action.shortcut().isEmpty():
            title = action.text().replace("&&", "\0").replace("&", "").replace("\0", "&").removesuffix("…")
            if name in ("undo", "redo"):
                title = name.title()
            elif name.startswith("tool_"):
                title = f"Tool: {title.lower()}"
            elif name.startswith("class_"):
                title = f"New points: {title}"
            found.append((title, action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)))
    return found


class Shortcuts(QDialog):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.setWindowTitle("Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        listed, content = shortcuts(host), QWidget()
        grid, rows = QGridLayout(content), -(-len(listed) // COLUMNS)
        grid.setVerticalSpacing(5)
        grid.setHorizontalSpacing(12)
        for index, (title, keys) in enumerate(listed):
            column, row = divmod(index, rows)
            grid.addWidget(Label(keys, "heading"), row, 3 * column, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(Label(title), row, 3 * column + 1)
            grid.setColumnMinimumWidth(3 * column + 2, 12)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(vbox(scroller(content), buttons))
        wanted = content.sizeHint()
        self.resize(min(wanted.width() + 50, host.width()), min(wanted.height() + 70, host.height()))


def about(host: Host) -> QMessageBox:
    box = QMessageBox(host)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("About svmviz")
    box.setIconPixmap(host.windowIcon().pixmap(64))
    box.setText("svmviz shows support vector machines.")
    box.setInformativeText(
        "It minimises ½‖w‖² + C·Σξ, with the C of LIBSVM and scikit-learn, "
        "and says “optimal” only when the duality gap proves it."
    )
    return box
