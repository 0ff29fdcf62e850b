"""The lesson file, field by field. docs/lesson-format.md describes it."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

VERSION = 3  # the one that is written; the earlier ones have a subset of its fields
MAX_OPTIONS, MAX_SELECTED = 8, 100

Title = Annotated[str, Meta(min_length=1, max_length=100)]
Names = Annotated[list[str], Meta(max_length=30)]
Number = Annotated[int, Meta(ge=1, le=2**31)]
Coordinate = Annotated[float, Meta(ge=-1e100, le=1e100)]
Place = tuple[Coordinate, Coordinate]
Items = Annotated[list[list[Coordinate] | str], Meta(max_length=5000)]


class Part(Struct, forbid_unknown_fields=True):
    pass


class ClaimPart(Part):
    say: str
    condition: str = field(name="if")
    otherwise: str = field(name="else", default="")


TextPart = str | Annotated[list[str | ClaimPart], Meta(max_length=20)]


class OptionPart(Part):
    say: Annotated[str, Meta(min_length=1)]
    condition: str = field(name="if")
    why: TextPart = ""


class ScenePart(Part):
    saved: str | None = None  # the text of a scene file
    negative: Items = []
    positive: Items = []
    classes: Annotated[dict[Title, Items], Meta(max_length=100)] = {}
    held_out: Annotated[list[Number], Meta(max_length=5000)] = []
    features: Annotated[list[Title], Meta(max_length=100)] = []
    pairs: Annotated[list[tuple[Number, Number]], Meta(max_length=5000)] = []
    generate: str | None = None
    count: Annotated[int, Meta(ge=2, le=5000)] = 30
    noise: float = 0.15
    seed: Annotated[int, Meta(ge=0, le=2**31)] = 0
    test: Annotated[int, Meta(ge=0, le=5000)] = 0
    view: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    truth: str | None = None  # the true curve of a regression, as a formula


class AttemptPart(Part):
    line: tuple[Place, Place] | None = None
    margin: Annotated[float, Meta(ge=0, le=1e100)] | None = None
    probe: Place | None = None
    beta: Annotated[float, Meta(ge=1e-12, le=1e12)] | None = None


class ShowingPart(Part):
    text: TextPart = ""
    layers: Names | None = None
    controls: Names = []
    numbers: Names = []
    docks: Names = []
    view_options: Annotated[dict[str, dict[str, Any]], Meta(max_length=30)] = {}
    plot: str | None = None
    curves: Names = []
    compare: Names = []
    attempt: AttemptPart = field(default_factory=AttemptPart)
    select: Annotated[list[Number], Meta(max_length=MAX_SELECTED)] | None = None
    threshold: Coordinate | None = None
    machine: Annotated[list[str], Meta(min_length=1, max_length=2)] | None = None


class RevealPart(ShowingPart):
    change: str | None = None


class StepPart(ShowingPart, kw_only=True):
    title: Title
    scene: str | ScenePart | None = None
    settings: dict[str, Any] = {}
    marks: dict[str, Number] = {}
    tool: str | None = None
    hide_tool_controls: bool = False
    question: TextPart = ""
    options: Annotated[list[OptionPart], Meta(max_length=MAX_OPTIONS)] = []
    goal: str | None = None
    answer: str | float | None = None
    tolerance: Annotated[float, Meta(ge=0, le=1)] = 0.01
    hint: TextPart = ""
    hide_numbers: bool | None = None
    reveal: RevealPart | None = None


class LessonPart(Part):
    svmviz_lesson: int
    title: Title
    step: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=100)]
