"""What the table file says of the camera and its markers."""

from typing import Annotated

from pydantic import AfterValidator, Field

from table.board.fields import Section, Size, suggest

Pixel = tuple[float, float]

DICTIONARY_SIZES = {
    **{f"DICT_{bits}X{bits}_{ids}": ids for bits in (4, 5, 6, 7) for ids in (50, 100, 250, 1000)},
    "DICT_ARUCO_ORIGINAL": 1024,
    "DICT_ARUCO_MIP_36h12": 250,
    "DICT_APRILTAG_16h5": 30,
    "DICT_APRILTAG_25h9": 35,
    "DICT_APRILTAG_36h10": 2320,
    "DICT_APRILTAG_36h11": 587,
}


def dictionary_name(text: str) -> str:
    """OpenCV's spelling of a marker dictionary."""
    wanted = "DICT_" + text.strip().upper().removeprefix("DICT_")
    for name in DICTIONARY_SIZES:
        if name.upper() == wanted:
            return name
    raise ValueError(
        f'"{text[:40]}" is not a marker dictionary; {suggest(wanted, DICTIONARY_SIZES)}'
    )


class CameraEntry(Section):
    """A table file's `[camera]`."""

    height: Size | None = None
    source: Annotated[str, Field(max_length=2000, coerce_numbers_to_str=True)] | None = None
    """What `play` watches when it is given no `--camera`."""
    lens: str | None = Field(None, max_length=500)
    """A lens file, by its path from the table file's folder."""
    corners: tuple[Pixel, Pixel, Pixel, Pixel] | None = None


class MarkersEntry(Section):
    """A table file's `[markers]`: which family of printed markers it uses."""

    dictionary: Annotated[str, AfterValidator(dictionary_name)] = "DICT_4X4_50"
