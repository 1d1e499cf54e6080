"""Step 4: terrain, traced on the picture or taken from the library."""

import contextlib
from collections.abc import Iterable

import numpy as np

from calibration.surveying import Laid
from table.board.errors import BadInput
from table.board.fields import Json, Name
from table.board.naming import fresh_id, slug, tidy
from table.board.pieces import Opening, Pathway, Tag, TerrainEntry
from table.board.reading import Document
from table.board.shapes import placed, to_board
from table.game.views.build import terrain_view
from table.game.views.view import TerrainView
from table.rules.engine.words import capital, spoken
from table.rules.state import Piece
from table.setup.guide import views
from table.setup.guide.draft import put
from table.setup.guide.library import PIECES
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.sketch import Sketch
from table.setup.guide.steps import scenarios
from table.setup.guide.steps.markers import ANCHOR_IDS, TAG_SIZE
from table.vision.geometry.figure import Place as Pose
from table.vision.geometry.terrain_solids import Solid

_SIZE_SLACK = 0.1


def add_terrain(session: GuideSession, entries: Iterable[Json]) -> None:
    """Add these `[[terrain]]` entries, from wherever they come. Each gets an id of its own."""
    with session.draft.editing() as data:
        terrain = data.setdefault("terrain", [])
        for entry in entries:
            taken = [str(piece["id"]) for piece in terrain]
            terrain.append(entry | {"id": fresh_id(str(entry.get("id", "piece")), taken)})


class KeepPiece(Edit):
    """Add or change a piece of terrain, and keep a copy in the library."""

    piece: Sketch

    def apply(self, session: GuideSession) -> None:
        piece, draft = self.piece, session.draft
        piece_id = piece.id or fresh_id(piece.name, [entry.id for entry in draft.table.terrain])
        old = next((one for one in draft.entries("terrain") if str(one["id"]) == piece_id), {})
        keys = {"id": piece_id, "name": piece.name, "kind": piece.kind} | _shape(piece)
        entry = old | keys | {"marker": self._marker(session, old)}
        # A tagged piece that is left in its box must not be on the board of the next game.
        if session.guide_camera and piece.tag in session.guide_camera.found and "at" not in old:
            entry |= {"at": None, "angle": None}
        with draft.editing() as data:
            put(data.setdefault("terrain", []), entry)
        kept = next(one for one in draft.entries("terrain") if one["id"] == piece_id)
        with contextlib.suppress(BadInput):  # The step says what is wrong with the library.
            PIECES.keep(kept | {"id": _library_id(piece), "at": [0, 0], "angle": 0})

    def _marker(self, session: GuideSession, old: Json) -> Json | None:
        piece, camera = self.piece, session.camera
        if piece.tag is None:
            return None
        if not (camera and session.guide_camera and piece.tag in session.guide_camera.found):
            known = (old.get("marker"), *(_tag_keys(one.marker) for one in PIECES.entries()))
            same = (tag for tag in known if tag and tag["id"] == piece.tag)
            return next(same, {"id": piece.tag, "size": tidy(TAG_SIZE)})
        pixels = session.guide_camera.found[piece.tag]
        keys = {"id": "piece", "kind": piece.kind, "outline": piece.outline, "at": (0, 0)}
        shape = Solid(Document("This piece", keys).check(TerrainEntry), Pose((0, 0)))
        floor = max(
            (s.top for s in session.solids().values() if _bears(s, shape, piece)), default=0
        )
        on_top = shape.holds(camera.cut(pixels, floor + piece.height).mean(axis=0))
        laid = Laid.of(camera.cut(pixels, floor + piece.height * bool(on_top)))
        return {
            "id": piece.tag,
            "size": round(laid.size if abs(laid.size / TAG_SIZE - 1) > _SIZE_SLACK else TAG_SIZE),
            "at": piece.own([laid.at])[0],
            "angle": tidy((laid.angle - piece.angle + 180) % 360 - 180),
            "z": None if on_top else 0,
        }


class UsePiece(Edit):
    """Add a tagged piece from the library. The camera finds its place."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        piece = next((one for one in PIECES.entries() if one.id == self.id), None)
        if piece is None:
            raise BadInput("That piece is no longer in the library.")
        keys = piece.model_dump(exclude_defaults=True, exclude={"at", "angle"})
        add_terrain(session, [keys | {"id": _name(piece)}])


class RemovePiece(Edit):
    """Remove a piece of terrain from the draft."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        with session.draft.editing() as data:
            data["terrain"] = [one for one in data.get("terrain", []) if str(one["id"]) != self.id]


