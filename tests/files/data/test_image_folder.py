import numpy as np
import pytest
from PIL import Image

from svmviz.errors import InputError
from svmviz.files.data.images import read_image_folder


@pytest.fixture
def folder(tmp_path):
    for name, colour in (("cats", "red"), ("dogs", "blue")):
        (tmp_path / name).mkdir()
        Image.new("RGB", (200, 100), colour).save(tmp_path / name / "z.png")
    return tmp_path


def test_subfolders_are_classes_and_images_are_reduced(folder):
    items, labels, notes = read_image_folder(folder)
    assert labels == ["cats", "dogs"]
    assert (items[1].name, items[1].pixels.shape) == ("dogs/z.png", (32, 64, 3))
    assert (items[1].pixels == (0, 0, 255)).all()
    assert notes == ["Images reduced to 64 pixels on the longer side: 2."]


@pytest.mark.parametrize(
    ("picture", "name", "colour"),
    [
        (Image.new("RGBA", (4, 4), (9, 9, 9, 0)), "a.png", 255),
        (Image.new("LA", (4, 4), (0, 128)), "a.png", 127),
        (Image.new("I;16", (4, 4), 257 * 100), "a.png", 100),
        (Image.new("F", (4, 4), 0.2), "a.tiff", 51),
        (Image.new("CMYK", (4, 4), (0, 0, 0, 255)), "a.tiff", 0),
        (Image.new("L", (4, 4), 80), "a.gif", 80),
    ],
)
def test_every_mode_keeps_its_look(folder, picture, name, colour):
    picture.save(folder / "cats" / name)
    assert (read_image_folder(folder)[0][0].pixels == colour).all()


def test_a_photo_is_turned_upright(folder):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.tile(np.repeat(np.uint8([0, 255]), 16), (8, 1))).save(folder / "cats/a.jpg", exif=exif)
    pixels = read_image_folder(folder)[0][0].pixels
    assert pixels.shape == (32, 8, 3)
    assert pixels[0].max() < 10 < 245 < pixels[-1].min()


def test_what_is_skipped_is_noted(folder):
    (folder / "cats/notes.txt").write_text("hello")
    (folder / "cats/.hidden").write_text("hello")
    (folder / "dogs/cut.png").write_bytes((folder / "dogs/z.png").read_bytes()[:80])
    (folder / "dogs/huge.pgm").write_bytes(b"P5 9000 9000 255 ")
    (folder / "dogs/vast.pgm").write_bytes(b"P5 90000 90000 255 ")
    (folder / "loose.png").write_bytes(b"")
    items, _, notes = read_image_folder(folder)
    assert len(items) == 2
    assert notes[:-1] == [
        "Skipped 1 file in no known image format: cats/notes.txt.",
        "Skipped 1 file that could not be read: dogs/cut.png.",
        "Skipped 2 files of more than 64 million pixels: dogs/huge.pgm, dogs/vast.pgm.",
        "Skipped 1 file outside the classes' subfolders: loose.png.",
    ]


def test_the_wrong_place_is_explained(folder):
    with pytest.raises(InputError, match="subfolder of images for each"):
        read_image_folder(folder / "cats")
    with pytest.raises(InputError, match="is a file"):
        read_image_folder(folder / "cats/z.png")
    with pytest.raises(OSError, match="no folder"):
        read_image_folder(folder / "absent")


def test_progress_can_cancel(folder):
    def cancel(share):
        raise InterruptedError(share)

    with pytest.raises(InterruptedError, match=r"0\.5"):
        read_image_folder(folder, cancel)
