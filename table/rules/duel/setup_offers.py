"""What the players may do before a duel begins: agree its terms and build their armies."""

from collections.abc import Iterator, Sequence
from typing import Any

from table.rules.duel import armies
from table.rules.duel.keys import LAST_INITIATIVE, ROLLED, TARGETINGS, DuelProfile
from table.rules.duel.scene import DuelScene
from table.rules.duel.setup import TERMS, describe_term
from table.rules.duel.stats import FULL_SQUAD, for_count, money
from table.rules.engine.offering import offer, pick_blank, side_offer
from table.rules.engine.words import capital, spoken
from table.rules.offers import Blank, Offer
from table.rules.step_data import StepData

_TERMS = "Terms of the duel"
_COUNTS = {count: str(count) for count in range(1, FULL_SQUAD + 1)}
_HOW_MANY = pick_blank("count", "How many creatures?", _COUNTS)
_GOLD = Blank(key="value", kind="number", prompt="How much gold, or 0 for no limit?", least=0)
_NUMBER = Blank(
    key="initiative", kind="number", prompt="Which number?", least=1, most=LAST_INITIATIVE
)


def setup_offers(scene: DuelScene) -> Iterator[Offer]:
    yield from _term_offers(scene)
    yield side_offer(None, "Deal initiative at random", "deal", group=_TERMS)
    for side in scene.sides:
        # The solo opponent has no page of its own, so anybody builds its army.
        owner = None if scene.is_solo(side) else side
        group = f"{capital(side)}'s army"
        for one in _army(scene, side):
            yield one.updated(step=one.step | {"side": side}, side=owner, group=group)
        for model in scene.army(side):
            own = [
                offer(model, "Change its size", "resize", _HOW_MANY),
                offer(model, "Change its initiative", "initiative", _NUMBER),
                offer(model, "Dismiss", "dismiss"),
            ]
            yield from (one.updated(side=owner) for one in own[not model.alive :])


def _term_offers(scene: DuelScene) -> Iterator[Offer]:
    terms = scene.terms
    levels = sorted({spell.level for spell in scene.table.spell})
    choices: dict[str, Sequence[Any]] = {
        "format": list(scene.table.formats),
        "budget": (),
        "die": ("d8", "d10"),
        "ai_side": [(), *((side,) for side in reversed(scene.sides))],
    }
    if terms.ai_side:
        choices["ai"] = [(word,) for word in (*TARGETINGS, ROLLED)]
        choices |= {"ai_range": ("near", "any"), "ai_deployment": ("placed", "random")}
        choices["player_edge"] = "low", "high"
    choices["spells"] = "blind", "draft", "none"
    if terms.spells != "none":
        choices |= {"highest_level": (*levels[:-1], 0), "retry": (False, True)}
    for term, values in choices.items():
        labels = {value: capital(describe_term(scene, term, value)) for value in values}
        blank = pick_blank("value", "What shall it be?", labels) if labels else _GOLD
        label = f"{capital(TERMS[term])}: {describe_term(scene, term, getattr(terms, term))}"
        yield Offer(label=label, step=StepData(do="agree", term=term), blanks=[blank], group=_TERMS)


def _army(scene: DuelScene, side: str) -> Iterator[Offer]:
    form, races, army = scene.format, scene.table.races, scene.army(side)
    limit = armies.budget(scene)
    left = limit - armies.army_cost(scene, side) if limit else float("inf")
    spent = f"Spent: {armies.describe_spending(scene, side)}."
    least = FULL_SQUAD if form.full else 1
    for race, creatures in races.items():
        affordable = [one for one in creatures if one.price * least <= left]
        if affordable and not form.whole_race and len(army) != form.squads:
            labels = {one.id: describe_creature(one) for one in affordable}
            which = pick_blank("profile", "Which creature?", labels)
            blanks = (which,) if form.full else (which, _HOW_MANY)
            label = f"Recruit {capital(spoken(race))}"
            yield side_offer(side, label, "recruit", *blanks, hint=spent)
    if races and not limit:
        labels = {
            one.id: f"{capital(spoken(race))}, with {one.title}"
            for race, creatures in races.items()
            for one in armies.champions(creatures)
        }
        which = pick_blank("champion", "Which?", labels)
        hint = "A full squad of each of its creatures, in place of this army."
        yield side_offer(side, "Field a whole race", "muster", which, hint=hint)
    if army:
        yield side_offer(side, "Deploy at random", "scatter")
        yield side_offer(side, "Dismiss them all", "disband")


def describe_creature(profile: DuelProfile) -> str:
    """Its price, and each stat from one creature to a full squad."""
    words = list(map(spoken, profile.traits))
    for name in ("move", "attack", "shoot", "sorcery", "defence"):
        if row := profile.stats.get(name):
            span = dict.fromkeys(f"{for_count(row, count):g}" for count in (1, FULL_SQUAD))
            words.append(f"{name} {'–'.join(span)}")
    return f"{profile.title}, {money(profile.price)} each: {', '.join(words)}"
