"""Seeded sets of strings, graphs and images. Noise runs from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator as Random

from svmviz.engine.data.arrays import Floats
from svmviz.engine.data.items import Graph, Image, Kind, objects
from svmviz.errors import InputError
from svmviz.scene.points import Points
from svmviz.scene.scene import Recipe, Scene

MAX_COUNT = 5000
SIDE = 32  # of a generated image, in pixels

_STEMS = (
    ("ash", "brad", "chel", "whit", "stan", "wood", "nor", "hal", "thorn", "wick", "brook", "hart"),
    ("bel", "monte", "casa", "val", "porto", "sal", "mira", "cor", "villa", "ter", "luca", "pia"),
)
_MIDDLES = (("", "ing", "en", "er", "ling"), ("", "la", "ri", "ve", "ne"))
_ENDINGS = (("ton", "ham", "ford", "worth", "bury", "ley"), ("ano", "ella", "etto", "ina", "ola", "ona"))
_MOTIFS = ("GGGCGG", "TATAAT")


def _town(random: Random, label: int, noise: float) -> str:
    """An invented place name. Noise borrows syllables from the other language."""
    languages = np.where(random.random(3) < noise / 2, 1 - label, label)
    tables = zip((_STEMS, _MIDDLES, _ENDINGS), languages, strict=True)
    return "".join(str(random.choice(table[language])) for table, language in tables)


def _motif(random: Random, label: int, noise: float) -> str:
    """Random DNA with the class's motif somewhere in it. Noise mutates the motif."""
    letters = random.choice(list("ACGT"), 20)
    start = random.integers(len(letters) - 5)
    kept = np.flatnonzero(random.random(6) >= noise / 2)
    letters[start + kept] = np.array(list(_MOTIFS[label]))[kept]
    return "".join(letters)


def _molecule(random: Random, label: int, noise: float) -> Graph:
    """A chain of six or a ring of six, with side branches. Noise adds branches and a small ring."""
    edges = [(node, node + 1) for node in range(5)] + [(0, 5)] * label
    count = 6 + int(random.integers(1, 4) + random.binomial(6, noise))
    for node in range(6, count):
        degrees = np.bincount(np.ravel(edges), minlength=node)
        edges.append((int(random.choice(np.flatnonzero(degrees < 3))), node))
    degrees = np.bincount(np.ravel(edges))
    labels = np.where(degrees == 1, random.integers(1, 3, count), 0)
    if random.random() < noise / 2:
        edges += [(count - 1, count), (count - 1, count + 1), (count, count + 1)]
        labels = np.r_[labels[:-1], 0, 0, 0]
    return Graph(tuple(labels.tolist()), tuple(edges))


def _network(random: Random, label: int, noise: float) -> Graph:
    """Two colours of node that link to their own colour, or to the other. Noise breaks that rule."""
    count = int(random.integers(8, 14))
    colours = [node % 2 for node in range(count)]
    edges = {(0, 1)}
    for node in [*range(2, count), *random.integers(2, count, 3).tolist()]:
        across = label != (random.random() < noise / 2)
        partners = [other for other in range(node) if (colours[other] != colours[node]) == across]
        edges.add((int(random.choice(partners)), node))
    return Graph(tuple(colours), tuple(sorted(edges)))


def _image(random: Random, colours: Floats, noise: float) -> Image:
    grainy = colours + random.normal(0, 30 * noise, colours.shape)
    return Image(SIDE, SIDE, grainy.clip(0, 255).astype(np.uint8).tobytes())


