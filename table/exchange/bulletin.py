"""What a table tells a hall: the part of the spectator's view that is listed here, and no more.

The table sends it through these types, so that nothing else can leak; the hall reads it through
them, so that nothing else reaches a page. Keys that a later release adds are passed over.
"""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from table.board.pieces import MOST_OUTLINE_POINTS
from table.board.table_file import LARGEST_BOARD, MOST_CELLS_A_SIDE, MOST_MODELS, MOST_TERRAIN
from table.exchange.broker import LARGEST_MESSAGE
from table.game.view import View

RULINGS_SENT = 8

_LONGEST_TEXT = 1000
_MOST_POINTS = 10_000

T = TypeVar("T")


def _first(count: int) -> BeforeValidator:
    return BeforeValidator(lambda v: v[:count] if isinstance(v, str | list | tuple) else v)


Few = Annotated[tuple[T, ...], _first(200)]
Words = Annotated[str, Field(min_length=1), _first(200)]
Text = Annotated[str, _first(_LONGEST_TEXT)]
Number = Annotated[float, Field(ge=-1e9, le=1e9), AfterValidator(lambda value: round(value, 1))]
Length = Annotated[Number, Field(ge=0)]
Whole = Annotated[int, Field(ge=0, le=10**12)]
Point = tuple[Number, Number]
Trace = Annotated[tuple[Point, ...], _first(_MOST_POINTS)]
Outlines = Annotated[tuple[Trace, ...], _first(MOST_TERRAIN)]
BoardSide = Annotated[float, Field(ge=1, le=LARGEST_BOARD)]


class _Part(BaseModel):
    model_config = ConfigDict(
        extra="ignore", allow_inf_nan=False, from_attributes=True, defer_build=True
    )


class Board(_Part):
    size: tuple[BoardSide, BoardSide]
    cell: BoardSide | None = None
    unit: Literal["in", "mm"] = "in"

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.cell and max(self.size) / self.cell > MOST_CELLS_A_SIDE + 1:
            raise ValueError("too many cells")
        return self


class Side(_Part):
    id: Words
    colour: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class Turn(_Part):
    text: Text
    round: Whole = 0
    side: Words | None = None
    models: Few[Words] = ()
    over: bool = False
    winner: Words | None = None


class Meter(_Part):
    name: Words
    value: Number
    most: Number | None = None
    length: bool = False


class Model(_Part):
    id: Words
    name: Words
    side: Words
    alive: bool
    on_table: bool
    at: Point | None
    z: Number = 0.0
    angle: Number = 0.0
    base: Length | tuple[Length, Length]
    cells: tuple[Whole, Whole] = (1, 1)
    meters: Annotated[tuple[Meter, ...], _first(8)] = ()


class Terrain(_Part):
    id: Words
    name: Words
    kind: Words
    outline: Annotated[list[Point], Field(min_length=3, max_length=MOST_OUTLINE_POINTS)]
    height: Length = 0.0
    pathways: dict[Words, Few[Point]] = Field({}, max_length=50)
    openings: Few[Point] = ()
    door: Literal["closed", "open"] | None = None
    drawn: bool = False


class Objective(_Part):
    id: Words
    name: Words
    at: Point
    side: Words | None = None


class Die(_Part):
    sides: Whole
    face: Whole | None = None
    from_zero: bool = False


class Actor(_Part):
    model: Annotated[Words | None, BeforeValidator(lambda v: str(v) if v else None)] = None


class Ruling(_Part):
    number: Whole
    ok: bool
    text: Text
    waived: Few[Words] | None = None
    rolls: Few[Die] | None = None
    step: Actor | None = None
    upshots: dict[Words, Text] = Field({}, max_length=2 * MOST_MODELS)


class Asked(_Part):
    text: Text
    dice: Annotated[list[Die], Field(min_length=1), _first(100)]


class Drawing(_Part):
    route: Trace = ()
    area: Outlines = ()
    line: tuple[Point, Point] | None = None
    verdict: Literal["clear", "obscured", "blocked"] | None = None
    culprits: Few[Words] = ()
    struck: Few[Words] = ()
    hurt: Few[Words] = ()
    fallen: Few[Words] = ()


class Glow(_Part):
    meaning: Annotated[str, Field(pattern=r"^[a-z-]{1,30}$")]
    outlines: Outlines
    side: Words | None = None


class Bulletin(_Part):
    game: Words
    number: Whole
    name: Words
    rules: Words
    board: Board
    sides: Annotated[list[Side], _first(32)]
    turn: Turn
    models: Annotated[list[Model], _first(2 * MOST_MODELS)]
    terrain: Annotated[tuple[Terrain, ...], _first(MOST_TERRAIN)]
    objectives: Few[Objective] = ()
    rulings: Annotated[list[Ruling], _first(RULINGS_SENT)]
    drawing: Drawing
    glows: Few[Glow]
    asked: Asked | None = None


def bulletin_of(view: View) -> bytes:
    """As JSON. One that is too large to send leaves out its glows, and then its terrain."""
    assert view.viewer is None
    bulletin = Bulletin.model_validate(dict(view) | {"rulings": view.rulings[-RULINGS_SENT:]})
    data = bulletin.model_dump_json().encode()
    for spared in ("glows", "terrain"):
        if len(data) > LARGEST_MESSAGE:
            setattr(bulletin, spared, ())
            data = bulletin.model_dump_json().encode()
    return data
