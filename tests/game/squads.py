"""Tables that are played by the stock rulebooks."""

SQUADS = """
rules = "open"
rulebook = "squads"
name = "Crossroads"
board.size = [1200, 900]
objective = [
    { id = "well", at = [600, 450] },
    { id = "mill", at = [250, 260] },
    { id = "ford", at = [900, 700] },
]

[[profile]]
id = "trooper"
stats = { move = "6in", toughness = 3, save = "4+", control = 2 }
weapons = [
    { id = "rifle", range = "24in", attacks = 2, skill = "3+", strength = 4, damage = 1 },
    { id = "grenade", range = "18in", attacks = "d3", skill = "4+", strength = 6, damage = "d3" },
    { id = "knife", attacks = 1, skill = "4+", strength = 3, damage = 1 },
]

[[profile]]
id = "raider"
stats = { move = "6in", toughness = 3, save = "5+", control = 1 }
weapons = [{ id = "axe", attacks = 2, skill = "3+", strength = 4, pierce = 1, damage = 1 }]
"""

ENCOUNTER = (
    """
rules = "open"
rulebook = "encounter"
name = "The cave mouth"
board = { size = [800, 640], cell = 40 }

[[profile]]
id = "goblin"
stats = { move = "30ft", health = 7, armour = 13, agility = 2 }
weapons = [{ id = "blade", to_hit = 4, damage = "1d6", bonus = 2 }]

[[model]]
id = "mage"
side = "heroes"
cell = [2, 8]
stats = { move = "30ft", health = 20, armour = 12, agility = 1 }
weapons = [
    { id = "jinx", range = "60ft", damage = "d10", difficulty = 12 },
    { id = "balm", range = "30ft", damage = "1d8", bonus = 2, heals = true },
    { id = "burst", range = "60ft", damage = "3d6", difficulty = 14, template = BURST },
]

[[model]]
id = "knight"
side = "heroes"
cell = [8, 8]
stats = { move = "30ft", health = 25, armour = 16 }
weapons = [{ id = "sword", to_hit = 5, damage = "1d8", bonus = 3 }]
""".replace("BURST", '{ shape = "circle", radius = "10ft" }')
    + "".join(
        f"""
[[model]]
id = "goblin-{number}"
name = "Goblin {number}"
side = "foes"
profile = "goblin"
cell = {cell}
"""
        for number, cell in enumerate(([11, 8], [12, 9], [12, 7]), 1)
    )
)


def unit(name, side, profile, at, count=10):
    """In ranks of five, with ids such as "rifles-1"."""
    return "".join(
        f"""
[[model]]
id = "{name}-{number + 1}"
name = "{profile.title()} {number + 1}"
side = "{side}"
unit = "{name}"
profile = "{profile}"
at = [{at[0] + 40 * (number % 5)}, {at[1] + 40 * (number // 5)}]
"""
        for number in range(count)
    )


RIFLES_AND_MOB = (
    SQUADS
    + unit("rifles", "red", "trooper", (200, 200))
    + unit("mob", "blue", "raider", (200, 600))
)
