"""Paints feature space in three dimensions with QPainter alone, from the back to the front."""

import numpy as np
from pyqtgraph.functions import ndarray_from_qpolygonf
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmviz.draw.marks import Mark, cross_mark, point_mark, ring_mark
from svmviz.draw.numerals import number
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.figure.camera import Camera
from svmviz.figure.feature_view import CEILING, Figure3D, has_direction
from svmviz.figure.outcome import loss_has_margin
from svmviz.ui.paint.context import PaintContext, polygon
from svmviz.ui.style import faded, mixed

DEPTHS = 5  # steps in which points shrink and pale with distance
DISC_RADIUS = 1.08  # the radius of the floor and of the planes
BOUNDS = np.array([1.3, 1.3, 0.95])  # past these the mesh is left out
LIGHT = np.array([-0.45, 0.65, 0.61])  # in the camera's frame

_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(73)])


class Painter3D:
    """One frame. The planes are level, so what lies beyond the boundary's plane is painted before it."""

    def __init__(
        self, ctx: PaintContext, figure: Figure3D, stage: float, camera: Camera, coarse: bool
    ) -> None:
        self._stride = 2 if coarse else 1  # of the nodes that are corners of cells
        self.ctx, self.figure, self.camera, self.pose = ctx, figure, camera, figure.pose(stage)
        self.style, self.theme, self.outcome = ctx.style, ctx.theme, figure.outcome
        stage = 2.0 if figure.lifted is None else stage
        self.plane_opacity = float(np.clip((stage - 0.55) / 0.45, 0, 1))  # rises as the lift ends
        self.transition = max(stage - 1, 0.0)  # from the lifted points, 0, to feature space, 1
        self.has_boundary = has_direction(self.outcome) and not self.outcome.model_type.has_pairs
        self.pixels, self.nearness = self.project(self.pose.points)
        self.radius = self.style.scale * max(2.0, 4.6 * (max(len(figure.rows), 150) / 150) ** -0.3)
        points = self.outcome.scene.points
        self.held_out = points.held_out[figure.rows]
        self.labels = points.labels[figure.rows] * (self.outcome.model_type.has_classes)
        self.shown = np.where(self.held_out, ctx.shows("test"), ctx.shows("points"))

    def project(self, places: Floats) -> tuple[Floats, Floats]:
        return self.camera.project(places, self.ctx.rect.width(), self.ctx.rect.height())

    def paint(self, selected: Bools) -> None:
        from_above = self.camera.height > self.pose.levels[1]
        self._floor()
        for near in (False, True):
            upper = near == from_above
            if near and self.has_boundary:
                self._boundary()
            self._margin(upper)
            self._mesh(upper)
            if near and self.has_boundary and self.ctx.shows("boundary"):
                self._segments(self._within(self.pose.cut), self.style.pen(self.theme.foreground, 2.2))
            self._points(self.shown & ((self.pose.points[:, 2] >= self.pose.levels[1]) == upper))
        halo = faded(self.theme.accent, 0.2).name(QColor.NameFormat.HexArgb)
        mark = Mark("circle", 2.7 * self.radius, halo, self.theme.accent, 1.3 * self.style.scale)
        self.ctx.marks(mark, self.pixels[selected])
        self._labels()

    def _segments(self, segments: Floats, pen: QPen) -> None:
        ends = self.project(segments)[0]
        self.ctx.segments(ends[:, 0], ends[:, 1], pen)

    def _within(self, shapes: Floats) -> Floats:
        return shapes[(np.abs(shapes) <= BOUNDS).all(axis=(1, 2))]

    def _circle(self, height: float) -> Floats:
        return self.project(_CIRCLE * DISC_RADIUS + (0, 0, height))[0]

    def _disc(self, height: float, fill: QColor | None, pen: QPen) -> None:
        painter = self.ctx.painter
        painter.setPen(pen)
        painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        painter.drawPolygon(polygon(self._circle(height)[:-1]))

    def _floor(self) -> None:
        """The floor, with the points and the boundary projected on it. During the lift it is the canvas."""
        pose, ctx, foreground = self.pose, self.ctx, self.theme.foreground
        self._disc(pose.floor, faded(foreground, 0.035), self.style.pen(self.theme.rule, 1))
        at = np.linspace(-0.8, 0.8, 5) * DISC_RADIUS
        half, floor = np.sqrt(DISC_RADIUS**2 - at**2), np.full(5, pose.floor)
        lines = np.stack([np.column_stack([at, side * half, floor]) for side in (-1, 1)], axis=1)
        self._segments(
            np.concatenate([lines, lines[..., [1, 0, 2]]]), self.style.pen(faded(foreground, 0.07), 1)
        )
        flatten, drop = (1, 1, 0), (0, 0, pose.floor)
        if ctx.shows("boundary") and self.transition < 1:
            self._segments(
                pose.cut * flatten + drop, self.style.pen(faded(foreground, 0.3 * (1 - self.transition)), 1.3)
            )
        shadows = self.project(pose.points * flatten + drop)[0]
        for label, colour in enumerate(self.theme.classes):
            shade = faded(colour, 0.24).name(QColor.NameFormat.HexArgb)
            ctx.marks(
                Mark("circle", 0.5 * self.radius, shade, None), shadows[self.shown & (self.labels == label)]
            )

    def _in_view(self, level: int) -> bool:
        return self.has_boundary and self.plane_opacity > 0 and abs(self.pose.levels[level]) < 1.2

    def _boundary(self) -> None:
        if self._in_view(1) and self.ctx.shows("boundary"):
            fill = faded(mixed(self.theme.background, self.theme.muted, 0.3), 0.34 * self.plane_opacity)
            self._disc(
                self.pose.levels[1],
                fill,
                self.style.pen(faded(self.theme.foreground, 0.75 * self.plane_opacity), 1.3),
            )

    def _has_margin(self, label: int) -> bool:
        has_margins = loss_has_margin(self.outcome.scene) and self.outcome.model_type.has_classes
        return self._in_view(2 * label) and has_margins and self.ctx.shows("margins")

    def _margin(self, upper: bool) -> None:
        label = int(upper == (self.figure.orientation.up > 0))
        if self._has_margin(label):
            colour = self.theme.classes[label]
            pen = self.style.pen(
                faded(colour, (0.5 + 0.35 * self.transition) * self.plane_opacity), 1.1, (4.0, 3.0)
            )
            self._disc(
                self.pose.levels[2 * label],
                faded(colour, 0.04 * self.transition) if self.transition else None,
                pen,
            )

    def _mesh(self, upper: bool) -> None:
        """The surface: translucent shaded cells, and grid lines that fade with distance."""
        mesh, tones, level = self.pose.mesh, self.figure.mesh_values, self.pose.levels[1]
        if not mesh.size:
            return
        corners = (np.s_[:-1, :-1], np.s_[1:, :-1], np.s_[1:, 1:], np.s_[:-1, 1:])
        cells = np.stack(
            [mesh[:: self._stride, :: self._stride][corner] for corner in corners], axis=2
        ).reshape(-1, 4, 3)
        f = np.mean([tones[:: self._stride, :: self._stride][corner] for corner in corners], axis=0).ravel()
        on_side = ((cells[..., 2].mean(axis=1) >= level) == upper) & self._fits(cells)
        if self.ctx.shows("shading"):
            self._cells(cells[on_side], f[on_side])
        rings, spokes = mesh[2::2], mesh[:, :-1:2].swapaxes(0, 1)
        lines = np.concatenate(
            [np.stack([m[:, :-1], m[:, 1:]], 2).reshape(-1, 2, 3) for m in (rings, spokes)]
        )
        lines = lines[((lines[..., 2].mean(axis=1) >= level) == upper) & self._fits(lines)]
        near = self.project(lines[:, 0])[1] > 0
        for chosen, opacity in ((~near, 0.11), (near, 0.22)):
            self._segments(
                lines[chosen],
                self.style.pen(faded(self.theme.foreground, opacity * (1 - 0.45 * self.transition)), 1),
            )

    def _fits(self, shapes: Floats) -> Bools:
        low, high = self.pose.floor - 1e-9, CEILING + 1e-9 + self.transition * (BOUNDS[2] - CEILING)
        inside = (np.hypot(shapes[..., 0], shapes[..., 1]) <= BOUNDS[0]) & (shapes[..., 2] >= low)
        return np.all(inside & (shapes[..., 2] <= high), axis=1)

    def _cells(self, cells: Floats, f: Floats) -> None:
        pixels, nearness = self.project(cells)
        normals = np.cross(cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1]) @ self.camera.axes.T
        light = np.abs(normals @ LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-300)
        if not self.has_boundary:  # a score has no zero of its own
            f = (f - self.figure.mesh_values.mean()) / (self.figure.mesh_values.std() or 1.0)
        tone = np.tanh(1.5 * f)
        background, *ends = (
            np.array(QColor(c).getRgb())[:3] for c in (self.theme.background, *self.theme.classes)
        )
        strength = np.abs(tone) * (0.85 - 0.5 * light)
        colours = background + strength[:, None] * (np.where(tone[:, None] < 0, *ends) - background)
        red, green, blue = np.rint(colours * (0.88 + 0.12 * light[:, None])).astype(np.int64).T
        codes = (round(125 - 75 * self.transition) << 24 | red << 16 | green << 8 | blue).tolist()
        painter, shape = self.ctx.painter, polygon(np.zeros((4, 2)))
        corners = ndarray_from_qpolygonf(shape)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # smoothed edges would show as seams
        for cell in np.argsort(nearness.mean(axis=1)).tolist():
            painter.setBrush(QColor.fromRgba(codes[cell]))
            corners[:] = pixels[cell]
            painter.drawConvexPolygon(shape)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _points(self, chosen: Bools) -> None:
        ctx, outcome, rows = self.ctx, self.outcome, self.figure.rows
        by_point = not outcome.model_type.has_pairs
        for label, colour in enumerate(self.theme.classes):
            if self._has_margin(label) and ctx.shows("slack"):
                starts = self.pose.points[chosen & outcome.has_slack[rows] & (self.labels == label)]
                ends = starts * (1, 1, 0) + (0, 0, self.pose.levels[2 * label])
                pen = self.style.pen(
                    faded(colour, self.plane_opacity * (0.8 if len(starts) < 100 else 0.3)), 1.3
                )
                self._segments(np.stack([starts, ends], axis=1), pen)
        depths = np.clip((self.nearness + 1) / 2 * DEPTHS, 0, DEPTHS - 1).astype(int)
        weightless = outcome.scene.points.weights[rows] == 0
        for depth in range(DEPTHS):
            here, share = chosen & (depths == depth), depth / (DEPTHS - 1)
            radius = round(self.radius * (0.8 + 0.35 * share), 1)
            if by_point and ctx.shows("mistakes"):
                ctx.marks(cross_mark(self.style, radius), self.pixels[here & outcome.wrong[rows]])
            for label, hollow, faint in {
                *zip(self.labels[here], self.held_out[here], weightless[here], strict=True)
            }:
                alike = here & (self.labels == label) & (self.held_out == hollow) & (weightless == faint)
                ctx.painter.setOpacity(0.3 if faint else 0.62 + 0.38 * share)
                ctx.marks(point_mark(self.style, int(label), radius, hollow), self.pixels[alike])
            ctx.painter.setOpacity(0.5 + 0.4 * share)
            if by_point and ctx.shows("support"):
                for bound, ringed in ((True, outcome.bound), (False, outcome.free)):
                    ctx.marks(
                        ring_mark(self.style, 1.8 * radius, bound, 0.75), self.pixels[here & ringed[rows]]
                    )
        ctx.painter.setOpacity(1.0)

    def _labels(self) -> None:
        """A label at the edge of each plane, and an arrow in the corner for the direction of w."""
        ctx, scale, right = self.ctx, self.style.scale, self.camera.axes[0]
        ctx.painter.setOpacity(self.plane_opacity)
        names = (
            [(1, "f = 0", self.theme.foreground, -1.0)] if self._in_view(1) and ctx.shows("boundary") else []
        )
        names += [(2 * k, ("−1", "+1")[k], self.theme.classes[k], 1.0) for k in (0, 1) if self._has_margin(k)]
        last = np.full(2, np.inf)
        for level, name, colour, side in names:
            pixel = self.project(side * DISC_RADIUS * right + (0, 0, self.pose.levels[level]))[0]
            half = ctx.measure(name, 12, True)[0] / 2 + 5
            pixel[0] = np.clip(pixel[0], half, ctx.rect.width() - half)
            if np.abs(pixel - last).max() < 16 * scale:
                pixel[0] -= 26 * scale
            ctx.text(name, pixel, colour, 12, True, boxed=True)
            last = pixel
        if has_direction(self.outcome):
            anchor = np.array([18.0, 34.0]) * scale
            along = np.array([0, -20 * scale * self.figure.orientation.up * self.camera.axes[1, 2]])
            ctx.arrows(
                (anchor - along)[None], (anchor + along)[None], self.style.pen(self.theme.foreground, 1.5)
            )
            ctx.text("w", np.add(anchor, (13 * scale, 0)), self.theme.foreground, 13, True)
            if self.transition == 1 and self.pose.stretch >= 1.05:
                note = f"stretched ×{number(self.pose.stretch, 2)}"
                ctx.text(
                    note,
                    np.add(anchor, (25 * scale + ctx.measure(note, 11)[0] / 2, 0)),
                    self.theme.muted,
                    11,
                )
        ctx.painter.setOpacity(1.0)