def _landscape(random: Random, label: int, noise: float) -> Image:
    """Hills under a sun, at noon or at sunset. Noise brings the hours closer and adds grain."""
    down, across = np.mgrid[:SIDE, :SIDE] / (SIDE - 1)
    late = abs(label - random.uniform(0, 0.2 + 0.5 * noise))
    noon = np.array([[60, 130, 230], [190, 225, 250], [255, 250, 200], [70, 160, 70]])
    sunset = np.array([[90, 50, 130], [255, 140, 50], [255, 215, 90], [45, 45, 60]])
    zenith, haze, sun, land = noon + late * (sunset - noon) + random.normal(0, 10, (4, 3))
    horizon = random.uniform(0.55, 0.8)
    colours = zenith + np.minimum(down / horizon, 1)[..., None] * (haze - zenith)
    centre = random.uniform(0.2, 0.8), 0.18 + late * (horizon - 0.28)
    colours[np.hypot(across - centre[0], down - centre[1]) < random.uniform(0.1, 0.16)] = sun
    colours[down > horizon + 0.07 * np.sin(random.uniform(3, 9) * across + random.uniform(0, 7))] = land
    return _image(random, colours, noise)


def _flag(random: Random, label: int, noise: float) -> Image:
    """The same three colours as bands or as bars: only a pyramid can tell them apart. Noise tilts them."""
    down, across = np.mgrid[:SIDE, :SIDE] / (SIDE - 1) - 0.5
    angle = label * np.pi / 2 + random.normal(0, 0.05 + 0.7 * noise)
    seams = np.array([-1, 1]) / 6 + random.uniform(-0.1, 0.1, 2)
    palette = np.array([[215, 40, 45], [240, 235, 225], [30, 85, 165]]) + random.normal(0, 8, (3, 3))
    return _image(random, palette[np.digitize(down * np.cos(angle) + across * np.sin(angle), seams)], noise)


@dataclass(frozen=True)
class ItemGenerator:
    kind: Kind
    make: Callable[[Random, int, float], str | Graph | Image]  # one item of a class
    class_names: tuple[str, str]
    kernel: str  # one that suits these items


STRUCTURED = {
    "towns": ItemGenerator("strings", _town, ("English", "Italian"), "normalize(spectrum(k=2))"),
    "motifs": ItemGenerator("strings", _motif, ("GC box", "TATA box"), "normalize(spectrum(k=3))"),
    "molecules": ItemGenerator("graphs", _molecule, ("chain", "ring"), "normalize(wl(h=2))"),
    "networks": ItemGenerator("graphs", _network, ("like with like", "opposites"), "normalize(wl(h=1))"),
    "landscapes": ItemGenerator("images", _landscape, ("noon", "sunset"), "pyramid(levels=2, bins=4)"),
    "flags": ItemGenerator("images", _flag, ("bands", "bars"), "pyramid(levels=2, bins=4)"),
}
EXAMPLES: dict[Kind, Recipe] = {
    "strings": Recipe("towns", 40, 0.15, 1),
    "graphs": Recipe("molecules", 40, 0.15, 1),
    "images": Recipe("landscapes", 36, 0.25, 1),
}


def generate(recipe: Recipe) -> Points:
    if recipe.name not in STRUCTURED:
        raise InputError(f"There is no generator named {recipe.name!r}; there are {', '.join(STRUCTURED)}.")
    recipe.check(MAX_COUNT)
    random, labels = np.random.default_rng(recipe.seed), [row % 2 for row in range(recipe.count)]
    items = [STRUCTURED[recipe.name].make(random, label, recipe.noise) for label in labels]
    named = (
        item if isinstance(item, str) else replace(item, name=f"{recipe.name[:-1]} {row + 1}")
        for row, item in enumerate(items)
    )
    return Points.of(objects(named), labels)


def scene_for(recipe: Recipe) -> Scene:
    """The generated items with their class names and a kernel that suits them."""
    points, source = generate(recipe), STRUCTURED[recipe.name]
    settings = replace(Scene().settings, kernel=source.kernel, C=10.0)
    return Scene(points, settings, class_names=source.class_names, feature_names=(), recipe=recipe)


def generated(scene: Scene, recipe: Recipe) -> Scene:
    """New items in a scene. Its settings stay only if they were chosen for the same generator."""
    fresh = replace(scene_for(recipe), layers=scene.layers)
    same = scene.recipe is not None and scene.recipe.name == recipe.name
    return replace(fresh, settings=scene.settings) if same else fresh


def example(kind: Kind) -> Scene:
    return scene_for(EXAMPLES[kind])
