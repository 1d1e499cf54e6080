"""How a game ends, what each side takes from it, and how the fallen recover."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from table.board.fields import Name, fold
from table.rules.engine.dice_tests import roll_for
from table.rules.engine.objectives import leader
from table.rules.engine.steps import AnyModelStep, SideStep, Step, find_name
from table.rules.engine.words import capital, counted, listed
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.warband.keys import Fate, FateRow, Role, WarbandHouse, row_for
from table.rules.warband.scene import MAGES, WarbandContext, WarbandScene
from table.rules.warband.state import Ending

SOLDIERS_FATE = (
    FateRow(up_to=4, outcome="dead"),
    FateRow(up_to=8, outcome="wounded"),
    FateRow(up_to=20, outcome="well"),
)
FATE_WORDS: dict[Fate, str] = {
    "dead": "is dead",
    "injured": "is injured for good",
    "wounded": "is wounded, and misses the next game",
    "lost-items": "lives, but loses its items",
    "well": "is well again",
}
_FINAL = ("conceded", "declared", "transcended")
_WHY = {
    "wiped-out": "no other warband is left",
    "conceded": "the other warband gives up",
    "no-treasure": "no treasure is left",
    "deserted": "no warband is left on the table",
    "slain": "a model that had to live is dead",
    "enough-treasure": "it has secured enough treasure",
    "last-round": "the last round is over",
    "declared": "the players say so",
    "transcended": "its wizard has transcended",
}


class Declare(Step):
    """End the game by the players' own judgement. With no `winner`, it is a draw."""

    winner: Name | None = None


class Earning(NamedTuple):
    """Experience that a side has earned, and what for."""

    side: str
    points: int
    what: str


def ending_of(scene: WarbandScene) -> Ending | None:
    """The first ending stands, though a scenario plays on."""
    if scene.state.ending or scene.state.turns.deploying:
        return scene.state.ending
    standing = [side for side, band in scene.warbands.items() if not _is_wiped_out(scene, band)]
    if len(standing) < min(2, len(scene.warbands)):
        return Ending(why="wiped-out", winner=standing[0] if standing else None)
    if ending := _scenario_ending(scene):
        return ending
    treasure = scene.state.treasure.values()
    if treasure and all(one.secured_by for one in treasure):
        return Ending(why="no-treasure", winner=leader(_secured(scene)))
    if scene.table.turns and not scene.in_the_field:
        return Ending(why="deserted", winner=leader(_secured(scene)))
    return None


def _is_wiped_out(scene: WarbandScene, band: Sequence[Model]) -> bool:
    """One that has left with treasure is alive. One left in the box saves nobody."""
    lives = any(one.alive and (one.on_table or scene.sheet(one).escaped) for one in band)
    return not lives and not all(one.alive for one in band)


def _scenario_ending(scene: WarbandScene) -> Ending | None:
    victory = scene.table.victory
    marked = set(map(fold, victory.slay))
    if slain := [one for one in scene.state.models if fold(one.id) in marked and not one.alive]:
        others = [side for side in scene.warbands if side not in {one.side for one in slain}]
        slayers = [scene.models.get(scene.sheet(one).slain_by or "") for one in slain]
        if len(others) > 1:
            others = [side for side in others if any(one and one.side == side for one in slayers)]
        return Ending(why="slain", winner=others[0] if len(others) == 1 else None)
    if victory.treasure and max(_secured(scene).values(), default=0) >= victory.treasure:
        return Ending(why="enough-treasure", winner=leader(_secured(scene)))
    if victory.rounds and scene.state.turns.round > victory.rounds:
        return Ending(why="last-round", winner=leader(_secured(scene)))
    return None


def _secured(scene: WarbandScene) -> Counter[str]:
    return Counter(one.secured_by for one in scene.state.treasure.values() if one.secured_by)


def recovered(scene: WarbandScene) -> dict[str, int]:
    """Treasure, by side."""
    counts, ending = _secured(scene), ending_of(scene)
    if ending and ending.has_spoils and ending.winner:
        counts[ending.winner] += len(scene.state.treasure) - counts.total()
    return {side: counts[side] for side in scene.sides}


