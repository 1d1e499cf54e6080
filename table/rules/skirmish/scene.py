"""A moment of a skirmish: stats under spells, what each model has spent, and who has won."""

from collections.abc import Mapping
from typing import TypeAlias

from table.board.fields import Frozen
from table.board.grid import Grid
from table.rules.engine.budgets import spend
from table.rules.engine.context import RuleContext
from table.rules.engine.effects import with_changes, with_equipment
from table.rules.engine.keys import named
from table.rules.engine.objectives import Result, last_side_standing
from table.rules.engine.scene import PlayState
from table.rules.skirmish.keys import STATS, SkirmishCharacter, SkirmishTable, skirmish_stats
from table.rules.state import Model
from table.rules.terrain.new_models import sheet_keys
from table.rules.terrain.scene import TerrainScene, TerrainSheet
from table.rules.terrain.steps.melee import MeleeSpent


class ActiveSpell(Frozen):
    """A spell that is on a model, until the next turn of its caster's `side` begins."""

    spell: str
    caster: str
    side: str


class SkirmishSpent(MeleeSpent):
    """What a model has done this turn."""

    steps: int = 0
    charged: bool = False
    attacked: bool = False
    levels: int = 0
    """The sum of the levels of its spells."""
    concentrated: bool = False
    mana_given: int = 0
    summoned: bool = False
    struck_first: bool = False


class SkirmishSheet(TerrainSheet):
    """What a skirmish knows of a model, apart from where it stands."""

    race: str | None = None
    artifacts: tuple[str, ...] = ()
    feeds_within: int | None = None
    effects: tuple[ActiveSpell, ...] = ()
    spent: SkirmishSpent = SkirmishSpent()


class SkirmishState(PlayState):
    """Everything that a skirmish saves."""

    sheets: Mapping[str, SkirmishSheet]
    gathering: tuple[str, ...] = ()
    """The mages that were owed a mana roll as this round began."""
    gathered: tuple[str, ...] = ()
    battered: tuple[tuple[str, int], ...] = ()
    """The siege that each wall or building has taken."""


class SkirmishScene(TerrainScene[SkirmishSheet]):
    """A skirmish's state on its table, for the rules to ask questions of."""

    table: SkirmishTable
    state: SkirmishState
    grid: Grid

    engagement_halts = True

    def stats(self, model: Model) -> dict[str, float]:
        # A spell counts once however many have cast it, and a mage's own never changes its move.
        changes = {
            (active.spell, name): (name, change)
            for active in self.sheet(model).effects
            for name, change in self.table.spells[active.spell].effect.items()
            if name != "move" or active.caster != model.id
        }
        return with_changes(dict.fromkeys(STATS, 0) | super().stats(model), changes.values())

    def check_stats(self, stats: dict[str, float]) -> dict[str, float]:
        return skirmish_stats(stats)

    def effects(self, model: Model) -> set[str]:
        return {effect.spell for effect in self.sheet(model).effects}

    def allowance(self, model: Model) -> int:
        """The steps that it has left this turn."""
        return max(0, self.stat(model, "move") - self.sheet(model).spent.steps)

    def is_mage(self, model: Model) -> bool:
        return self.sheet(model).stats.get("mana_max", 0) > 0

    def room_for_mana(self, model: Model) -> int:
        return max(0, self.stat(model, "mana_max")) - self.stat(model, "mana")

    def is_living(self, model: Model) -> bool:
        sheet = self.sheet(model)
        return "undead" not in (*sheet.traits, sheet.race)

    def has_trait(self, model: Model, trait: str) -> bool:
        """One of the house traits, if they are in play."""
        return self.table.options.traits_in_play and trait in self.sheet(model).traits

    @property
    def result(self) -> Result | None:
        """None until only one side is left, or none."""
        decided = len(self.playing) < min(2, len(self.sides)) and not self.state.turns.deploying
        return last_side_standing(self.playing) if decided else None


SkirmishContext: TypeAlias = RuleContext[SkirmishScene]


def new_sheet(table: SkirmishTable, warrior: SkirmishCharacter) -> SkirmishSheet:
    artifacts = [named(table.artifact, name) for name in warrior.artifacts]
    stats = with_equipment(warrior.stats, artifacts)
    if stats.get("mana_max", 0) > 0:
        stats["mana"] = max(0, min(stats.get("mana", 0), stats["mana_max"]))
    return SkirmishSheet(
        **sheet_keys(warrior, stats),
        race=warrior.race,
        artifacts=tuple(artifact.title for artifact in artifacts),
        feeds_within=warrior.feeds_within,
    )


def require_not_new(context: SkirmishContext, model: Model) -> None:
    if context.scene.sheet(model).spent.summoned:
        text = f"{model.name} has only just been summoned, and stands where it is this turn."
        context.refuse("just-summoned", text)


def require_attack(context: SkirmishContext, model: Model) -> None:
    if context.scene.sheet(model).spent.attacked:
        context.refuse("already-attacked", f"{model.name} has used this turn's attack.")


def spend_attack(context: SkirmishContext, model: Model) -> None:
    require_attack(context, model)
    spend(context, model, attacked=True)


def require_mage(context: SkirmishContext, model: Model) -> None:
    if not context.scene.is_mage(model):
        context.refuse("not-a-mage", f"{model.name} is no mage.")
