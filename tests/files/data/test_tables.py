"""Delimited text as people save it."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmviz.errors import InputError
from svmviz.files.data import Ambiguous, Choices, dataset, read_text
from svmviz.files.data.cells import parse_cell

PLAIN = "a,b,kind\n0.5,1.5,yes\n-1,2,no\n2.25,0,yes\n3,-1.5,no\n4,7,no\n"
BODY = PLAIN.partition("\n")[2]
X = [[0.5, 1.5], [-1, 2], [2.25, 0], [3, -1.5], [4, 7]]
Y = ["yes", "no", "yes", "no", "no"]


def load(text, **choices):
    return dataset(read_text(text, "t.csv", None, Choices(**choices)), Choices(**choices))


def each_line(change, text=PLAIN):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


FORMS = {
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "blank lines": "\n" + PLAIN.replace("\n", "\n \n"),
    "tabs": PLAIN.replace(",", "\t"),
    "aligned with tabs": PLAIN.replace(",", "\t\t").replace("a\t\t", "a\t"),
    "spaces": PLAIN.replace(",", "   "),
    "comma and space": PLAIN.replace(",", " , "),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "decimal commas between spaces": PLAIN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": each_line(lambda _, line: '"' + line.replace(",", '";"') + '"')
    .replace(".", ",")
    .replace(";", ","),
    "whole lines in quotes": each_line(lambda _, line: f'"{line}"'),
    "markdown": each_line(lambda n, line: f"| {line.replace(',', ' | ')} |" + "\n|--|---|---|" * (not n)),
    "declared separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "titles": "Results, spring\nRows:,5\n,,\n" + PLAIN,
    "groups and units": "size,,\na,b,kind\n(cm),(kg),\n" + BODY,
    "comments": "# it's \"mine\n" + PLAIN.replace("no\n", "no\n% checked\n"),
    "header in a comment": "# made today\n# " + PLAIN,
    "ids under #": each_line(lambda n, line: f"{n or '#'},{line}"),
    "row names of write.csv": each_line(lambda n, line: f'"{n or ""}",{line}'),
    "row names of write.table": each_line(lambda n, line: f'"{n}" ' * bool(n) + line.replace(",", " ")),
    "id column": each_line(lambda n, line: f"{n * 37 or 'PatientID'},{line}"),
    "trailing separators": PLAIN.replace("\n", ",,\n") + ",,,,\n",
    "separators after the data only": "a,b,kind\n" + BODY.replace("\n", ",\n"),
    "label first": each_line(lambda _, line: ",".join(np.roll(line.split(","), 1))),
    "case and spaces": PLAIN.replace("7,no", "7, NO "),
    "true minus": PLAIN.replace("-", "−"),
    "total": PLAIN + "Total,9,\n",
    "footer": PLAIN + "Source: the lab\n",
    "header again": PLAIN.replace("2.25", "a,b,kind\n2.25"),
    "remarks": each_line(lambda n, line: line + {0: ",notes", 2: ',"wet,\ncold"'}.get(n, "")),
    "orange": "a\tb\tkind\nc\tc\tyes no\n\t\tclass\n" + BODY.replace(",", "\t"),
    "orange in one line": "C#a,C#b,cD#kind\n" + BODY,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_table(form):
    found = load(FORMS[form])
    assert (found.X.tolist(), found.y.tolist(), found.feature_names) == (X, Y, ["a", "b"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\u202f234,5", 1234.5), ("1'234.5", 1234.5)],
        *[("(2.5)", -2.5), ("2.5-", -2.5), ("-$3", -3), ("12 %", 12), ("１２", 12), ("1.5D+02", 150)],
        *[("'7", 7), ("-Inf", -math.inf), ("1,234,567", 1234567)],
    ],
)
def test_numbers_as_people_write_them(text, value):
    assert parse_cell(text).number == value


@pytest.mark.parametrize("text", ["1_000", "12.04.2014", "1,2,3", "0x10", "3 4", "+", "2024-01-02"])
def test_words_that_are_not_numbers(text):
    assert parse_cell(text).word == text
    assert load(f"a,b,class\n1,2,{text!r}\n3,4,{text!r}\n5,6,z\n".replace("'", '"')).y[0] == text


def test_no_header():
    found = load(BODY)
    assert found.X.tolist() == X and "Found no header" in found.notes[0]


@pytest.mark.parametrize("header", ["0,1,label", "0,1,2"])
def test_columns_that_pandas_numbered(header):
    assert load(header + "\n" + BODY.replace("yes", "1").replace("no", "0") * 2).X.tolist() == X * 2


def test_the_header_can_be_declared():
    text = "2019,2021,7\n1,2,0\n3,4,1\n"
    assert load(text, header="yes").feature_names == ["2019", "2021"]
    assert len(load(text, header="no", label=3).y) == 3


def test_a_first_row_with_a_gap_is_not_a_header():
    found = load("NA,1,yes\n" + BODY)
    assert found.X.tolist() == X and found.notes[-1].endswith("column 1: line 1.")


def test_skipped_rows_are_named_by_cause_and_line():
    found = load(PLAIN + "\nNaN,1,no\ninf,1,no\nabout 3,1,no\n1,1,\n1,1\n1,-,no\n" + BODY)
    assert found.X.tolist() == X * 2
    for ending in (
        "in a or b: lines 8 and 13.",
        "infinity in a: line 9.",
        "“about 3”, in a: line 10.",
        "kind: line 11.",
    ):
        assert any(note.endswith(ending) for note in found.notes), ending
    assert "Skipped line 12: not 3 cells like the others." in found.notes


@pytest.mark.parametrize("mark", ",.")
def test_a_mark_before_three_digits_is_asked_about(mark):
    text = f"a;b;class\n1{mark}250;3;x\n2{mark}500;4;y\n"
    with pytest.raises(Ambiguous, match=r"line 2\) is 1.25 or 1250.*--decimal") as asked:
        load(text)
    assert asked.value.options == ("point", "comma")
    same, other = ("comma", "point") if mark == "," else ("point", "comma")
    assert load(text, decimal=same).X[0, 0] == 1.25 and load(text, decimal=other).X[0, 0] == 1250


def test_evidence_far_down_the_file_settles_the_mark():
    found = load("a;b;class\n" + "1.250;3;x\n2.500;4;y\n" * 6000 + "7;0,5;x\n")
    assert found.X[0, 0] == 1250 and found.X[-1, 1] == 0.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b,c\n", "no rows"),
        ("1\n2\n3\n", "one column"),
        (PLAIN.replace("2,no", '2,"no'), "line 3 of t.csv is never closed"),
        ("a,b,c\n" + "1,5,2,5,x\n3,5,4,5,y\n" * 3, "names 3 columns, but line 2 has 5"),
        (PLAIN + "1,2,3,x\n" * 4 + BODY * 3, "differ in length.*lines 7–10"),
        ("a,b,c,label\n" + "1,5,2,5,3,5,x\n" * 2, "names 4 columns"),
        ("a b label\n1 2 big one\n3 4 small one\n", "names 3 columns"),
        ("a," * 9999 + "b\n" + "1,2\n" * 9000, "cells.*limit"),
        ('{"a": [1, 2]}', "JSON"),
        ("[" * 100_000, "JSON"),
        ("<!DOCTYPE html>", "web page"),
        ("1," * 20_000, "limit is 11,000"),
        ("1,2\n" * 1_200_000, "limit is 1,100,000"),
        ("1" * 3_000_000, "Line 1.*longer"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=2, max_size=30),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.booleans(),
)
def test_numbers_survive_exactly(rows, separator, commas):
    mark = "," if commas and separator != "," else "."
    lines = [[*(repr(v).replace(".", mark) for v in row), "pq"[n % 2]] for n, row in enumerate(rows)]
    text = "\n".join(separator.join(cells) for cells in [["a", "b", "class"], *lines])
    assert load(text, decimal="comma" if mark == "," else "point").X.tolist() == [list(row) for row in rows]
