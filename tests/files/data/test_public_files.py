"""Files that courses hand out give their known rows, features and classes."""

from collections import Counter

import numpy as np
import pytest

from svmviz.engine.settings import Settings
from svmviz.files.data import Choices, dataset, preview, read, to_scene
from svmviz.ui.features.files.import_plan import ImportOptions, make_plan

IRIS = {"Iris-setosa": 50, "Iris-versicolor": 50, "Iris-virginica": 50}
IRIS_WITH_A_GAP = {"setosa": 49, "versicolor": 50, "virginica": 50}
PENGUINS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]

# Rows in the file, the features or their number, and the classes of the complete rows or their number.
FILES = {
    "synth.tr": (250, ["xs", "ys"], {0: 125, 1: 125}),
    "synth.te": (1000, ["xs", "ys"], {0: 500, 1: 500}),
    "synth.tr.csv": (250, ["xs", "ys"], {0: 125, 1: 125}),
    "synth.te.csv": (1000, ["xs", "ys"], {0: 500, 1: 500}),
    "mixture.example.train.csv": (200, ["x1", "x2"], {0: 100, 1: 100}),
    "heart_scale": (270, 13, {-1: 150, 1: 120}),
    "fourclass_scale": (862, 2, {-1: 555, 1: 307}),
    "example3/train.dat": (12, 5, {1: 6, 2: 3, 3: 2, 4: 1}),
    "example3/test.dat": (4, 5, {1: 1, 2: 1, 3: 1, 4: 1}),
    "ex2data2.txt": (118, 2, {0: 60, 1: 58}),
    "ex6data1.mat": (51, 2, {0: 30, 1: 21}),
    "ex6data2.mat": (863, 2, {0: 383, 1: 480}),
    "ex6data3.mat": (411, 2, {0: 105, 1: 106}),
    "testSet.txt": (100, 2, {-1: 54, 1: 46}),
    "testSetRBF.txt": (100, 2, {-1: 56, 1: 44}),
    "iris.data": (150, 4, IRIS),
    "penguins.csv": (344, PENGUINS, {"Adelie": 151, "Gentoo": 123, "Chinstrap": 68}),
    "Social_Network_Ads.csv": (400, ["Age", "EstimatedSalary"], {0: 257, 1: 143}),
    "jain.arff": (373, ["x", "y"], {1: 276, 2: 97}),
    "iris.arff": (150, 4, IRIS),
    "iris.tab": (150, ["sepal length", "sepal width", "petal length", "petal width"], IRIS),
    "billets.csv": (1500, 6, {"TRUE": 971, "FALSE": 492}),
    "iris4.csv": (150, 4, IRIS_WITH_A_GAP),
    "iris2.csv": (150, 4, IRIS_WITH_A_GAP),
    "iris_semicolon.csv": (150, 4, {"セトサ": 48, "versicolor": 50, "virginica": 50}),
    "Raisin_Dataset.xlsx": (900, 7, {0: 450, 1: 450}),
    "promoters.data": (106, ["column 3"], {"+": 53, "-": 53}),
    "features.train": (7291, ["column 2", "column 3"], 10),
    "features.test": (2007, ["column 2", "column 3"], 10),
    "svmguide1": (3089, 4, {0: 1089, 1: 2000}),
    "svmguide1.t": (4000, 4, {0: 2000, 1: 2000}),
    "islp_linear.csv": (70, ["x1", "x2"], {-1: 25, 1: 25}),
    "islp_rbf.csv": (200, ["x1", "x2"], 2),
    "lfd_final_q12.csv": (7, 2, {-1: 3, 1: 4}),
    "wisc_bc_data.csv": (569, 30, {"B": 357, "M": 212}),
    "breast-cancer-wisconsin.data": (699, 9, {2: 444, 4: 239}),
    "sonar.csv": (208, 60, {"M": 111, "R": 97}),
    "ionosphere.csv": (351, 34, {"b": 126, "g": 225}),
    "mammography.csv": (11183, 6, {-1: 10923, 1: 260}),
    "Heart.csv": (303, 11, {"No": 161, "Yes": 138}),
    "spamTrain.mat": (4000, 1899, {0: 2723, 1: 1277}),
    "spamTest.mat": (1000, 1899, {0: 692, 1: 308}),
    "letterdata.csv": (20000, 16, 26),
    "banana.dat": (5300, 2, {-1: 2924, 1: 2376}),
}

