import shutil
import subprocess
from pathlib import Path

import pytest

from svmviz.cli import main

pytestmark = pytest.mark.usefixtures("qapp")
SAMPLES = sorted((Path(__file__).parents[1] / "lessons").glob("version-*/lesson.toml"))


def pages_of(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"]).decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


@pytest.fixture
def handout(tmp_path):
    def make(*arguments):
        assert main(["handout", *map(str, arguments), "-o", str(tmp_path / "out.pdf")]) == 0
        return pages_of(tmp_path / "out.pdf")

    return make


def test_only_a_handout_with_answers_has_them_and_their_views(handout):
    without, answered = " ".join(handout(8)), " ".join(handout(8, "--answers"))
    assert "4. What a prediction needs" in without and "The same" in without and "The same" in answered
    for words in ("equality constraint", "for 3 of 10 points", "Duality gap", "Answer to step 1"):
        assert words in answered and words not in without


def test_a_view_that_brings_the_plane_is_not_given_a_second(handout):
    assert handout(11, "--slides", "--answers")[2].count("the sampled point") == 1


def test_slides_have_a_title_and_a_page_for_each_question_and_answer(handout):
    pages = handout(9, "--slides", "--answers")
    assert pages[0] == "Remove the support vectors" and len(pages) == 2 * len(handout(9, "--slides")) - 1
    assert "before" in pages[4] and "before" not in pages[3] and "✓" in pages[2] and "✓" not in pages[1]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.parent.name)
def test_a_lesson_file_of_any_version_is_printed(handout, sample):
    assert "1. " in handout(sample, "--answers", "--paper", "letter")[0]


def test_a_long_text_shrinks_and_a_long_view_gets_its_own_page(handout, tmp_path):
    (tmp_path / "long.toml").write_text(
        "svmviz_lesson = 3\ntitle = '<b>T</b>'\n[[step]]\ntitle = 'One'\ndocks = ['worked']\n"
        f"scene = {{ generate = 'blobs', count = 8 }}\ntext = {['word ' * 300] * 3 + ['End.']}"
    )
    first, second = handout(tmp_path / "long.toml")
    assert first.count("word") == 900 and "End." in first and "<b>T</b>" in first
    assert "The KKT conditions" in second


@pytest.mark.parametrize(
    ("lesson", "output", "cause"),
    [("99", "a.pdf", "no lesson 99"), ("1", "a.png", "is a .pdf file"), ("1", "none/a.pdf", "no folder")],
)
def test_a_mistake_is_named_and_nothing_is_written(lesson, output, cause, tmp_path, capsys):
    assert main(["handout", lesson, "-o", str(tmp_path / output)]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.glob("a.*"))
