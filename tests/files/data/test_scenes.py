"""From columns to a label, features, two classes and a task."""

import numpy as np
import pytest

from svmviz.engine.kernels import build
from svmviz.engine.settings import Settings
from svmviz.engine.training.parameters import check
from svmviz.errors import InputError
from svmviz.files.data import Ambiguous, Choices, dataset, preview, read, read_text, to_scene
from svmviz.files.examples import examples
from svmviz.scene.training import training_split
from svmviz.ui.features.files.import_plan import ImportOptions, make_plan

THREE = "a,b,c,kind\n" + "".join(f"{n / 7},{n * n * 9.5},{n % 5 / 3},{'pqr'[n % 3]}\n" for n in range(12))
CURVE = "x,y\n" + "".join(f"{n},{n * n / 3}\n" for n in range(1, 9))


def scene_of(text, settings=None, **choices):
    return to_scene(read_text(text, "t"), Choices(**choices), settings or Settings())[0]


def test_a_negative_class_among_three_needs_a_positive_one():
    with pytest.raises(Ambiguous, match="--positive") as asked:
        scene_of(THREE, negative="q")
    assert (asked.value.field, asked.value.options) == ("positive", ("p", "r"))


def test_one_against_the_rest_and_against_another():
    rest, other = scene_of(THREE, positive="Q"), scene_of(THREE, positive="p", negative="r")
    assert rest.class_names == ("not q", "q") and rest.points.labels.tolist() == [0, 1, 0] * 4
    assert other.class_names == ("r", "p") and other.points.labels.tolist() == [1, 0] * 4


def test_numbers_sort_as_numbers_and_match_in_any_spelling():
    text = "0.5,1,10\n1.5,2,9\n"
    assert scene_of(text, label=3).class_names == ("9", "10")
    assert scene_of(text, label="3", positive="+9.0").class_names == ("10", "9")


@pytest.mark.parametrize("features", [["c", "A"], [3, 1], ["3", "a"], "c,a"])
def test_features_by_name_or_number(features):
    assert scene_of(THREE, features=features, positive="p").feature_names == ("c", "a")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"label": "sort"}, r"none is “sort”.*--label \(a, b, c or kind\)"),
        ({"features": [0]}, "none is “0”"),
        ({"label": "a", "features": ["a", "b"]}, "both the label and a feature"),
        ({"label": "a", "features": ["b", "kind"]}, "line 2 has “p”"),
        ({"positive": "s"}, "no class “s”"),
        ({"positive": "p", "negative": "p"}, "itself"),
        ({"label": "kind", "task": "regress"}, "must be a number"),
        ({"task": "cluster"}, "task must be"),
    ],
)
def test_bad_choices(choices, message):
    with pytest.raises(InputError, match=message):
        scene_of(THREE, **choices)


@pytest.mark.parametrize("header", ["a,smoker,b,cost", "bought,a,b,gender"])
def test_an_unclear_label_is_asked_about_but_can_be_previewed(header):
    values = {"smoker": ["yes", "no"] * 5, "bought": [0, 0, 1, 1, 1] * 2, "gender": ["f", "m"] * 5}
    rows = zip(*(values.get(name, np.arange(10) / 3) for name in header.split(",")), strict=True)
    source = read_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]), "t")
    with pytest.raises(Ambiguous, match="--label"):
        dataset(source, Choices())
    assert preview(source).question.field == "label" and preview(source).has_choice
    assert preview(source).label in ("cost", "bought")


def test_y_is_a_coordinate_beside_a_column_of_classes():
    assert scene_of("x,y,colour\n1,2,r\n2,3,b\n3,5,r\n4,7,b\n").feature_names == ("x", "y")


@pytest.mark.parametrize("text", ["x,y,c\n1,2,p\n3,4,q\n", "x,y,c\n1,2,p\n2,3,q\n3,1,r\n"])
def test_words_after_numbers_are_the_label_of_a_tiny_table(text):
    assert dataset(read_text(text, "t"), Choices()).feature_names == ["x", "y"]


def test_the_results_in_an_export_are_not_features():
    rows = "".join(f"{n / 3},{n * n},1,{n % 2},0.5,0,{n - 2},{'pq'[n > 2]}\n" for n in range(6))
    assert scene_of("a,b,sample_weight,test_point,alpha,slack,f,label\n" + rows).feature_names == ("a", "b")


def test_a_folder_of_pictures(tmp_path):
    from PIL import Image

    for colour in ("red", "blue"):
        (tmp_path / colour).mkdir()
        Image.new("RGB", (4, 4), colour).save(tmp_path / colour / "1.png")
    scene, _ = to_scene(read(tmp_path), Choices(), Settings())
    assert scene.class_names == ("blue", "red") and scene.points.items[1].pixels[0, 0].tolist() == [255, 0, 0]
    assert scene.settings.kernel in build.choices("images")


def test_quantities_make_a_regression():
    scene = scene_of(CURVE)
    assert (scene.settings.task, scene.settings.loss, scene.feature_names) == (
        "regress",
        "epsilon",
        ("x", "y"),
    )
    assert scene.points.items[2].tolist() == [3, 3]
    assert not preview(read_text(CURVE, "t")).has_choice


def test_settings_of_another_task_give_way():
    lasso = Settings(task="regress", loss="square", penalty="l1", kernel="linear")
    assert scene_of(THREE, lasso, positive="p").settings == Settings(kernel="linear")
    check(scene_of(CURVE, Settings(solver="platt"), task="rank").settings)


def test_strings_get_a_kernel_for_strings():
    scene = scene_of("word,language\nthe,en\nder,de\nwith,en\nund,de\nnight,en\nnacht,de\n")
    assert scene.points.items.tolist()[:2] == ["the", "der"] and scene.class_names == ("de", "en")
    assert scene.settings.kernel in build.choices("strings")


def test_the_preview_and_the_suggestion():
    source = read_text(THREE, "t")
    seen = preview(source)
    assert (seen.label_candidates, seen.numeric_columns) == (("kind",), ("a", "b", "c"))
    assert seen.classes == {"p": 4, "q": 4, "r": 4} and seen.has_choice
    assert make_plan(source, ImportOptions(), {}).scene.feature_names == ("a", "b", "c")


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.title)
def test_an_example_is_ready_to_train(example):
    scene = example.scene()
    check(scene.settings)
    assert len(training_split(scene).rows) >= 100 and example.credit and example.licence
    assert len(scene.feature_names) == scene.points.items.shape[1] in (2, 13, 30, 64)


@pytest.mark.parametrize(
    ("cells", "kernel"),
    [
        (["0101", "1100", "0011"], "rbf"),
        (["1" * 400, "2", "3"], "rbf"),
        (["01", "10", "110"], "spectrum"),
    ],
)
def test_digits_are_strings_if_no_numbers_look_so_or_the_kernel_compares_strings(cells, kernel):
    text = "bits,label\n" + "".join(f"{cell}, {place % 2}\n" for place, cell in enumerate([*cells, ""]))
    assert scene_of(text, Settings(kernel=kernel)).points.items.tolist() == cells


def test_short_padded_numbers_stay_numbers():
    assert scene_of("month,label\n01,a\n02,b\n11,a\n").points.items.tolist() == [[1], [2], [11]]
