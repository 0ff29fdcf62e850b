"""What the solver's views share: a player, its controls, and the marks of its step on the plane."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from svmviz.draw.numerals import number
from svmviz.errors import InputError
from svmviz.figure.layers.context import Context
from svmviz.live.timeline import stops
from svmviz.scene.setting_controls import SliderScale
from svmviz.views.commands import MOVES
from svmviz.views.controls import Button, Control, Note, Number, Slider
from svmviz.views.solver.marks import mark_step
from svmviz.views.solver.player import SolverPlayer
from svmviz.views.view import Surroundings, View, ViewOptions

R = TypeVar("R")

_EVERY_STEP = 400  # a longer run's timeline gives the early steps more room
_SPEEDS = SliderScale(0.5, 1e5, log=True)


@lru_cache(maxsize=2)
def _timeline_stops(length: int) -> Sequence[int]:
    return range(length + 1) if length <= _EVERY_STEP else stops(length, 1.02)


@dataclass(frozen=True)
class SolverOptions(ViewOptions):
    speed: Annotated[float, msgspec.Meta(ge=_SPEEDS.low, le=_SPEEDS.high)] = 2.0  # steps a second
    by: Literal["step", "time"] = "step"  # the race's horizontal axis
    without: tuple[str, ...] = ()  # the solvers that are left out of the race
    first_step: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0  # at which the run opens


class SolverView(View[R]):
    group = "solver"
    of_machine = drives_plane = True
    main_controls = (*MOVES, "watch_position")
    options = SolverOptions()

    def __init__(self, workspace: Surroundings) -> None:
        super().__init__(workspace)
        self.player = SolverPlayer(self, lambda: self.options.speed)
        self._first_position: int | None = None  # where the view before it had left the run

    def take_over(self, other: View[Any]) -> None:
        assert isinstance(other, SolverView)
        self.options, self._first_position = other.options, other.player.target or None

    def start(self) -> None:
        if position := self._first_position or self.options.first_step:
            self.player.go(position)
            self._first_position = None

    def stop(self) -> None:
        self.player.end()

    def paint_over(self, ctx: Context) -> None:
        if frame := self.player.frame_of(ctx.outcome.fit):
            mark_step(ctx, frame)

    def step_controls(self) -> list[Control]:
        player, timeline = self.player, self.player.timeline
        buttons = [
            Button(
                name,
                move.title,
                f"{move.title} ( {move.keys} )" if move.keys else move.title,
                partial(move.run, player),
                "pause" if name == "watch_play" and player.playing else move.icon,
                repeats=name in ("watch_back", "watch_step"),
            )
            for name, move in MOVES.items()
        ]
        buttons[0] = replace(buttons[0], new_line=True)
        reached, end = (timeline.reached, timeline.end) if timeline else (0, None)
        length = f"of {end.fit.iterations:,}" if end else f"of {reached:,}+" if reached else ""
        position = str(player.frame.state.fit.iterations) if player.frame else "0" * player.begun
        about = "The number of steps taken. Type one to go there."
        return [
            *buttons,
            Number("watch_position", "Step", about, position, self._go_to_typed),
            Note("watch_length", length, "The length of the run"),
        ]

    def timeline_controls(self) -> list[Control]:
        player = self.player
        positions = _timeline_stops(player.timeline.reached if player.timeline else 0)
        last = len(positions) - 1
        timeline = Slider(
            "watch_timeline",
            "Timeline",
            "Drag to any step. In a long run the early steps get more room.",
            min(bisect_left(positions, player.target), last),
            SliderScale(0, max(last, 1)),
            lambda stop: player.go(positions[min(int(stop), last)]),
            labelled=False,
            new_line=True,
            grows=True,
        )
        speed, about = self.options.speed, "Steps a second while playing"
        return [timeline, Number("watch_speed", "Speed", about, speed, self._set_speed, _SPEEDS)]

    def _set_speed(self, speed: float) -> None:
        if not _SPEEDS.low <= speed <= _SPEEDS.high:
            raise InputError(f"The speed must be from 0.5 to 100,000 steps a second, not {number(speed)}.")
        self.set(speed=speed)

    def _go_to_typed(self, value: float) -> None:
        if value == math.inf:
            self.player.go_to_end()
        elif value >= 0 and value == int(value):
            self.player.go(int(value))
        else:
            raise InputError(f"A step is a whole number from 0 up, not {number(value)}.")
