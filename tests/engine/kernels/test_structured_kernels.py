from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmviz.engine.data.items import Graph, Image, objects
from svmviz.engine.kernels import indexed
from svmviz.engine.kernels.build import make_kernel
from svmviz.engine.kernels.strings import MAX_SUBSTRING_LENGTH, Substring, common_substrings
from svmviz.engine.settings import Settings

STRING_KERNELS = ["substring", "occurrences", "spectrum(k=1)", "spectrum(k=3)"]


def build(text, items=("",)):
    return make_kernel(Settings(kernel=text), objects(items))


def string_map(kernel, text):
    counts = Counter(text[i:j] for i in range(len(text)) for j in range(i + 1, len(text) + 1))
    if kernel == "substring":
        return dict.fromkeys(counts, 1)
    if kernel == "occurrences":
        return {(piece, time): 1 for piece, count in counts.items() for time in range(count)}
    return {piece: count for piece, count in counts.items() if len(piece) == int(kernel[-2])}


def graph_map(graph, rounds):
    def tree(node, depth):
        if not depth:
            return str(graph.labels[node])
        around = [a + b - node for a, b in graph.edges if node in (a, b)]
        return f"({tree(node, depth - 1)}:{sorted(tree(other, depth - 1) for other in around)})"

    return Counter(tree(node, depth) for node in range(len(graph.labels)) for depth in range(rounds + 1))


def image_map(image, levels, bins):
    """Counts in unary, in units of 1/144 of an image, which every size up to 4 × 4 divides."""
    counts = Counter()
    for level in range(levels + 1):
        for y, x in np.ndindex(image.height, image.width):
            colour = tuple(int(value) * bins // 256 for value in image.pixels[y, x])
            cell = (y * 2**level // image.height, x * 2**level // image.width)
            counts[level, cell, colour] += 144 // (image.width * image.height)
    weights = [1 / 2**levels] + [1 / 2 ** (levels - level + 1) for level in range(1, levels + 1)]
    return {(key, t): (weights[key[0]] / 144) ** 0.5 for key, count in counts.items() for t in range(count)}


def agrees(text, feature_map, left, right):
    maps = [feature_map(item) for item in left + right]
    expected = np.array([[sum(v * b.get(key, 0) for key, v in a.items()) for b in maps] for a in maps])
    kernel, items, cut = build(text, left), objects(left + right), len(left)
    # The first block meets items that are in no index; the later ones are served from an index.
    np.testing.assert_allclose(kernel.matrix(items[:cut], items[cut:]), expected[:cut, cut:], atol=1e-12)
    np.testing.assert_allclose(kernel.matrix(items, items), expected, atol=1e-12)
    np.testing.assert_allclose(kernel.matrix(items[::-1], items[:cut]), expected[::-1, :cut], atol=1e-12)
    np.testing.assert_allclose(kernel.diagonal(items), expected.diagonal(), atol=1e-12)


def some(items):
    return st.lists(items, min_size=1, max_size=5)


TEXTS = st.text("ab", max_size=14) | st.text("aé😀\0", max_size=8) | st.text(max_size=5)


@st.composite
def graphs(draw):
    labels = draw(st.lists(st.integers(-1, 1), max_size=6))
    possible = [(a, b) for b in range(len(labels)) for a in range(b + 1)]
    return Graph(tuple(labels), tuple(edge for edge in possible if draw(st.integers(0, 2)) == 2))


@st.composite
def images(draw):
    width, height = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    size = 3 * width * height
    return Image(
        width,
        height,
        bytes(draw(st.lists(st.sampled_from([0, 127, 128, 255]), min_size=size, max_size=size))),
    )


@pytest.mark.parametrize(
    ("text", "values"), [("substring", [2, 4]), ("occurrences", [3, 4]), ("spectrum(k=1)", [4, 4])]
)
def test_the_textbook_values(text, values):
    assert build(text).matrix(objects(["aa", "aza"]), objects(["aab", "zaz"])).diagonal().tolist() == values


@settings(max_examples=120)
@given(st.sampled_from(STRING_KERNELS), some(TEXTS), some(TEXTS))
def test_string_kernels_equal_their_explicit_maps(text, left, right):
    agrees(text, lambda item: string_map(text, item), left, right)


@given(st.integers(0, 3), some(graphs()), some(graphs()))
def test_wl_equals_its_explicit_map(rounds, left, right):
    agrees(f"wl(h={rounds})", lambda graph: graph_map(graph, rounds), left, right)


@given(st.integers(0, 2), st.integers(2, 4), some(images()), some(images()))
def test_the_pyramid_equals_its_explicit_map(levels, bins, left, right):
    agrees(f"pyramid({levels}, {bins})", lambda image: image_map(image, levels, bins), left, right)


def dna(count, seed):
    return ["".join(row) for row in np.random.default_rng(seed).choice(list("acgt"), (count, 12))]


@pytest.mark.parametrize("kept_rows", [0, 100])
@pytest.mark.parametrize("text", STRING_KERNELS)
def test_sets_with_common_pieces_agree_whether_or_not_values_are_kept(text, kept_rows, monkeypatch):
    monkeypatch.setattr(indexed, "MAX_CACHED_ROWS", kept_rows)
    agrees(text, lambda item: string_map(text, item), dna(5, kept_rows), dna(50, kept_rows + 1))


def test_threads_share_a_bounded_cache():
    kernel = build("occurrences")

    def block(seed):
        items = objects(dna(20, 1000 + seed % 40))
        return kernel.matrix(items[:7], items)

    with ThreadPoolExecutor(4) as pool:
        blocks = list(pool.map(block, range(80)))
    assert all(np.array_equal(found, block(seed)) for seed, found in enumerate(blocks))
    assert len(indexed._cache) <= indexed.MAX_INDEXES


def test_structured_kernels_compose():
    items = objects(["abab", "", "ba"])
    gram = build("normalize(spectrum(k=2)) + 1").matrix(items, items)
    np.testing.assert_allclose(gram, [[2, 1, 1 + 5**-0.5], [1, 1, 1], [1 + 5**-0.5, 1, 2]])


def test_a_string_that_is_too_long_is_named():
    with pytest.raises(ValueError, match="up to 1,000 characters"):
        build("substring").matrix(objects(["a" * (MAX_SUBSTRING_LENGTH + 1)]), objects(["a", "b"]))


@given(st.sampled_from(STRING_KERNELS), TEXTS, TEXTS)
def test_shared_pieces_add_up_to_the_kernel(text, one, other):
    found = common_substrings(build(text), one, other)
    (account,) = found.breakdowns
    assert found.value == account.value == sum(piece.contribution for piece in account.pieces)


def test_shared_lists_the_longest_first_and_looks_inside_expressions():
    found = common_substrings(build("2*normalize(occurrences)"), "aa", "aab", limit=1)
    (account,) = found.breakdowns
    assert (account.pieces, account.unlisted, account.value) == ((Substring("aa", (1, 1), 1),), 1, 3)
    assert found.value == pytest.approx(2 * 3 / (3 * 6) ** 0.5)
