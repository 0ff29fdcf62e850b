"""Links to the web page. The part after the # holds a scene, or names a published one or a lesson's step.

It is written as a query: `data` (a scene file's JSON, deflated, in URL-safe base 64), or `scene`, or `lesson`
and `step`; then perhaps `controls`; and last `v`, the format's version. A link that was cut short lacks it.
"""

import base64
import binascii
import html
import re
import zlib
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec

from svmviz.draw.numerals import shortened
from svmviz.errors import InputError
from svmviz.files import scene_format
from svmviz.scene.scene import Scene

VERSION = 1
MAX_CHARACTERS = 64_000  # of the part after the #; some browsers take no longer address
MAX_BYTES = 4_000_000  # of the scene within it
MAX_POINTS, MAX_CELLS = 2_000, 200_000  # that the page takes
_DAMAGED = "This link is damaged or cut short. Copy the whole of it again."


@dataclass(frozen=True)
class Link:
    """With no scene, name or lesson it opens the front page."""

    scene: Scene | None = None
    name: str = ""  # of a scene that is published on the site
    lesson: str = ""  # the number of one of ours, or the name of a published one
    step: int = 1
    controls: tuple[str, ...] | None = None  # those that are shown; None is all


def link_name(title: str) -> str:
    """What a scene or a lesson is called in a link. It is never a number, as our own lessons are."""
    name = re.sub(r"[\W_]+", "-", title.casefold()).strip("-")[:60]
    return name if name and not name.isdigit() else f"file-{name}".rstrip("-")


def too_large(scene: Scene) -> str:
    """Why the page cannot take this scene, or nothing."""
    for size, limit, what in (
        (len(scene.points), MAX_POINTS, "points"),
        (scene.points.items.size, MAX_CELLS, "numbers"),
    ):
        if size > limit:
            return f"The web page takes up to {limit:,} {what}, and these are {size:,}. Use the desktop app."
    return ""


def check_size(scene: Scene) -> None:
    if reason := too_large(scene):
        raise InputError(reason)


def for_sharing(scene: Scene) -> Scene:
    """Without the rest of its data file, whose unused rows and columns the user does not see."""
    check_size(scene)
    return replace(scene, table=None, new_rows=None)


def contents_sentence(link: Link) -> str:
    """What whoever shares it should know of its data, if anything."""
    scene = link.scene
    names = "It holds the points' names." if scene and scene.points.has_names else ""
    rest = "It leaves out any other rows and columns of the file." if scene and scene.table else ""
    return f"{names} {rest}".strip()


def to_fragment(link: Link) -> str:
    fields: dict[str, object] = {}
    if link.lesson:
        fields = {"lesson": link.lesson, "step": link.step}
    elif link.name:
        fields = {"scene": link.name}
    elif link.scene:
        document = msgspec.json.encode(scene_format.to_document(for_sharing(link.scene)))
        fields = {"data": base64.urlsafe_b64encode(zlib.compress(document)).decode().rstrip("=")}
        if len(document) > MAX_BYTES or len(str(fields["data"])) > MAX_CHARACTERS - 500:
            raise InputError(
                "This scene is too large for a link. Share it as a file, or publish it with the site."
            )
    if link.controls is not None:
        fields["controls"] = ",".join(link.controls)
    return urlencode(fields | {"v": VERSION}, safe=",") if fields else ""


def _scene_in(data: str) -> Scene:
    inflater = zlib.decompressobj()
    try:
        document = inflater.decompress(base64.urlsafe_b64decode(data + "=="), MAX_BYTES + 1)
    except (binascii.Error, ValueError, zlib.error):
        raise InputError(_DAMAGED) from None
    if len(document) > MAX_BYTES:
        raise InputError(f"This link's scene is too large: the limit is {MAX_BYTES / 1e6:.0f} MB.")
    if not inflater.eof:
        raise InputError(_DAMAGED)
    return scene_format.loads(document, "This link's scene")


def from_fragment(fragment: str) -> Link:
    if len(fragment) > MAX_CHARACTERS:
        raise InputError(f"This link is too long: the limit is {MAX_CHARACTERS:,} characters.")
    if not fragment:
        return Link()
    fields = dict(parse_qsl(fragment, keep_blank_values=True))
    version, step = fields.get("v", ""), fields.get("step", "1")
    if not all(re.fullmatch("[1-9][0-9]{0,8}", number) for number in (version, step)):
        raise InputError(_DAMAGED)
    if int(version) > VERSION:
        raise InputError(f"This link is from a newer svmviz: its format is version {version}, not {VERSION}.")
    return Link(
        _scene_in(fields["data"]) if "data" in fields else None,
        fields.get("scene", ""),
        fields.get("lesson", ""),
        int(step),
        tuple(filter(None, fields["controls"].split(","))) if "controls" in fields else None,
    )


def is_link(text: str) -> bool:
    """Whether a pasted text is meant as one of these links."""
    return bool(re.match(r"\s*https?://[^\s#]+#(data|scene|lesson|controls|v)=", text))


def parse(address: str) -> Link:
    """A mail program may have broken it over several lines."""
    return from_fragment("".join(address.split()).partition("#")[2])


def site_address(typed: str) -> str:
    """The address of a site's front page, checked."""
    address = typed.strip().partition("#")[0]
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise InputError(
            f"A site's address starts with https:// or http://, unlike “{shortened(address, 60)}”."
        )
    if "@" in parts.netloc:
        raise InputError("The site's address holds a user's name or password, which a link would give away.")
    is_folder = not (parts.query or parts.path.endswith(("/", ".html", ".htm")))
    return address.replace(" ", "%20") + "/" * is_folder


def address_of(link: Link, site: str) -> str:
    return f"{site}#{to_fragment(link)}".rstrip("#")


def iframe(address: str) -> str:
    size = 'width="100%" height="640" style="border: 0"'
    return f'<iframe src="{html.escape(address)}" title="svmviz" {size}></iframe>'
