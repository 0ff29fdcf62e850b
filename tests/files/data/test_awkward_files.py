"""Files that were once misread, and the rows of a file to predict."""

import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from scipy.io import loadmat

import svmviz
from svmviz.cli import main
from svmviz.files import scene_format
from svmviz.files.data import Choices, add_test_points, prepared_scene, read, read_rows, read_text
from svmviz.files.exports.table import points_csv

FAULTS = Path(__file__).parent / "faults"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(FAULTS, tmp_path / "faults", copy_function=shutil.copyfile))

    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def predict(run):
    def predict(training, new, separator=","):
        if "\n" in new:
            Path("new.csv").write_bytes(new.encode())
        run(f"predict {training} {'new.csv' if chr(10) in new else new} -o out.csv")
        text = Path("out.csv").read_bytes().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))

    return predict


def column(rows, name="prediction"):
    return [row[name] for row in rows]


def f_of(rows):
    return [float(f.replace(",", ".")) for f in column(rows, "f")]


def test_a_file_to_predict_has_no_junk_rows(predict):
    rows = predict("plain.csv", "plain_new.csv")
    assert column(rows, "id") == ["r1", "#2", "", "r4", "//5", "Total"] and all(column(rows))
    clean = predict("plain.csv", "a,b\n1,2\n-1,2\n2,0\n3,1\n")
    assert f_of([rows[1], *rows[3:]]) == pytest.approx(f_of(clean))


@pytest.mark.parametrize(
    "text", ["My rows\n\nb;a\n;\n2;1,0\n", "NA,NA\n1,2\n", "# made today\n,\n1,2\n", "a,b,note\nNA\n1,2\n"]
)
def test_rows_stay_in_their_places(predict, text):
    rows = predict("plain.csv", text, ";" if ";" in text else ",")
    clean = predict("plain.csv", "a,b\n1,2\n")
    assert len(rows) == 2 and f_of(rows[1:]) == pytest.approx(f_of(clean))


def test_a_row_with_too_many_cells_is_refused(run):
    Path("new.csv").write_text("a,b\n1,2\n3,4\n1,5,2\n5,6\n")
    assert "line 4" in run("predict plain.csv new.csv -o out.csv", 2).err


@pytest.mark.parametrize("as_scene", [False, True])
def test_a_second_file_follows_the_first(predict, as_scene):
    scene_format.save(prepared_scene(read("thousands.tsv"), Choices(), {})[0], "a.svmviz")
    training = "a.svmviz" if as_scene else "thousands.tsv"
    rows = predict(training, "thousands_new.tsv", "\t")
    clean = predict(training, "km,age\n85000,3\n5000,4\n")
    assert column(rows, "km") == ["85.000", "5.000"] and len(set(column(rows))) == 2
    assert f_of(rows) == pytest.approx(f_of(clean)) and "," in rows[0]["f"]


def test_a_second_file_has_the_encoding_of_the_first(run):
    rows = "".join(f"{n % 3},{['Plzeň', 'Třebíč'][n % 2]},{'pq'[n % 2]}\n" for n in range(30))
    Path("a.csv").write_bytes(f"výška,město,label\n{rows}".encode("cp1250"))
    Path("b.csv").write_bytes("výška,město\n1,Plzeň\n".encode("cp1250"))
    assert "no training row" not in run("predict a.csv b.csv -o out.csv").err


@pytest.mark.parametrize(
    ("new", "texts"),
    [
        ("messages_new.csv", ["free cash", "at lunch", "win cash"]),
        ("messages_quoted.csv", ["win cash", "hello\n#free cash\nbye", "see you"]),
        ('text\nwin, free; cash\n\n"see\n\nyou"\n', ["win, free; cash", "", "see\n\nyou"]),
        ("free cash\nat lunch\n", ["free cash", "at lunch"]),
    ],
)
def test_texts_stay_whole(predict, new, texts):
    rows = predict("messages.csv", new)
    assert [row.get("text", row.get("column 1")) for row in rows] == texts and rows[0]["prediction"] == "spam"


@pytest.mark.parametrize("new", ["spaced_names_new.csv", "pulse.width,PulseMean\n1,0.5\n0.2,-1\n"])
def test_spaces_dots_and_underscores_in_names_match(predict, new):
    clean = predict("spaced_names.csv", "Pulse mean,Pulse width\n0.5,1\n-1,0.2\n")
    assert f_of(predict("spaced_names.csv", new)) == pytest.approx(f_of(clean))


def test_labels_come_back_as_written(predict):
    assert set(column(predict("padded_labels.csv", "padded_labels.csv"))) == {"001", "010", "100"}


@pytest.mark.parametrize(
    ("name", "option"), [("label_first_coded.data", "column 1"), ("dummies_label_middle.csv", "kind")]
)
def test_equally_likely_labels_are_asked_about(run, name, option):
    assert option in run(f"fit {name}", 2).err.partition("--label")[2]


