"""Copies the link to what the window shows, and opens a pasted one."""

from PySide6.QtWidgets import QApplication, QInputDialog

from svmviz.errors import InputError
from svmviz.files import links
from svmviz.lessons.course import step_titles
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.preferences import preferences
from svmviz.web.site.catalogue import Catalogue

SITE = "site"  # the preference that holds the site's address


def _copy(host: Host, typed_site: str) -> None:
    step = host.present_step()
    link = (
        links.Link(lesson=step[0], step=step[1] + 1) if step else links.Link(host.workspace.scene_to_save())
    )
    try:
        preferences().setValue(SITE, site := links.site_address(typed_site))
        QApplication.clipboard().setText(links.address_of(link, site))
    except InputError as error:
        host.banner.warn(str(error))
    else:
        text = f"Copied the link to this {'step' if step else 'scene'}, for the site {site}."
        text = f"{text} {links.contents_sentence(link)}".strip()
        host.banner.notify(text, ("Another site…", lambda: _ask(host)))


def _ask(host: Host) -> None:
    dialog = QInputDialog(host)
    dialog.setLabelText("The address of your svmviz site. File ▸ Publish makes one.")
    dialog.setTextValue(str(preferences().value(SITE, "https://")))
    dialog.textValueSelected.connect(lambda typed: _copy(host, typed))
    dialogs.present(dialog, "site_address", "Copy link")


def copy_link(host: Host) -> None:
    """The first time, it asks where the site is."""
    site = str(preferences().value(SITE, ""))
    _copy(host, site) if site else _ask(host)


def open_link(host: Host, address: str) -> None:
    """Nothing is fetched, so a link that only names a teacher's own file cannot be opened."""
    catalogue = Catalogue()
    try:
        link = links.parse(address)
        if link.scene:
            host.scene_offered.emit(link.scene, "Linked scene")
        elif steps := {str(number): steps for number, (_, steps) in enumerate(step_titles(), 1)}.get(
            link.lesson
        ):
            if link.step > len(steps):
                raise InputError(f"Lesson {link.lesson} has no step {link.step:,}: the last is {len(steps)}.")
            host.open_step(link.lesson, link.step - 1)
        elif link.name in catalogue.examples:
            entry = catalogue.entry(link.name)
            host.scene_offered.emit(entry.scene(), entry.title)
        else:
            raise InputError("This link holds no scene. Open it in a browser, and download the scene there.")
    except InputError as error:
        host.banner.warn(str(error))
