"""The form that writes a static site, and previews it."""

import tempfile
import threading
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QListWidget, QPushButton

from svmviz.files import links, scene_format
from svmviz.live.job import Job, Report
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.layouts import STRETCH, hbox, vbox
from svmviz.ui.progress_dialog import run_with_progress
from svmviz.ui.widgets import Label, describe, named, set_tone
from svmviz.web.site.build import build
from svmviz.web.site.preview import Preview

_KINDS = ["Scenes and lessons (*.svmviz *.toml)", "All files (*)"]
_ABOUT = (
    "This writes a folder for any web host. Students get the plane, the views and all the lessons in their "
    "browser, with no install. The first time, it downloads about 15 MB."
)


class PublishForm(QDialog):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._host = host
        self.job: Job | None = None
        self._server: Preview | None = None
        self._written: Path | None = None
        self.files = named(QListWidget(), "publish_files")
        self.with_scene = named(QCheckBox("The present scene, as"), "publish_scene")
        self.scene_name = named(QLineEdit(host.suggest_path(scene_format.SUFFIX).stem), "publish_name")
        self.folder = named(QLineEdit(placeholderText="A new folder, or an earlier site"), "publish_folder")
        self.message = named(Label(wrap=True), "publish_message")
        self._buttons = {}
        for name, title, run in (
            (
                "add",
                "Add…",
                lambda: dialogs.choose_file(self, _KINDS, lambda path: self.files.addItem(str(path))),
            ),
            ("remove", "Remove", lambda: self.files.takeItem(self.files.currentRow())),
            ("choose", "Choose…", self._choose_folder),
            ("preview", "Preview in the browser", self._preview),
            ("close", "Close", self.hide),
            ("run", "Publish", self._run),
        ):
            self._buttons[name] = named(QPushButton(title, autoDefault=name == "run"), f"publish_{name}")
            self._buttons[name].clicked.connect(run)
        self.folder.textChanged.connect(self._enable_buttons)
        host.closed.connect(self._stop_server)
        self.setWindowTitle("Publish")
        self._lay_out()
        self._enable_buttons()
        self.resize(600, 340)

    def _lay_out(self) -> None:
        describe(self.files, "Your own scenes and lessons")
        describe(self.scene_name, "The scene's name on the site")
        describe(self.folder, "Folder", self.folder.placeholderText())
        buttons, form = self._buttons, QFormLayout()
        form.addRow("Your files", hbox((self.files, 1), vbox(buttons["add"], buttons["remove"], STRETCH)))
        form.addRow("", hbox(self.with_scene, (self.scene_name, 1)))
        form.addRow("Folder", hbox((self.folder, 1), buttons["choose"]))
        last = hbox(buttons["preview"], STRETCH, buttons["close"], buttons["run"])
        self.setLayout(vbox(Label(_ABOUT, "muted", wrap=True), form, self.message, last))

    def _enable_buttons(self) -> None:
        self._buttons["run"].setEnabled(bool(self.folder.text().strip()))
        self._buttons["preview"].setEnabled(self._written is not None)

    def _choose_folder(self) -> None:
        dialogs.choose_folder(self, lambda path: self.folder.setText(str(path)), "Choose the site's folder")

    def _tell(self, text: str, tone: str = "warning") -> None:
        self.message.setText(text)
        set_tone(self.message, tone)

    def _run(self) -> None:
        folder = Path(self.folder.text().strip()).expanduser()
        paths = [Path(self.files.item(row).text()) for row in range(self.files.count())]
        scene = self._host.workspace.scene_to_save() if self.with_scene.isChecked() else None
        name = "".join(letter if letter.isalnum() else " " for letter in self.scene_name.text()).strip()
        notes: list[str] = []

        def work(report: Report) -> None:
            with tempfile.TemporaryDirectory() as scratch:
                if scene:
                    paths.append(Path(scratch, f"{name[:60] or 'Scene'}{scene_format.SUFFIX}"))
                    scene_format.save(links.for_sharing(scene), paths[-1])
                build(paths, folder, report, notes.append)

        def done(_: None) -> None:
            self._written = folder
            self._tell(
                " ".join([f"Wrote the site into {folder}. Upload the whole folder to a web host.", *notes]),
                "",
            )
            self._enable_buttons()

        self._tell("")
        self.job = run_with_progress(self._host, "Building the site…", work, done, self._tell)

    def _preview(self) -> None:
        assert self._written is not None
        self._stop_server()
        self._server = Preview(self._written)
        threading.Thread(target=self._server.serve_forever, name="svmviz-preview", daemon=True).start()
        self._tell(f"The preview is at {self._server.address} on this computer, until svmviz closes.", "")
        QDesktopServices.openUrl(QUrl(self._server.address))

    def _stop_server(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None
