"""The choice of kernel: a name from the list, or a typed expression with its mistake or its validity."""

from collections.abc import Iterator
from dataclasses import dataclass

from svmviz.engine.kernels.build import check_kernel, choices
from svmviz.engine.kernels.syntax import ExpressionError
from svmviz.engine.training.parameters import PARAMETERS
from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.live.events import Signal
from svmviz.scene import edits
from svmviz.scene.preprocessed import training_features
from svmviz.scene.setting_controls import EXPRESSION_HELP, kernel_options
from svmviz.views.controls import Choice, Control, Note, TextBox, options

EXPRESSION = "expression…"
CONTEXT = 28  # characters of an expression that are quoted round a mistake


@dataclass(frozen=True)
class _Draft:
    """What the user is writing. It lasts for as long as the scene has this kernel."""

    kernel: str
    text: str
    message: str = ""
    is_refused: bool = False
    selection: tuple[int, int] | None = None


def _excerpt(text: str, start: int, end: int) -> Note:
    """The part of the text round a mistake, which is marked. A gap is marked as a blank."""
    wrong = text[start:end] or " "
    wrong = wrong if len(wrong) <= CONTEXT - 8 else wrong[: CONTEXT - 9] + "…"
    before, after, width = text[:start], text[end:], CONTEXT - len(wrong)
    behind = min(len(after), max(width // 3, width - len(before)))
    before = before if len(before) <= width - behind else "…" + before[behind - width + 1 :]
    after = after if len(after) <= behind else after[: behind - 1] + "…"
    marked = len(before), len(before) + len(wrong)
    return Note("expression_mistake", before + wrong + after, "", "", marked, new_line=True)


class KernelChoice:
    def __init__(self, document: Document) -> None:
        self.changed = Signal(document.loop)
        self._document = document
        self._draft: _Draft | None = None
        self._validity = ""  # it stays until the next fit, so that the controls below hold still in a sweep
        document.figure_changed.connect(self._follow_figure)

    def choice(self) -> Choice:
        scene = self._document.scene
        offered, refusals = kernel_options(scene)
        return Choice(
            "kernel",
            "Kernel",
            PARAMETERS["kernel"].explanation,
            EXPRESSION if self._is_typed() else scene.settings.kernel,
            options(offered | {EXPRESSION: EXPRESSION_HELP}, refusals),
            self._choose,
            bold=True,
            new_line=True,
            grows=True,
        )

    def expression(self) -> Iterator[Control]:
        """The box and its messages, unless the kernel is one from the list."""
        if not self._is_typed():
            return
        kernel = self._document.scene.settings.kernel
        draft = self._draft or _Draft(kernel, kernel)
        about = "expression", "Kernel expression", EXPRESSION_HELP
        yield TextBox(
            *about,
            draft.text,
            self._enter,
            selection=draft.selection,
            labelled=False,
            new_line=True,
            grows=True,
        )
        if draft.is_refused and draft.selection:
            yield _excerpt(draft.text, *draft.selection)
        if verdict := draft.message or self._validity:
            tone = "warning" if draft.is_refused else "muted"
            yield Note("expression_verdict", verdict, "", tone, new_line=True, grows=True)

    def _is_typed(self) -> bool:
        scene = self._document.scene
        if self._draft and self._draft.kernel != scene.settings.kernel:
            self._draft = None
        return bool(self._draft) or scene.settings.kernel not in choices(scene.points.kind)

    def _follow_figure(self) -> None:
        outcome = self._document.outcome
        is_present = outcome.scene.settings.kernel == self._document.scene.settings.kernel
        if is_present and (outcome.fit or outcome.hint) and self._is_typed():
            verdicts = ("Not known to be a valid kernel.", "Valid by construction.")
            validity = verdicts[outcome.kernel.is_psd] if outcome.kernel else ""
            if validity != self._validity:
                self._validity = validity
                self.changed.emit()

    def _choose(self, name: str) -> None:
        kernel, self._draft, self._validity = self._document.scene.settings.kernel, None, ""
        if name == EXPRESSION:
            self._draft = _Draft(kernel, kernel, EXPRESSION_HELP, selection=(len(kernel), len(kernel)))
        else:
            self._document.configure(kernel=name)
        self.changed.emit()

    def _enter(self, typed: str) -> None:
        scene = self._document.scene
        try:
            kernel = edits.configure(scene, kernel=typed).settings.kernel.strip()
            if scene.points.kind == "numbers":
                check_kernel(typed, "numbers", training_features(scene).shape[1])
        except InputError as error:
            place = (error.start, error.end) if isinstance(error, ExpressionError) else None
            message = f"{error} The last good kernel stays."
            self._draft = _Draft(scene.settings.kernel, typed, message, True, place)
        else:
            self._draft = _Draft(kernel, kernel)
            self._document.configure(kernel=kernel)
            self._follow_figure()
        self.changed.emit()
