"""Graphs in the TU Dortmund format: text files named NAME_A.txt, NAME_graph_indicator.txt and so on."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from svmviz.engine.data.items import Graph, Items, objects
from svmviz.errors import InputError
from svmviz.files.data import source
from svmviz.files.data.source import Progress, ignore_progress
from svmviz.files.encoding import decode, guess_note

Lines = Iterator[tuple[int, str]]

_NEEDED = {
    "A": "the edges",
    "graph_indicator": "the graph of each node",
    "graph_labels": "the class of each graph",
}
_UNUSED = ("edge_labels", "edge_attributes", "node_attributes", "graph_attributes")
_NAME = re.compile(rf"(.+)_({'|'.join([*_NEEDED, 'node_labels', *_UNUSED])})\.txt")


def _sets_in(folder: Path) -> list[str]:
    matches = (_NAME.fullmatch(name) for name in os.listdir(folder) if not name.startswith("."))
    return sorted({match[1] for match in matches if match and match[2] in ("A", "graph_indicator")})


def is_tu(path: str | os.PathLike[str]) -> bool:
    """Whether this is the folder of a TU data set, or one of its files."""
    path = Path(path)
    try:
        if path.is_dir():
            return bool(_sets_in(path))
    except OSError:
        return False
    match = _NAME.fullmatch(path.name)
    # A table may well be called group_A.txt, so one file alone is no TU set.
    return match is not None and any(
        path.with_name(f"{match[1]}_{part}.txt").is_file() for part in _NEEDED if part != match[2]
    )


def _locate(path: Path) -> tuple[Path, str]:
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    if not path.is_dir():
        if match := _NAME.fullmatch(path.name):
            return path.parent, match[1]
        raise InputError(f"{path.name} is not named like a file of a TU data set, such as NAME_A.txt.")
    names = _sets_in(path)
    if not names:
        raise InputError(f"{path.name} holds no TU data set: it has no file named like NAME_A.txt.")
    if len(names) > 1:
        raise InputError(f"{path.name} holds several TU data sets ({', '.join(names)}): open a file of one.")
    return path, names[0]


def _lines(text: str, progress: Progress) -> Lines:
    """The lines that are not blank, with their numbers."""
    done = 0
    for number, line in enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), 1):
        done += len(line)
        if number % 20_000 == 1:
            progress(done / len(text))
        if line := line.strip():
            yield number, line


def _numbers(file: Path, number: int, line: str, count: int) -> list[int]:
    try:
        values = [int(field) for field in line.replace(",", " ").split()]
    except ValueError:
        values = []
    if len(values) != count:
        wanted = "one whole number" if count == 1 else "two node numbers"
        raise InputError(f"{file.name}, line {number}: expected {wanted}, not {line[:40]!r}.")
    return values


def _owners(file: Path, graphs: int, lines: Lines) -> list[int]:
    """For each node, its graph, counted from 0."""
    owners = []
    for number, line in lines:
        (graph,) = _numbers(file, number, line, 1)
        if not 1 <= graph <= graphs:
            raise InputError(
                f"{file.name}, line {number}: there is no graph {graph}; the labels cover 1 to {graphs}."
            )
        owners.append(graph - 1)
    if (found := max(owners, default=-1) + 1) < graphs:
        raise InputError(f"{file.name} has nodes for {found} graphs, but {graphs} have labels.")
    return owners


def _node_labels(file: Path, nodes: int, lines: Lines) -> list[int]:
    """Any label but a small whole number, such as a letter or several columns, is given a number."""
    texts = [line for _, line in lines]
    if len(texts) != nodes:
        raise InputError(f"{file.name} has {len(texts):,} labels, but there are {nodes:,} nodes.")
    distinct = sorted(set(texts))
    whole = all(re.fullmatch(r"-?[0-9]{1,9}", text) for text in distinct)
    codes = {text: int(text) if whole else code for code, text in enumerate(distinct)}
    return [codes[text] for text in texts]


def _edges(file: Path, owners: list[int], lines: Lines) -> Iterator[tuple[int, int]]:
    for number, line in lines:
        one, other = sorted(_numbers(file, number, line, 2))
        if one < 1 or other > len(owners):
            raise InputError(
                f"{file.name}, line {number}: there is no node {one if one < 1 else other}; "
                f"nodes count from 1 to {len(owners)}."
            )
        if owners[one - 1] != owners[other - 1]:
            raise InputError(f"{file.name}, line {number}: nodes {one} and {other} are in different graphs.")
        yield one - 1, other - 1


def read_tu(
    path: str | os.PathLike[str], progress: Progress = ignore_progress, encoding: str | None = None
) -> tuple[Items, list[str], list[str]]:
    """Read a data set from its folder or any one of its files. `progress` may raise to cancel."""
    folder, name = _locate(Path(path))

    def file(part: str) -> Path:
        return folder / f"{name}_{part}.txt"

    notes: list[str] = []

    def lines(part: str, start: float, end: float) -> Lines:
        text, guess = decode(file(part).read_bytes(), file(part).name, encoding)
        if guess:
            notes.append(guess_note(file(part).name, guess))
        return _lines(text, source.part(progress, start, end))

    for part, content in _NEEDED.items():
        if not file(part).is_file():
            raise InputError(f"{file(part).name} is missing: a TU data set needs it for {content}.")
    labels = [line for _, line in lines("graph_labels", 0, 0.02)]
    if not labels:
        raise InputError(f"{file('graph_labels').name} is empty.")
    owners = _owners(file("graph_indicator"), len(labels), lines("graph_indicator", 0.02, 0.2))
    notes += [
        f"{file(part).name} was not used: the graph kernel reads node labels only."
        for part in _UNUSED
        if file(part).is_file()
    ]
    if file("node_labels").is_file():
        node_labels = _node_labels(file("node_labels"), len(owners), lines("node_labels", 0.2, 0.3))
    else:
        node_labels = [0] * len(owners)
        notes.append(f"There is no {file('node_labels').name}, so all nodes have the same label.")

    nodes: list[list[int]] = [[] for _ in labels]
    within = []
    for owner, label in zip(owners, node_labels, strict=True):
        within.append(len(nodes[owner]))
        nodes[owner].append(label)
    if empty := nodes.count([]):
        notes.append(f"Graphs with no nodes: {empty:,}.")
    edges: list[set[tuple[int, int]]] = [set() for _ in labels]
    for one, other in _edges(file("A"), owners, lines("A", 0.3, 1)):
        edges[owners[one]].add((within[one], within[other]))
    graphs = (
        Graph(tuple(nodes[row]), tuple(sorted(edges[row])), f"{name} {row + 1}") for row in range(len(labels))
    )
    progress(1)
    return objects(graphs), labels, notes
