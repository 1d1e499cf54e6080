"""The faces that players have named, kept in the data folder for every game to read dice by."""

import base64
import json
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from table.board.errors import BadInput
from table.board.fields import Frozen
from table.board.reading import read_bytes
from table.board.saving import replace_file
from table.game.storage.folders import data_folder
from table.vision.dice import FACE_SIZE, KnownFace
from table.vision.dice.seen import Image
from table.vision.sources.headers import picture_size

VERSION = 1
MOST_FACES = 400

_LARGEST_FILE = 16_000_000
_LARGEST_PICTURE = 512


class GivenDie(Frozen):
    """Where a die from the tray went into a game."""

    game: str
    after: int
    """The journal's latest entry at the time."""
    index: int | None
    """Its place among the dice of its step. None if it was given no place."""
    face: int | None
    """What the step was given there."""


class LearntFace(Frozen):
    """A picture of a die, and what a player said that it shows."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6), max_length=40)
    sides: Annotated[int, Field(ge=2, le=100)]
    value: Annotated[int, Field(ge=1)] | None
    """None for something that is no die."""
    picture: str
    """A JPEG, in base 64."""
    given: GivenDie

    @classmethod
    def of(cls, face: Image, sides: int, value: int | None, given: GivenDie) -> Self:
        jpeg = cv2.imencode(".jpg", face, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
        return cls(sides=sides, value=value, picture=base64.b64encode(jpeg).decode(), given=given)

    @cached_property
    def known(self) -> KnownFace:
        jpeg = base64.b64decode(self.picture, validate=True)
        size = picture_size(jpeg)
        fits = size is not None and max(size) <= _LARGEST_PICTURE
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if fits else None
        if image is None:
            raise ValueError("this is no picture of a die")
        face = np.asarray(cv2.resize(image, (FACE_SIZE, FACE_SIZE)), np.uint8)
        return KnownFace(self.sides, self.value, face)

    @model_validator(mode="after")
    def _is_a_face(self) -> Self:
        if (self.known.value or 0) > self.sides:
            raise ValueError("the die has no such face")
        return self


class _KnownDiceFile(Frozen):
    version: Annotated[int, Field(ge=1)]
    faces: Annotated[tuple[LearntFace, ...], Field(max_length=MOST_FACES)]


class KnownDice:
    """Safe to call from any thread. It follows the file, which another table may be changing.

    While the file cannot be read it is left alone, and what is learnt lasts only for this run.
    """

    def __init__(self) -> None:
        self.path = data_folder() / "known-dice.json"
        self.trouble: str | None = None
        self._faces: tuple[LearntFace, ...] = ()
        self._readable = True
        self._stamp: object = None
        self._lock = threading.RLock()

    @property
    def faces(self) -> tuple[LearntFace, ...]:
        """Oldest first."""
        with self._lock:
            if (stamp := _stamp(self.path)) != self._stamp:
                self._stamp = stamp
                self._load()
            return self._faces

    def for_reader(self) -> list[KnownFace]:
        return [face.known for face in self.faces]

    def learn(self, new: Sequence[LearntFace]) -> None:
        """Past the limit, the face with most pictures loses its oldest."""
        with self._lock:
            faces = [*self.faces, *new]
            while len(faces) > MOST_FACES:
                [(commonest, _)] = Counter((one.sides, one.value) for one in faces).most_common(1)
                del faces[[(one.sides, one.value) for one in faces].index(commonest)]
            if new:
                self._keep(faces)

    def forget(self, which: Callable[[LearntFace], bool]) -> int:
        """Says how many it forgot."""
        with self._lock:
            before = self.faces
            kept = [face for face in before if not which(face)]
            if len(kept) < len(before):
                self._keep(kept)
            return len(before) - len(kept)

    def _load(self) -> None:
        # The reader keeps what it has worked out for each face, so the same ones are handed on.
        had = {face.id: face for face in self._faces}
        try:
            self._faces = tuple(had.get(face.id, face) for face in _read(self.path))
            self._readable, self.trouble = True, None
        except BadInput as error:
            self._readable, self.trouble = False, str(error)

    def _keep(self, faces: Sequence[LearntFace]) -> None:
        self._faces = tuple(faces)
        if not self._readable:
            return
        text = _KnownDiceFile(version=VERSION, faces=self._faces).model_dump_json()
        try:
            replace_file(self.path, text.encode())
            self._stamp, self.trouble = _stamp(self.path), None
        except BadInput as error:
            self.trouble = str(error)


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def _read(path: Path) -> tuple[LearntFace, ...]:
    if _stamp(path) is None:
        return ()
    data = read_bytes(path, _LARGEST_FILE)
    try:
        keys = json.loads(data)
        version = keys.get("version") if isinstance(keys, dict) else None
        if not (isinstance(version, int) and version > VERSION):
            return _KnownDiceFile.model_validate(keys).faces
        fault = "a newer Smart Table wrote this; update the program"
    except (ValueError, RecursionError):
        fault = "this file is damaged; delete it, and the table will learn your dice again"
    raise BadInput(f"{path}: {fault}")
