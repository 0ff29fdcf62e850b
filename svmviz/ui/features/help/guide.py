"""The manual in a window of its own. It reads the pages that are installed with svmviz."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QPushButton, QTextBrowser

from svmviz.paths import manual
from svmviz.ui.features.help import pages
from svmviz.ui.host import Host
from svmviz.ui.layouts import hbox, vbox
from svmviz.ui.widgets import describe

HTML = QTextDocument.ResourceType.HtmlResource
PICTURE_WIDTH = 660  # fits the page when the window opens


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._loading = QUrl()
        self.document().setDocumentMargin(20)
        self.anchorClicked.connect(self.follow)

    def follow(self, link: QUrl) -> None:
        link = self.source().resolved(link)
        if link.isLocalFile() and link.path().endswith(".md"):
            self.setSource(link, HTML)
        else:
            QDesktopServices.openUrl(link)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind == HTML.value:
            self._loading = QUrl(name)  # `source()` is still the page before
            return pages.html(Path(QUrl(name).toLocalFile()))
        # Anything else is a picture. It is scaled here, since the text layout would drop pixels.
        picture, ratio = QImage(self._loading.resolved(QUrl(name)).toLocalFile()), self.devicePixelRatioF()
        width = round(min(picture.width(), PICTURE_WIDTH) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Guide(QDialog):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.setWindowTitle("svmviz help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._titles = host.document, pages.contents()
        self.view, self.contents = PageView(), QListWidget()
        describe(self.view, "Page")
        describe(self.contents, "Contents")
        self.contents.setSpacing(2)
        self.contents.addItems(list(self._titles.values()))
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 30)
        self.back = QPushButton("Back", autoDefault=False)
        self.back.setEnabled(False)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.setLayout(hbox(vbox(self.back, self.contents), (self.view, 1)))
        self.resize(min(1060, host.width()), host.height())

        self.back.clicked.connect(self.view.backward)
        self.view.backwardAvailable.connect(self.back.setEnabled)
        self.view.historyChanged.connect(self._mark_page)
        self.contents.currentRowChanged.connect(self._open_row)
        host.document.style_changed.connect(self._restyle)
        self._restyle()
        self.view.follow(QUrl.fromLocalFile(manual() / "docs" / "guide.md"))
        self.view.setFocus()

    @property
    def page(self) -> Path:
        return Path(self.view.source().toLocalFile())

    def _open_row(self, row: int) -> None:
        if row >= 0 and (page := list(self._titles)[row]) != self.page:
            self.view.follow(QUrl.fromLocalFile(page))

    def _mark_page(self) -> None:
        self.contents.setCurrentRow(list(self._titles).index(self.page) if self.page in self._titles else -1)

    def _restyle(self) -> None:
        style = self._document.style
        self.view.setFont(style.font(15))
        self.view.document().setDefaultStyleSheet(pages.style_sheet(style.theme))
        self.view.reload()
