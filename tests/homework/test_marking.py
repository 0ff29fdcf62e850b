import csv
import math
from datetime import date
from fractions import Fraction

import openpyxl
import pytest

from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.homework.folder import read_assignment
from svmviz.homework.questions import ChoiceQuestion, NumberQuestion
from svmviz.report.worked.notation import square_root
from tests.homework.test_sheets import contents, make, rows_of

IDS = ["1", "007", "Zoë Ng", "=1+1", "Total", "#12"]
MARGIN = square_root(Fraction(5, 4))


@pytest.fixture(scope="module")
def folder(qapp, tmp_path_factory):
    """Student 1 has w = (1, −1), b = 1 and the support vectors R, S and T in problem 1."""
    folder = tmp_path_factory.mktemp("homework")
    (folder / "ids.txt").write_text("\n".join(IDS), "utf-8")
    make(folder, "--ids", str(folder / "ids.txt"), "--seed", "0")
    return folder


@pytest.fixture
def key(folder):
    return rows_of(folder / "responses-key.csv")


@pytest.fixture
def mark(folder, tmp_path):
    def marked(responses, encoding="utf-8", **dialect):
        if isinstance(responses, list):
            with (tmp_path / "in.csv").open("w", encoding=encoding, newline="") as file:
                csv.writer(file, **dialect).writerows([responses[0], *(row.values() for row in responses)])
            responses = tmp_path / "in.csv"
        assert main(["mark", str(folder), str(responses), "-o", str(tmp_path / "marks.csv")]) == 0
        return rows_of(tmp_path / "marks.csv")

    return marked


def totals(rows):
    return [row["total"] for row in rows]


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (
            Fraction(2, 3),
            ["2/3", "4 / 6", "0.667", "0,667", ".67", "0.666", "⅔", "+2/3", "'2/3", "=2/3", "(2/3)"],
        ),
        (Fraction(-2, 3), ["−2/3", "–0.667", "- 2/3", "-(2/3)", "b = -2/3 ≈ -0,667", "2/-3", "-6.67e-1"]),
        (MARGIN, ["sqrt(5)/2", "√5/2", "SQRT(1,25)", "1,118", "1.12", "5^0.5/2", "5/(2√5)", "1/|w| = √5/2"]),
        (Fraction(0), ["0", "-0", "0,0", "0."]),
    ],
)
def test_a_number_is_right_however_it_is_typed(value, spellings):
    assert [NumberQuestion("", "", value).mistake(typed) for typed in spellings] == [None] * len(spellings)


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (Fraction(2, 3), "0.7"),
        (Fraction(1, 24), "1/25"),
        (Fraction(1, 25), "0.044"),
        (0, "0.004"),
        (81, "80"),
    ],
)
def test_a_number_that_is_only_near_is_wrong(value, typed):
    assert NumberQuestion("", "", value).mistake(typed) is not None


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "1½",
            "1 1/2",
            "2²",
            "5/2√5",
            "1/2 = 2",
            "1, 2",
            "(1,2)",
            "(1.5)",
            "1/0",
            "nan",
            "margin",
            "sqrt(margin)",
            "=1+1",
        ),
        *("03-Feb", "2/3/2027", "2027-02-03", "46421", "__import__('os')", "sqrt(9)^9^9^9", "√" * 150),
    ],
)
def test_what_is_not_one_number_is_neither_right_nor_wrong(typed):
    with pytest.raises(InputError):
        NumberQuestion("", "", Fraction(3, 2)).mistake(typed)


def test_letters_count_in_any_order_and_case():
    question = ChoiceQuestion("", "", tuple("PQRSTU"), "RST", several=True)
    assert {question.mistake(typed) for typed in ("RST", "t, r and s", "{S; T; R}", "points r s t")} == {None}
    assert [question.mistake(typed) for typed in ("RS", "PRST", "PQR")] == [
        "a point is missing",
        "there is a point too many",
        "",
    ]
    with pytest.raises(InputError, match="not made of P, Q"):
        question.mistake("R, S and (0, 2)")


def test_a_class_and_a_no_count_as_they_are_typed(folder):
    questions = read_assignment(folder).sheet(1).questions
    told = {typed: questions["5c_class"].mistake(typed) for typed in ("1", "+1", "Triangle", "−1", "-1.0")}
    assert list(told.values()) == [None, None, None, "", ""]
    told = {typed: questions["4a_moves"].mistake(typed) for typed in ("No", "no, its α is 0", "YES")}
    assert list(told.values()) == [None, None, ""]


def test_the_filled_form_gets_full_marks_and_the_blank_one_none(folder, mark, capsys):
    rows = mark(folder / "responses-key.csv")
    assert [row["student"] for row in rows] == ["1", "007", "Zoë Ng", "'=1+1", "Total", "#12"]
    assert {(row["total"], row["out_of"], row["feedback"], row["to_check"]) for row in rows} == {
        ("64", "64", "", "")
    }
    assert "6 students answered" in capsys.readouterr().out
    assert {(row["total"], row["to_check"][-15:]) for row in mark(folder / "responses.csv")} == {
        ("0", "has no answers.")
    }


