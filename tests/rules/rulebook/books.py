"""Small tables with a rulebook in them."""

from tests.rules.tables import blue, free, red


def armed(model, *weapons, unit=None):
    return model | {"weapons": list(weapons)} | ({"unit": unit} if unit else {})


def rank(side, unit, count, x, *weapons, **stats):
    """A unit in a file along y, named by its first letter and a number."""
    models = (red(f"{unit[0]}{n + 1}", x, 100 + 40 * n, side=side, **stats) for n in range(count))
    return [armed(model, *weapons, unit=unit) for model in models]


def action(*stages, id="go", **keys):
    return {"id": id, "range": "48in", "stage": list(stages), **keys}


def duel(*stages, foes=None, own=None, **keys):
    """`a` has the action `go`, and a weapon `w`. Its target is the unit `foes`."""
    own = own or [armed(red("a", 100, 100, health=9, edge="d3"), {"id": "w", "shots": "d2"})]
    foes = foes or rank("blue", "foes", 3, 400, health=2)
    return free(*own, *foes, **{"action": [action(*stages)]} | keys)


def go(table, *dice, do="act", **keys):
    keys = {"action": "go", "weapon": "w", "target": "foes"} | keys
    who = {} if "unit" in keys else {"model": "a"}
    keys = {key: value for key, value in (who | keys).items() if value is not None}
    return table.do(do, keys.pop("model", None), *dice, **keys)


def two_sides(**keys):
    models = red("r1", 100, 100), red("r2", 100, 300), blue("b1", 500, 100), blue("b2", 500, 300)
    return free(*models, **keys)
