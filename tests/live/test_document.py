"""The document and its jobs on an asyncio loop, with no Qt."""

import asyncio
import subprocess
import sys
import threading

import pytest

from svmviz.draw.viewport import Viewport
from svmviz.errors import InputError
from svmviz.live.document import Document
from svmviz.live.events import EventLoop, Signal
from svmviz.live.job import Progress
from svmviz.live.jobs import WRITES, LatestJob
from svmviz.scene.generators import opening


class AsyncioLoop(EventLoop):
    has_threads = True

    def __init__(self):
        self.loop = asyncio.new_event_loop()

    def call_soon(self, callback):
        self.loop.call_soon_threadsafe(callback)

    def call_later(self, seconds, callback):
        return self.loop.call_later(seconds, callback).cancel

    def run_until(self, condition):
        async def wait():
            while not condition():
                await asyncio.sleep(0.002)

        self.loop.run_until_complete(asyncio.wait_for(wait(), 200))


@pytest.fixture
def document():
    document = Document(opening(), AsyncioLoop())
    yield document
    document.close()
    document.loop.loop.close()


def test_the_document_imports_no_qt():
    code = "import sys, svmviz.live.recomputation; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_edit_is_solved_and_undone(document):
    before = document.scene
    document.set_viewport(Viewport((-3, 3, -3, 3), 200, 200))
    document.configure(gesture=True, C=5.0)
    document.loop.run_until(lambda: document.at_rest and not document.history.in_gesture)
    assert document.solved.fit.settings.C == 5.0
    document.undo()
    assert document.scene == before


def test_a_generator_gives_partial_results_and_then_its_result(document):
    seen = []

    def steps():
        yield Progress(0.5, "half")
        while not seen:
            yield None
        return "all"

    document.jobs.submit(steps(), seen.append, pytest.fail).progressed.connect(seen.append)
    document.loop.run_until(lambda: not document.jobs.busy)
    assert seen == [Progress(0.5, "half"), "all"]


def test_only_the_newest_job_is_delivered_and_on_the_loops_thread(document):
    def refuse(_):
        raise InputError("The cause.")

    seen = []
    latest = LatestJob(document.jobs, None, lambda text: seen.append((text, threading.current_thread())))
    latest.submit(lambda _: "old", seen.append)
    latest.submit(refuse, seen.append)
    document.loop.run_until(lambda: not document.jobs.busy)
    assert seen == [("The cause.", threading.current_thread())]


def test_writes_keep_their_order_and_outlast_closing(document):
    written = []
    for index in range(200):
        document.jobs.submit(lambda _, index=index: written.append(index), print, print, queue=WRITES)
    document.close()
    assert written == list(range(200))


def test_a_connection_ends_with_its_receiver(document):
    class Receiver:
        def slot(self):
            calls.append(1)

    calls, receiver, signal = [], Receiver(), Signal(document.loop)
    signal.connect(receiver.slot)
    signal.emit()
    del receiver
    signal.emit()
    assert calls == [1]
