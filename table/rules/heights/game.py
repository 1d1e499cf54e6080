"""The open table with `heights = "true"`: the steps and answers that differ from those by sizes."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, cast

from table.board.fields import Point
from table.board.shapes import Outline
from table.board.surfaces import GROUND, Surface
from table.rules.engine.context import RuleContext
from table.rules.engine.step_game import Rule
from table.rules.heights import readings
from table.rules.heights.flying import flight_reach
from table.rules.heights.geometry import TrueGeometry
from table.rules.heights.ground import TrueGround
from table.rules.heights.keys import TrueBook, TrueTable
from table.rules.heights.offers import level_offers
from table.rules.heights.scene import TrueContext, TrueScene
from table.rules.heights.sight import sight_line, visibility_map
from table.rules.heights.steps import climbing, falling, measuring, moving, placing
from table.rules.heights.templates import TOOLS, template
from table.rules.offers import Card, Offer, Reading
from table.rules.open.game import OpenGame
from table.rules.open.play.unit_steps import moving_together
from table.rules.open.scene import OpenScene
from table.rules.open.state import OpenState
from table.rules.state import Model


class TrueGame(OpenGame):
    """An open table that measures, sees and falls in three dimensions."""

    table_type = TrueTable
    book_type = TrueBook
    scene_type = TrueScene
    ground_type = TrueGround
    geometry_type = TrueGeometry
    stock = (*OpenGame.stock, "heights/stock.toml")
    rules: ClassVar[dict[str, Rule]] = {
        **OpenGame.rules,
        "place": placing.place,
        "distance": measuring.distance,
        "move": moving.move,
        "move-unit": moving_together(moving.move, moving.WalkOrFly),
        "scramble": climbing.scramble,
        "climb": climbing.climb,
        "pathway": climbing.pathway,
        "fall": falling.fall,
        "push": falling.push,
        "sight": sight_line,
        "template": template,
    }
    templates = TOOLS

    def scene(self, state: OpenState) -> TrueScene:
        return _true(super().scene(state))

    def conclude(self, context: RuleContext[OpenScene], before: OpenScene) -> None:
        if context.scene.state.terrain is not before.state.terrain:
            placing.settle(cast(TrueContext, context), _true(before))
        super().conclude(context, before)

    def card(self, state: OpenState, model: str) -> Card:
        card, scene = super().card(state, model), self.scene(state)
        found = scene.model(model)
        surface = scene.ground.surface_of(found) if found.on_table else GROUND
        return card.updated(where="" if surface == GROUND else surface.name.removeprefix("the "))

    def surfaces(self, state: OpenState, at: Point) -> tuple[Surface, ...]:
        return self.scene(state).ground.surfaces.at(at)

    def move_offers(self, scene: OpenScene, model: Model) -> Iterator[Offer]:
        return level_offers(_true(scene), model)

    def reach(self, state: OpenState, model: str) -> tuple[Outline, ...]:
        scene = self.scene(state)
        found = scene.model(model)
        if not found.altitude:
            return super().reach(state, model)
        return flight_reach(scene, found) if found.on_table and scene.may_act(found) else ()

    def in_sight(self, state: OpenState, model: str) -> Mapping[str, tuple[Outline, ...]]:
        scene = self.scene(state)
        found = scene.model(model)
        return visibility_map(scene, found) if found.on_table else {}

    def legal_readings(self, state: OpenState, spot: Model) -> list[Reading]:
        return readings.legal_ways(self, state, spot)

    def likeliest_reading(self, scene: OpenScene, model: Model, spot: Model) -> Reading:
        return readings.likeliest_way(_true(scene), model, spot)


def _true(scene: OpenScene) -> TrueScene:
    assert isinstance(scene, TrueScene)
    return scene