def test_the_column_that_the_second_file_lacks_is_the_label(predict):
    rows = predict(
        "dummies_label_middle.csv", "len,wid,site_east,site_north,site_south\n0.8,4,TRUE,FALSE,0\n"
    )
    assert column(rows) == ["ant"]
    Path("a.csv").write_text("price,a,b\n" + "".join(f"{n * 10.5},{n / 3},{n % 7 / 3}\n" for n in range(30)))
    assert float(predict("a.csv", "a,b\n5,1\n")[0]["prediction"]) == pytest.approx(157, abs=15)


def test_true_and_false_are_1_and_0():
    scene = prepared_scene(read(FAULTS / "dummies_true_false.csv"), Choices(), {})[0]
    assert scene.points.items[0].tolist() == [0.84, 4.01, 1, 0, 0] and not scene.categories


def test_a_class_that_loses_all_its_rows_is_named(run):
    assert "No row of the class ash is left." in run("fit vanishing_class.csv --missing drop").err


def test_a_sparse_matrix_is_features_with_no_labels(run):
    X = scipy.sparse.load_npz("scipy_sparse.npz").toarray()
    assert "no labels" in run("fit scipy_sparse.npz", 2).err
    Path("y.txt").write_text("".join(f"{n % 2}\n" for n in range(len(X))))
    assert np.array_equal(svmviz.load("scipy_sparse.npz", labels="y.txt").X, X)
    assert json.loads(run("fit scipy_sparse.npz --task one_class --json").out)["n"] == len(X)


def test_a_trailing_comma_and_a_short_header():
    assert svmviz.load(FAULTS / "trailing_comma.arff").X[0].tolist() == [1, 2]
    found = svmviz.load(FAULTS / "short_header.data")
    assert (found.feature_names, found.X[0].tolist(), found.y[0]) == (
        ["WIDTH", "HEIGHT"],
        [1.84, 0.16],
        "SKY",
    )


def test_arrays_are_chosen_by_name(run):
    assert "--features (trainset or testset)" in run("fit other_names.mat", 2).err
    arrays = loadmat("other_names.mat")
    for choice in ({"features": ["testset"]}, {"label": "labels_test"}):
        found = svmviz.load("other_names.mat", **choice)
        assert np.array_equal(found.X, arrays["testset"]) and (found.y == arrays["labels_test"].ravel()).all()
    np.savez("a.npz", mass=[1.5, 2, 3], age=[4, 5.5, 6], sort=["p", "q", "p"])
    assert svmviz.load("a.npz", "sort", ["age", "mass"]).X[0].tolist() == [4, 1.5]


def test_results_are_left_out_when_a_file_is_opened_again(run, predict):
    Path("a.csv").write_text(Path("plain.csv").read_text().replace("a,b,", "a,f,", 1))
    for _ in range(2):
        predict("a.csv", "a.csv")
        Path("out.csv").replace("a.csv")
        assert json.loads(run("fit a.csv --json").out)["features"] == ["a", "f"]
    scene = prepared_scene(read("plain.csv"), Choices(task="one_class"), {})[0]
    export = points_csv(scene, svmviz.one_class(scene.points.items)._fit)
    again = prepared_scene(read_text(export, "t"), Choices(), {})[0]
    assert (again.settings.task, again.feature_names) == ("one_class", ("a", "b"))


def test_a_column_of_names_names_the_points():
    text = "point,x1,x2,label\nP,0,1,-1\nQ,1,0,-1\nR,2,3,1\nS,3,2,1\n"
    scene = prepared_scene(read_text(text, "t"), Choices(), {})[0]
    scene = add_test_points(scene, read_text("point,x1,x2,label\nT,5,5,1\n", "u"))[0]
    again = prepared_scene(read_text(points_csv(scene, None), "t"), Choices(), {})[0]
    assert scene.points.names.tolist() == again.points.names.tolist() == list("PQRST")


def test_rows_as_written(tmp_path):
    (tmp_path / "a.csv").write_text("Marks\n\nstudent;w;b\n#7;1,500;01\nTotal;2\n")
    rows = read_rows(tmp_path / "a.csv")
    assert rows[1:] == [(3, ["student", "w", "b"]), (4, ["#7", "1,500", "01"]), (5, ["Total", "2", ""])]


def test_csv_needs_no_library_that_a_browser_lacks():
    code = (
        "import sys; sys.modules.update(scipy=None, PIL=None, python_calamine=None)\n"
        "from svmviz.files import data\n"
        f"data.prepared_scene(data.read({str(FAULTS / 'plain.csv')!r}), data.Choices(), {{}})"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_units_and_empty_last_rows_keep_their_places_with_no_prediction(predict):
    rows = predict("plain.csv", "```\na,b\ncm,kg\n1,2\n,\n,\n```\n")
    assert list(map(bool, column(rows))) == [False, True, False, False]