class ForgetPiece(Edit):
    """Remove a piece of terrain from the library."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        PIECES.forget(self.id)


class RemoveMap(Edit):
    """Remove an imported map: its picture, walls and doors."""

    def apply(self, session: GuideSession) -> None:
        written = zip(session.draft.entries("terrain"), session.draft.table.terrain, strict=True)
        with session.draft.editing() as data:
            data["terrain"] = [entry for entry, piece in written if not piece.drawn]
            data["board"]["picture"] = None


EDITS: dict[str, type[Edit]] = {
    "keep-piece": KeepPiece,
    "use-piece": UsePiece,
    "remove-map": RemoveMap,
    "remove-piece": RemovePiece,
    "forget-piece": ForgetPiece,
}


def pieces(session: GuideSession) -> list[views.DraftPiece]:
    """The draft's terrain. A piece that is not on the board is drawn in its middle."""
    table, solids = session.draft.table, session.solids()
    middle = Pose((table.board.size[0] / 2, table.board.size[1] / 2))
    return [
        _sketch(solids.get(piece.id) or Solid(piece, middle), piece.id in solids)
        for piece in table.terrain
        if not piece.drawn
    ]


def drawn(session: GuideSession) -> list[TerrainView]:
    """A map's walls and doors, which are shown but not edited."""
    on_mat = (piece for piece in session.draft.table.terrain if piece.drawn and piece.at)
    return [
        terrain_view(p, Piece(id=p.id, at=p.at, angle=p.angle, open=p.door == "open"))
        for p in on_mat
    ]


def view(session: GuideSession) -> views.TerrainStepView:
    camera, found = session.camera, session.guide_camera.found if session.guide_camera else {}
    taken = {*session.markers_in_use(), *ANCHOR_IDS}
    tags = [
        views.SeenTag(id=key, outline=tidy(camera.cut(pixels).tolist()), free=key not in taken)
        for key, pixels in sorted(found.items())
        if camera
    ]
    return views.TerrainStepView(
        **dict(scenarios.view(session)),
        tags=tags,
        library_trouble=PIECES.trouble(),
        library=[_sketch(Solid(piece, Pose((0, 0))), False) for piece in PIECES.entries()],
    )


def _shape(piece: Sketch) -> Json:
    pathways = [{"id": way.id, "ends": piece.own(way.ends)} for way in piece.pathways]
    openings = [{"at": piece.own([gap.at])[0], "width": tidy(gap.width)} for gap in piece.openings]
    return {
        "outline": piece.own(piece.outline),
        "height": tidy(piece.height),
        "at": tidy(piece.at),
        "angle": tidy(piece.angle) or None,
        "pathways": pathways or None,
        "openings": openings or None,
        "traits": piece.traits or None,
        "door": piece.door if piece.kind == "wall" else None,
        "drawn": piece.drawn or None,
    }


def _sketch(solid: Solid, on_board: bool) -> views.DraftPiece:
    piece, at, angle = solid.entry, solid.place.at, solid.place.angle
    sketch = Sketch(
        id=piece.id,
        name=_name(piece),
        kind=piece.kind,
        height=piece.height,
        at=at,
        angle=angle,
        outline=placed(piece.outline, at, angle),
        pathways=tuple(Pathway(id=w.id, ends=placed(w.ends, at, angle)) for w in piece.pathways),
        openings=tuple(
            Opening(at=to_board(o.at, at, angle), width=o.width) for o in piece.openings
        ),
        traits=piece.traits,
        door=piece.door,
        drawn=piece.drawn,
        tag=piece.marker.id if piece.marker else None,
    )
    return views.DraftPiece(sketch=sketch, floor=solid.place.z, on_board=on_board)


def _bears(under: Solid, shape: Solid, piece: Sketch) -> bool:
    is_hill = under.entry.kind == "hill" and under.entry.id != piece.id
    larger = under.shape.area > shape.shape.area
    return is_hill and larger and bool(under.holds(np.array(piece.at)))


def _name(piece: TerrainEntry) -> str:
    return piece.name or capital(spoken(piece.id))


def _library_id(piece: Sketch) -> str:
    """A tag is on one piece only. Pieces with no tag are told apart by name and size."""
    width, depth = np.ptp(piece.own(piece.outline), axis=0)
    untagged = f"{slug(piece.name)}-{width:.0f}x{depth:.0f}"
    return untagged if piece.tag is None else f"tag-{piece.tag}"


def _tag_keys(tag: Tag | None) -> Json | None:
    return tag.model_dump(exclude_defaults=True) if tag else None