def earnings(scene: WarbandScene) -> Iterator[Earning]:
    """All the experience of the game so far, line by line."""
    worth = scene.table.house.experience
    for model in scene.state.models:
        sheet = scene.sheet(model)
        if sheet.spells_cast and sheet.role in MAGES:
            what = f"{model.name} cast {counted(sheet.spells_cast, 'spell')}"
            yield Earning(model.side, sheet.spells_cast * worth.spell, what)
        slayer = scene.models.get(sheet.slain_by or "")
        if slayer and scene.role(slayer) == "wizard" and sheet.role != "creature":
            what = f"{slayer.name} killed {model.name}"
            yield Earning(slayer.side, getattr(worth, sheet.role), what)
    for side, count in recovered(scene).items():
        if count:
            yield Earning(side, count * worth.treasure, f"{counted(count, 'treasure')} recovered")


def describe_ending(ending: Ending) -> str:
    upshot = f"{capital(ending.winner)} wins" if ending.winner else "A draw"
    nobody = ending.why == "wiped-out" and not ending.winner
    return f"{upshot}: {'no warband is left' if nobody else _WHY[ending.why]}"


def end_game(context: WarbandContext, ending: Ending) -> None:
    context.update(ending=ending)
    context.say(f"{describe_ending(ending)}.")
    left = sum(not one.secured_by for one in context.scene.state.treasure.values())
    if ending.has_spoils and ending.winner and left:
        context.say(f"{ending.winner} takes the {counted(left, 'treasure')} still on the table.")


def check_for_ending(context: WarbandContext, before: WarbandScene) -> None:
    """After every change. A correction that brings a model or a treasure back reopens the game."""
    scene = context.scene
    revived = [m for m in before.state.models if not m.alive and scene.models[m.id].alive]
    for model in revived:
        context.note(model, slain_by=None)
    corrected = revived or _secured(scene).total() < _secured(before).total()
    if corrected and scene.state.ending and scene.state.ending.why not in _FINAL:
        context.update(ending=None)
    if not context.scene.state.ending and (ending := ending_of(context.scene)):
        end_game(context, ending)


def result(context: WarbandContext, step: Step) -> Facts:
    scene = context.scene
    ending, treasure = ending_of(scene), recovered(scene)
    experience = dict.fromkeys(scene.sides, 0)
    for earning in earnings(scene):
        experience[earning.side] += earning.points
    context.say(f"{describe_ending(ending)}." if ending else "The game goes on.")
    for side in scene.warbands:
        context.say(
            f"{side} has {counted(treasure[side], 'treasure')} and {experience[side]} experience."
        )
    return {
        "over": ending is not None,
        "winner": ending.winner if ending else None,
        "treasure": treasure,
        "experience": experience,
    }


def declare(context: WarbandContext, step: Declare) -> Facts:
    """For a victory condition that only the players can judge."""
    winner = step.winner and find_name(context.scene.warbands, step.winner, "warband", "winner")
    end_game(context, Ending(why="declared", winner=winner))
    return {"winner": winner}


def concede(context: WarbandContext, step: SideStep) -> Facts:
    side = find_name(context.scene.warbands, step.side, "warband", "side")
    others = [other for other in context.scene.warbands if other != side]
    if ending_of(context.scene):
        context.forbid("over", "The game is over already.")
    if len(others) > 1:
        advice = "remove its models as casualties, or declare a winner"
        context.forbid("not-two", f"{listed(others)} play on without {side}: {advice}.")
    winner = others[0] if others else None
    end_game(context, Ending(why="conceded", winner=winner))
    return {"winner": winner}


def fate(house: WarbandHouse, role: Role, face: int) -> Fate:
    return row_for(house.survival if role in MAGES else SOLDIERS_FATE, face).outcome


def recover(context: WarbandContext, step: AnyModelStep, model: Model) -> Facts:
    scene = context.scene
    face = roll_for(context, model, f"for {model.name}'s recovery")
    outcome = fate(scene.table.house, scene.role(model), face)
    context.say(f"{model.name} rolls {face} and {FATE_WORDS[outcome]}.")
    return {"outcome": outcome}
