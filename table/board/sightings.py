"""What the camera reports: where pieces are, with no opinion on where they should be."""

from dataclasses import dataclass

from table.board.fields import Point


@dataclass(frozen=True)
class ModelSighting:
    id: str
    at: Point
    z: float = 0.0
    seen: bool = True
    """False while it is hidden; it then keeps its last place."""
    confidence: float = 1.0
    angle: float | None = None
    """Known only for a rectangular or a tagged base."""


@dataclass(frozen=True)
class TerrainSighting:
    id: str
    at: Point
    angle: float
    seen: bool = True


@dataclass(frozen=True)
class Doubt:
    """A miniature at `at` that could be any of `candidates`, likeliest first."""

    key: str
    at: Point
    candidates: tuple[str, ...]
    close_up: bytes = b""
    """A JPEG."""


@dataclass(frozen=True)
class Look:
    """One look at the table. A piece that is not on the board is left out."""

    steady: bool
    """False while a hand is at work over the board. What it hides or holds is as last seen."""
    models: tuple[ModelSighting, ...] = ()
    terrain: tuple[TerrainSighting, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    located: bool = True
    """False until the camera has found the board."""
    advice: tuple[str, ...] = ()
    """What a player could do to help the camera, in plain sentences."""
