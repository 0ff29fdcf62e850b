"""Paints one frame of a 3D figure from the back to the front, with the flat primitives alone."""

from itertools import product

import numpy as np

from svmviz.draw.axis import Axis
from svmviz.draw.frame import NAME_SIZE, TICK_SIZE
from svmviz.draw.legend import Entry
from svmviz.draw.marks import Mark, cross_mark, point_mark, ring_mark
from svmviz.draw.plot import DASHES
from svmviz.draw.style import Stroke, diverging, mixed, packed
from svmviz.draw.text import elided
from svmviz.engine.data.arrays import Bools, Floats
from svmviz.figure.captions import point_name
from svmviz.figure.layers.context import Context
from svmviz.figure.layers.legend import shown_entries
from svmviz.figure.layers.points import MAX_LABELS
from svmviz.figure.outcome import loss_has_margin
from svmviz.views.space.camera import Camera
from svmviz.views.space.figure_3d import HALF, Figure3D, Pose, has_direction

_DEPTHS = 5  # steps in which points shrink and pale with distance
_LIGHT = np.array([-0.45, 0.65, 0.61])  # in the camera's frame
_CORNERS = HALF * np.array(list(product((-1, 1), repeat=3)))
_EDGES = _CORNERS[[(one, one | bit) for one in range(8) for bit in (1, 2, 4) if not one & bit]]


def section(normal: Floats, level: float) -> Floats:
    """The corners, in order, of the polygon in which the plane normal · place = level cuts the box."""
    first, last = (_EDGES @ normal - level).T
    is_cut = first * last < 0
    edges, shares = _EDGES[is_cut], first[is_cut] / (first - last)[is_cut]
    corners = edges[:, 0] + shares[:, None] * (edges[:, 1] - edges[:, 0])
    if len(corners) < 3:
        return np.empty((0, 3))
    offsets = corners - corners.mean(axis=0)
    across = np.cross(normal / np.linalg.norm(normal), offsets[0])
    return corners[np.argsort(np.arctan2(offsets @ across, offsets @ offsets[0]))]


def _is_in_box(shapes: Floats) -> Bools:
    return np.all(np.abs(shapes) <= HALF * 1.02, axis=(1, 2))


