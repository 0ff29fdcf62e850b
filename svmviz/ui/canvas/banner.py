"""The frame at the bottom of the canvas that shows a notice."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from svmviz.ui.canvas.canvas import Canvas
from svmviz.ui.layouts import hbox, set_layout
from svmviz.ui.widgets import Label, set_tone, without_mnemonics
from svmviz.views.plane.banner import LOW_PLANE, Notices


class Banner(QFrame):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.setObjectName("banner")
        self._canvas, self._document = canvas, canvas.document
        self._notices = Notices(canvas.plane)
        self.notify, self.warn = self._notices.notify, self._notices.warn
        self._shown: object = None
        self.label = Label(wrap=True)
        self.button = QPushButton()
        self.button.clicked.connect(self._notices.accept)
        set_layout(self, hbox((self.label, 1), self.button, spacing=12), (12, 5, 12, 5))
        self._notices.changed.connect(self._refresh)
        self._document.style_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        text, tone, offer = self._notices.present()
        plane = self._canvas.plane.viewport
        button_text = offer and offer[0]
        state = text, tone, button_text, plane.width, plane.height, plane.y, self._document.style
        if state == self._shown:
            return
        self._shown = state
        self.label.setText(text)
        self.setVisible(bool(text))
        if not text:
            return
        for widget in (self.label, self.button):
            widget.setFont(self._document.style.font(13))
        set_tone(self.label, tone)
        self.button.setVisible(offer is not None)
        self.button.setText(without_mnemonics(offer[0]) if offer else "")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, offer is None)
        beside = 30 + (self.button.sizeHint().width() + 12 if offer else 0)
        width = int(min(self.label.fontMetrics().horizontalAdvance(text) + beside, plane.width - 24))
        bottom = plane.y + plane.height - 8 if plane.height > LOW_PLANE else self._canvas.height() - 2
        height = max(self.heightForWidth(width), self.minimumSizeHint().height() if offer else 0)
        self.setGeometry(int(plane.x + (plane.width - width) / 2), int(bottom - height), width, height)
