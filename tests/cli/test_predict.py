"""--test and `svmviz predict`."""

import csv
import json

import pytest

from svmviz.cli import main
from svmviz.engine.settings import Settings
from svmviz.files import scene_format
from svmviz.files.data import Choices, prepared_scene, read, to_scene

TRAIN = "id,a,b,kind\n" + "".join(f"r{n},{n / 4},{n % 3 / 2},{'pq'[n > 9]}\n" for n in range(20))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text(TRAIN + "r20,0.1,0.5,\n")
    (tmp_path / "new.csv").write_text("b;id;a;kind\n0,5;n1;4,5;q\n1;n2;0,25;q\n")

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


def saved(separator=";"):
    with open("out.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def test_a_test_file_gives_the_test_error(run):
    report = json.loads(run("fit", "train.csv", "--test", "new.csv", "--json").out)
    assert (report["n"], report["test_error"]) == (20, 0.5)
    assert "test_error" not in json.loads(run("fit", "train.csv", "--json").out)


def test_predictions_stand_beside_the_columns_with_probabilities(run):
    run("predict", "train.csv", "--probability", "new.csv", "-o", "out.csv")
    first, second = saved()
    assert list(first) == ["b", "id", "a", "kind", "prediction", "f", "probability of p", "probability of q"]
    assert [first["id"], first["prediction"], second["prediction"]] == ["n1", "q", "p"]
    assert first["probability of q"] > "0,5" > second["probability of q"] > "0,"


def test_saved_predictions_are_no_features_when_the_file_is_trained_on(run):
    run("predict", "train.csv", "train.csv", "--probability", "-o", "out.csv")
    report = json.loads(run("fit", "out.csv", "--scale", "none", "--json").out)
    assert (report["features"], report["classes"]) == (["a", "b"], ["p", "q"])


def test_csv_is_not_written_under_the_name_of_a_workbook(run):
    assert "use out.csv" in run("predict", "train.csv", "new.csv", "-o", "out.xlsx", status=2).err


def test_a_scene_predicts_and_is_tested_like_its_file(run):
    scene_format.save(prepared_scene(read("train.csv"), Choices(), {})[0], "a.svmviz")
    run("predict", "train.csv", "new.csv", "-o", "out.csv")
    expected = saved()
    assert "Added 2 test" in run("predict", "a.svmviz", "new.csv", "--test", "new.csv", "-o", "out.csv").err
    assert saved() == expected


def test_a_scene_fills_the_gaps_of_the_rows_that_it_left_out(run, tmp_path):
    (tmp_path / "gaps.csv").write_text(TRAIN + "r20,,0.5,q\n")
    scene_format.save(to_scene(read("gaps.csv"), Choices(), Settings())[0], "a.svmviz")
    assert json.loads(run("fit", "a.svmviz", "--missing", "median", "--json").out)["n"] == 21


def test_with_no_second_file_the_rows_with_no_label_are_predicted(run):
    run("predict", "train.csv", "-o", "out.csv")
    assert [(row["id"], row["prediction"]) for row in saved(",")] == [("r20", "p")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict train.csv new.csv -o new.csv", "one of the files that are read"),
        ("predict new.csv -o out.csv --label a", "Every row of new.csv has a label"),
        ("predict train.csv new.csv -o work.svmviz", "the name of a scene"),
        ("fit train.csv --test-labels new.csv", "needs --test"),
    ],
)
def test_refusals(run, arguments, message):
    assert message in run(*arguments.split(), status=2).err


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("predict train.csv new.csv -o work.svmviz", '{"svmviz": 2}', "is a scene"),
        ("predict train.csv new.csv -o renamed.csv", '{"svmviz": 2}', "is a scene"),
        ("predict train.csv new.csv -o notes.md", "# Notes", "another kind"),
        ("render train.csv --test rows.png -o rows.png", TRAIN, "files that are read"),
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_kind(run, tmp_path, arguments, content, message):
    (path := tmp_path / arguments.split()[-1]).write_text(content)
    assert message in run(*arguments.split(), status=2).err and path.read_text() == content


def test_infinity_is_a_gap_that_is_filled_and_stays_as_written(run, tmp_path):
    found = {}
    for gap in ("NA", "Inf"):
        (tmp_path / "train.csv").write_text(TRAIN + f"r20,{gap},0.5,q\n")
        assert json.loads(run("fit", "train.csv", "--json").out)["n"] == 21
        notes = run("predict", "train.csv", "train.csv", "-o", "out.csv").err
        found[gap] = [float(row["f"]) for row in saved(",")]
        assert saved(",")[-1]["a"] == gap
    assert found["NA"] == found["Inf"] and "Took infinity in a for a gap: line 22." in notes
    scene_format.save(prepared_scene(read("train.csv"), Choices(), {})[0], "saved.svmviz")
    assert json.loads(run("fit", "saved.svmviz", "--json").out)["n"] == 21
    assert json.loads(run("fit", "train.csv", "--missing", "drop", "--json").out)["n"] == 20


def test_no_output_replaces_the_key_of_a_homework(run, tmp_path):
    run("sheets", "--count", 1, "--problems", 1, "-o", "homework")
    for name, command in (("answers.csv", ["predict", "train.csv"]), ("key.pdf", ["handout", 2])):
        before = (path := tmp_path / "homework" / name).read_bytes()
        assert "belongs to the homework" in run(*command, "-o", path, status=2).err
        assert path.read_bytes() == before


def test_a_label_with_a_trailing_zero_comes_back_as_written(tmp_path):
    (table := tmp_path / "versions.csv").write_text("a,b,kind\n0,0,1.10\n0,1,1.10\n2,0,1.2\n2,1,1.2\n")
    out = tmp_path / "out.csv"
    assert main(["predict", str(table), str(table), "-o", str(out)]) == 0
    predicted = [line.split(",")[3] for line in out.read_text("utf-8-sig").splitlines()[1:]]
    assert predicted == ["1.10", "1.10", "1.2", "1.2"]
