"""The shape of a scene file. Rules that span several fields are in `scene_parts`."""

import sys
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from svmviz.engine.data.items import Kind
from svmviz.scene.table import DELETED, Role

# The bounds also shut out NaN and infinity, which a document that did not come from JSON can hold.
Number = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Amount = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Index = Annotated[int, Meta(ge=0, lt=2**31)]
Whole = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Side = Annotated[int, Meta(ge=1, le=2**14)]


class StrictPart(Struct, forbid_unknown_fields=True, gc=False):
    """An unknown field is refused, since a misspelt one would otherwise be dropped without a word."""


class GraphPart(StrictPart):
    labels: tuple[Whole, ...]
    edges: tuple[tuple[Index, Index], ...] = ()
    name: str = ""


class ImagePart(StrictPart):
    width: Side
    height: Side
    rgb: bytes
    name: str = ""


class PointPart(StrictPart):
    id: Index | None = None
    x: Annotated[list[Number | None], Meta(min_length=1)] | None = None  # None is a gap
    text: str | None = None
    graph: GraphPart | None = None
    image: ImagePart | None = None
    label: Index = field(default=0, name="class")
    weight: Amount = 1.0
    test: bool = False
    grade: Number | None = None
    query: Whole = 0
    name: str = ""

    def __post_init__(self) -> None:
        """msgspec holds the GIL for a whole file, unless it has to run some Python."""


class RecipePart(StrictPart):
    name: str
    count: Annotated[int, Meta(ge=0, le=1_000_000)]
    noise: Annotated[float, Meta(ge=0, le=1)]
    seed: Annotated[int, Meta(ge=0)]


class ColumnPart(StrictPart):
    name: str
    values: list[Number | str | None]
    written: list[str] = []
    role: Role = ""
    named: bool = True
    declared: tuple[str, ...] = ()


class TablePart(StrictPart):
    name: str
    ids: Annotated[list[Annotated[int, Meta(ge=DELETED, lt=2**31)]], Meta(min_length=1)]
    columns: Annotated[list[ColumnPart], Meta(min_length=1)]
    label: str = ""
    features: tuple[str, ...] = ()
    test: list[Index] = []
    weights: list[Amount] = []
    separator: str = ""
    decimal: Literal["", ".", ","] = ""


class GridPart(StrictPart):
    axes: list[list[Number]]
    prob: list[Number]  # the first axis varies fastest
    marginal: list[Number]
    name: str = ""


class CurvePart(StrictPart):
    formula: str
    columns: Side


class BareScenePart(StrictPart):
    svmviz: int = 1
    settings: dict[str, str | bool | int | float | None] = {}
    kind: Kind | None = None
    features: tuple[str, ...] | None = None
    categories: dict[str, tuple[str, ...]] = {}
    classes: tuple[str, ...] | None = None
    class_weights: tuple[Amount, ...] | Literal["balanced"] | None = None
    threshold: Number = 0.0
    automatic_scale: Literal["standard"] | None = None
    layers: dict[str, bool] = {}
    view: tuple[Number, Number, Number, Number] | None = None
    open_views: Annotated[tuple[str, ...], Meta(max_length=50)] = ()
    view_options: dict[str, dict[str, Any]] = {}
    recipe: RecipePart | None = None
    points: tuple[PointPart, ...] = ()
    pairs: tuple[tuple[Index, Index], ...] = ()


class GhostPart(StrictPart):
    label: str
    scene: BareScenePart


class ScenePart(BareScenePart):
    ghosts: Annotated[tuple[GhostPart, ...], Meta(max_length=100)] = ()
    true_grid: GridPart | None = None
    true_curve: CurvePart | None = None
    table: TablePart | None = None
    new_rows: TablePart | None = None


class Header(Struct):
    """All that is read before the version is known."""

    svmviz: int | None = None
