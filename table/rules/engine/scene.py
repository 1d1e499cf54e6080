"""A state on its table: everything that the rules can ask about one moment of a game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from table.board.fields import Cell, Frozen, Json, Point
from table.board.grid import Grid
from table.board.lengths import show_length
from table.rules.engine.keys import GameModel, GameTable
from table.rules.engine.objectives import Result
from table.rules.engine.steps import BadStep, SpotStep, find, find_name
from table.rules.engine.words import possessive
from table.rules.outcomes import Die, Facts
from table.rules.state import Model, State

D6 = 6


class Sheet(Frozen):
    """What the rules know of a model, apart from where it stands."""

    stats: dict[str, int | float]
    """Before any modifier, with the health and mana that are left."""
    full_health: int
    extra_health: int = 0
    """How much of `full_health` a correction added, which the next one may take back."""
    traits: tuple[str, ...] = ()
    notes: str = ""


class Turns(Frozen):
    """The round, and whose turn it is."""

    deploying: bool = False
    round: int = 0
    side: str | None = None
    """None in a game with no turns, and while a round waits for its initiative."""
    waiting: tuple[str, ...] = ()
    """The sides that have yet to play this round, in order."""


class PlayState(State):
    """What every game saves: where things stand, each model's sheet, and the turn."""

    sheets: Mapping[str, Sheet]
    turns: Turns = Turns()


SheetT_co = TypeVar("SheetT_co", bound=Sheet, covariant=True)


@dataclass(frozen=True)
class Scene(Generic[SheetT_co]):
    """One state of a game together with its table file, for the rules to ask questions of."""

    table: GameTable
    state: PlayState

    @cached_property
    def grid(self) -> Grid | None:
        return self.table.board.grid

    @cached_property
    def models(self) -> Mapping[str, Model]:
        return {model.id: model for model in self.state.models}

    @cached_property
    def on_table(self) -> tuple[Model, ...]:
        return tuple(model for model in self.state.models if model.on_table)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(model.side for model in self.state.models))

    @cached_property
    def playing(self) -> tuple[str, ...]:
        """The sides that are not beaten. Models left in the box save nobody."""
        with_losses = {model.side for model in self.state.models if not model.alive}
        beaten = with_losses - {model.side for model in self.on_table}
        return tuple(side for side in self.sides if side not in beaten)

    def model(self, name: str, key: str = "model") -> Model:
        return find(self.models, name, "model", key)

    def side(self, name: str) -> str:
        """With no turns to take, a side needs no models."""
        if self.table.turns:
            return find_name(self.sides, name, "side", "side")
        return next((side for side in self.sides if side.casefold() == name.casefold()), name)

    def sheet(self, model: Model) -> SheetT_co:
        sheet: SheetT_co = self.state.sheets[model.id]  # type: ignore[assignment]
        return sheet

    def enemies(self, model: Model) -> list[Model]:
        return [other for other in self.on_table if other.side != model.side]

    def may_act(self, model: Model) -> bool:
        """Whether the turn is that model's."""
        return not self.table.turns or self.state.turns.side == model.side

    def why_wait(self, model: Model) -> str:
        """Why the turn is not that model's."""
        side = self.state.turns.side
        return f"it is {possessive(side)} turn" if side else "initiative comes first"

    def stats(self, model: Model) -> dict[str, float]:
        """As modified now."""
        return self.sheet(model).stats | ({} if model.alive else {"health": 0})

    def check_stats(self, stats: dict[str, float]) -> dict[str, float]:
        """Raises `ValueError` for a stat that this game does not have."""
        return stats

    def stat(self, model: Model, name: str) -> int:
        return int(self.stats(model)[name])

    def effects(self, model: Model) -> Iterable[str]:
        """The ids of the spells that are on it."""
        return ()

    def engaged(self, model: Model) -> list[Model]:
        """The enemies that it is engaged with, or would be if it stood as given."""
        return []

    def elevation(self, model: Model) -> int:
        return 0

    def describe_level(self, model: Model) -> str:
        """As "stands at elevation 2". Empty on the ground."""
        return f"stands at elevation {level}" if (level := self.elevation(model)) else ""

    def are_level(self, model: Model, other: Model) -> bool:
        """Whether their heights would let one take the other's room."""
        return self.elevation(model) == self.elevation(other)

    def die(self, model: Model, why: str) -> Die:
        """The game's usual die, to be rolled for that model."""
        return Die(sides=D6, why=why, side=model.side, model=model.id)

    @property
    def result(self) -> Result | None:
        """How the game has ended, if it has."""
        return None

    def look(self, model: Model) -> Facts:
        """The facts of a `look` ruling."""
        cell: Facts = {"cell": None if model.away else list(model.cell or ())} if self.grid else {}
        return {
            "alive": model.alive,
            "at": None if model.away else rounded(model.at),
            **cell,
            "elevation": self.elevation(model) if model.on_table else 0,
            "stats": self.stats(model),
            "effects": sorted(self.effects(model)) if model.alive else [],
            "engaged": sorted(one.id for one in self.engaged(model)) if model.on_table else [],
        }

    def moved(self, model: Model, to: Point) -> Model:
        """The model as it would stand there. On a grid it takes the nearest cell."""
        if self.grid:
            return self.in_cell(model, self.grid.cell_at(to, model.cells))
        return model.updated(at=to)

    def in_cell(self, model: Model, cell: Cell) -> Model:
        if self.grid is None:
            raise BadStep("this board has no grid; give `to` instead", "cell")
        return model.updated(cell=cell, at=self.grid.centre(cell, model.cells))

    def destination(self, model: Model, step: SpotStep) -> Model:
        if step.to and step.cell:
            raise BadStep("give `to` or `cell`, not both", "to")
        if step.cell:
            return self.in_cell(model, step.cell)
        if step.to:
            return self.moved(model, step.to)
        raise BadStep("this is missing; add it", "cell" if self.grid else "to")

    def length(self, millimetres: float) -> str:
        return show_length(millimetres, self.table.board.unit)

    def describe_point(self, at: Point) -> str:
        return f"{self.length(at[0])} across and {self.length(at[1])} up"


def new_model(table: GameTable, entry: GameModel) -> Model:
    """Where the file stands it. With no place in the file, it is away."""
    at, grid = table.deployed_at(entry), table.board.grid
    cell = grid.cell_at(at, entry.cells) if grid and at else (0, 0)
    return Model(
        **entry.model_dump(include={"id", "side", "angle", "base", "height", "cells"}),
        name=entry.name or entry.id,
        at=grid.centre(cell, entry.cells) if grid else at or (0.0, 0.0),
        cell=cell if grid else None,
        away=at is None,
    )


def rounded(point: Point) -> list[float]:
    return [round(point[0], 2), round(point[1], 2)]


def spot_keys(model: Model) -> Json:
    """The keys with which a step names the place where this model stands."""
    return {"cell": list(model.cell)} if model.cell else {"to": list(model.at)}