def test_the_exact_key_gets_full_marks(folder, mark):
    sheets = map(read_assignment(folder).sheet, range(1, len(IDS) + 1))
    rows = [{"Student": s.student} | {c.upper(): q.key() for c, q in s.questions.items()} for s in sheets]
    assert totals(mark(rows, "utf-16", delimiter="\t")) == ["64"] * 6


def test_a_european_spreadsheets_copy_gets_the_same_marks(key, mark):
    rows = [
        {"Time": "12:00"} | {column: cell.replace(".", ",") for column, cell in row.items()} for row in key
    ]
    rows[1]["student"], rows[2]["student"] = "7", " zoë  ng"
    assert totals(mark(rows[::-1], "utf-8-sig", delimiter=";")) == ["64"] * 6


def test_slips_are_named_in_the_feedback_and_counted_for_the_class(key, mark, capsys):
    key[0] |= {
        "1b_b": "-1",
        "1c_margin": f"{math.sqrt(2):.3f}",
        "1a_support": "sr",
        "3c_objective": "5.6",
        "5a_K_PP": "3",
        "2c_sum": "",
    }
    row = mark(key)[0]
    assert (row["total"], row["1b_b"], row["1b_w1"]) == ("53", "0", "2")
    for words in (
        "1b_b: '-1' is wrong (the sign is flipped). The answer is 1.",
        "2/|w|",
        "a point is missing",
        "1/2 is left out",
        "not squared",
        "2c_sum: no answer",
    ):
        assert words in row["feedback"]
    (line,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("1b_b"))
    assert " ".join(line.split()) == "1b_b 5 (83.3%) 1 0 0 the sign is flipped (1)"


def test_what_cannot_be_marked_is_listed_and_is_no_zero(key, mark, capsys, tmp_path):
    formula = '=HYPERLINK("x");=cmd\x1b[2J'
    key[0]["1b_b"] = formula
    key[4]["student"] = "@nobody"
    blank = dict.fromkeys(key[0], "")
    rows = mark([*key, key[1] | {"3a_b": "99"}, key[2], blank | {"student": "#12"}, key[3] | {"student": ""}])
    assert totals(rows) == ["62", "", "64", "64", "", "64", "", ""] and rows[0]["1b_b"] == ""
    printed = capsys.readouterr().out
    for row, words in zip(
        rows,
        (
            "Row 2, 1b_b",
            "rows 3 and 8, which would get 64 and 62",
            "Marked once",
            "",
            "No row",
            "",
            "Row 6: no sheet",
            "Row 11: no sheet",
        ),
        strict=True,
    ):
        assert words in row["to_check"] and bool(words) == bool(row["to_check"]) and words in printed
    written = (tmp_path / "marks.csv").read_text("utf-8")
    assert rows[6]["student"] == "'@nobody" and ";=" not in written and "\x1b" not in written + printed


def test_a_row_whose_cells_have_shifted_is_not_marked(folder, mark, tmp_path):
    text = (folder / "responses-key.csv").read_text("utf-8-sig")
    (tmp_path / "in.csv").write_text("Week 3\n\n" + text.replace("0.707106781186548", "0,707", 1), "utf-8")
    rows = mark(tmp_path / "in.csv")
    assert totals(rows) == ["", *["64"] * 5] and "1 cell too many" in rows[0]["to_check"]


def test_responses_to_other_sheets_raise_a_doubt(key, mark, capsys):
    mark([row | {"student": other["student"]} for row, other in zip(key, key[::-1], strict=True)])
    assert "Very few answers are right" in capsys.readouterr().out


def test_a_missing_column_is_named_and_is_no_zero(key, mark, capsys):
    rows = mark([{column: cell for column, cell in row.items() if column != "5c_f"} for row in key])
    assert {row["5c_f"] for row in rows} == {""} and "no column 5c_f" in capsys.readouterr().out


def test_a_workbook_is_marked_and_its_dates_and_errors_are_listed(key, mark, tmp_path):
    book = openpyxl.Workbook()
    key[0]["4b_w1"], key[1]["student"] = date(2027, 3, 2), "7"
    book.active.append(list(key[0]))
    for row in key:
        book.active.append(
            [float(c) if str(c).lstrip("+-").replace(".", "").isdigit() else c for c in row.values()]
        )
    book.active["C4"] = "#NAME?"
    book.save(tmp_path / "in.xlsx")
    rows = mark(tmp_path / "in.xlsx")
    assert totals(rows) == ["62", "64", "62", "64", "64", "64"]
    assert "looks like a date" in rows[0]["to_check"] and "#NAME?" in rows[2]["to_check"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (". responses-key.csv -o responses-key.csv", "responses-key.csv"),
        (". responses-key.csv -o answers.csv", "belongs to the homework"),
        (". responses-key.csv -o key.pdf", "belongs to the homework"),
        (". answers.csv -o marks.csv", "none of the columns"),
        ("students responses.csv -o marks.csv", "has no assignment.json"),
    ],
)
def test_a_bad_command_is_refused_and_changes_no_file(folder, line, message, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    before = contents(folder)
    assert main(["mark", *line.split()]) == 2 and message in capsys.readouterr().err
    assert contents(folder) == before