class Painter3D:
    """What lies beyond the boundary's plane is painted before it, and the rest after it."""

    def __init__(self, ctx: Context, figure: Figure3D, pose: Pose, camera: Camera, opacity: float) -> None:
        """`opacity` is that of the planes, which appear as the lift ends."""
        self.ctx, self.figure, self.pose, self.camera, self.opacity = ctx, figure, pose, camera, opacity
        self.painter, self.style, self.theme, self.outcome = ctx.painter, ctx.style, ctx.theme, figure.outcome
        scale, points, levels = self.style.scale, self.outcome.scene.points, self.outcome.task.levels
        self._area = ctx.box.inset(46 * scale, 0, 34 * scale, 26 * scale)  # the rest is for the axes' labels
        self.pixels, self.nearness = camera.project(pose.points, self._area)
        self.radius = scale * max(2.0, 4.4 * (max(len(figure.rows), 100) / 100) ** -0.3)
        self.held_out = points.held_out[figure.rows]
        self.labels = self.outcome.scene.labels[figure.rows]
        self.shown = np.where(self.held_out, ctx.shows("test"), ctx.shows("points"))
        self._has_zero = has_direction(self.outcome) and 0 in levels
        has_margins = loss_has_margin(self.outcome.scene) and 1 in levels and ctx.shows("margins")
        drawn = np.array([has_margins, ctx.shows("boundary"), has_margins]) & self._has_zero
        self._planes = [  # of f = −1, 0 and +1
            self._project(section(pose.normal, level)) if is_drawn else np.empty((0, 2))
            for level, is_drawn in zip(pose.levels, drawn, strict=True)
        ]

    def _project(self, places: Floats) -> Floats:
        return self.camera.project(places, self._area)[0]

    def _segments(self, segments: Floats, stroke: Stroke) -> None:
        ends = self._project(segments)
        self.ctx.segments(ends[:, 0], ends[:, 1], stroke)

    def _is_above(self, places: Floats) -> Bools:
        return places @ self.pose.normal >= self.pose.levels[1]

    def paint(self, selected: Bools) -> None:
        self._walls()
        self._shadows()
        from_above = bool(self._is_above(self.camera.position))
        for near in (False, True):
            upper = near == from_above
            if near:
                self._boundary()
            self._margin(int(upper == (self.pose.levels[2] >= self.pose.levels[0])))
            self._mesh(upper)
            if near and self._has_zero and self.ctx.shows("boundary"):
                cut = self.pose.cut
                self._segments(cut[_is_in_box(cut)], self.style.stroke(self.theme.foreground, 2.2))
            self._points(self.shown & (self._is_above(self.pose.points) == upper))
        self.ctx.mark_selected(self.pixels[selected], 2.7 * self.radius)
        self._axes()
        self._names()

    def legend(self) -> list[Entry]:
        """The plane's entries for the marks on points, and those of the surfaces."""
        style, theme, mesh = self.style, self.theme, self.figure.mesh
        has_marks = self.outcome.machine and "rings" in self.outcome.task.legend
        layers = ["points", "test", *(("support", "mistakes") if has_marks else ())]
        layers += ["slack"] * self._has_margin.any().item()
        grey = mixed(theme.background, theme.muted, 0.15)
        margins = tuple(style.stroke(colour, 1.2, DASHES) for colour in theme.classes[::-1])
        bent = "the plane, bent" if len(mesh.cells) else "the number line, bent"
        surfaces = (
            (Entry("f = 0", Mark("square", 6 * style.scale, grey, theme.foreground)), len(self._planes[1])),
            (Entry("margins", margins), self._has_margin.any()),
            (Entry(bent, style.stroke(theme.foreground, 1, opacity=0.35)), len(mesh.lines)),
        )
        marks: list[Entry] = [entry for entry in shown_entries(self.ctx) if entry.layer in layers]
        return marks + [entry for entry, is_drawn in surfaces if is_drawn]

    def _marked(self, layer: str, mask: str) -> Bools:
        """The points that are drawn and have a mark of this layer. The marks of ranking belong to pairs."""
        if not self.ctx.shows(layer):
            return np.zeros(len(self.shown), bool)
        return self.shown & self.outcome.on_points(getattr(self.outcome, mask))[self.figure.rows]

    @property
    def _has_margin(self) -> Bools:
        """For each class, whether its margin is drawn."""
        return np.array([len(self._planes[0]), len(self._planes[2])], bool)

    def _ticks(self, index: int) -> list[tuple[float, str]]:
        """The coordinate in the box and the label of each, as many as the axis has room for."""
        axis, ends = self.pose.axes[index], self._project(np.outer((-1, 1), np.eye(3)[index] * HALF))
        fitting = np.abs((ends[1] - ends[0]) / (52, 26)).max() / self.style.scale
        low, high = sorted((axis.low, axis.high))
        found = axis.ticks(low, high, min(fitting, 6)) if axis.ticks else []
        return [
            (HALF[index] * (2 * (at - axis.low) / (axis.high - axis.low) - 1), text) for at, text in found
        ]

    def _walls(self) -> None:
        """The floor and the two far sides of the box, ruled at the ticks."""
        far, foreground = -np.copysign(HALF, self.camera.position), self.theme.foreground
        far[2], ticks, lines = -HALF[2], [self._ticks(index) for index in range(3)], []
        for wall in range(3):
            corners = _CORNERS[_CORNERS[:, wall] == far[wall]][[0, 1, 3, 2, 0]]
            self.painter.fill([self._project(corners)], foreground, 0.04 if wall == 2 else 0.015)
            self.painter.polylines([self._project(corners)], self.style.stroke(self.theme.rule, 1))
            for ruled, along in ((wall - 1, wall - 2), (wall - 2, wall - 1)):
                for at, _ in ticks[ruled]:
                    lines.append(line := np.tile(far, (2, 1)))
                    line[:, ruled], line[:, along] = at, (-HALF[along], HALF[along])
        self._segments(np.reshape(lines, (-1, 2, 3)), self.style.stroke(foreground, 1, opacity=0.07))

    def _axes(self) -> None:
        """Along the two near edges of the floor, and up the box's leftmost edge."""
        near = np.copysign(HALF, self.camera.position) * (1, 1, 0) - (0, 0, HALF[2])
        floor = _CORNERS[_CORNERS[:, 2] < 0]
        for index, corner in enumerate((near, near, floor[self._project(floor)[:, 0].argmin()])):
            if self.pose.axes[index].ticks:
                self._axis(index, self.pose.axes[index], corner)

    def _axis(self, index: int, axis: Axis, corner: Floats) -> None:
        def pixel(at: float) -> Floats:
            return self._project(np.where(np.arange(3) == index, at, corner))

        scale, ticks, box = self.style.scale, self._ticks(index), self.ctx.box
        first, last, middle = pixel(-HALF[index]), pixel(HALF[index]), pixel(0)
        if np.hypot(*(last - first)) < 24 * scale:  # it is seen end on
            return
        self.painter.line(first, last, self.style.stroke(self.theme.muted, 1))
        out = (last - first)[::-1] * (1, -1) / np.hypot(*(last - first))
        out *= np.copysign(1, out @ (middle - self._area.centre))
        anchor = float(np.clip(0.5 - 0.9 * out[0], 0, 1))
        for at, text in ticks:
            self.painter.line(pixel(at), pixel(at) + 4 * scale * out, self.style.stroke(self.theme.muted, 1))
            if abs(at) < 0.93 * HALF[index]:  # at a corner, it would run into a label of the next axis
                self.ctx.text(
                    text, pixel(at) + scale * out * (7, 12), self.theme.muted, TICK_SIZE, anchor=anchor
                )
        widest = max((self.ctx.measure(text, TICK_SIZE)[0] for _, text in ticks), default=0)
        name = elided(axis.name, (0.9 * box.height if index == 2 else 0.5 * box.width), self.style, NAME_SIZE)
        x, y = middle + out * (widest + 18 * scale, 32 * scale)
        if index == 2:
            self.ctx.text(
                name, (max(x, box.left + 8 * scale), y), self.theme.foreground, NAME_SIZE, vertical=True
            )
            return
        width = self.ctx.measure(name, NAME_SIZE)[0]
        left = float(np.clip(x - anchor * width, box.left, box.right - width))
        y += 0.7 * min(abs(left - x + anchor * width), 30 * scale)  # pushed inwards, it must clear the ticks
        start = left, min(y, box.bottom - 8 * scale)
        self.ctx.text(name, start, self.theme.foreground, NAME_SIZE, anchor=0)
        self.ctx.label_space.take_box(np.add(start, (width / 2, 0)), width, 16 * scale)

    def _shadows(self) -> None:
        """The points and the boundary, seen from above on the floor."""
        flatten, drop = (1, 1, 0), (0, 0, HALF[2])
        if self._has_zero and self.ctx.shows("boundary"):
            cut = self.pose.cut[_is_in_box(self.pose.cut)] * flatten - drop
            self._segments(cut, self.style.stroke(self.theme.foreground, 1.3, opacity=0.3))
        shadows = self._project(self.pose.points * flatten - drop)
        for label, colour in enumerate(self.theme.classes):
            mark = Mark("circle", 0.5 * self.radius, colour, None)
            self.ctx.marks(mark, shadows[self.shown & (self.labels == label)], 0.24)

    def _plane(self, corners: Floats, colour: str, opacity: float, edge: Stroke) -> None:
        if len(corners) and self.opacity:
            self.painter.fill([corners], colour, opacity * self.opacity)
            self.painter.polylines([np.vstack([corners, corners[:1]])], edge)

    def _boundary(self) -> None:
        edge = self.style.stroke(self.theme.foreground, 1.3, opacity=0.75 * self.opacity)
        self._plane(self._planes[1], mixed(self.theme.background, self.theme.muted, 0.3), 0.34, edge)

    def _margin(self, label: int) -> None:
        colour = self.theme.classes[label]
        edge = self.style.stroke(colour, 1.1, DASHES, 0.75 * self.opacity)
        self._plane(self._planes[2 * label], colour, 0.03, edge)

    def _mesh(self, upper: bool) -> None:
        """Translucent shaded cells, and grid lines that fade with distance."""
        mesh = self.figure.mesh
        cells, lines = self.pose.nodes[mesh.cells], self.pose.nodes[mesh.lines]
        chosen = (self._is_above(cells.mean(axis=1)) == upper) & _is_in_box(cells)
        if self.ctx.shows("shading") and chosen.any():
            self._cells(cells[chosen], mesh.values[mesh.cells[chosen]].mean(axis=1))
        lines = lines[(self._is_above(lines.mean(axis=1)) == upper) & _is_in_box(lines)]
        near, is_surface = lines[:, 0] @ self.camera.axes[2] > 0, bool(len(cells))
        for some, opacity in ((~near, 0.1), (near, 0.2)):
            stroke = self.style.stroke(self.theme.foreground, 1, opacity=opacity if is_surface else 0.45)
            self._segments(lines[some], stroke)

    def _cells(self, cells: Floats, f: Floats) -> None:
        pixels, nearness = self.camera.project(cells, self._area)
        normals = np.cross(cells[:, 2] - cells[:, 0], cells[:, 3] - cells[:, 1]) @ self.camera.axes.T
        light = np.abs(normals @ _LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-300)
        if not self._has_zero:  # a score has no zero of its own
            f = (f - self.figure.mesh.values.mean()) / (self.figure.mesh.values.std() or 1.0)
        colours = diverging(
            self.theme.background, self.theme.classes, np.tanh(1.5 * f) * (0.85 - 0.5 * light)
        )
        order = np.argsort(nearness.mean(axis=1))
        self.painter.cells(pixels[order], packed(colours * (0.88 + 0.12 * light[:, None]))[order], 0.4)

    def _points(self, chosen: Bools) -> None:
        ctx, pose = self.ctx, self.pose
        has_whisker = chosen & self._marked("slack", "has_slack") & self._has_margin[self.labels]
        for label, colour in enumerate(self.theme.classes):
            starts = pose.points[has_whisker & (self.labels == label)]
            lengths = (pose.levels[2 * label] - starts @ pose.normal) / (pose.along_w @ pose.normal)
            stroke = self.style.stroke(
                colour, 1.3, opacity=self.opacity * (0.8 if len(starts) < 100 else 0.3)
            )
            self._segments(np.stack([starts, starts + np.outer(lengths, pose.along_w)], axis=1), stroke)
        depths = np.clip((self.nearness + 1) / 2 * _DEPTHS, 0, _DEPTHS - 1).astype(int)
        weightless = self.outcome.scene.points.weights[self.figure.rows] == 0
        wrong, ringed = (
            self._marked("mistakes", "wrong"),
            [self._marked("support", k) for k in ("free", "bound")],
        )
        for depth in range(_DEPTHS):
            here, share = chosen & (depths == depth), depth / (_DEPTHS - 1)
            radius = round(self.radius * (0.8 + 0.35 * share), 1)
            ctx.marks(cross_mark(self.style, radius), self.pixels[here & wrong])
            kinds = {*zip(self.labels[here], self.held_out[here], weightless[here], strict=True)}
            for label, hollow, faint in sorted(kinds):
                alike = here & (self.labels == label) & (self.held_out == hollow) & (weightless == faint)
                mark = point_mark(self.style, int(label), radius, hollow)
                ctx.marks(mark, self.pixels[alike], 0.3 if faint else 0.62 + 0.38 * share)
            for bound in (True, False):
                ring = ring_mark(self.style, 1.8 * radius, bound, 0.75)
                ctx.marks(ring, self.pixels[here & ringed[bound]], 0.5 + 0.4 * share)

    def _names(self) -> None:
        """Of the planes, at their rightmost corners, and of the points that have one."""
        ctx, scale, scene = self.ctx, self.style.scale, self.outcome.scene
        below, above = self.theme.classes
        names = ("f = 0", 1, self.theme.foreground), ("−1", 0, below), ("+1", 2, above)
        for name, level, colour in names if self.opacity > 0.5 else ():
            if len(corners := self._planes[level]):
                ctx.label(name, corners[corners[:, 0].argmax()], 4 * scale, colour, 12)
        if len(scene.points) <= MAX_LABELS:
            for index in np.flatnonzero(self.shown & (scene.points.names[self.figure.rows] != "")):
                name = point_name(scene, self.figure.rows[index])
                ctx.label(name, self.pixels[index], 2.2 * self.radius, self.theme.foreground)
