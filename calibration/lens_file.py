"""The lens file, which `camera.lens` names: one JSON object."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from calibration.camera import CalibrationError, Lens

VERSION = 1
LARGEST_FILE = 100_000

_MEND = "make it again with `smart-table calibrate lens`"
_Side = Annotated[int, Field(ge=16, le=100_000)]
_Pixels = Annotated[float, Field(ge=1, le=1e6)]
_Term = Annotated[float, Field(ge=-1000, le=1000)]


class LensFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    version: int = Field(VERSION, ge=1)
    size: tuple[_Side, _Side]
    fx: _Pixels
    fy: _Pixels
    cx: _Pixels
    cy: _Pixels
    distortion: tuple[_Term, _Term, _Term, _Term, _Term]
    """k1, k2, p1, p2 and k3."""
    rms: float = Field(0.0, ge=0)
    """How well the calibration fitted, in pixels."""


def read_lens(path: Path) -> Lens:
    data = _read_json(path)
    if not isinstance(data, dict):
        raise CalibrationError(f"{path}: this is not a lens file; {_MEND}")
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise CalibrationError(
            f"{path}: this file has format {version} and this program reads up to {VERSION}; "
            "update Smart Table"
        )
    try:
        file = LensFile.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])[:40]
        raise CalibrationError(f"{path}, {key}: {fault['msg'].lower()}; {_MEND}") from None
    return Lens(file.size, file.fx, file.fy, file.cx, file.cy, file.distortion)


def _read_json(path: Path) -> object:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError):
        raise CalibrationError(
            f"{path}: cannot read this lens file; check `lens` in [camera], or {_MEND}"
        ) from None
    if len(data) > LARGEST_FILE:
        raise CalibrationError(f"{path}: a lens file is under {LARGEST_FILE // 1000} kB; {_MEND}")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        place = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise CalibrationError(f"{path}{place}: this is not JSON; {_MEND}") from None
