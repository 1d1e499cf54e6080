"""One line of the log for several steps, above all the moves of a unit's models."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from table.board.lengths import show_length
from table.game.referee.referee import log_record
from table.game.storage.entries import Play
from table.game.storage.log import RulingRecord
from table.rules.engine.words import capital, counted, short_list
from table.rules.game import Game
from table.rules.offers import Unit
from table.rules.outcomes import Ruling


def record_of(
    game: Game[Any], plays: Sequence[Play], rulings: Sequence[Ruling[Any]]
) -> RulingRecord:
    """The last ruling, with words that tell of them all."""
    record = log_record(rulings[-1], plays[-1])
    movers = {play.carried for play in plays}
    units = game.units(rulings[-1].state) if len(movers) > 1 else ()
    unit = next((unit for unit in units if movers <= set(unit.models)), None)
    if unit is None:
        return record.updated(text=" ".join(ruling.text for ruling in rulings))
    lengths: dict[str | None, float] = defaultdict(float)
    for play, ruling in zip(plays, rulings, strict=True):
        lengths[play.carried] += _length(game, ruling)
    longest, board = round(max(lengths.values()), 2), game.table.board
    far = counted(round(longest), "step") if board.cell else show_length(longest, board.unit)
    verb = "move" if unit.name.endswith("s") else "moves"
    threats = {key: _enemies(rulings, key) for key in ("leaves", "enters")}
    names = {model.id: model.name for model in rulings[-1].state.models}
    sentences = [
        f"{capital(unit.name)} {verb}: {len(movers)} models, up to {far}.",
        *_strays([names[model] for model in unit.strays]),
        *_threats(units, threats),
        *(ruling.text for ruling in rulings if _is_eventful(ruling)),
    ]
    keys: dict[str, Any] = {
        "unit": unit.id,
        "models": [model for model in unit.models if model in movers],
        "steps" if board.cell else "distance": longest,
        "strays": list(unit.strays),
        "moves": [dict(play.step) for play in plays],
        "routes": [[list(at) for at in ruling.drawing.route] for ruling in rulings],
        **threats,
    }
    if waived := tuple(dict.fromkeys(word for ruling in rulings for word in ruling.waived)):
        keys["waived"] = waived
    if upshots := {model: fate for ruling in rulings for model, fate in ruling.upshots.items()}:
        keys["upshots"] = upshots
    shared = {"step": record.step, "by": record.by, "drawing": record.drawing}
    return RulingRecord(do="move", ok=True, text=" ".join(sentences), **shared | keys)


def _length(game: Game[Any], ruling: Ruling[Any]) -> float:
    """Millimetres, or steps on a grid. A change of level may report neither."""
    drawn = sum(math.dist(*leg) for leg in pairwise(ruling.drawing.route))
    if cell := game.table.board.cell:
        return ruling.facts.get("steps", drawn / cell)
    return ruling.facts.get("distance", drawn)


def _is_eventful(ruling: Ruling[Any]) -> bool:
    """Whether there is more to tell of a move than its length."""
    harm = ruling.facts.get("hits") or ruling.facts.get("destroyed")
    return bool(ruling.do != "move" or ruling.waived or harm)


def _enemies(rulings: Sequence[Ruling[Any]], key: str) -> list[str]:
    facts: list[Mapping[str, Any]] = [ruling.facts for ruling in rulings]
    return list(dict.fromkeys(enemy for each in facts for enemy in each.get(key, ())))


def _strays(names: Sequence[str]) -> Iterator[str]:
    if names:
        left = "are left strays" if names[1:] else "is left a stray"
        yield f"{capital(short_list(names))} {left}."


def _threats(units: Sequence[Unit], threats: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for key, verb in (("leaves", "leave"), ("enters", "enter")):
        if names := [unit.name for unit in units if set(unit.models) & set(threats[key])]:
            yield f"They {verb} the threat of {short_list(names)}."
