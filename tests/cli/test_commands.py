import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from svmviz.cli import commands, main
from svmviz.engine.settings import Settings
from svmviz.files import scene_format
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

ROOT = Path(__file__).parents[2]
SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1]]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("easy.csv").write_text("a,b,label\n0,0,0\n0,1,0\n2,0,1\n2,1,1\n")
    Path("xor.csv").write_text("a,b,label\n0,0,no\n1,1,no\n0,1,yes\n1,0,yes\n")
    names = {"class_names": ("\x1b[2Jlow", "high\r\n"), "feature_names": ("\x9b31m", "Größe")}
    scene = Scene(
        Points.of(SQUARE, [0, 0, 1, 1], grades=[0, 0, 1, 1]), Settings(kernel="linear", C=math.inf), **names
    )
    scene_format.save(scene, "mine.svmviz")


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def fitted(capsys, line, status=0):
    assert main(["fit", *line.split(), "--json"]) == status
    return json.loads(capsys.readouterr().out, parse_constant=refuse)


def test_json_has_the_model(capsys):
    found = fitted(capsys, "easy.csv --kernel linear -C inf --coef0 -1e-3")
    assert (found["status"], found["n"], found["classes"], found["training_error"]) == (
        "optimal",
        4,
        [0, 1],
        0,
    )
    numbers = [*found["w"], found["b"], found["margin"], found["primal"], found["dual"], sum(found["alpha"])]
    assert numbers == pytest.approx([1, 0, -1, 1, 0.5, 0.5, 1], abs=1e-6)
    assert found["support"] == [index for index, alpha in enumerate(found["alpha"]) if alpha > 0]


def test_json_has_null_for_what_does_not_exist(capsys):
    found = fitted(capsys, "xor.csv --kernel linear -C inf", status=1)
    assert (found["status"], found["b"], found["alpha"]) == ("not_separable", None, [None] * 4)
    found = fitted(capsys, "xor.csv --kernel linear")
    assert (found["w"], found["margin"], found["classes"]) == ([0, 0], None, ["no", "yes"])


def test_a_scene_has_its_own_settings_until_told_otherwise(capsys):
    assert fitted(capsys, "mine.svmviz")["margin"] == pytest.approx(1)
    assert fitted(capsys, "mine.svmviz -C 0.125")["margin"] == pytest.approx(2)
    assert len(fitted(capsys, "mine.svmviz --task rank")["pairs"]) == 4
    found = fitted(capsys, "mine.svmviz --task regress -C 1 --epsilon 0.25")
    assert (found["classes"], found["primal"]) == (None, pytest.approx(1))


def test_the_report_keeps_control_characters_from_the_terminal(capsys):
    assert main(["fit", "mine.svmviz"]) == 0
    report = capsys.readouterr().out
    assert all(line.isprintable() for line in report.split("\n"))
    for part in (r"\x1b[2Jlow", "Größe", "hard margin", "1 on each side", "0.00% (0 of 4)"):
        assert part in report


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "FILE"),
        ("fit absent.csv", "absent.csv"),
        ("fit easy.csv -C -1e3", "C must be greater than 0"),
        ("fit easy.csv -C nan", "NaN"),
        ("fit easy.csv -C one", "'one' is not a number"),
        ("fit easy.csv --kernel rfb", "no kernel named 'rfb'"),
        ("fit easy.csv --loss logistic", "needs the sgd solver"),
        ("fit easy.csv --colour red", "--colour"),
        ("fit mine.svmviz --label a", "mine.svmviz is a scene"),
        ("render easy.csv -o figure.jpg", ".png, .svg or .pdf"),
        ("render easy.csv -o figure.png --size 0x9", "WxH"),
        ("render easy.csv -o absent/figure.png", "no folder absent"),
        ("absent.csv", "absent.csv"),
        ("--gamma 0", "gamma must be greater than 0"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(capsys, line, cause):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_ctrl_c_is_no_traceback(capsys, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(commands, "train", interrupted)
    assert main(["fit", "mine.svmviz"]) == 130
    assert capsys.readouterr().err == "Interrupted.\n"


def run(*arguments, stdout=subprocess.PIPE, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {"PYTHONPATH": str(ROOT), **variables}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True)


def test_an_ascii_console_gets_a_readable_report():
    result = run("-m", "svmviz", "fit", "mine.svmviz", PYTHONIOENCODING="ascii")
    assert (result.returncode, result.stderr) == (0, "")
    assert "(1/|w|)" in result.stdout


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe otherwise")
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    result = run("-m", "svmviz", "fit", "mine.svmviz", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_one_sentence_points_to_fit():
    result = run(ROOT / "main.py", "easy.csv")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no display" in result.stderr
    assert "svmviz fit" in result.stderr
    assert "RuntimeError: There is no display" in run("-c", "import svmviz; svmviz.show()").stderr


def test_the_report_says_when_alpha_is_not_unique(capsys):
    found = fitted(capsys, "easy.csv --kernel linear -C inf")
    assert (found["on_margin"], found["unique"]) == ([0, 1, 2, 3], False)
    assert fitted(capsys, "easy.csv")["unique"] is True
    assert main(["fit", "easy.csv", "--kernel", "linear", "-C", "inf"]) == 0
    assert "4 points lie on the margin; α is not unique" in capsys.readouterr().out


def test_the_window_opens_without_the_file_readers():
    code = "import sys, svmviz.cli.window, svmviz.ui.app; "
    code += "sys.exit(bool({'svmviz.files.data', 'numpy.polynomial'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0
