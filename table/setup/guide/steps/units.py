"""Units. On the open table they are a model's `unit`. Elsewhere they are models named alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

from table.board.errors import BadInput
from table.board.fields import Json, fold
from table.board.naming import fresh_id, slug
from table.board.pieces import ModelEntry, TerrainEntry
from table.board.table_file import TableFile
from table.rules.engine.words import capital, spoken
from table.rules.open.force_entries import name_stem, name_unit, names_in_use
from table.rules.open.keys import OpenModel, OpenTable

_LONGEST_NAME = 115
"""It leaves room for a number."""


@dataclass(frozen=True)
class ListedUnit:
    """Such as Spearmen 1 to Spearmen 10, or one model by itself."""

    name: str
    side: str
    models: tuple[ModelEntry, ...]
    written: bool = False
    """Whether its models have the key `unit`."""

    @property
    def stem(self) -> str | None:
        """What its models are called, if they are named alike."""
        stems = {name_stem(name_of(model)) for model in self.models}
        return stems.pop() if len(stems) == 1 else None


def name_of(entry: ModelEntry | TerrainEntry) -> str:
    return entry.name or capital(spoken(entry.id))


def writes_units(table: TableFile) -> bool:
    """Whether the guide gives new units the key. In some rulebooks every model acts alone."""
    if not isinstance(table, OpenTable):
        return False
    in_ranks = any(stage.per == "attacker" for kind in table.action for stage in kind.stage)
    return not table.has_rulebook or in_ranks or bool(table.play.coherency)


def units_of(table: TableFile) -> list[ListedUnit]:
    # Where units are ruled on, the guide shows none that the game would not have.
    by_name = not (isinstance(table, OpenTable) and table.has_rulebook and writes_units(table))
    members: dict[tuple[object, ...], list[ModelEntry]] = defaultdict(list)
    for model in table.model:
        alone = name_stem(name_of(model)) if by_name else model.id
        members[model.side, fold(_key(model)), _key(model) is None and alone].append(model)
    return [
        ListedUnit(_title(models), models[0].side, tuple(models), bool(_key(models[0])))
        for models in members.values()
    ]


def unit_with(table: TableFile, model_id: str) -> ListedUnit:
    for unit in units_of(table):
        if any(model.id == model_id for model in unit.models):
            return unit
    raise BadInput("That model is no longer in this table.")


def unit_called(table: TableFile, side: str, name: str, but: Sequence[str]) -> ListedUnit | None:
    """The one that models join if they are given this name. `but` are their own ids."""
    for unit in units_of(table):
        is_other = unit.side == side and any(model.id not in but for model in unit.models)
        if is_other and fold(name) in (fold(unit.name), fold(unit.stem)):
            return unit
    return None


def write_unit(models: Sequence[Json], ids: Sequence[str], name: str) -> None:
    """Make one unit of those `models` that have these ids. One alone needs no `unit`."""
    members = [entry for entry in models if str(entry["id"]) in ids]
    if members[1:]:
        name_unit(name, members, models)
    else:
        for entry in members:
            entry.pop("unit", None)


def new_ids(models: Sequence[Json], names: Sequence[str]) -> list[str]:
    taken = [slug(str(name)) for name in names_in_use(models)]
    for name in names:
        taken.append(fresh_id(name, taken))
    return taken[-len(names) :]


def names_for(name: str, many: int, others: Sequence[ModelEntry]) -> list[str]:
    """For that many models of one unit. They are numbered on from any `others` of that name."""
    taken = {fold(name_of(model)) for model in others}
    if many == 1 and not taken & {fold(name), fold(f"{name} 1")}:
        return [name]
    stem = name[:_LONGEST_NAME].rstrip()
    numbered = (f"{stem} {number}" for number in count(1 + (fold(name) in taken)))
    free = (one for one in numbered if fold(one) not in taken)
    return [next(free) for _ in range(many)]


def next_name(table: TableFile, unit: ListedUnit) -> str:
    """For one more model in it, like its last."""
    others = [model for model in table.model if model.side == unit.side]
    return names_for(name_stem(name_of(unit.models[-1])), 2, others)[0]


def spare_name(table: TableFile, many: int) -> str:
    """Unit A, Model B and so on, until the players name them."""
    taken = {unit.name.rpartition(" ")[2] for unit in units_of(table)}
    # A unit that has been renamed keeps its first ids.
    taken |= {part.upper() for model in table.model for part in model.id.split("-")[1:2]}
    return f"{'Unit' if many > 1 else 'Model'} {next(x for x in _letters() if x not in taken)}"


def _key(model: ModelEntry) -> str | None:
    return model.unit if isinstance(model, OpenModel) else None


def _title(models: Sequence[ModelEntry]) -> str:
    name, key = name_of(models[0]), _key(models[0])
    if not models[1:]:
        return name
    if key is None:
        return name_stem(name)
    return capital(spoken(key)) if key.islower() else key


def _letters() -> Iterator[str]:
    return ("".join(each) for n in count(1) for each in product(ascii_uppercase, repeat=n))
