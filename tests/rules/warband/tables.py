"""Small games of warbands, and a random player who is after the treasure."""

import math

import shapely

from tests.rules.player import RandomPlayer
from tests.rules.tables import Table, document, red

OPTIONS = ("critical", "wounded", "heroic", "encounters", "transcendence")


def wild(id, *place, **keys):
    return red(id, *place, side="wild", **{"profile": "wolf", **keys})


def warband(*pieces, size=900, turns=False, treasure=None, on=(), **keys):
    entries = [{"id": name, "at": at} for name, at in (treasure or {}).items()]
    options = dict.fromkeys(on, True)
    board = {"size": [size, size]}
    return Table(
        document("warband", board, pieces, turns=turns, treasure=entries, options=options, **keys)
    )


def begun(*pieces, **keys):
    """In its first round, with red first."""
    table = warband(*pieces, turns=True, **keys)
    table.ok("begin")
    table.ok("initiative", None, 12, 3)
    return table


class Looter(RandomPlayer):
    """Any offer may be taken, but it leans towards treasure, the edge and the enemy."""

    def weight(self, offer):
        eager = {
            "pick-up": 30,
            "leave": 60,
            "approach": 6,
            "drop": 3,
            "place-treasure": 0,
            "cast": 0.6,
        }
        return eager.get(offer.step["do"], super().weight(offer))

    def spot(self, state, offer, blank):
        if offer.step["do"] == "cast":
            return list(self.chance.choice([one for one in state.models if one.on_table]).at)
        return super().spot(state, offer, blank)

    def destination(self, state, model):
        """Picked by eye and not from `reach`, which is slow. The rules refuse what is illegal."""
        scene = self.game.scene(state)
        goals = [one.at for one in self.game.objectives(state) if not one.side]
        goals += [one.at for one in scene.enemies(model)]
        if model.id in scene.carried or not goals:
            edge = shapely.shortest_line(scene.ground.board.boundary, shapely.Point(model.at))
            goals = [edge.coords[0]]
        goal = self.chance.choice(goals)
        apart, turn = math.dist(goal, model.at), self.chance.uniform(0, 2 * math.pi)
        share = min(1, scene.allowance(model) * self.chance.uniform(0.5, 0.9) / (apart or 1))
        aside = self.chance.choice([10, 26, 26, 60]) * (apart > 0)
        x, y = (a + (b - a) * share for a, b in zip(model.at, goal, strict=True))
        return x + aside * math.cos(turn), y + aside * math.sin(turn)
