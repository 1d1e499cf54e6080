"""Steps that change the terrain itself."""

from collections.abc import Sequence
from typing import Any

from table.board.fields import Angle, Json, Name, Place
from table.board.pieces import TerrainEntry
from table.rules.engine.steps import Action, BadStep, Step
from table.rules.engine.words import listed
from table.rules.state import Model
from table.rules.terrain.ground import Feature
from table.rules.terrain.scene import TerrainHearing


class PlaceTerrain(Step):
    terrain: Name
    to: Place
    angle: Angle | None = None


class Door(Step):
    terrain: Name
    open: bool | None = None
    """Left out, the door swings the other way."""


class AtTerrain(Action):
    terrain: Name


def change_piece(hearing: TerrainHearing, piece_id: str, **fields: Any) -> None:
    pieces = hearing.scene.state.terrain
    hearing.update(
        terrain=tuple(
            one.model_copy(update=fields) if one.id == piece_id else one for one in pieces
        )
    )


def destroy(hearing: TerrainHearing, features: Sequence[Feature]) -> list[str]:
    for feature in features:
        change_piece(hearing, feature.id, destroyed=True)
        hearing.say(f"The {feature.name} is destroyed.")
    return sorted(feature.id for feature in features)


def standing(hearing: TerrainHearing, name: str) -> Feature:
    """A piece that is on the board."""
    piece_id = hearing.scene.piece_id(name)
    feature = hearing.scene.ground.by_id.get(piece_id)
    return feature or hearing.forbid("not-touching", f"The {piece_id} is not on the board.")


def require_unengaged(hearing: TerrainHearing, model: Model) -> None:
    if enemies := hearing.scene.engaged(model):
        names = listed(enemy.name for enemy in enemies)
        hearing.refuse("engaged", f"{model.name} is engaged with {names}.")


def require_touching(hearing: TerrainHearing, model: Model, feature: Feature) -> None:
    if feature not in hearing.scene.touching(model):
        hearing.refuse("not-touching", f"{model.name} does not touch the {feature.name}.")


def place_terrain(hearing: TerrainHearing, step: PlaceTerrain) -> Json:
    piece_id = hearing.scene.piece_id(step.terrain)
    turned = {} if step.angle is None else {"angle": step.angle}
    change_piece(hearing, piece_id, at=step.to, destroyed=False, **turned)
    across, up = map(hearing.scene.length, step.to)
    name = _entry(hearing, piece_id).name or piece_id
    hearing.say(f"The {name} stands {across} across and {up} up.")
    return {}


def door(hearing: TerrainHearing, step: Door) -> Json:
    """What it takes to open a door is for the players' own game to say."""
    entry = _entry(hearing, hearing.scene.piece_id(step.terrain))
    name = entry.name or entry.id
    if not entry.door:
        raise BadStep(f'the {name} is no door; a door is a wall with door = "closed"', "terrain")
    piece = next(one for one in hearing.scene.state.terrain if one.id == entry.id)
    if piece.destroyed or piece.at is None:
        hearing.forbid("away", f"The {name} is not on the board.")
    opened = not piece.open if step.open is None else step.open
    if opened == piece.open:
        hearing.say(f"The {name} is {'open' if opened else 'closed'} already.")
        return {"open": opened}
    change_piece(hearing, entry.id, open=opened)
    scene = hearing.scene
    for model in () if opened else scene.on_table:
        if scene.ground.is_in(model, scene.ground.by_id[entry.id]):
            hearing.refuse("no-room", f"{model.name} stands in the {name}.")
    hearing.say(f"The {name} {'opens' if opened else 'closes'}.")
    return {"open": opened}


def _entry(hearing: TerrainHearing, piece_id: str) -> TerrainEntry:
    return next(one for one in hearing.scene.table.terrain if one.id == piece_id)


def require_can_dismantle(hearing: TerrainHearing, model: Model, name: str) -> Feature:
    hearing.scene.piece_id(name)
    require_unengaged(hearing, model)
    feature = standing(hearing, name)
    if feature.kind != "barricade":
        hearing.refuse("not-touching", f"The {feature.name} is no barricade.")
    require_touching(hearing, model, feature)
    return feature


def dismantle(hearing: TerrainHearing, step: AtTerrain) -> Json:
    model = hearing.scene.model(step.model)
    feature = require_can_dismantle(hearing, model, step.terrain)
    hearing.say(f"{model.name} sets to work.")
    return {"destroyed": destroy(hearing, [feature])}
