"""Opposed rolls, which decide melee and shots, and their damage. Rulings and odds both use them."""

from dataclasses import dataclass

from table.rules.engine.damage import hurt
from table.rules.engine.dice_tests import DiceTest, describe_modifiers
from table.rules.engine.words import listed
from table.rules.outcomes import Die
from table.rules.state import Model
from table.rules.warband.keys import D20, Options
from table.rules.warband.scene import WarbandContext, WarbandScene

WOUND_PENALTY = 2
HEROIC_FROM = 15


@dataclass(frozen=True)
class Roller(DiceTest):
    """One side of an opposed roll: its test, and what it deals and stops if a blow lands."""

    weapon: int = 0
    armour: int = 0


def roller(scene: WarbandScene, model: Model, stat: str | None, **terms: int) -> Roller:
    """A model's own roll: its stat, anything else that applies, and its wounds."""
    stats = scene.stats(model)
    terms = ({stat: int(stats[stat])} if stat else {}) | terms
    terms["wounded"] = -WOUND_PENALTY * scene.is_wounded(model)
    return Roller(model.name, terms, int(stats["weapon"]), int(stats["armour"]))


@dataclass(frozen=True)
class OpposedRoll:
    """Two rollers' tests against each other, once both dice are rolled."""

    options: Options
    first: Roller
    second: Roller
    faces: tuple[int, int]

    @property
    def lead(self) -> int:
        """Above 0 if the first wins, and 0 on a tie."""
        twenties = [self.options.critical and face == D20 for face in self.faces]
        totals = self.first.total(self.faces[0]), self.second.total(self.faces[1])
        return twenties[0] - twenties[1] or totals[0] - totals[1]

    @property
    def damage(self) -> int:
        """Of the first's blow, if it lands."""
        through = self.first.total(self.faces[0]) + sum(self._damage_terms.values())
        return max(0, through) * (2 if self._is_doubled else 1)

    @property
    def working(self) -> str:
        """The sum that gives `damage`."""
        total = self.first.total(self.faces[0])
        return f"{total}{describe_modifiers(self._damage_terms)}" + ", doubled" * self._is_doubled

    @property
    def _damage_terms(self) -> dict[str, int]:
        heroic = self.options.heroic and self.faces[1] >= HEROIC_FROM
        parry = (self.faces[1] - HEROIC_FROM) // 2 + 1 if heroic else 0
        return {
            "weapon": self.first.weapon,
            "armour": -self.second.armour,
            "heroic defence": -parry,
        }

    @property
    def _is_doubled(self) -> bool:
        return self.options.critical and self.faces[0] == D20

    @property
    def reversed(self) -> "OpposedRoll":
        return OpposedRoll(self.options, self.second, self.first, (self.faces[1], self.faces[0]))

    @property
    def text(self) -> str:
        rolls = listed([self.first.describe(self.faces[0]), self.second.describe(self.faces[1])])
        outright = self.options.critical and self.faces.count(D20) == 1
        return rolls + "; a natural 20 wins outright" * outright


def roll_opposed(
    context: WarbandContext, rollers: tuple[Roller, Roller], dice: tuple[Die, Die]
) -> OpposedRoll:
    first, second = context.roll(dice)
    return OpposedRoll(context.scene.table.options, *rollers, (first, second))


def land(context: WarbandContext, blow: OpposedRoll, victim: Model) -> None:
    """Deal the first roller's damage."""
    if blow.damage:
        hurt(context, victim, blow.damage, f"({blow.working})")
    else:
        context.upshot(victim, "takes nothing")
        context.say(f"{victim.name} takes nothing ({blow.working}).")


def credit_kills(context: WarbandContext, killer: Model, *victims: Model) -> None:
    """Experience is counted from these."""
    for victim in victims:
        if victim.id in context.killed and victim.side != killer.side:
            context.note(victim, slain_by=killer.id)
