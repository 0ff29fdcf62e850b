"""A document on a loop with no threads, as in a browser."""

import threading

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.draw.style import Style
from svmviz.live.document import Document
from svmviz.live.polled_loop import PolledLoop
from svmviz.scene.generators import opening
from svmviz.views.plane.main_plane import MainPlane


@pytest.fixture
def document():
    document = Document(opening(), PolledLoop(has_threads=False), Style())
    document.plane = MainPlane(document)
    document.plane.request_figures()
    yield document
    document.close()


def test_the_newest_edit_is_solved(document):
    for C in (3, 0.01, 7):
        document.configure(C=C)
    assert not document.at_rest
    document.loop.run(lambda: document.at_rest, 60)
    points = document.scene.points
    peer = SVC(kernel="linear", C=7, tol=1e-9).fit(points.items, points.labels)
    np.testing.assert_allclose(document.solved.fit.decision, peer.decision_function(points.items), atol=1e-4)
    assert document.figure.fine


def test_an_endless_job_holds_up_neither_the_solver_nor_other_jobs(document):
    def endless():
        while True:
            yield None

    results = []
    job = document.jobs.submit(endless(), results.append, results.append)
    document.jobs.submit(lambda report: threading.current_thread(), results.append, results.append)
    document.configure(C=5)
    document.loop.run(lambda: document.at_rest and results, 60)
    assert results == [threading.current_thread()] and document.solved.scene.settings.C == 5 and job.busy
    job.cancel()
    document.loop.run(lambda: document.loop.seconds_to_next > 60, 60)
    assert document.loop.seconds_to_next > 60
