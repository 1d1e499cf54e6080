"""What each model may do now."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from table.rules.engine.context import is_allowed
from table.rules.engine.offering import model_blank, offer, spot_blank, target_offer, tool
from table.rules.engine.words import spoken
from table.rules.offers import Blank, Offer
from table.rules.outcomes import Option
from table.rules.state import Model
from table.rules.step_data import StepData
from table.rules.terrain.bases import HAIR
from table.rules.terrain.offers import terrain_offers
from table.rules.terrain.steps.melee import storm_offer
from table.rules.terrain.steps.pathways import Passage, passages
from table.rules.warband import moving, phases, spells
from table.rules.warband.casting import has_tried, require_free_to_cast
from table.rules.warband.creatures import can_prowl
from table.rules.warband.keys import TRANSCENDENCE
from table.rules.warband.scene import MAGES, WarbandScene
from table.rules.warband.shooting import can_aim_at, gap_to, require_can_shoot
from table.rules.warband.treasure import objectives, require_can_pick_up

MELEE_ONLY = "melee-only"
"""The trait of a model that has nothing to shoot with."""
_MOST_SPELLS_LOOSE = 8
_DUE = {"initiative": "Roll for initiative", "encounter": "Roll for the creature"}


def play_offers(scene: WarbandScene) -> Iterator[Offer]:
    if scene.state.ending and scene.table.turns:
        return
    yield from _turn_offers(scene)
    ways = list(passages(scene))
    for model in phases.acting(scene):
        if can_prowl(scene, model):
            yield offer(model, "Let it act", "prowl").updated(side=None)
        if scene.role(model) != "creature" or not scene.table.turns:
            yield from _moves(scene, model, ways)
            yield from _attacks(scene, model)
            yield from _treasure(scene, model)
            yield from _magic(scene, model)


def side_offers(scene: WarbandScene) -> Iterator[Offer]:
    """What is no model's to do."""
    state, step = scene.state, StepData(do="place-treasure")
    where = Blank(key="to", kind="point", prompt="Where does it lie?")
    laying = state.turns.deploying and not scene.table.treasure
    kind: Literal["play", "correction"] = "play" if laying else "correction"
    yield Offer(label="Add a treasure", step=step, blanks=(where,), kind=kind)
    if state.treasure:
        names = tuple(Option(label=scene.treasure_name(one), value=one) for one in state.treasure)
        which = Blank(key="treasure", kind="pick", prompt="Which treasure?", options=names)
        yield Offer(label="Move a treasure", step=step, blanks=(which, where), kind="correction")
    if state.turns.deploying:
        return
    yield tool("Treasure and experience", "result")
    if state.ending:
        return
    sides = [Option(label=side, value=side) for side in scene.warbands]
    draw = Option(label="Nobody: a draw", value=None)
    who = Blank(key="winner", kind="pick", prompt="Who has won?", options=(*sides, draw))
    yield Offer(label="End the game", step=StepData(do="declare"), blanks=(who,), kind="correction")
    if len(sides) == 2:
        who = Blank(key="side", kind="pick", prompt="Who gives up?", options=tuple(sides))
        hint = "The other warband takes all the treasure still on the table."
        step = StepData(do="concede")
        yield Offer(label="Concede", step=step, blanks=(who,), hint=hint, kind="correction")


def _turn_offers(scene: WarbandScene) -> Iterator[Offer]:
    state, due = scene.state, phases.due(scene)
    if due and due.do in _DUE:
        yield Offer(label=_DUE[due.do], step=due)
    if not scene.table.turns:
        yield Offer(
            label="New turn", step=StepData(do="next-turn"), hint="Renews every model's actions."
        )
    elif state.phase:
        yield Offer(
            label=f"End {state.phase} phase", step=StepData(do="next-turn"), side=state.turns.side
        )


def _moves(scene: WarbandScene, model: Model, ways: Sequence[Passage]) -> Iterator[Offer]:
    free = is_allowed(scene, moving.require_can_move, model)
    if free and (move_length := scene.move_length(model)):
        where = spot_blank(scene, model, "Where to?")
        yield offer(model, "Move", "move", where, hint=f"Up to {scene.length(move_length)}")
        yield from _approaches(scene, model)
    yield from terrain_offers(scene, model, ways)


