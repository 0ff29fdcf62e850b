import contextlib
import json
import math
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmviz.engine.data.items import Graph, Image, objects
from svmviz.engine.kernels.build import choices
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.files.scene_format import dumps, from_document, is_scene, load, loads, save, to_document
from svmviz.scene import generators, structured
from svmviz.scene.points import Points
from svmviz.scene.scene import Ghost, Pairs, Recipe, Scene
from svmviz.scene.training import held_out_split as held_out
from svmviz.scene.training import training_split

SAMPLES = Path(__file__).parent / "scenes"

numbers = st.floats(allow_nan=False, allow_infinity=False)
positive = st.floats(min_value=0, exclude_min=True, allow_infinity=False)
names = st.text(max_size=6)
ITEMS = {
    "strings": names,
    "graphs": st.builds(Graph, st.tuples(*[st.integers(0, 5)] * 3), st.just(((0, 1), (1, 2))), names),
    "images": st.builds(Image, st.just(2), st.just(1), st.binary(min_size=6, max_size=6), names),
}


@st.composite
def scenes(draw, with_ghosts=True):
    kind = draw(st.sampled_from(["numbers", "numbers", *ITEMS]))
    ids = sorted(draw(st.sets(st.integers(0, 2**31 - 1), max_size=5)))
    width = draw(st.integers(1, 3)) if kind == "numbers" else 0

    def column(values, each=1):
        return draw(st.lists(values, min_size=len(ids) * each, max_size=len(ids) * each))

    points = Points.of(
        np.reshape(column(numbers, width), (-1, width)) if width else objects(column(ITEMS[kind])),
        column(st.integers(0, 1)),
        weights=column(st.just(0.0) | positive),
        names=column(names),
        held_out=column(st.booleans()),
        grades=column(st.just(math.nan) | numbers),
        queries=column(st.integers(-(2**63), 2**63 - 1)),
    )
    settings = Settings(
        task=draw(st.sampled_from(["classify", "rank"])),
        kernel=draw(st.sampled_from(list(choices(kind)))),
        C=draw(st.just(math.inf) | positive),
        gamma=draw(st.just("scale") | positive),
        coef0=draw(numbers),
        solver=draw(st.sampled_from(["smo", "platt", "sgd"])),
        step_size=draw(st.none() | positive),
    )
    ghosts = st.lists(st.builds(Ghost, names, scenes(False)), max_size=1) if with_ghosts else st.just([])
    return Scene(
        points=replace(points, ids=np.array(ids, np.int64)),
        settings=settings,
        pairs=Pairs(np.array(list(zip(ids[1:], ids, strict=False)), np.int64).reshape(-1, 2)),
        class_names=(draw(names), draw(names)),
        class_weights=draw(st.just("balanced") | st.tuples(positive, positive)),
        threshold=draw(numbers),
        feature_names=tuple(draw(names) for _ in range(width)),
        layers=draw(st.dictionaries(names, st.booleans(), max_size=2)),
        ghosts=tuple(draw(ghosts)),
        recipe=draw(st.none() | st.just(Recipe("moons", 40, 0.1, 7))),
        limits=draw(st.none() | st.just((-1 / 3, 1e-7, 2.0, 1e9))),
    )


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@given(scenes())
def test_a_scene_comes_back_exactly(scene):
    data = dumps(scene)
    assert loads(data) == scene
    assert json.loads(data, parse_constant=refuse) == to_document(scene)
    assert from_document(to_document(scene)) == scene


def test_each_point_has_a_line():
    lines = dumps(Scene(Points.of([[0.1, 2], [3, 4]], [0, 1]))).decode().splitlines()
    assert '    {"id": 0, "x": [0.1, 2.0], "class": 0},' in lines


def test_a_small_scene_can_be_written_by_hand():
    scene = loads(b'\xef\xbb\xbf{"svmviz": 1, "points": [{"x": [0, 0]}, {"x": [1, 2], "class": 1}]}')
    assert scene == Scene(Points.of([[0, 0], [1, 2]], [0, 1]))
    assert from_document({"settings": {"task": "regress"}}).settings.loss == "epsilon"


