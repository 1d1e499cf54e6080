"""What the table file says of dice and lights."""

from typing import Annotated, Literal

from pydantic import Field

from table.board.fields import Folded, Name, Place, Section, Size


class RingEntry(Section):
    at: Place | None = None
    model: Name | None = None
    count: int = Field(ge=1, le=1000)
    diameter: Size


class LightEntry(Section):
    driver: Annotated[Literal["adalight"], Folded]
    port: str
    rings: tuple[RingEntry, ...] = ()


class DeviceSections(Section):
    """The top-level keys for devices."""

    light: tuple[LightEntry, ...] = Field((), max_length=16)
