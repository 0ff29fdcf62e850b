"""The widgets of the model's settings."""

from svmviz.live.document import Document
from svmviz.ui.control_panel import ControlPanel
from svmviz.views.settings import SettingsControls


class Controls(ControlPanel):
    def __init__(self, document: Document, settings: SettingsControls | None = None) -> None:
        self.settings = settings or SettingsControls(document)
        super().__init__(document, self.settings.controls)
        self.settings.changed.connect(self.refresh)
        self.refresh()
