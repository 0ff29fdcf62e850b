"""SVMVIZ_WALK=5000 makes the walk that long, and SVMVIZ_WALK_SEED takes another way."""

import gc
import os
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QObject

from svmviz.files import scene_format
from svmviz.live.jobs import POOL_THREADS
from svmviz.views.registry import all_views
from tests.ui.walk import Walk

STEPS = int(os.environ.get("SVMVIZ_WALK", "300"))
LONG = 3000


def size(window):
    gc.collect()
    statm = Path("/proc/self/statm")
    megabytes = int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20 if statm.exists() else 0
    return len(window.findChildren(QObject)), threading.active_count(), megabytes


@pytest.mark.timeout(max(300, STEPS))
def test_a_random_walk_raises_nothing_and_rests_on_the_cold_solution(app, caplog, monkeypatch, tmp_path):
    walk, threads = Walk(app, int(os.environ.get("SVMVIZ_WALK_SEED", "0"))), threading.active_count()
    monkeypatch.chdir(tmp_path)  # the walk may type a name into a dialog that saves a file
    report = sys.excepthook
    monkeypatch.setattr(sys, "excepthook", lambda *error: (print("after", walk.trail[-16:]), report(*error)))
    sizes = []
    if STEPS >= LONG:
        walk.visit_everything()
    try:
        for _ in range(5):
            walk.go(STEPS // 5)
            sizes.append(size(app.window))
        while walk.visited != set(all_views()):
            walk.open_view()
            walk.dismiss()
        walk.rest()
    except AssertionError:
        if walk.compared:
            scene_format.save(walk.compared, tmp_path / "compared.svmviz")
            print("The scene that was last compared is in", tmp_path)
        raise
    finally:
        print(
            "last steps:",
            walk.trail[-24:],
            "\n(Qt objects, threads, MB):",
            sizes,
            "comparisons:",
            walk.comparisons,
        )
    assert not caplog.records and walk.comparisons >= STEPS // 100
    # The background thread and the pool are all the threads that a window starts besides the solver's.
    assert max(count for _, count, _ in sizes) <= threads + 1 + POOL_THREADS
    if STEPS >= LONG:  # the first two fifths fill the caches and the undo history
        assert sizes[-1][0] < 1.1 * sizes[1][0] and sizes[-1][2] <= 1.1 * sizes[1][2]
