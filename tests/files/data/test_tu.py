from collections import Counter

import pytest

from svmviz.engine.data.items import Graph
from svmviz.errors import InputError
from svmviz.files.data.tu import is_tu, read_tu

GOOD = {
    "A": "1, 2\n2, 1\n3, 4\r\n5,4\n\n",
    "graph_indicator": "1\n1\n2\n2\n2\n",
    "graph_labels": "\ufeff1\n-1\n",
    "node_labels": "0\n7\n1\n1\n2\n",
}


def write(folder, **changes):
    for part, text in (GOOD | changes).items():
        if text is not None:
            (folder / f"my_set_{part}.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def test_the_folder_and_each_file_give_the_graphs(tmp_path):
    expected = [Graph((0, 7), ((0, 1),), "my_set 1"), Graph((1, 1, 2), ((0, 1), (1, 2)), "my_set 2")]
    for path in (write(tmp_path), *tmp_path.iterdir()):
        items, labels, notes = read_tu(path)
        assert is_tu(path)
        assert (items.tolist(), labels, notes) == (expected, ["1", "-1"], [])


def test_a_lone_table_is_no_tu_set(tmp_path):
    (tmp_path / "group_A.txt").write_text("1, 2\n")
    assert not is_tu(tmp_path / "group_A.txt")
    assert not is_tu(tmp_path / "absent")


def test_what_is_absent_or_unused_is_noted(tmp_path):
    items, _, notes = read_tu(write(tmp_path, node_labels=None, edge_labels="0\n"))
    assert items[0].labels == (0, 0)
    assert "edge_labels.txt was not used" in notes[0]
    assert "same label" in notes[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"A": "1, 2\n1, x\n"}, "A.txt, line 2: expected two node numbers"),
        ({"A": "0, 1\n"}, "line 1: there is no node 0"),
        ({"A": "1, 6\n"}, "line 1: there is no node 6"),
        ({"A": "\n2, 3\n"}, "line 2: nodes 2 and 3 are in different graphs"),
        ({"A": b"\xff\xfe\0"}, "A.txt is not"),
        ({"graph_indicator": "1\n3\n"}, "indicator.txt, line 2: there is no graph 3"),
        ({"graph_labels": "1\n2\n1\n"}, "nodes for 2 graphs, but 3"),
        ({"graph_labels": None}, "graph_labels.txt is missing"),
        ({"graph_labels": ""}, "is empty"),
        ({"node_labels": "1\n"}, "1 labels, but there are 5 nodes"),
    ],
)
def test_a_bad_file_is_named(tmp_path, change, words):
    with pytest.raises(InputError, match=words):
        read_tu(write(tmp_path, **change))


def test_progress_rises_to_one(tmp_path):
    shares = []
    read_tu(write(tmp_path), shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_mutag(data):
    items, labels, _ = read_tu(data / "MUTAG")
    assert Counter(labels) == {"1": 125, "-1": 63}
    assert sum(len(graph.labels) for graph in items) == 3371
    assert sum(len(graph.edges) for graph in items) == 3721