def test_numpy_numbers_and_broken_names_can_be_saved():
    scene = Scene(settings=Settings(C=np.float64(2), degree=np.int64(2)), class_names=("a\udcff", "b"))
    assert loads(dumps(scene)) == replace(scene, class_names=("a?", "b"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('"points": [{"x": [1, 2]}, {"x": [1]}]', "point 2 has 1 numbers"),
        ('"points": [{"x": [1, 2]}, {"text": "a"}]', "point 2 has no x"),
        ('"points": [{}]', "exactly one of"),
        ('"points": [{"x": [NaN, 2]}]', "malformed"),
        ('"points": [{"x": [1e999, 2]}]', "out of range"),
        ('"points": [{"x": [1, 2], "weight": -1}]', "weight"),
        ('"points": [{"x": [1, 2], "class": 2}]', "class 2"),
        ('"points": [{"x": [1, 2], "lable": 1}]', "lable"),
        ('"points": [{"x": [1, 2], "id": 4}, {"x": [1, 2], "id": 4}]', "ids must ascend"),
        ('"points": [{"x": [1, 2]}], "pairs": [[0, 0]]', "paired with itself"),
        ('"points": [{"x": [1, 2]}], "pairs": [[0, 9]]', "id 9"),
        ('"points": [{"graph": {"labels": [0], "edges": [[0, 1]]}}]', "node"),
        ('"points": [{"image": {"width": 2, "height": 2, "rgb": "AAAA"}}]', "three bytes"),
        ('"points": [{"x": [1, 2]}], "features": ["a"]', "feature names"),
        ('"settings": {"C": 0}', "C must be greater than 0"),
        ('"settings": {"degree": "two"}', "settings.degree"),
        ('"settings": {"solver": "magic"}', "solver must be one of"),
        ('"settings": {"kernel": "magic"}', "magic"),
        ('"settings": {"c": 1}', "no setting named 'c'"),
        ('"view": [1, 1, 0, 1]', "view"),
        ('"classes": ["a"]', "from 2 to 100 class names"),
        ('"ghosts": [{"label": "", "scene": {"ghosts": []}}]', "ghosts"),
        ('"layers": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_damage_is_refused_by_name(body, cause):
    with pytest.raises(InputError, match=f"mine.svmviz is damaged: .*{cause}"):
        loads(f'{{"svmviz": 1, {body}}}'.encode(), "mine.svmviz")


def test_other_files_are_refused_by_name(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"newer svmviz.*version 4"):
        loads(b'{"svmviz": 4, "points": {"a new": "shape"}}')
    with pytest.raises(InputError, match="not an svmviz scene"):
        loads(b'{"points": []}')
    with pytest.raises(FileNotFoundError, match=r"Could not read .*gone"):
        load(tmp_path / "gone.svmviz")
    save(Scene(), tmp_path / "big.svmviz")
    monkeypatch.setattr(scene_format, "MAX_BYTES", 10)
    with pytest.raises(InputError, match=r"big\.svmviz is too large"):
        load(tmp_path / "big.svmviz")


def test_a_renamed_scene_is_recognised(tmp_path):
    save(Scene(), tmp_path / "renamed.json")
    (tmp_path / "table.csv").write_text("svmviz,b\n1,2\n")
    assert is_scene(tmp_path / "renamed.json")
    assert is_scene(tmp_path / "absent.SVMVIZ")
    assert not is_scene(tmp_path / "table.csv")


@pytest.mark.parametrize(
    ("name", "objective"),
    [("classify", 0.5), ("rank", 0.5), ("regress", 1.125), ("strings", 0.4), ("graphs", 0.4), ("images", 1)],
)
def test_version_1_samples_still_give_their_models(name, objective):
    scene = load(SAMPLES / f"{name}.svmviz")
    assert solve(training_split(scene).examples, scene.settings).primal == pytest.approx(objective)
    assert loads(dumps(scene)) == scene


def test_the_example_in_the_manual_opens():
    manual = (Path(__file__).parents[2] / "docs" / "scene-format.md").read_text("utf-8")
    scene = loads(re.search(r"```json(.*?)```", manual, re.DOTALL)[1].encode())
    assert (scene.settings.C, scene.points.held_out.sum()) == (math.inf, 1)


TOKEN = re.compile(rb'"[^"]*"|[-\d.e]+|true|false|null')
ODD = b'0 -1 2 0.5 1e308 -1e308 5e-324 2147483647 99999999999999999999 null true [] {} "" "\\ud800"'.split()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.stem)
def test_a_mangled_scene_is_refused_or_sound(path):
    dice, data, opened = random.Random(0), path.read_bytes(), 0
    tokens = list(TOKEN.finditer(data))
    for _ in range(1500):
        start, end = dice.choice(tokens).span()
        filling = dice.choice([dice.choice(ODD), dice.choice(tokens)[0], dice.randbytes(2)])
        try:
            scene = loads(data[:start] + filling + data[end:])
        except ValueError as error:
            assert str(error).startswith("The scene is ")
            continue
        opened += 1
        assert loads(dumps(scene)) == scene
        with contextlib.suppress(ValueError):
            held_out(scene)
            solve(training_split(scene).examples, scene.settings)
    assert opened > 30


def test_every_generated_scene_can_be_saved():
    made = [generators.generated(Scene(), Recipe(name, 8, 1.0, 0)) for name in generators.GENERATORS]
    made += [structured.scene_for(Recipe(name, 4, 1.0, 0)) for name in structured.STRUCTURED]
    assert [loads(dumps(scene)) for scene in made] == made
