"""Each command of docs/exercises.md prints the published figures that stand under it."""

import re
from pathlib import Path

import pytest

from svmviz.cli import main

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
OUTPUTS = dict(re.findall(r"^\$ svmviz (.*)\n((?:[^$`].*\n)+)", PAGE, re.MULTILINE))


def test_every_command_has_an_output():
    assert len(OUTPUTS) == PAGE.count("$ svmviz") > 0


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_command_prints_what_the_page_says(command, data, monkeypatch, capsys):
    monkeypatch.chdir(data)
    assert main(command.split()) == 0
    assert set(OUTPUTS[command].splitlines()) <= set(capsys.readouterr().out.splitlines())