# Files in which two columns could be the label: the right one, and the number of features beside it.
ASKED = {
    "recipes_muffins_cupcakes.csv": ("Type", 8),
    "prostate.data": ("lpsa", 8),
    "Auto.csv": ("mpg", 7),
}


def load(path):
    return dataset(read(path), Choices())


@pytest.mark.parametrize("name", FILES)
def test_a_file_opens_as_it_is(data, name):
    rows, features, classes = FILES[name]
    source = read(data / name)
    found = dataset(source, Choices())
    assert len(source) == rows
    assert features in (found.feature_names, len(found.feature_names))
    assert classes in (Counter(found.y.tolist()), len(set(found.y.tolist())))
    assert len(found.X) == len(found.y)
    assert len(make_plan(source, ImportOptions(), {}).scene.points) >= len(found.y)


@pytest.mark.parametrize("name", ASKED)
def test_an_unclear_label_is_asked_about(data, name):
    label, features = ASKED[name]
    source = read(data / name)
    assert label in preview(source).question.options[:2]
    assert dataset(source, Choices(label=label)).X.shape[1] == features


@pytest.mark.parametrize("name", ["synth.tr", "synth.te"])
def test_the_export_from_r_has_the_same_values(data, name):
    assert np.array_equal(load(data / f"{name}.csv").X, np.loadtxt(data / name, skiprows=1)[:, :2])


@pytest.mark.parametrize("name", ["heart_scale", "fourclass_scale"])
def test_sparse_files_agree_with_scikit_learn(data, name):
    from sklearn.datasets import load_svmlight_file

    X, y = load_svmlight_file(data / name)
    found = load(data / name)
    assert np.array_equal(found.X, X.toarray()) and np.array_equal(found.y, y)


def test_decimal_commas_give_the_values_of_decimal_points(data):
    assert np.array_equal(load(data / "iris2.csv").X[:3], load(data / "iris.data").X[:3])


def test_penguins_are_skipped_only_for_gaps_in_the_columns_used(data):
    notes = " ".join(load(data / "penguins.csv").notes)
    assert "lines 5 and 273" in notes and "island and sex" in notes and "year" in notes


def test_the_grid_has_no_classes(data):
    source = read(data / "mixture.example.grid.csv")
    assert len(source) == 6831 and preview(source).task == "regress"
    assert dataset(source, Choices()).y.sum() == pytest.approx(1)


def test_queries_make_a_ranking(data):
    scene, _ = to_scene(read(data / "example3/train.dat"), Choices(), Settings())
    assert scene.settings.task == "rank"
    assert scene.points.queries.tolist() == [1] * 4 + [2] * 4 + [3] * 4
    assert scene.points.grades[:4].tolist() == [3, 2, 1, 1]


def test_a_validation_set_is_held_out(data):
    points = to_scene(read(data / "ex6data3.mat"), Choices(), Settings())[0].points
    assert points.held_out.tolist() == [False] * 211 + [True] * 200
    assert np.bincount(points.labels[211:]).tolist() == [113, 87]


def test_promoters_are_strings(data):
    sequences = load(data / "promoters.data").X
    assert isinstance(sequences, list) and {len(text) for text in sequences} == {57}
    assert set("".join(sequences)) == set("acgt")


@pytest.mark.parametrize("name", ["MUTAG", "MUTAG/MUTAG_A.txt"])
def test_mutag_is_graphs(data, name):
    found = load(data / name)
    assert Counter(found.y.tolist()) == {1: 125, -1: 63}
    assert sum(len(graph.labels) for graph in found.X) == 3371
    assert sum(len(graph.edges) for graph in found.X) == 3721
