import numpy as np

from svmviz.scene import edits, history
from svmviz.scene.generators import opening
from svmviz.scene.history import History


def test_a_gesture_that_ends_where_it_began_is_no_step():
    past = History(opening())
    for C in (2.0, 5.0, 1.0):
        past.push(edits.configure(past.scene, C=C), "C", gesture=True)
    past.end_gesture()
    assert past.undo_label is None


def test_a_new_edit_drops_what_was_undone():
    past = History(opening())
    past.push(edits.configure(past.scene, C=2.0), "first")
    past.travel(-1)
    past.push(edits.configure(past.scene, C=3.0), "second", replaces_data=True)
    assert past.redo_label is None and past.undo_label == "second"
    assert past.travel(-1) and past.scene == opening()


def test_memory_is_bounded_by_the_columns_that_differ(monkeypatch):
    past = History(opening())
    monkeypatch.setattr(history, "MAX_BYTES", 20 * past.scene.points.items.nbytes)
    for _ in range(100):
        past.push(edits.shift(past.scene, [0], np.ones(2)), "move")
    steps = 0
    while past.undo_label:
        past.travel(-1)
        steps += 1
    assert 10 < steps < 20
