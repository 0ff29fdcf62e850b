"""The quizzes, read back by the rules of Moodle's and Canvas's importers and held against the filled form."""

import io
import re
import zipfile
from base64 import b64decode
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.homework.test_sheets import make, rows_of

TITLE = "A/B <i>&</i> {1:NM:=2}"
NUMBER = r"-?\d+(?:\.\d+)?"


@pytest.fixture(scope="module")
def folder(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("quizzes")
    make(folder, "--count", "2", "--title", TITLE)
    return folder


@pytest.fixture
def keys(folder):
    return [{k: v for k, v in row.items() if k != "student"} for row in rows_of(folder / "responses-key.csv")]


def check_range(key, low, high):
    """It takes three significant figures, and two places, but not a number that is clearly another."""
    value = float(key)
    assert all(low <= typed <= high for typed in (value, float(f"{value:.3g}"), round(value, 2)))
    assert high - low <= 2 * max(0.005, 0.005 * abs(value)) + 1e-5


def check_figure(data):
    assert len(Image.open(io.BytesIO(data)).convert("RGB").getcolors()) > 10


def test_moodle_has_a_category_of_variants_for_each_problem(folder, keys):
    questions = ElementTree.parse(folder / "quiz-moodle.xml").getroot().findall("question")
    assert [each.get("type") for each in questions] == 5 * ["category", "cloze", "cloze"]
    category = "$course$/top/A//B &lt;i&gt;&amp;&lt;//i&gt; {1:NM:=2}/1. The hard margin"
    assert questions[0].findtext("category/text") == category
    for variant, key in enumerate(keys, 1):
        fields = []
        for question in questions[variant::3]:
            text, figure = question.findtext("questiontext/text"), question.find("questiontext/file")
            assert f'src="@@PLUGINFILE@@/{figure.get("name")}"' in text
            check_figure(b64decode(figure.text))
            fields += re.findall(r"\{(\d+):([A-Z_]+):([^{}]+)\}", text)
        assert sum(int(marks) for marks, _, _ in fields) == 64
        for (_, kind, answers), cell in zip(fields, key.values(), strict=True):
            right = [each[1:].replace("−", "-") for each in answers.split("~") if each.startswith("=")]
            if kind == "NUMERICAL":
                assert re.fullmatch(rf"={NUMBER}:{NUMBER}(~%0%{NUMBER}:{NUMBER}#[^#~\\]+)*", answers)
                value, margin = map(float, right[0].split(":"))
                check_range(cell, value - margin, value + margin)
            else:
                assert right == cell.split() and kind == ("MULTIRESPONSE_H" if right[1:] else "MULTICHOICE")


def test_canvas_has_a_quiz_for_each_sheet(folder, keys):
    package = zipfile.ZipFile(folder / "quiz-qti.zip")
    resources = ElementTree.fromstring(package.read("imsmanifest.xml")).findall(".//{*}resource")
    assert sorted(each[0].get("href") for each in resources) == sorted(
        {*package.namelist()} - {"imsmanifest.xml"}
    )
    quizzes = [
        package.read(each[0].get("href")) for each in resources if each.get("type") == "imsqti_xmlv1p2"
    ]
    idents = []
    for position, (quiz, key) in enumerate(zip(map(ElementTree.fromstring, quizzes), keys, strict=True), 1):
        assert quiz.find("{*}assessment").get("title") == f"{TITLE}, sheet 00{position}"
        marks = 0
        for item in quiz.findall(".//{*}item"):
            kind, points = (each.text for each in item.findall(".//{*}fieldentry"))
            idents.append(item.get("ident"))
            marks += int(points)
            condition = item.find(".//{*}conditionvar")
            if kind == "text_only_question":
                address = unquote(re.search('src="(.*?)"', item.findtext(".//{*}mattext"))[1])
                check_figure(package.read(address.removeprefix("$IMS-CC-FILEBASE$/")))
            elif kind == "numerical_question":
                limits = (condition.findtext(f"{{*}}or/{{*}}and/{{*}}{tag}") for tag in ("vargte", "varlte"))
                check_range(key.pop(item.get("title")), *map(float, limits))
            else:
                options = {
                    each.get("ident"): each.findtext(".//{*}mattext")
                    for each in item.findall(".//{*}response_label")
                }
                chosen = condition.findall("{*}varequal") + condition.findall("{*}and/{*}varequal")
                assert [options[each.text].replace("−", "-") for each in chosen] == key.pop(
                    item.get("title")
                ).split()
        assert not key and marks == 64
    assert len(set(idents)) == len(idents)
