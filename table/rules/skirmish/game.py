"""The skirmish as a game."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from table.board.shapes import Outline
from table.rules.engine.context import RuleContext
from table.rules.engine.scene import Turns
from table.rules.engine.step_game import Rule
from table.rules.engine.turns import banner
from table.rules.offers import Card, Meter, Offer, Turn
from table.rules.skirmish import casting, fighting, mana, moving, offers, rounds
from table.rules.skirmish.keys import SkirmishBook, SkirmishTable
from table.rules.skirmish.scene import SkirmishScene, SkirmishState, new_sheet
from table.rules.state import Model
from table.rules.step_data import StepData
from table.rules.terrain.game import TerrainGame
from table.rules.terrain.outlines import cell_outlines
from table.rules.terrain.steps import TERRAIN_RULES
from table.rules.terrain.steps.moving import Allowance


class Skirmish(TerrainGame[SkirmishState, SkirmishScene]):
    about = "Mages, mana, area spells and zones of control, on a grid with six-sided dice."
    table_type = SkirmishTable
    book_type = SkirmishBook
    state_type = SkirmishState
    stock = ("terrain/stock.toml", "skirmish/stock.toml")
    starters = "skirmish/starters.toml"
    rules: ClassVar[dict[str, Rule]] = {
        **TERRAIN_RULES,
        "initiative": rounds.initiative,
        "next-turn": rounds.next_turn,
        "move": moving.move,
        "climb": moving.climb,
        "fall": moving.fall,
        "pathway": moving.pathway,
        "breach": moving.breach,
        "dismantle": moving.dismantle,
        "batter": moving.batter,
        "zone": moving.zone,
        "mana": mana.gather,
        "give-mana": mana.give,
        "cast": casting.cast,
        "attack": fighting.attack,
        "storm": fighting.storm,
        "shoot": fighting.shoot,
    }

    table: SkirmishTable

    def start(self) -> SkirmishState:
        return SkirmishState(
            models=self.first_models(),
            terrain=self.first_terrain(),
            sheets={entry.id: new_sheet(self.table, entry) for entry in self.table.model},
            turns=Turns(deploying=self.table.turns),
        )

    def stage(self, state: SkirmishState) -> SkirmishScene:
        return SkirmishScene(self.table, state, self.ground_cache)

    def conclude(self, context: RuleContext[SkirmishScene], before: SkirmishScene) -> None:
        mana.drop_excess(context)
        mana.feed_on_the_slain(context)
        if context.scene.over and not before.over:
            context.say(f"{rounds.describe_result(context.scene)}.")

    def allowance(self, scene: SkirmishScene, model: Model) -> Allowance | None:
        return None if scene.spent(model).summoned else moving.allowance(scene, model)

    def play_offers(self, scene: SkirmishScene) -> Iterator[Offer]:
        return offers.play_offers(scene)

    def due(self, state: SkirmishState) -> StepData | None:
        return rounds.due(self.scene(state))

    def turn(self, state: SkirmishState) -> Turn:
        scene, turns = self.scene(state), state.turns
        return Turn(
            text=rounds.describe_result(scene) if scene.over else banner(turns),
            deploying=turns.deploying,
            round=turns.round,
            side=None if scene.over else turns.side,
            over=scene.over,
            winner=scene.winner,
        )

    def zones(self, state: SkirmishState) -> Mapping[str, tuple[Outline, ...]]:
        scene = self.scene(state)
        assert scene.grid is not None
        return {
            side: cell_outlines(scene.grid, moving.controlled_cells(scene, side))
            for side in scene.sides
        }

    def card(self, state: SkirmishState, model: str) -> Card:
        card, scene = super().card(state, model), self.scene(state)
        found = scene.model(model)
        sheet, stats = scene.sheet(found), scene.stats(found)
        mana = [Meter(name="mana", value=stats["mana"], most=stats["mana_max"])]
        left = 0 if sheet.spent.summoned else scene.steps_left(found)
        steps = Meter(name="steps", value=left, most=max(0, stats["move"]))
        doings = {
            "just summoned": sheet.spent.summoned,
            "charging": sheet.spent.charged and not sheet.spent.attacked,
            "has attacked": sheet.spent.attacked,
            "has concentrated": sheet.spent.concentrated,
        }
        return Card(
            z=card.z,
            meters=(*card.meters, *mana * scene.is_mage(found), steps),
            notes=(*card.notes, *sheet.artifacts, *(words for words, on in doings.items() if on)),
        )
