"""A teacher's files as the site holds them, and the still pictures that it shows while Python starts."""

import gzip
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
import tomlkit

from svmviz.engine.runtime.slices import finish
from svmviz.errors import InputError
from svmviz.files import data, links, scene_format
from svmviz.files.encoding import decode_unicode
from svmviz.files.links import Link
from svmviz.lessons import course
from svmviz.lessons.reader import read_lesson
from svmviz.lessons.scenes import saved_scene
from svmviz.scene.scene import Scene
from svmviz.web.site.catalogue import INDEX, Catalogue, Index
from svmviz.web.site.site_page import SitePage

SOLVE_SECONDS, VIEW_SECONDS = 60.0, 5.0  # the longest that a picture waits for its model, and its views
_LIVE_ONLY = ("address", "work", "link", "embed", "banner")

Tell = Callable[[str], object]  # takes a note on what was guessed in a data file


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def scene_of(path: Path, tell: Tell) -> Scene:
    """Of a scene's file or a data file."""
    if scene_format.is_scene(path):
        return scene_format.load(path)
    try:
        scene, notes = data.prepared_scene(data.read(path), data.Choices(), {})
    except data.Ambiguous as question:
        raise InputError(
            f"{question.cause} Open {path.name} in the window, and save it as a scene."
        ) from None
    for note in notes:
        tell(note)
    return scene


def _save(scene: Scene, path: Path, source: Path) -> None:
    try:
        scene_format.save(links.for_sharing(scene), path)
    except InputError as error:
        raise InputError(f"{source.name} cannot be published. {error}") from None


def _copy_lesson(path: Path, folder: Path) -> str:
    """With its scenes, and without its comments. Returns its title."""
    lesson = finish(read_lesson(path))
    document = tomllib.loads(decode_unicode(path.read_bytes(), path.name))
    folder.mkdir()
    for number, (written, step) in enumerate(zip(document["step"], lesson.steps, strict=True), 1):
        if isinstance(written.get("scene"), str):
            scene, written["scene"] = (
                saved_scene(written["scene"], path.parent),
                f"{number}{scene_format.SUFFIX}",
            )
            _save(scene, folder / written["scene"], path)
        elif step.scene:
            links.check_size(step.scene)
    (folder / "lesson.toml").write_text(tomlkit.dumps(document), "utf-8")
    return lesson.title


def collect(paths: Sequence[Path], folder: Path, tell: Tell) -> Index:
    """Fill the folder of a `Catalogue` from scenes, data files and lessons."""
    index, sources = Index(), dict[tuple[str, bool], Path]()
    for path in paths:
        name = links.link_name(path.stem)
        if (other := sources.setdefault((name, is_lesson(path)), path)) is not path:
            raise InputError(f"{other} and {path} would both be “{name}” on the site. Rename one.")
        if is_lesson(path):
            index.lessons[name] = _copy_lesson(path, folder / name)
            continue
        if (scene := scene_of(path, tell)).points.has_names:
            tell(f"The points of {path.name} are published with their names.")
        _save(scene, folder / f"{name}{scene_format.SUFFIX}", path)
        index.scenes[name] = path.stem
    (folder / INDEX).write_bytes(msgspec.json.encode(index))
    return index


def bundled_links() -> Iterator[Link]:
    yield Link()
    for number, (_, steps) in enumerate(course.step_titles(), 1):
        yield from (Link(lesson=str(number), step=step) for step in range(1, len(steps) + 1))


def own_links(folder: Path) -> Iterator[Link]:
    catalogue = Catalogue(folder)
    yield from (Link(name=name) for name in catalogue.own.scenes)
    for name in catalogue.own.lessons:
        steps = finish(catalogue.iter_lesson(name)).steps
        yield from (Link(lesson=name, step=step) for step in range(1, len(steps) + 1))


def still_name(link: Link) -> str:
    """As `site.js` makes it from the address."""
    return f"lesson {link.lesson} {link.step}" if link.lesson else f"scene {link.name}"


def still(link: Link, published: Path | None = None) -> bytes:
    """The state of the page at this link, as gzipped JSON."""
    page = SitePage(published)
    try:
        page.open(link, is_first=True)
        for _ in range(2):  # a plane within a view computes its figure once it knows its size
            page.loop.run(lambda: page.document.at_rest, SOLVE_SECONDS)
            page.loop.run(lambda: not page.busy, VIEW_SECONDS)
            page.update()
            page.changes()
        state = {name: part for name, part in page.state.items() if name not in _LIVE_ONLY}
        for control in (*state["header"], *state["toolbar"]):
            control.get("controls", []).clear()  # no menu opens yet
        return gzip.compress(msgspec.json.encode(state), mtime=0)
    finally:
        page.close()
