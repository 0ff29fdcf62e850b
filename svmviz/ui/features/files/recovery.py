"""Restores the unsaved work of windows that crashed."""

import time
from collections.abc import Callable

from svmviz import errors
from svmviz.files.autosave import Slot, orphans
from svmviz.scene.scene import Scene
from svmviz.ui import dialogs
from svmviz.ui.features.files.origin import Origin
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host
from svmviz.ui.progress_dialog import run_with_progress


def _restore(host: Host, slot: Slot, here: bool) -> None:
    def loaded(scene: Scene) -> None:
        target = host if here and not SaveController.of(host).modified else host.open_window()
        controller = SaveController.of(target)
        controller.offer(scene, Origin(**slot.title._asdict()), "recovery")
        controller.autosaver.adopt(slot)
        target.banner.notify("Your unsaved work is back. Save it to keep it.")

    def failed(text: str) -> None:
        slot.release()
        dialogs.complain(host, f"The unsaved work in {slot.path} could not be restored. {text}")

    if opener := host.openers.get(slot.path.suffix):
        try:
            opener(slot.path)
        except errors.EXPECTED as error:
            failed(errors.sentence(error))
        else:
            SaveController.of(host).adopt_other(slot)
        return
    run_with_progress(
        host, f"Restoring {slot.title.name}…", lambda _: slot.load(), loaded, failed, queue="recovery"
    )


def offer(host: Host, here: bool, then: Callable[[], object] = lambda: None) -> bool:
    """Returns whether there was any. With `here` the newest may take this window; the others get their own.

    It asks first, since the work itself may be what caused the crash.
    """
    slots = orphans(host.openers)
    newest_scene = next((slot for slot in slots if slot.path.suffix not in host.openers), None)
    if not slots:
        then()
        return False

    def answer(action: Callable[[Slot], object]) -> Callable[[], None]:
        def run() -> None:
            for slot in slots:
                action(slot)
            then()

        return run

    lines = [
        f"{slot.title.name}, from {time.strftime('%d %B, %H:%M', time.localtime(slot.saved_at))}"
        for slot in slots
    ]
    listed = "\n".join(lines[:8] + [f"and {len(lines) - 8} more"] * (len(lines) > 8))
    answers = {
        "&Restore": answer(lambda slot: _restore(host, slot, here and slot is newest_scene)),
        "&Discard": answer(Slot.discard),
        "Not now": answer(Slot.release),
    }
    dialogs.ask(host, "recovery", f"svmviz ended with unsaved work. Restore it?\n\n{listed}", answers)
    return True