def _approaches(scene: WarbandScene, model: Model) -> Iterator[Offer]:
    """As the crow flies: a route to each would hold up every screen, so aiming finds it."""
    floor, far = scene.floor(model), scene.range_left(model)
    near = [one for one in scene.enemies(model) if moving.is_in_reach(scene, model, one)]
    if foes := [one for one in near if scene.floor(one) is floor]:
        hint = "Into touch, by the best route."
        yield offer(model, "Charge", "approach", model_blank("target", "Whom?", foes), hint=hint)
    for name, at in moving.entrances(scene, model).items():
        if moving.is_in_reach(scene, model, at):
            hint = f"{scene.length(gap_to(model, at))} away"
            yield offer(model, f"Go to the {spoken(name)}", "approach", hint=hint, pathway=name)
    if held := scene.carried.get(model.id):
        sides = zip(model.at, scene.table.board.size, strict=True)
        if floor is None and min(min(at, side - at) for at, side in sides) < far:
            label = f"Leave with the {scene.treasure_name(held)}"
            yield offer(model, label, "leave", hint="Off the board, which secures it.")
        return
    for one in objectives(scene):
        lies_near = one.side is None and moving.is_in_reach(scene, model, one.at)
        if lies_near and scene.floor(scene.moved(model, one.at)) is floor:
            hint = f"{scene.length(gap_to(model, one.at))} away"
            yield offer(model, f"Go to the {one.name}", "approach", hint=hint, treasure=one.id)


def _attacks(scene: WarbandScene, model: Model) -> Iterator[Offer]:
    yield from storm_offer(scene, model)
    if scene.has_deed(model):
        yield from target_offer(model, "Attack", "attack", "Whom?", scene.engaged(model))
    if MELEE_ONLY not in scene.sheet(model).traits and is_allowed(scene, require_can_shoot, model):
        limit = scene.table.house.shot_range
        marks = [one for one in scene.enemies(model) if can_aim_at(scene, model, one, limit)]
        yield from target_offer(model, "Shoot", "shoot", "At whom?", marks)


def _treasure(scene: WarbandScene, model: Model) -> Iterator[Offer]:
    if not scene.has_deed(model):
        return
    for name, treasure in scene.state.treasure.items():
        title = scene.treasure_name(name)
        if treasure.carrier == model.id:
            yield offer(model, f"Put down the {title}", "drop", treasure=name)
        elif is_allowed(scene, require_can_pick_up, model, name):
            hint = "A carrier has half move and -1 fight."
            yield offer(model, f"Pick up the {title}", "pick-up", hint=hint, treasure=name)


def _magic(scene: WarbandScene, mage: Model) -> Iterator[Offer]:
    if scene.role(mage) not in MAGES or not is_allowed(scene, require_free_to_cast, mage):
        return
    seen = cache(lambda one: can_aim_at(scene, mage, one, None))
    known = [one for one in scene.table.spell if spells.knows(scene, mage, one)]
    for spell in (one for one in known if not has_tried(scene, mage, one)):
        blanks = []
        if spell.radius and spell.range != 0:
            blanks = [Blank(key="at", kind="point", prompt="Where is its centre?")]
        elif spell.id != TRANSCENDENCE and spell.range != 0:
            near = [
                m
                for m in scene.on_table
                if not spell.range or gap_to(mage, m) <= spell.range + HAIR
            ]
            blanks = [model_blank("target", "On whom?", filter(seen, near))]
        needs = f"Needs {spells.casting_number(scene, mage, spell)}."
        hint = f"{needs} {spells.describe_spell(spell, scene.table.board.unit)}"
        step = StepData(do="cast", model=mage.id, spell=spell.id)
        folded = spell.school and len(known) > _MOST_SPELLS_LOOSE
        label, group = f"Cast {spell.title}", f"Spells of {spell.school}" if folded else ""
        yield Offer(
            label=label, step=step, blanks=tuple(blanks), side=mage.side, hint=hint, group=group
        )
