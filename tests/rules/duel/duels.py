"""Small duels to rule on, and whole ones played to their end."""

import random
from pathlib import Path

from table.board.reading import parse_toml
from table.rules.duel.casting import free_cells_beside
from table.rules.games import game_from
from table.rules.starter import starter_file
from tests.rules.player import RandomPlayer, resolve
from tests.rules.tables import CELL, Table, document, red

MODEL_KEYS = ("count", "initiative", "level")


def squad(id, *place, side="red", **keys):
    own = {key: keys.pop(key) for key in MODEL_KEYS if key in keys}
    return red(id, *place, side=side, **keys) | own


def foe(id, *place, **keys):
    return squad(id, *place, side="blue", **keys)


def mages(id, *place, **keys):
    return squad(id, *place, **{"traits": ["mage"], "sorcery": 3, "move": 2, **keys})


class DuelTable(Table):
    def play_due(self, seed=0):
        """Takes the steps that nobody chooses, and gives their rulings."""
        chance, rulings = random.Random(seed), []
        while step := self.game.due(self.state):
            rulings.append(resolve(self.game, self.state, step, chance))
            assert rulings[-1].ok, rulings[-1].text
            self.state = rulings[-1].state
        return rulings

    def roll_for(self, do, seed=0, **keys):
        ruling = resolve(self.game, self.state, {"do": do, **keys}, random.Random(seed))
        self.state = ruling.state
        return ruling

    def hand(self, side):
        return self.state.hands[side].tokens

    @property
    def turn(self):
        return self.game.turn(self.state)


def duel(*squads, turns=False, size=(12, 8), **keys):
    board = {"size": [size[0] * CELL, size[1] * CELL], "cell": CELL}
    return DuelTable(document("duel", board, squads, turns=turns, **keys))


def begun(*squads, **keys):
    """With turns, and no spells unless it is given options or hands."""
    table = duel(*squads, turns=True, **{"options": {"spells": "none"}} | keys)
    table.ok("begin")
    return table


def stock_duel(scenario=None, forces=(), **options):
    text = parse_toml(starter_file("duel", scenario, forces), "duel.toml")
    text.data["options"] |= options
    return game_from(text, Path())


class Duellist(RandomPlayer):
    """Looks at the page of the side whose turn it is, since only that one offers its spells."""

    def offers(self, state):
        turn = self.game.turn(state)
        offers = self.game.offers(state, turn.side)
        return [one for one in offers if not turn.deploying or one.step["do"] == "begin"]

    def spot(self, state, offer, blank):
        if offer.step["do"] != "cast":
            return super().spot(state, offer, blank)
        scene = self.game.scene(state)
        return list(self.chance.choice(free_cells_beside(scene, scene.model(offer.step["model"]))))
