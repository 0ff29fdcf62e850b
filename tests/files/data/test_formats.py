"""Sparse text, ARFF, workbooks, MATLAB and NumPy files: what opens, what is refused, and damage."""

import bz2
import gzip
import io
import pickle
import random
import struct
import zipfile
import zlib

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse

from svmviz.errors import InputError
from svmviz.files.data import Ambiguous, Choices, dataset, read
from svmviz.scene.preprocessed import filled_items
from svmviz.ui.features.files.import_plan import ImportOptions, make_plan

X = np.array([[0.5, 0], [0, 2.125], [3, 4], [-1, 1]])
Y = np.array([1, 0, 1, 0])
ROWS = [["a", "b", "class"], *np.column_stack([X, Y]).tolist()]
CSV = b"a,b,class\n0.5,0,1\n0,2.125,0\n3,4,1\n-1,1,0\n"
ARFF = b"% c\n@relation r\n@attribute 'a b' real\n@attribute b numeric\n@attribute k {0,1}\n@data\n"
SHEET = "xl/worksheets/sheet1.xml"


def saved(save, *arguments, **named):
    stream = io.BytesIO()
    save(stream, *arguments, **named)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def rezipped(data, change):
    stream, old = io.BytesIO(), zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for path in old.namelist():
            new.writestr(path, change(path, old.read(path)))
    return stream.getvalue()


def sheet_with(old, new):
    return rezipped(FILES["xlsx"], lambda path, xml: xml.replace(old, new) if path == SHEET else xml)


def mat(**arrays):
    return saved(scipy.io.savemat, arrays)


FILES = {
    "csv": CSV,
    "semicolons": b'Title;;\n"a";b;class\n0,5;0;1\n0;2,125;0\n# c\n3;4;1\n-1;1,0;0\n',
    "orange": b"a\tb\tk\tw\nc\tc\td\tc\n\t\tclass\tmeta\n"
    + CSV[10:].replace(b",", b"\t").replace(b"\n", b"\t7\n"),
    "gzip": gzip.compress(CSV, mtime=0),
    "bzip2": bz2.compress(CSV),
    "sparse": b"# c\n+1 1:.5\n0 2:2.125 # d\n\n1 2:4 1:3\n0\t1:-1e0 2:1\n",
    "sparse from 0": b"1 0:.5\n0 1:2.125\n1 0:3 1:4\n0 0:-1 1:1\n",
    "arff": ARFF + b"0.5, 0, '1'\n0,2.125,0 % c\n3,4,1\n?,1,1\n-1,1,0\n",
    "sparse arff": ARFF + b"{0 0.5, 2 1}\n{1 2.125}\n{0 3,1 4,2 '1'}\n{0 -1, 1 1}\n",
    "weighted arff": ARFF.replace(b" {0,1}", b" % c\n {0,\n 1}")
    + b"0.5,0,1,{5}\n{1 2.125}, {0.5} % c\n3,4,'1', { 2 }\n-1,1,0\n",
    "xlsx": workbook(data=ROWS),
    "xlsx with notes": workbook(
        about=[["By", "the lab"], ["Rows", 4]], data=[[], ["Title"], *([None, *r] for r in ROWS)]
    ),
    "xlsx in one column": workbook(data=[[line] for line in CSV.decode().split()]),
    "mat": mat(X=X, y=Y, model={"a": 1}),
    "mat compressed": saved(scipy.io.savemat, {"X": X.T, "y": Y}, do_compression=True),
    "mat sparse": mat(X=scipy.sparse.csc_array(X), y=Y),
    "mat 4": saved(scipy.io.savemat, {"X": X, "y": Y}, format="4"),
    "mat 4 sparse": saved(
        scipy.io.savemat, {"X": scipy.sparse.csc_array(X), "y": [f"{y} " for y in Y]}, format="4"
    ),
    "mat 4 big-endian": struct.pack(">5I2s8d", 1000, 4, 2, 0, 2, b"X", *X.T.ravel())
    + struct.pack(">5I2s4h", 1030, 4, 1, 0, 2, b"y", *Y),
    "mat with cells": mat(meas=X, species=np.array(["1", "0", "1", "0"], object)),
    "npz": saved(np.savez, X=X, y=Y),
    "npz unnamed": saved(np.savez_compressed, X, Y.astype(str)),
    "npy": saved(np.save, np.column_stack([X, Y])),
}


@pytest.fixture
def opened(tmp_path):
    """The file has no suffix, so its content alone tells the format."""

    def opened(data, progress=None, **choices):
        (tmp_path / "file").write_bytes(data)
        return read(tmp_path / "file", progress, Choices(**choices))

    return opened


@pytest.mark.parametrize("name", FILES)
def test_a_format_gives_the_same_table(opened, name):
    done = []
    found = dataset(opened(FILES[name], done.append), Choices())
    assert np.array_equal(found.X, X) and np.array_equal(found.y, Y)
    assert done and all(0 <= share <= 1 for share in done)


