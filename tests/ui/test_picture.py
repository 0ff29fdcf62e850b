from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from svmviz.engine.runtime.slices import finish
from svmviz.figure.outcome import Outcome
from svmviz.live.pipeline import Pipeline
from svmviz.scene import edits, structured
from svmviz.scene.generators import opening
from svmviz.scene.scene import Scene
from svmviz.ui.picture import gif, render
from svmviz.ui.picture.page_setup import PageSetup
from svmviz.ui.style import DARK, LIGHT

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("size", [(640, 480), (2400, 1800)])
def test_each_point_is_drawn_at_its_place_in_its_colour(tmp_path, size):
    scene = replace(opening(), limits=(-9.0, 7.0, -5.0, 5.0))
    assert render(scene, tmp_path / "a.png", size, "dark").status == "optimal"
    picture, setup = Image.open(tmp_path / "a.png"), PageSetup.of(size)
    plane = setup.viewport(Outcome(scene), scene.limits)
    assert picture.size == size
    assert plane.limits[:2] == pytest.approx(scene.limits[:2])
    assert plane.scale[0] == pytest.approx(-plane.scale[1])
    pixels = (plane.to_pixels(scene.points.items) * setup.zoom).astype(int).tolist()
    found = [
        picture.getpixel(tuple(pixel)) == ImageColor.getrgb(DARK.classes[label])
        for pixel, label in zip(pixels, scene.points.labels, strict=True)
    ]
    assert np.mean(found) > 0.8  # a cross or a neighbour covers the others


def test_a_larger_picture_is_the_same_picture_sharper():
    assert PageSetup.of((1200, 900)).rect == PageSetup.of((4800, 3600)).rect


def test_svg_has_shapes_and_keeps_hostile_names_as_text(tmp_path):
    names = ("<script>x</script>", '"&\x01\uffff]]>')
    scene = replace(opening(), class_names=names, feature_names=names)
    render(scene, tmp_path / "a.SVG", (800, 600), "light")
    root = ElementTree.parse(tmp_path / "a.SVG").getroot()
    assert [text.text for text in root.iter(f"{SVG}text")].count(names[0]) == 2
    assert not list(root.iter(f"{SVG}script"))
    assert len(list(root.iter(f"{SVG}circle"))) >= (scene.points.labels == 0).sum()
    assert len(list(root.iter(f"{SVG}image"))) == 1  # the shading


def test_svg_with_no_shading_holds_no_pixels(tmp_path):
    render(
        replace(opening(), layers={"shading": False, "band": False}), tmp_path / "a.svg", (800, 600), "dark"
    )
    assert not list(ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}image"))


def test_pdf_has_one_page_of_the_size_and_real_text(tmp_path):
    render(opening("regress"), tmp_path / "a.pdf", (800, 600), "light")
    data = (tmp_path / "a.pdf").read_bytes()
    assert data.count(b"/MediaBox [0 0 600.000000 450.000000]") == 1
    assert b"/FontDescriptor" in data
    assert b"/Subtype /Image" not in data


def test_items_that_the_model_places_are_all_in_view():
    figure = finish(PageSetup.of((800, 600)).compose(Pipeline(), structured.example("strings")))
    pixels = figure.viewport.to_pixels(figure.outcome.places)
    assert figure.viewport.contains(pixels).all()
    assert (np.ptp(pixels, axis=0) / (figure.viewport.width, figure.viewport.height)).max() > 0.7


def test_an_empty_scene_is_drawn_with_no_model(tmp_path):
    assert render(Scene(), tmp_path / "a.png", (64, 64), "light") is None
    assert Image.open(tmp_path / "a.png").size == (64, 64)


def test_gif_has_a_frame_for_each_figure_on_true_paper(tmp_path):
    setup, pipeline = PageSetup.of((480, 360)), Pipeline()
    figures = (finish(setup.compose(pipeline, edits.configure(opening(), C=C))) for C in (0.01, 0.1, 10))
    (tmp_path / "a.gif").write_bytes(gif.encoded(figures, setup))
    with Image.open(tmp_path / "a.gif") as film:
        assert (film.n_frames, film.size, film.info["loop"]) == (3, (480, 360), 0)
        assert film.convert("RGB").getpixel((0, 0)) == ImageColor.getrgb(LIGHT.background)
