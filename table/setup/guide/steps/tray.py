"""The dice tray, in step 6: where it is or which camera watches it, and whose dice are whose."""

import contextlib

import numpy as np

from calibration.camera import Array
from table.board.errors import BadInput
from table.board.fields import Json, Name, PathName
from table.board.naming import tidy
from table.board.reading import typed_path, unquoted
from table.board.shapes import rectangle
from table.board.tray import DICE_COLOURS, DiceColour, TrayEntry
from table.game.pictures.agreed import set_agreed
from table.setup.guide import views
from table.setup.guide.add_models import require_side
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps.anchors import Pixel, pixels_of
from table.vision.dice import FEWEST_PIXELS_A_DIE, PIXELS_NEEDED
from table.vision.dice.tray_cut import POLYHEDRAL_DIE, USUAL_DIE
from table.vision.sources import is_browser, is_live, open_source

_SMALLEST_TRAY = 50.0
_LEAST_SHARE = 0.1
_TOO_SMALL = "That is too small for a tray. Tap two opposite corners of it."


class SetTray(Edit):
    """Mark the tray by two opposite corners, in its own camera's picture or else the board's.

    With none, there is no tray.
    """

    corners: tuple[Pixel, Pixel] | None

    def apply(self, session: GuideSession) -> None:
        tray = session.draft.table.tray
        with session.draft.editing() as data:
            if self.corners is None:
                data["tray"] = None
                return
            mark = _area if tray and tray.camera else _floor
            data["tray"] = data.get("tray", {}) | mark(session, np.array(self.corners))


class PickTrayCamera(Edit):
    """Give the tray a camera of its own; with null, take that away."""

    source: PathName | None

    def apply(self, session: GuideSession) -> None:
        tray, source = session.draft.table.tray, unquoted(self.source or "")
        if source == ((tray and tray.camera) or ""):
            return
        if source:
            source = _checked(session, source)
        with session.draft.editing() as data:
            keys = data.get("tray", {}) | {"camera": source or None, "area": None}
            data["tray"] = keys if source or (tray and tray.at and tray.size) else None


class ColourDice(Edit):
    """Say what colour a side's dice are; with null, that they are any."""

    side: Name
    colour: DiceColour | None

    def apply(self, session: GuideSession) -> None:
        require_side(session, self.side)
        with session.draft.editing() as data:
            if "tray" not in data:
                raise BadInput("There is no dice tray yet. Mark one, or give it a camera.")
            # A side that had this colour gives it up, so that two sides can change theirs over.
            had = data["tray"].get("colours", {}).items()
            colours = {side: own for side, own in had if side != self.side and own != self.colour}
            colours |= {self.side: self.colour} if self.colour else {}
            data["tray"]["colours"] = colours or None


EDITS: dict[str, type[Edit]] = {
    "tray": SetTray,
    "tray-camera": PickTrayCamera,
    "dice-colour": ColourDice,
}


def view(session: GuideSession) -> views.DraftTray | None:
    tray, worker = session.draft.table.tray, session.tray_camera.worker
    if tray is None:
        return None
    frame = worker.frame if worker else None
    pips = numerals = None
    if tray.floor and session.camera:
        scale = session.camera.scale_at(tray.floor[0])
        pips = views.PixelCount(pixels=int(USUAL_DIE * scale), needed=FEWEST_PIXELS_A_DIE)
        numerals = views.PixelCount(pixels=int(POLYHEDRAL_DIE * scale), needed=PIXELS_NEEDED[20])
    return views.DraftTray(
        camera=tray.camera,
        size=frame.size if frame else None,
        outline=tidy(_outline(session, tray, frame.size if frame else None).tolist()),
        seen=worker.view() if worker else None,
        pips=pips,
        numerals=numerals,
        colours={side: " or ".join(own) for side, own in tray.colours.items()},
        palette=list(DICE_COLOURS),
    )


def _outline(session: GuideSession, tray: TrayEntry, size: tuple[int, int] | None) -> Array:
    if tray.floor and session.camera:
        return pixels_of(session.camera, np.array(rectangle(tray.floor[0], *tray.floor[1])))
    if tray.area and size:
        (left, top), (right, bottom) = np.multiply(tray.area, size)
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    return np.zeros((0, 2))


def _floor(session: GuideSession, pixels: Array) -> Json:
    if session.camera is None:
        raise BadInput("The camera has not found the board yet. Tap its corners in step 3.")
    corners = session.camera.cut(pixels)
    size = np.ptp(corners, axis=0)
    if size.min() < _SMALLEST_TRAY:
        raise BadInput(_TOO_SMALL)
    low, high = corners.min(axis=0), corners.max(axis=0)
    if (low < session.draft.table.board.size).all() and (high > 0).all():
        raise BadInput("That lies on the board. Stand the tray beside it, in the camera's view.")
    return {"at": tidy(corners.mean(axis=0).tolist()), "size": tidy(size.tolist())}


def _area(session: GuideSession, pixels: Array) -> Json:
    worker = session.tray_camera.worker
    if worker is None or worker.frame is None:
        raise BadInput("The tray's camera has sent no picture yet.")
    shares = np.sort(np.clip(pixels / worker.frame.size, 0, 1), axis=0)
    if np.ptp(shares, axis=0).min() < _LEAST_SHARE:
        raise BadInput(_TOO_SMALL)
    return {"area": shares.round(3).tolist()}


def _checked(session: GuideSession, source: str) -> str:
    """As it is to be written. A recording has its full path, for any folder."""
    if not session.tray_camera.allowed:
        raise BadInput("The table was started with --no-camera. Start it again without that.")
    if is_browser(source):
        return "browser"
    if source == session.source:
        raise BadInput("That camera watches the board. Pick another, or mark the tray beside it.")
    session.tray_camera.close()  # A webcam cannot be opened twice.
    open_source(source).close()
    if not is_live(source):
        source = str(typed_path(source).resolve())
        # The players picked it themselves, so they need not be asked before phones see it.
        with contextlib.suppress(BadInput):
            set_agreed([source], True)
    return source