@pytest.mark.parametrize("name", FILES)
def test_cancelling_at_any_point_is_not_taken_for_damage(opened, name):
    class Cancelled(Exception):
        pass

    calls = []
    opened(FILES[name], calls.append)
    for stop in range(len(calls)):
        left = iter(range(stop))

        def progress(_, left=left):
            if next(left, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            opened(FILES[name], progress)


def test_rows_of_a_sheet_keep_their_numbers(opened):
    source = opened(workbook(data=[[], [], *ROWS, [], [None, 1, 0]]))
    assert dataset(source, Choices()).notes[-1].endswith("in a: row 9.")


def test_two_sheets_of_data_are_asked_about(opened):
    data = workbook(train=ROWS, test=ROWS[:4])
    with pytest.raises(Ambiguous, match=r"--sheet \(train or test\)"):
        opened(data)
    assert len(opened(data, sheet="Test")) == len(opened(data, sheet=2)) == 3


def huge_mat():
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(bytes(1 << 20)) for _ in range(210)) + packer.flush()
    return FILES["mat"][:128] + struct.pack("<II", 15, len(packed)) + packed


def nested_mat():
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content

    opening = element(6, struct.pack("<II", 1, 0)) + element(5, struct.pack("<II", 1, 1)) + element(1, b"")
    sizes = range(50_000, 0, -1)
    return FILES["mat"][:128] + b"".join(struct.pack("<II", 14, 48 * size - 8) + opening for size in sizes)


def sheet_of_copies():
    stream = io.BytesIO(sheet_with(b"</row>", b'<c r="D1" t="s"><v>0</v></c>' * 200 + b"</row>"))
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("xl/sharedStrings2.xml", b"<sst><si><t>" + b"a" * 4_000_000 + b"</t></si></sst>")
    return stream.getvalue()


