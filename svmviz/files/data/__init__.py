"""The one reader of data files: `read` parses, and `prepared_scene` or `dataset` applies the choices."""

from svmviz.files.choices import Ambiguous, Choices
from svmviz.files.data.new_rows import add_rows_to_predict, add_test_points, read_second, rows_to_predict
from svmviz.files.data.preparation import prepared_scene
from svmviz.files.data.reading import read, read_rows, read_text
from svmviz.files.data.scenes import to_scene
from svmviz.files.data.selection import Dataset, dataset
from svmviz.files.data.source import Source
from svmviz.files.data.suggestions import ImportPreview, preview
from svmviz.files.data.truth import add_truth

__all__ = [
    "Ambiguous",
    "Choices",
    "Dataset",
    "ImportPreview",
    "Source",
    "add_rows_to_predict",
    "add_test_points",
    "add_truth",
    "dataset",
    "prepared_scene",
    "preview",
    "read",
    "read_rows",
    "read_second",
    "read_text",
    "rows_to_predict",
    "to_scene",
]
