import re
from urllib.parse import unquote

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextDocument
from PySide6.QtTest import QTest

from svmviz.paths import manual
from svmviz.ui.features.help import pages
from svmviz.ui.features.help.guide import Guide


def test_f1_opens_the_guide_and_a_link_leads_to_another_page_and_back(app):
    QTest.keyClick(app.canvas, Qt.Key.Key_F1)
    app.command("guide")
    (guide,) = app.window.findChildren(Guide)
    view = guide.view
    assert guide.isVisible() and view.toPlainText().startswith("User guide") and not guide.back.isEnabled()
    view.anchorClicked.emit(QUrl("teaching.md#your-own-lessons"))
    assert (
        guide.contents.currentItem().text().startswith("For teachers")
        and view.verticalScrollBar().value() > 0
    )
    QTest.mouseClick(guide.back, Qt.MouseButton.LeftButton)
    assert view.toPlainText().startswith("User guide") and guide.contents.currentItem().text() == "User guide"


def test_every_page_is_listed_and_its_links_and_pictures_lead_somewhere(app, monkeypatch):
    outside, pictures = [], 0
    monkeypatch.setattr(QDesktopServices, "openUrl", outside.append)
    app.command("guide")
    guide = app.window.findChild(Guide)
    assert set(pages.contents()) >= set(manual().glob("docs/*.md"))
    texts = {page: pages.html(page) for page in pages.contents()}
    for row, (page, text) in enumerate(texts.items()):
        guide.contents.setCurrentRow(row)
        assert guide.page == page and guide.view.toPlainText()
        for source in re.findall(r'<img src="([^"]+)"', text):
            picture = guide.view.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(source))
            assert picture.width() > 100
            pictures += 1
        for file, anchor in re.findall(r'<a href="(?!https:)([^"#]*)#?([^"]*)"', text):
            target = (page.parent / file).resolve() if file else page
            assert target.is_relative_to(manual() / "docs") or target in texts, (page.name, file)
            assert target.exists() and (not anchor or f'id="{unquote(anchor)}"' in texts[target]), (
                page.name,
                anchor,
            )
    guide.view.anchorClicked.emit(QUrl("https://example.org"))
    assert pictures and outside == [QUrl("https://example.org")] and guide.page == page