REFUSED = {
    "index of two billion": (lambda: b"1 1:1\n0 2000000000:1\n", "Line 2.*2,000,000,000.*limit"),
    "sparse but vast": (lambda: b"1 10000:1\n" * 6000, "cells.*limit"),
    "bad pair": (lambda: b"1 1:1\n0 1:2\n0 1:x\n", "Line 3.*“1:x”"),
    "index twice": (lambda: b"1 1:1 1:2\n", "twice"),
    "several labels": (lambda: b"1,2 1:1\n", "several labels"),
    "short arff row": (lambda: ARFF + b"1,2\n", "Line 7.*2 values for 3"),
    "arff index": (lambda: ARFF + b"{2000000000 1}\n", "Line 7.*index"),
    "arff without data": (lambda: ARFF[:-6], "@data"),
    "far cell": (lambda: sheet_with(b'r="C5"', b'r="XFD1048576"'), "limit"),
    "far cell in disguise": (lambda: sheet_with(b'r="C5"', b"q='>' r = 'zz1000000'"), "limit"),
    "far row": (
        lambda: sheet_with(
            b"</sheetData>", b'<row r="1000000">' + b"<c><v>1</v></c>" * 99 + b"</row></sheetData>"
        ),
        "limit",
    ),
    "large sheet": (lambda: sheet_with(b"<sheetData>", b"<sheetData>".ljust(210 << 20)), "unpacks to more"),
    "one long text in many cells": (sheet_of_copies, "unpacks to more"),
    "large mat": (huge_mat, "unpacks to more"),
    "nested mat": (nested_mat, "needs a matrix"),
    "mat of a false size": (
        lambda: FILES["mat"].replace(struct.pack("<II", 4, 2), struct.pack("<II", 2**30, 2)),
        "limit",
    ),
    "cut mat 4": (lambda: FILES["mat 4"][:-3], "ends too soon"),
    "mat 4 of a false size": (
        lambda: saved(scipy.io.savemat, {"X": scipy.sparse.coo_array((2**30, 2**30))}, format="4"),
        "limit",
    ),
    "negative arff weight": (lambda: ARFF + b"1,2,0,{-1}\n", "Line 7.*weight -1"),
    "gram matrix": (lambda: b"1 0:1 1:4 2:6 3:1\n0 0:2 1:6 2:18 3:0\n1 0:3 1:1 2:0 3:1\n", "Gram matrix"),
    "some rows of a gram matrix": (lambda: b"1 0:3 1:1 2:0 3:1\n0 0:1 1:4 2:6 3:1\n", "Gram matrix"),
    "control bytes": (lambda: b"a,b\n1,\0\0\0\x01\n", "line 2.*byte 0x00"),
    "mat 7.3": (lambda: b"MATLAB 7.3".ljust(124) + b"\0\2IM", "-v7"),
    "mat of unequal lengths": (lambda: mat(X=X, y=Y[:3]), "4 rows but y has 3"),
    "npz of a false size": (
        lambda: rezipped(
            FILES["npz"], lambda _, npy: npy.replace(b"(4, 2), }" + b" " * 9, b"(4000000000, 2), }")
        ),
        "declares more",
    ),
    "npz with a pickle": (lambda: saved(np.savez, X=X, y=Y.astype(object)), "pickled"),
    "npz of pictures": (lambda: saved(np.savez, X=np.zeros((4, 3, 3)), y=Y), "4×3×3"),
    "pickle": (lambda: pickle.dumps(X), "pickle"),
    "picture": (lambda: b"\x89PNG\r\n", "picture"),
    "program": (lambda: b"\x7fELF\2\1\1\0" * 9, "not text"),
    "cut workbook": (lambda: FILES["xlsx"][:900], "damaged"),
    "empty workbook": (lambda: workbook(data=[]), "no rows"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_cause(opened, name):
    make, message = REFUSED[name]
    with pytest.raises(InputError, match=message):
        opened(make())


def test_row_numbers_at_index_0_alone_make_no_gram_matrix(opened):
    assert dataset(opened(b"1 0:1 1:4 2:6\n0 0:2 1:5 2:18\n"), Choices()).X.tolist() == [
        [1, 4, 6],
        [2, 5, 18],
    ]


def test_arff_instance_weights_reach_the_points(opened):
    scene = make_plan(opened(FILES["weighted arff"]), ImportOptions(), {}).scene
    assert scene.points.weights.tolist() == [5, 0.5, 2, 1]


@pytest.mark.parametrize(
    "classes", [["NA", "EU"], ["1", "2", "3", "none"], ["'?'", "null", "nan"], ["a", "A", "b"], ["1", "1.0"]]
)
def test_every_declared_arff_value_is_a_class_and_only_a_bare_question_mark_is_missing(opened, classes):
    rows = "".join(f"{row},0.5,{label}\n" for row, label in enumerate([*classes, "?", *classes]))
    found = dataset(opened(ARFF.replace(b"0,1", ",".join(classes).encode()) + rows.encode()), Choices())
    assert found.y.tolist() == [label.strip("'") for label in classes] * 2


def test_arff_strings_are_taken_as_written(opened):
    head = b"@relation r\n@attribute s string\n@attribute k\n  {u,d}\n@data\n"
    found = dataset(opened(head + b"NA,u\n007,u\n?,d\n'it\\'s\\t{5}',d\n"), Choices())
    assert (found.X, found.y.tolist()) == (["NA", "007", "it's\t{5}"], ["u", "u", "d"])


def test_a_declared_dimension_alone_does_no_harm(opened):
    assert len(opened(sheet_with(b'ref="A1:C5"', b'ref="A1:XFD1048576"'))) == 4


def test_files_that_cannot_be_read(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"Cannot open .*absent\.csv: ") as refusal:
        read(tmp_path / "absent.csv")
    assert refusal.value.__cause__.strerror.lower() in str(refusal.value)  # each system has its own words
    with (tmp_path / "large").open("wb") as file:
        file.truncate(201 << 20)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read(tmp_path / "large")


PIECES = [b",", b";", b"\t", b" ", b"\n", b'"', b"'", b"#", b":", b"{", b"}", b"\0", b"\xff", b"-", b"qid:1 "]
PIECES += [b"nan", b"inf", b"1e308", b"1e-320", b"9" * 30, b"NA", b"class", b"id", b"1,234", b"\xe2\x80\xa8"]
PIECES += [b"?", b"%", b"\\", b",{5}", b" 0:1", b"\n@attribute s string\n", b"\xef\xbb\xbf", b"\xff\xfe"]


def damaged(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.8:
        victim = rng.choice([SHEET, SHEET, *zipfile.ZipFile(io.BytesIO(data)).namelist()])
        return rezipped(data, lambda path, content: damaged(content, rng) if path == victim else content)
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4, 8])):
        at, how = rng.randrange(len(data) + 1), rng.random()
        if how < 0.4:
            data[at : at + 1] = bytes([rng.choice([rng.randrange(256), rng.randrange(20)])])
        elif how < 0.8:
            data[at : at + rng.randrange(4)] = rng.choice(PIECES)
        else:
            data[at : at + rng.randrange(40)] = data[rng.randrange(at + 1) : at][: rng.randrange(40)]
    return bytes(data)


def check_damaged(opened, data):
    """A file is refused with one sentence, or gives finite numbers."""
    try:
        source = opened(data)
        scene = make_plan(source, ImportOptions(), {}).scene
        assert scene is None or scene.points.kind != "numbers" or np.isfinite(filled_items(scene)).all()
        found = dataset(source, Choices())
        assert len(found.X) == len(found.y) > 0
    except InputError as error:
        assert str(error).endswith(".") and "\n" not in str(error)


@pytest.mark.parametrize("name", FILES)
def test_damage_gives_no_traceback(opened, name):
    rng = random.Random(name)
    for _ in range(60):
        check_damaged(opened, damaged(FILES[name], rng))
