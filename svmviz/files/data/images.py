"""Images from a folder that has a subfolder for each class."""

import os
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from svmviz.engine.data.items import Image, Items, objects
from svmviz.errors import InputError
from svmviz.files.data.source import Progress, ignore_progress

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MAX_SIDE = 64  # larger images are reduced to this many pixels on their longer side
MAX_PIXELS = 64_000_000  # a small file can unpack to any size, so larger images are not opened
MAX_FILES = 20_000
# Pillow knows more, but some of them (EPS) start other programs.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")


class _Skipped(Exception):
    """The message completes "Skipped 3 files …"."""


def _eight_bit(picture: "Picture") -> "Picture":
    """Pillow's own conversion clips deep greys at 255, which turns nearly all of them white."""
    from PIL.Image import fromarray

    if not picture.mode.startswith(("I", "F")):
        return picture
    greys = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
    white = max(float(greys.max()), 1 if picture.mode == "F" else 65535)
    return fromarray((greys.clip(0) * (255 / white)).round().astype(np.uint8))


def _read(file: Path, name: str) -> tuple[Image, bool]:
    """The image upright, on white and at most MAX_SIDE wide and high, and whether it was reduced."""
    from PIL import Image as pillow
    from PIL import ImageOps

    too_large = _Skipped(f"of more than {MAX_PIXELS // 10**6} million pixels")
    try:
        with pillow.open(file, formats=FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            reduced = max(opened.size) > MAX_SIDE
            opened.draft("RGB", (2 * MAX_SIDE, 2 * MAX_SIDE))  # a JPEG then decodes many times faster
            picture = _eight_bit(ImageOps.exif_transpose(opened)).convert("RGBA")
    except (pillow.DecompressionBombError, pillow.DecompressionBombWarning):
        raise too_large from None
    except pillow.UnidentifiedImageError:
        raise _Skipped("in no known image format") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):  # what Pillow's decoders raise
        raise _Skipped("that could not be read") from None
    picture.thumbnail((MAX_SIDE, MAX_SIDE), pillow.Resampling.BOX)
    picture = pillow.alpha_composite(pillow.new("RGBA", picture.size, "white"), picture).convert("RGB")
    return Image(picture.width, picture.height, picture.tobytes(), name), reduced


def _shown(name: str) -> str:
    """A file's name need not be valid Unicode, but a scene's text must be."""
    return name.encode(errors="replace").decode()


def _files(folder: Path) -> list[Path]:
    """Every file that is not hidden. Links are followed for the classes' own folders only."""
    found = [entry for entry in folder.iterdir() if entry.is_file()]
    for subfolder in folder.iterdir():
        if subfolder.name.startswith(".") or subfolder.name == "__MACOSX":
            continue
        for place, deeper, names in os.walk(subfolder):
            deeper[:] = [name for name in deeper if not name.startswith(".")]
            found += [file for name in names if (file := Path(place, name)).is_file()]
            if len(found) > MAX_FILES:
                raise InputError(
                    f"{_shown(folder.name)} holds more than {MAX_FILES:,} files: choose a smaller folder."
                )
    return sorted(file for file in found if not file.name.startswith("."))


def _skip_note(reason: str, names: list[str]) -> str:
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
    return f"Skipped {len(names):,} file{'s' * (len(names) > 1)} {reason}: {listed}."


def read_image_folder(
    path: str | os.PathLike[str], progress: Progress = ignore_progress
) -> tuple[Items, list[str], list[str]]:
    """An image's label is the name of the subfolder that it is in. `progress` may raise to cancel."""
    folder = Path(path)
    if not folder.exists():
        raise FileNotFoundError(f"There is no folder {folder}.")
    if not folder.is_dir():
        raise InputError(f"{folder.name} is a file: open a folder with a subfolder of images for each class.")
    files = _files(folder)
    images, labels, reduced = [], [], 0
    skipped = defaultdict(list)
    for done, file in enumerate(files, 1):
        name = _shown(file.relative_to(folder).as_posix())
        try:
            if "/" not in name:
                raise _Skipped("outside the classes' subfolders")
            image, was_reduced = _read(file, name)
        except _Skipped as reason:
            skipped[str(reason)].append(name)
        else:
            images.append(image)
            labels.append(name.split("/")[0])
            reduced += was_reduced
        progress(done / len(files))
    notes = [_skip_note(reason, names) for reason, names in skipped.items()]
    if len(set(labels)) < 2:
        found = f"only {labels[0]} has images" if labels else "none has images"
        name = _shown(folder.absolute().name)
        cause = f"The folder {name} needs a subfolder of images for each class, and {found}."
        raise InputError(" ".join([cause, *notes]))
    if reduced:
        notes.append(f"Images reduced to {MAX_SIDE} pixels on the longer side: {reduced:,}.")
    return objects(images), labels, notes
