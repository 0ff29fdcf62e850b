"""Which column is the label, and which are ids or flags."""

from pathlib import Path

import pytest

from svmviz.engine.settings import Settings
from svmviz.errors import InputError
from svmviz.files.data import Ambiguous, Choices, dataset, preview, read, read_text, to_scene

FAULTS = Path(__file__).parent / "faults"


@pytest.mark.parametrize(
    ("name", "options"),
    [("label_first_words.csv", ("Kind", "Salt", "Nuts")), ("label_first_many.csv", ("glyph", "edges"))],
)
def test_classes_at_both_ends_are_asked_about_with_the_words_first(name, options):
    with pytest.raises(Ambiguous, match="--label") as asked:
        dataset(read(FAULTS / name), Choices())
    assert asked.value.options == options


def test_words_before_many_columns_of_one_range_are_the_label_unless_those_are_ratings():
    def table(values):
        rows = ([("pq")[n % 2], *(str(n * k % values) for k in range(1, 10))] for n in range(60))
        return read_text("kind,a,b,c,d,e,f,g,h,i\n" + "\n".join(map(",".join, rows)), "t")

    assert set(dataset(table(13), Choices()).y) == {"p", "q"}
    with pytest.raises(Ambiguous):
        dataset(table(11), Choices())


def test_a_positive_class_settles_the_question():
    assert preview(read(FAULTS / "label_first_words.csv"), Choices(positive="bar")).label == "Kind"


def test_an_unknown_class_names_the_column_that_has_it():
    with pytest.raises(InputError, match="no class “Bar” in Salt, but Kind has it"):
        to_scene(read(FAULTS / "label_first_words.csv"), Choices(label="Salt", positive="Bar"), Settings())


def test_serial_numbers_without_a_header_are_left_out():
    found = dataset(read(FAULTS / "id_headerless.data"), Choices())
    assert found.feature_names == ["column 2", "column 3", "column 4"]
    assert "Left out column 1: row names or ids." in found.notes


def test_salaries_without_a_header_are_no_ids():
    text = "".join(f"{30000 + 1700 * n},{20 + n},{n / 3},{n % 2}\n" for n in range(30))
    assert dataset(read_text(text, "t"), Choices()).X.shape == (30, 3)


@pytest.mark.parametrize("spelling", [("1", "0"), ("T", "F"), ("TRUE", "FALSE")])
def test_a_train_flag_marks_the_test_rows(spelling):
    text = (FAULTS / "train_flag.csv").read_text()
    flags = [line.endswith(",0") for line in text.splitlines()[1:]]
    source = read_text(text.replace(",1\n", f",{spelling[0]}\n").replace(",0\n", f",{spelling[1]}\n"), "t")
    scene, _ = to_scene(source, Choices(), Settings())
    assert scene.feature_names == ("u", "v", "level") and scene.points.held_out.tolist() == flags
    assert len(dataset(source, Choices(label="train")).y) == len(flags)


@pytest.mark.parametrize("step", [1, 0.37])
def test_one_word_in_the_last_column_is_one_class(step):
    text = "a,b,kind\n" + "".join(f"{n / 7},{n % 3 * step},cat\n" for n in range(12))
    with pytest.raises(InputError, match="There is only one class: kind is cat"):
        to_scene(read_text(text, "t"), Choices(), Settings())
