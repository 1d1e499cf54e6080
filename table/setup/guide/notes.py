"""What the guide knows of a table that its table file has no key for."""

from pydantic import Field

from table.board.fields import Frozen, Json, Point
from table.board.lengths import INCH
from table.board.pieces import TerrainEntry
from table.board.table_file import TableFile

HEIGHT_STEP = INCH / 2
"""A lens that has not been calibrated tells a height no more exactly."""


class Notes(Frozen):
    """They let a correction be made later, and in any order. A table plays without them."""

    measured: bool = True
    """Whether the players have given the board's size. Until then it is the game's usual one."""
    cell: float | None = None
    """The grid that they asked for, which comes back after a game that has none."""
    map_cell: float | None = None
    """The side of a square of the imported map."""
    scenario: str | None = None
    forces: dict[str, str] = Field(default_factory=dict)
    """The stock force that each side picked."""
    true_heights: bool = False
    """Whether they come back after a game that has none."""
    full_pieces: dict[str, Json] = Field(default_factory=dict)
    """Without true heights: each piece as it was with them."""
    full_models: dict[str, Json] = Field(default_factory=dict)
    """The same, for where each model stood."""

    taps: list[Point] | None = None
    """The board's corners, while the anchors do not fit them."""
    turned_to: Point | None = None
    """The pixel of the first corner, if the guide turned the board to suit its size."""
    printed: dict[int, tuple[float, float]] = Field(default_factory=dict)
    """For each anchor: the size that the guide wrote, and the size that it was printed at."""
    thumbnail: str | None = None
    """The picture on which things were last placed."""

    seen: dict[str, tuple[float, float, float]] = Field(default_factory=dict)
    """Where each tagged piece was last seen, and its angle."""
    true_to_size: tuple[str, ...] = ()
    """The pieces that were not traced on this table's picture."""
    spares: tuple[TerrainEntry, ...] = ()
    """Pieces that were traced on it and are now only in the library, each where it stood."""
    bases: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """For a base that was measured on the picture: the measurement, and the size written."""
    heights: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """The same, for the height of a piece of terrain."""
    moves: dict[str, float] = Field(default_factory=dict)
    """The lengths of the moves that a grid has rounded to steps, by model or profile."""
    cards: dict[str, dict[str, Json]] = Field(default_factory=dict)
    """Each model's profile, stats and so on in other games, by model and then by game."""
    listed: tuple[str, ...] = ()
    """The models from army lists, which cover as many cells as their bases need."""

    def about(self, terrain: set[str], models: set[str], profiles: set[str]) -> "Notes":
        """Without what was noted of any other piece, whose id may be used again."""
        return self.updated(
            seen={key: place for key, place in self.seen.items() if key in terrain},
            true_to_size=tuple(key for key in self.true_to_size if key in terrain),
            bases={key: base for key, base in self.bases.items() if key in models},
            heights={key: height for key, height in self.heights.items() if key in terrain},
            moves={key: move for key, move in self.moves.items() if key in models | profiles},
            cards={key: card for key, card in self.cards.items() if key in models},
            full_pieces={key: one for key, one in self.full_pieces.items() if key in terrain},
            full_models={key: one for key, one in self.full_models.items() if key in models},
            listed=tuple(key for key in self.listed if key in models),
        )


def as_last_seen(table: TableFile, notes: Notes) -> list[TerrainEntry]:
    """Its terrain, in which a piece that only its tag places stands where that was last seen."""
    return [
        piece.updated(at=last[:2], angle=last[2])
        if piece.at is None and (last := notes.seen.get(piece.id))
        else piece
        for piece in table.terrain
    ]
