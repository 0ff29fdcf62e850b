import json
from pathlib import Path

import pytest

from svmviz.cli import main

# Classes at 0, 2 and 6 on a line, and a test point of the last that lies by the first.
SAMPLE = str(Path(__file__).parents[1] / "files" / "scenes" / "three-classes.svmviz")


def test_json_lists_each_machine(capsys):
    assert main(["fit", SAMPLE, "--json", "--multiclass", "ovo"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["classes"], found["support"]) == (["low", "middle", "high"], [0, 1, 2])
    assert (found["w"], found["alpha"], found["training_error"]) == (None, None, 0)
    machines = found["machines"]
    assert [machine["points"] for machine in machines] == [[0, 1], [0, 2], [1, 2]]
    assert [machine["margin"] for machine in machines] == pytest.approx([1, 3, 2])
    assert machines[2]["classes"] == ["middle", "high"]


def test_the_report_names_the_machines_and_counts_the_test_error(capsys):
    assert main(["fit", SAMPLE, "--multiclass", "ovo"]) == 0
    report = capsys.readouterr().out
    assert "low against high: optimal, 2 support vectors, margin 3," in report
    assert "100.00% (1 of 1)" in report


def test_a_machine_with_no_hard_margin_is_named(capsys):
    assert main(["fit", SAMPLE, "-C", "inf"]) == 1
    assert "middle against the rest" in capsys.readouterr().err
