"""What the solo opponent does with a squad's turn, and why."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from table.board.fields import Cell
from table.rules.duel.armies import holds_high_edge
from table.rules.duel.fighting import Weapon, blockers, in_range, missile
from table.rules.duel.keys import ROLLED, TARGETINGS
from table.rules.duel.routes import Route, beside, routes
from table.rules.duel.scene import DuelScene, apart
from table.rules.engine.words import listed, spoken
from table.rules.state import Model, cell_of

T = TypeVar("T")

_BASIC = TARGETINGS[:1]
_TIE_BREAKER = "lowest-priority"


@dataclass(frozen=True)
class Plan:
    """What a solo squad will do this turn. `why` is words to follow its name."""

    action: str
    why: str
    target: Model | None = None
    march: bool = False
    route: Route = ()


class Planner:
    """Plans a whole turn for one of the solo opponent's squads."""

    def __init__(
        self, scene: DuelScene, model: Model, break_tie: Callable[[list[Any], str], Any]
    ) -> None:
        """`break_tie` chooses one of several things that are equally good, such as "cells"."""
        self.ties: list[str] = []
        """Each tie that it has had to break, as "3 cells"."""
        self._scene, self._model, self._break_tie = scene, model, break_tie
        self._enemies = [one for one in scene.order if one.side != model.side]
        terms = scene.terms
        advances_down = (
            holds_high_edge(scene, model.side) if terms.ai_side else terms.player_edge == "low"
        )
        self._onward = -1 if advances_down else 1
        """A column's step toward the player's edge."""

    def plan(self) -> Plan:
        scene, model = self._scene, self._model
        if not self._enemies:
            return Plan("defend", "has no enemy left")
        weapon = Weapon("sorcery") if scene.has(model, "mage") else missile(scene, model)
        marks = [enemy for enemy in self._enemies if in_range(scene, model, enemy)]
        if weapon and blockers(scene, model, weapon):
            return self._melee("cannot shoot with an enemy next to it, so it ")
        return self._shot(marks) if weapon and marks else self._melee("")

    def _shot(self, marks: list[Model]) -> Plan:
        where = "on the board"
        if self._scene.terms.ai_range != "any":
            own = cell_of(self._model)[0]
            held = sorted({cell_of(one)[0] for one in marks}, reverse=self._onward > 0)
            nearest = self._least(held, lambda column: abs(column - own), "columns")
            columns = [nearest, nearest + self._onward]
            marks = [one for one in marks if cell_of(one)[0] in columns]
            shown = [str(column) for column in columns if self._scene.grid.holds((column, 0))]
            where = f"in column{'s' * (len(shown) - 1)} {listed(shown)}"
        target, reason = self._pick(marks, _BASIC, where)
        return Plan("shoot", f"takes aim at {reason}", target)

    def _melee(self, preface: str) -> Plan:
        scene, model = self._scene, self._model
        targeting = _BASIC if scene.terms.ai == (ROLLED,) else scene.terms.ai
        walks = routes(scene, model, scene.stat(model, "move", boosts=()))
        marches = routes(scene, model, scene.stat(model, "move", boosts=("march",)))
        near, far = self._reached(walks), self._reached(marches)

        def best(enemies: list[Model]) -> tuple[float, ...]:
            return min(self._rank(enemy, targeting) for enemy in enemies)

        if far:
            march = not near or best(far) < best(near)
            ways = marches if march else walks
            where = "within a march" if march else "in reach"
            target, reason = self._pick(far if march else near, targeting, where)
            cells = [cell for cell in ways if apart(cell, cell_of(target)) == 1]
            cell = self._least(cells, self._from_edge, "cells")
            return Plan("attack", f"{preface}goes for {reason}", target, march, ways[cell])
        others = [cell for cell in walks if cell != model.cell]
        if not others:
            return Plan("defend", "can neither attack nor move")
        target, reason = self._pick(self._enemies, targeting, "on the board")
        goal = cell_of(target)
        cell = self._least(others, lambda cell: (apart(cell, goal), self._from_edge(cell)), "cells")
        return Plan("move", f"can reach nobody, and heads for {reason}", target, route=walks[cell])

    def _reached(self, ways: dict[Cell, Route]) -> list[Model]:
        return [one for one in self._enemies if any(cell in ways for cell in beside(cell_of(one)))]

    def _from_edge(self, cell: Cell) -> int:
        return -self._onward * cell[0]

    def _pick(
        self, enemies: list[Model], targeting: Sequence[str], where: str
    ) -> tuple[Model, str]:
        """The target, and its name with as many of the reasons as it took to single it out."""
        target = self._least(enemies, lambda one: self._rank(one, targeting), "targets")
        reasons, rivals = [], enemies
        for word in dict.fromkeys((*targeting, _TIE_BREAKER)):
            if len(rivals) > 1:
                value = self._measure(target, word)
                reasons.append(f"the {spoken(word)} ({value:g})")
                rivals = [one for one in rivals if self._measure(one, word) == value]
        return target, f"{target.name}, {', then '.join(reasons) or 'the only enemy'} {where}"

    def _rank(self, enemy: Model, targeting: Sequence[str]) -> tuple[float, ...]:
        return tuple(
            self._measure(enemy, word) * (1 if word.startswith("lowest") else -1)
            for word in (*targeting, _TIE_BREAKER)
        )

    def _measure(self, enemy: Model, word: str) -> float:
        scene = self._scene
        match word.partition("-")[2]:
            case "count":
                return scene.count(enemy)
            case "initiative":
                return scene.initiative(enemy)
            case "cost":
                return scene.price(enemy)
            case "distance":
                return apart(cell_of(enemy), cell_of(self._model))
            case stat:
                return scene.stat(enemy, stat)

    def _least(self, things: Iterable[T], key: Callable[[T], Any], what: str) -> T:
        ranked = [(key(thing), thing) for thing in things]
        least = min(rank for rank, _ in ranked)
        tied = [thing for rank, thing in ranked if rank == least]
        if len(tied) == 1:
            return tied[0]
        self.ties.append(f"{len(tied)} {what}")
        return cast(T, self._break_tie(tied, what))
