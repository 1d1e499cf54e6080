"""A skirmish of thirty models, and the opening that brings it to mid-game."""

import tomlkit

from table.board.shapes import rectangle
from tests.game.as_json import act_json

_FORCES = {
    "red": {
        "necromancer": [(4, 11)],
        "skeleton": [(8, 8), (9, 10), (9, 12), (8, 14), (7, 5), (7, 17), (6, 3)],
        "bone-archer": [(3, 7), (3, 14), (4, 16)],
        "wight": [(6, 9), (7, 12), (10, 3)],
        "bone-giant": [(5, 19)],
    },
    "blue": {
        "fire-mage": [(17, 11)],
        "captain": [(14, 11)],
        "knight": [(16, 4), (15, 2), (14, 21)],
        "spearman": [(14, 9), (15, 12), (14, 13), (15, 8), (16, 14), (15, 15)],
        "archer": [(17, 18), (18, 19), (20, 9), (20, 13)],
    },
}
_GROVE = [[-95, -20], [-55, -65], [25, -68], [90, -30], [92, 30], [45, 66], [-45, 64], [-88, 25]]
_TERRAIN = [
    ("Watchtower", "building", rectangle((0, 0), 114, 114), 76, (667, 705)),
    ("Old wall", "wall", rectangle((0, 0), 14, 152), 60, (457, 650)),
    ("Fence", "barricade", rectangle((0, 0), 10, 114), 20, (495, 210)),
    ("Wood", "forest", _GROVE, 2, (105, 810)),
    ("Mere", "pond", _GROVE, 0, (780, 110)),
    ("Barrow", "hill", _GROVE, 25, (115, 110)),
]

BLAST = {"do": "cast", "model": "fire-mage", "spell": "fire-blast", "cell": [10, 10]}


def crowded_table(names=()):
    """`names` are given to the first few models."""
    models = [
        {
            "id": f"{profile}-{number}" if len(cells) > 1 else profile,
            "side": side,
            "profile": profile,
            "cell": cell,
        }
        for side, force in _FORCES.items()
        for profile, cells in force.items()
        for number, cell in enumerate(cells, 1)
    ]
    for model, name in zip(models, names, strict=False):
        model["name"] = name
    for model in models:
        if model["id"] in ("necromancer", "fire-mage"):
            model["stats"] = {"mana": 10}
    terrain = [
        {"id": name.lower(), "name": name, "kind": kind, "outline": outline, "height": z, "at": at}
        for name, kind, outline, z, at in _TERRAIN
    ]
    terrain[0]["pathways"] = [{"id": "ladder", "ends": [[-76, 0], [-38, 0]]}]
    board = {"size": ["36in", "36in"], "cell": "1.5in"}
    table = {"name": "The barrow field", "board": board, "terrain": terrain, "model": models}
    return tomlkit.dumps({"rules": "skirmish", **table})


def roll_out(live, faces=(2, 5, 1, 4, 6, 3)):
    """Give whatever the table asks for, until it asks no more."""
    for face in faces * 20:
        view = live.view()
        if not (view.asked or view.questions):
            return
        answer = {"do": "answer", "question": "choice", "option": 0}
        act_json(live, {"do": "die", "value": face} if view.asked else answer)


def play_opening(live):
    """Red's first turn, after which it is blue's."""
    act_json(live, {"do": "begin"})
    roll_out(live, (6, 1))
    for step in (
        {"do": "cast", "model": "necromancer", "spell": "raise-dead", "cell": [6, 11]},
        {"do": "move", "model": "skeleton-2", "cell": [11, 10]},
        {"do": "move", "model": "skeleton-3", "cell": [13, 12]},
        {"do": "attack", "model": "skeleton-3", "target": "captain"},
        {"do": "move", "model": "wight-2", "cell": [10, 12]},
        {"do": "next-turn"},
    ):
        ruling = act_json(live, step)
        assert ruling["ok"], ruling["text"]
        roll_out(live)
