"""A figure or a chart as PNG, SVG or PDF."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmviz.errors import InputError
from svmviz.figure.figure import Figure
from svmviz.figure.layers.context import Overlay
from svmviz.ui.picture.page_setup import PageSetup

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 96  # of a vector picture's pixels, as in CSS
PAPER_SIZES = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
_NOT_XML = bytes(set(range(32)) - set(b"\t\n\r"))

Paint = Callable[[QPainter, bool], None]  # takes the painter and whether the format is a vector one


def image(figure: Figure, setup: PageSetup, overlay: Overlay | None = None) -> QImage:
    return raster(lambda painter, vector: setup.paint(painter, figure, vector, overlay), setup)


def raster(paint: Paint, setup: PageSetup) -> QImage:
    result = QImage(*setup.size, QImage.Format.Format_RGB32)
    if result.isNull():
        width, height = setup.size
        raise InputError(f"There is not enough memory for a picture of {width:,} × {height:,} pixels.")
    result.fill(QColor(setup.style.theme.background))
    with QPainter(result) as painter:
        paint(painter, False)
    return result


def as_pillow(picture: QImage) -> "Image":
    from PIL.Image import frombytes

    rgb = picture.convertToFormat(QImage.Format.Format_RGB888)
    return frombytes("RGB", (rgb.width(), rgb.height()), rgb.constBits(), "raw", "RGB", rgb.bytesPerLine())


def _svg(paint: Paint, setup: PageSetup) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny has no clipping
    generator.setOutputDevice(buffer)
    generator.setResolution(DPI)
    generator.setSize(QSize(*setup.size))
    generator.setViewBox(QRect(0, 0, *setup.size))
    generator.setTitle("svmviz")
    generator.setDescription("")
    with QPainter(generator) as painter:
        paint(painter, True)
    # Qt escapes markup in names, but lets through the characters that XML forbids.
    text = bytes(buffer.data().data()).translate(None, _NOT_XML)
    return text.replace("\ufffe".encode(), b"").replace("\uffff".encode(), b"")


def pdf_writer(buffer: QBuffer, size: QPageSize) -> QPdfWriter:
    """Its pages have no margins, and DPI pixels to the inch."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("svmviz")
    writer.setResolution(DPI)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer


def _pdf(paint: Paint, setup: PageSetup) -> bytes:
    buffer, points = QBuffer(), QSizeF(*setup.size) * (72 / DPI)
    size = QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer = pdf_writer(buffer, size)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        # A page is a whole number of points, which may be a little more than the picture.
        painter.fillRect(0, 0, setup.size[0] + 2, setup.size[1] + 2, QColor(setup.style.theme.background))
        paint(painter, True)
    return bytes(buffer.data().data())


def drawn(figure: Figure, setup: PageSetup, suffix: str, overlay: Overlay | None = None) -> QImage | bytes:
    return render(lambda painter, vector: setup.paint(painter, figure, vector, overlay), setup, suffix)


def render(paint: Paint, setup: PageSetup, suffix: str) -> QImage | bytes:
    """A PNG is left as an image, so that another thread can compress it."""
    match suffix.lower():
        case ".png":
            return raster(paint, setup)
        case ".svg":
            return _svg(paint, setup)
        case ".pdf":
            return _pdf(paint, setup)
    raise InputError(f"A picture is a .png, .svg or .pdf file, not {suffix or 'one with no suffix'}.")


def encoded(drawing: QImage | bytes) -> bytes:
    if isinstance(drawing, bytes):
        return drawing
    file = io.BytesIO()
    as_pillow(drawing).save(file, "PNG")
    return file.getvalue()
