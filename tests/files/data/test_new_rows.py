"""Gaps, categories, test files, rows to predict, and choosing the columns again."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import svmviz
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import train
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.files.data import Choices, add_rows_to_predict, add_test_points, read, read_text, to_scene
from svmviz.files.data.scene_table import carried_over, choices_of, current_table, source_of
from svmviz.files.exports.predictions import predictable_rows, predictions
from svmviz.scene import edits
from svmviz.scene.generators import opening
from svmviz.scene.training import training_split

PETS = """id,height,mass,coat,kind
007,1.0,2.5,short,cat
008,1.5,2,long,cat
009,1.25,NA,short,cat
010,0.5,1.5,short,cat
011,4.5,9,long,dog
012,5.0,8.5,long,dog
013,5.5,9.5,,dog
014,4.75,9.25,long,
"""
BARE = "0,0.5,1.5\n0,1.5,1\n1,4.5,5\n1,5.5,4\n"


def scene_of(text=PETS, settings=None, **choices):
    return to_scene(read_text(text, "pets.csv"), Choices(**choices), settings or Settings(kernel="linear"))[0]


def with_test(scene, text):
    return add_test_points(scene, read_text(text, "test.csv"))


def saved(scene, which=0):
    model = finish(train(training_split(scene).examples, scene.settings))
    found = finish(predictions(scene, model, list(predictable_rows(scene).values())[which]))
    return list(csv.reader(io.StringIO(found.data.decode("utf-8-sig"))))


def chosen_again(scene, features, **settings):
    table = current_table(scene)
    choices = replace(choices_of(scene, table), features=features)
    new, _ = to_scene(source_of(table), choices, replace(scene.settings, **settings))
    return carried_over(scene, table, new)


def test_load_fills_gaps_and_encodes_words(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    found = svmviz.load(tmp_path / "pets.csv", missing="median", categories="one-hot")
    assert found.feature_names == ["height", "mass", "coat=long", "coat=short"]
    assert found.X[2].tolist() == [1.25, 5.5, 0, 1] and found.X[6].tolist() == [5.5, 9.5, 1, 0]
    with pytest.raises(InputError, match="missing must be drop or median"):
        svmviz.load(tmp_path / "pets.csv", missing="mean")


def test_gaps_that_are_filled_in_new_rows_are_named():
    scene = scene_of(settings=Settings(kernel="linear", missing="median"), missing="median")
    notes = add_rows_to_predict(scene, read_text("height,mass,kind\n1,2,\n5,NA,\n", "new.csv"))[1]
    assert "Filled the gaps of 1 row in mass: line 3." in notes


@pytest.mark.parametrize("date", ["2024-03-1{}", "1{}/03/24", "1{}.3.2024 9:30", "1{}-Mar-24"])
def test_dates_are_not_one_hot_encoded(date):
    rows = (f"{n / 3},{n % 7 / 2},{date.format(n % 3)},{'pq'[n > 9]}\n" for n in range(20))
    assert scene_of("a,b,visit,class\n" + "".join(rows), categories="one-hot").feature_names == ("a", "b")


def test_many_gaps_come_with_advice():
    text = "a,b,kind\n" + "".join(f"{n / 3},{n / 7 if n % 4 else ''},{'pq'[n > 9]}\n" for n in range(20))
    notes = to_scene(read_text(text, "t"), Choices(), Settings())[1]
    assert any("25% of the rows have gaps" in note and "median" in note for note in notes)


def test_a_test_file_is_matched_by_name_and_by_the_spelling_of_its_classes():
    scene, _ = with_test(scene_of(), "Kind,MASS,extra,height\nDOG,7,x,6\ncat,1,y,0.75\n")
    test = scene.points.take(scene.points.held_out)
    assert (test.items.tolist(), test.labels.tolist()) == ([[6, 7], [0.75, 1]], [1, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height,weight,kind\n1,2,cat\n", "test.csv lacks the column 'mass', which pets.csv has"),
        ("height,mass\n1,2\n", "no labels in a column “kind”"),
        ("height,mass,kind\n1,2,fox\n", "has the class fox, but the training rows have cat and dog"),
        ("height,mass,kind\n1,,cat\n", "No row of test.csv can be a test point.*mass: line 2"),
        ("1.5,2.5,3.5\n4.5,5,6\n", "matched by position.*3 columns where 2, 4 or 5"),
    ],
)
def test_a_mismatch_is_named(text, message):
    with pytest.raises(InputError, match=message):
        with_test(scene_of(), text)


def test_test_rows_follow_the_chosen_classes():
    text, test = (
        "a,kind\n" + "".join(f"{n / 3},{'pqr'[n % 3]}\n" for n in range(9)),
        "a,kind\n1,r\n2,p\n3,q\n",
    )
    for choices, labels in [
        ({}, [2, 0, 1]),
        ({"positive": "p"}, [0, 1, 0]),
        ({"positive": "p", "negative": "q"}, [1, 0]),
    ]:
        points = with_test(scene_of(text, **choices), test)[0].points
        assert points.labels[points.held_out].tolist() == labels


def test_files_with_no_header_are_matched_by_position():
    scene = scene_of(BARE)
    assert with_test(scene, "1,6.5,7\n0,0.25,1\n")[0].points.items[-2].tolist() == [6.5, 7]
    scene, _ = add_rows_to_predict(scene, read_text("6.5,7\n0.25,1\n", "new"))
    assert [row[2] for row in saved(scene)] == ["prediction", "1", "0"]


def test_a_sparse_test_file_may_stop_short_or_go_further():
    scene = scene_of("1 1:1 2:2\n-1 1:3 2:1\n")
    assert with_test(scene, "1 1:5\n")[0].points.items[-1].tolist() == [5, 0]
    scene, notes = with_test(scene, "1 2:5 3:1\n")
    assert scene.points.items[-1].tolist() == [0, 5] and "Left out x3" in notes[-1]


def test_a_drawn_scene_takes_a_test_file():
    scene, _ = with_test(opening(), "x₁,x₂,y\n1,2,-1\n3,4,1\n")
    assert scene.points.labels[-2:].tolist() == [0, 1] and scene.points.held_out.sum() == 2


def test_labels_may_be_in_a_file_of_their_own(tmp_path):
    (tmp_path / "x.csv").write_text("a,b\n1.5,2\n3,4.5\n5,6\n")
    for text in ("x\ncat\ndog\ncat\n", "cat\ndog\ncat\n", '"","x"\n"1",cat\n"2",dog\n"3",cat\n'):
        (tmp_path / "y.csv").write_text(text)
        found = svmviz.load(tmp_path / "x.csv", labels=tmp_path / "y.csv")
        assert (found.feature_names, found.y.tolist()) == (["a", "b"], ["cat", "dog", "cat"])
    (tmp_path / "y.csv").write_text("1\n2\n")
    with pytest.raises(InputError, match=r"x\.csv has 3 rows, but y\.csv has 2 labels"):
        read(tmp_path / "x.csv", choices=Choices(labels=tmp_path / "y.csv"))


def test_a_row_with_a_blank_label_is_predicted():
    header, row = saved(scene_of())
    assert header == ["id", "height", "mass", "coat", "kind", "prediction", "f"]
    assert row[:6] == ["014", "4.75", "9.25", "long", "", "dog"]


def test_predictions_keep_every_row_and_cell_as_written():
    text = "mass,code,height\n9.0,00123456789012345678,5\nNA,=1+1,5\n2,-1e3,1.10\n"
    rows = saved(add_rows_to_predict(scene_of(), read_text(text, "new.csv"))[0])
    assert [row[:4] for row in rows[1:]] == [
        ["9.0", "00123456789012345678", "5", "dog"],
        ["NA", "'=1+1", "5", ""],
        ["2", "-1e3", "1.10", "cat"],
    ]


def test_predictions_agree_with_a_scikit_learn_pipeline():
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    settings = Settings(gamma=0.3, scale="standard", missing="median", categories="one-hot", tol=1e-9)
    scene = scene_of(settings=settings)
    new = read_text("coat,height,mass\nLong,3,\ncurly,2,4\n", "new.csv")
    scene, notes = add_rows_to_predict(scene, new)
    X = np.column_stack([scene.points.items[:, :2], [0, 1, 0, 0, 1, 1, 1], [1, 0, 1, 1, 0, 0, 0]])
    theirs = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), SVC(gamma=0.3, tol=1e-9))
    expected = theirs.fit(X, scene.points.labels).decision_function([[3, np.nan, 1, 0], [2, 4, 0, 0]])
    assert [float(row[-1]) for row in saved(scene)[1:]] == pytest.approx(expected, abs=1e-6)
    assert "coat has curly, which no training row has." in notes


def test_choosing_columns_again_keeps_edits_and_brings_back_rows():
    scene = edits.remove(scene_of(), [5])
    scene = edits.add(edits.change(scene, [0], items=[[9.0, 2.5]], labels=1, held_out=True), [[7.0, 7.0]], 1)
    points = chosen_again(scene, ["height"]).points
    assert points.items.ravel().tolist() == [9, 1.5, 1.25, 0.5, 4.5, 5, 7]
    assert (points.labels.tolist(), points.held_out[0]) == ([1, 0, 0, 0, 1, 1, 1], True)
    assert saved(scene, -1)[-1][:5] == ["", "7", "7", "", "dog"]  # the new point inherits no deleted row


def test_a_saved_scene_keeps_the_other_columns_and_the_rows_to_predict():
    scene, _ = with_test(scene_of(), "kind,mass,height,coat\ndog,7,6,curly\n")
    scene, _ = add_rows_to_predict(scene, read_text("id,mass,height\n01,2.50,1\n", "new.csv"))
    again = scene_format.loads(data := scene_format.dumps(scene))
    assert b'"svmviz": 3' in data and scene_format.dumps(again) == data
    assert all(saved(again, which) == saved(scene, which) for which in range(3))
    wider = chosen_again(again, ["mass", "coat"], categories="one-hot")
    assert wider.categories == {"coat": ("curly", "long", "short")} and wider.points.held_out[-1]


def test_a_table_with_nothing_but_the_points_is_saved_as_version_1():
    assert b'"table"' not in scene_format.dumps(scene_of("a,b,kind\n1,2,p\n3,4,q\n"))


@pytest.mark.parametrize(
    ("text", "features"), [("a,b\n0.5,1.5\n1.5,1\n4.5,5.25\n5.5,4\n", ("a", "b")), (PETS, ("height", "mass"))]
)
def test_one_class_needs_no_label(text, features):
    scene = scene_of(text, Settings(), task="one_class")
    assert scene.feature_names == features == chosen_again(scene, features).feature_names
    scene, _ = with_test(scene, ",".join(features) + "\n90,90\n")
    assert saved(scene)[1][-2] == "-1"


def test_the_sample_scene_opens_with_its_tables():
    scene = scene_format.load(Path(__file__).parents[1] / "scenes" / "table.svmviz")
    assert saved(scene)[1][:4] == ["01", "2.50", "1", "cat"]
    assert saved(scene, -1)[3][:4] == ["009", "1.25", "NA", "short"]


@pytest.mark.parametrize(
    ("old", "new"),
    [(b'"test": [8]', b'"test": [9]'), (b"[0, 1, -1,", b"[0, 0, -1,"), (b"[0, 1, -1,", b"[0,")],
)
def test_a_damaged_table_is_refused(old, new):
    data = (Path(__file__).parents[1] / "scenes" / "table.svmviz").read_bytes()
    with pytest.raises(InputError, match="damaged"):
        scene_format.loads(data.replace(old, new))
