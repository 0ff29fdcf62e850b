"""Shows the progress of a job that the user waits for."""

from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout

from svmviz.live.events import Timer
from svmviz.live.job import Job, Progress, Work
from svmviz.live.jobs import Done, Failed
from svmviz.ui import dialogs
from svmviz.ui.host import Host
from svmviz.ui.widgets import ElidedLabel, ProgressBar, named

DELAY_SECONDS = 0.4  # work that ends sooner shows no dialog


class ProgressDialog(QDialog):
    def __init__(self, host: Host, title: str, job: Job, cancellable: bool) -> None:
        super().__init__(host)
        named(self, "progress").setWindowTitle("svmviz")
        self.setMinimumWidth(380)
        self._bar = ProgressBar(busy=True)
        layout = QVBoxLayout(self)
        layout.addWidget(ElidedLabel(title))
        layout.addWidget(self._bar)
        if cancellable:
            buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
            buttons.rejected.connect(self.reject)
            self.rejected.connect(job.cancel)
            layout.addWidget(buttons)
        job.progressed.connect(self._show_share)
        job.ended.connect(self.hide)
        job.ended.connect(self.deleteLater)

    def _show_share(self, progress: Progress) -> None:
        self._bar.show_share(progress.share)


def run_with_progress(
    host: Host, title: str, work: Work, done: Done, failed: Failed | None = None, queue: str = ""
) -> Job:
    """A failure is shown in a message box by default. A job in a queue has no Cancel button."""
    job = host.document.jobs.submit(work, done, failed or partial(dialogs.complain, host), queue=queue)
    dialog = partial(ProgressDialog, host, title, job, cancellable=not queue)
    timer = Timer(host.document.loop, DELAY_SECONDS, lambda: dialog().show())
    timer.start()
    job.ended.connect(timer.stop)
    return job
