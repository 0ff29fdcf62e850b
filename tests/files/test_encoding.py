"""Text files in Unicode are always right; any other encoding is a named guess that can be overridden."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import svmviz
from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.files.data.tu import read_tu
from svmviz.files.encoding import decode

TABLE = "a,b,kind\n0.5,1.5,{0}\n-1,2,no\n2.25,0,{0}\n3,-1.5,no\n"


@pytest.fixture
def table(tmp_path):
    def table(word, encoding):
        (tmp_path / "t.csv").write_bytes(TABLE.format(word).encode(encoding))
        return tmp_path / "t.csv"

    return table


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *((name, "größer") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ("ascii", "yes"),
        ("cp1252", "größer"),
        ("cp1250", "řeřicha"),
        ("cp1251", "здоровый пациент"),
        ("cp932", "セトサの花"),
    ],
)
def test_the_encoding_is_detected_and_a_guess_is_named(table, encoding, word):
    found = svmviz.load(table(word, encoding))
    assert found.y[0] == word and found.feature_names == ["a", "b"]
    assert [encoding in note for note in found.notes if "guessed" in note] == [True] * encoding.startswith(
        "cp"
    )


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_is_always_right(word, encoding):
    text = TABLE.format(word)
    assert decode(text.encode(encoding), "t") == (text, "")


@pytest.mark.parametrize(
    "text", ["1,2,a\n" * 50_000 + "1,2,é", "# coding: cp1251\né,1", "1,2\n\x1a"], ids=len
)
def test_utf_8_is_right_whatever_the_start_or_the_end_suggests(text):
    assert decode(text.encode(), "t") == (text, "")


def test_a_given_encoding_overrides_the_guess(table, capsys):
    path = table("đak", "cp852")
    found = svmviz.load(path, encoding="cp852")
    assert found.y[0] == "đak" and "guessed" not in " ".join(found.notes)
    assert main(["fit", str(path), "--encoding", "cp852", "--positive", "ďak"]) == 2
    assert "(no or đak)" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["klingon", "hex", "undefined", "", "a\0", 8])
def test_an_unknown_encoding_is_refused(table, encoding):
    with pytest.raises(InputError, match="There is no encoding"):
        svmviz.load(table("yes", "ascii"), encoding=encoding)


def test_a_wrong_encoding_names_the_byte_and_the_argument(table):
    with pytest.raises(InputError, match="not valid utf-8 at byte 18; choose with encoding="):
        svmviz.load(table("é", "cp1252"), encoding="utf-8")


def test_a_nul_that_pads_a_cell_is_dropped(tmp_path):
    (tmp_path / "t").write_bytes(b"tag,a,b,label\nfirst\0,1,2,p\nsecond,2\0,3,p\nthird,5,1,q\nfourth,6,0,q\n")
    found = svmviz.load(tmp_path / "t")
    assert (found.X.tolist(), found.y.tolist()) == ([[1, 2], [2, 3], [5, 1], [6, 0]], list("ppqq"))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1250"])
def test_graph_files_are_decoded_like_tables(tmp_path, encoding):
    for part, text in {"A": "1, 2\r\n", "graph_indicator": "1\n1\n", "graph_labels": "řeřicha\n"}.items():
        (tmp_path / f"G_{part}.txt").write_bytes(text.encode(encoding))
    _, labels, notes = read_tu(tmp_path)
    assert labels == ["řeřicha"] and ("cp1250" in " ".join(notes)) == (encoding == "cp1250")
    assert read_tu(tmp_path, encoding=encoding)[1] == labels


def test_numpy_labels_of_bytes_are_decoded_like_tables(tmp_path):
    np.savez(tmp_path / "a.npz", X=np.eye(2), y=np.char.encode(["řeřicha", "x"], "cp1250"))
    found = svmviz.load(tmp_path / "a.npz")
    assert found.y.tolist() == ["řeřicha", "x"] and "cp1250" in " ".join(found.notes)
    assert svmviz.load(tmp_path / "a.npz", encoding="cp1252").y[0] == "øeøicha"


def test_a_scene_opens_in_any_unicode_form_and_is_never_guessed():
    text = '{"svmviz": 1, "classes": ["größer", "b"]}'
    assert scene_format.loads(text.encode("utf-16")).class_names == ("größer", "b")
    with pytest.raises(InputError, match="save it as UTF-8"):
        scene_format.loads(text.encode("cp1252"))
