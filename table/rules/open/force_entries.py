"""A force's `[[model]]` entries as they go into an open table's file: its units and profiles."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy
from itertools import count

from table.board.fields import Json, fold
from table.board.naming import fresh_id
from table.rules.engine.rule_data import merged
from table.rules.engine.words import capital

_LONGEST_NAME = 90
"""It leaves room for a side and a number."""
_NUMBERED = re.compile(r"(.*\S)\s+\d+")
_SHARED_KEYS = ("stats", "weapons", "notes")


def name_stem(name: str) -> str:
    """Without its last number."""
    numbered = _NUMBERED.fullmatch(name)
    return numbered[1] if numbered else name


def names_in_use(models: Iterable[Json]) -> set[object]:
    """What neither a new unit nor a new model can be called."""
    return {fold(str(one[key])) for one in models for key in ("id", "unit") if one.get(key)}


def name_unit(wanted: str, members: Sequence[Json], models: Sequence[Json]) -> None:
    """Make a unit of these, by a name that is neither an id nor a unit among the other `models`."""
    own = set(map(id, members))
    others = [one for one in models if id(one) not in own]
    ids = {fold(str(one["id"])) for one in (*members, *others)}
    sides = {fold(str(one["unit"])): fold(one["side"]) for one in others if one.get("unit")}
    side, name = members[0]["side"], wanted
    if fold(name) in ids:
        name = f"{name[:_LONGEST_NAME]} unit"
    if sides.get(fold(name), fold(side)) != fold(side):
        name = f"{capital(str(side)[:20])} {name[:_LONGEST_NAME]}"
    names = (name if number == 1 else f"{name[:112]} ({number})" for number in count(1))
    name = next(one for one in names if fold(one) not in ids and fold(one) not in sides)
    for member in members:
        member["unit"] = name


def keep_units_apart(models: Sequence[Json], others: Sequence[Json] = ()) -> None:
    """Rename each unit of `models` whose name is taken, by `others` or by another side."""
    units: dict[object, list[Json]] = defaultdict(list)
    for model in (one for one in models if one.get("unit")):
        units[fold(model["side"]), fold(str(model["unit"]))].append(model)
    wanted = [(str(members[0]["unit"]), members) for members in units.values()]
    for model in (one for _, members in wanted for one in members):
        model["unit"] = None
    for name, members in wanted:
        name_unit(name, members, [*others, *models])


def with_profile_inside(model: Json, profiles: Sequence[Json]) -> Json:
    """The same model, with no need of its profile if that is one of these."""
    for profile in profiles:
        if "profile" in model and fold(str(profile["id"])) == fold(str(model["profile"])):
            keys = {key: value for key, value in profile.items() if key not in ("id", "name")}
            own = {key: value for key, value in model.items() if key != "profile"}
            return deepcopy(own | dict(merged(own, keys)))
    return model


def share_profiles(data: Json, models: Sequence[Json], reserved: Collection[str] = ()) -> None:
    """Move what armed `models` have in common into profiles of `data`, to be written only once."""
    alike: dict[str, list[Json]] = defaultdict(list)
    for model in models:
        if model.get("weapons") and "profile" not in model:
            stats = {key: one for key, one in model.get("stats", {}).items() if key != "cost"}
            alike[json.dumps([stats, model["weapons"]])].append(model)
    profiles = list(data.get("profile") or ())
    for group in (group for group in alike.values() if group[1:]):
        keys = _common(group)
        profile = next((one for one in profiles if one == {"id": one["id"]} | keys), None)
        if profile is None:
            name = _usual(name_stem(str(one.get("name", one["id"]))) for one in group)
            taken = {*reserved, *(str(fold(str(one["id"]))) for one in profiles)}
            profiles.append(profile := {"id": fresh_id(name, taken)} | keys)
        for model in group:
            _refer(model, profile)
    if profiles:
        data["profile"] = profiles


def drop_profiles_of(data: Json, gone: Iterable[Json]) -> None:
    """Take out those that only these models had."""

    def used(models: Iterable[Json]) -> set[object]:
        return {fold(str(one["profile"])) for one in models if "profile" in one}

    spare = used(gone) - used(data.get("model") or ())
    kept = [one for one in data.pop("profile", None) or () if fold(str(one["id"])) not in spare]
    data |= {"profile": kept} if kept else {}


def _common(group: list[Json]) -> Json:
    """Of each key that all of them have, the value that most have."""
    keys = {
        key: json.loads(_usual(json.dumps(one[key]) for one in group))
        for key in _SHARED_KEYS
        if all(key in one for one in group)
    }
    if not all("cost" in one.get("stats", {}) for one in group):
        keys.get("stats", {}).pop("cost", None)
    return keys


def _usual(texts: Iterable[str]) -> str:
    return Counter(texts).most_common(1)[0][0]


def _refer(model: Json, profile: Json) -> None:
    own = {key: model.pop(key) for key in _SHARED_KEYS if key in model}
    stats = profile.get("stats", {})
    own["stats"] = {key: one for key, one in own.get("stats", {}).items() if stats.get(key) != one}
    model["profile"] = profile["id"]
    model |= {key: one for key, one in own.items() if one and one != profile.get(key)}
