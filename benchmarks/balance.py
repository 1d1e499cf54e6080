"""How often each stock force wins, when a simple greedy player plays both.

Run: uv run python benchmarks/balance.py [GAMES]
"""

import math
import sys
from collections import Counter
from pathlib import Path

from table.board.reading import parse_toml
from table.rules.games import game_from
from table.rules.odds import odds
from table.rules.starter import starter_file, starters
from tests.rules.player import RandomPlayer

LONG_GAME = 20
"""After this many rounds it also acts at random, to break a stand-off."""


class GreedyPlayer(RandomPlayer):
    """Takes the best blow, shot or spell by its odds; otherwise closes in; otherwise waits."""

    def pick(self, state):
        if state.turns.deploying:
            return {"do": "begin"}
        offers = [offer for offer in self.game.offers(state, None) if offer.kind == "play"]
        self.chance.shuffle(offers)
        strikes = [step for offer in offers for step in self.strikes(state, offer)]
        worth, step = max(
            ((self.worth(state, step), step) for step in strikes),
            key=lambda rated: rated[0],
            default=(0, None),
        )
        if worth > 0:
            return step
        if state.turns.round > LONG_GAME:
            return super().pick(state)
        for offer in offers:
            if step := self.summoning(state, offer) or self.advance(state, offer):
                return step
        return {"do": "next-turn"}

    def strikes(self, state, offer):
        spell = self.game.table.spells.get(offer.step.get("spell"))
        foes = [one for one in state.models if one.on_table and one.side != offer.side]
        if spell and spell.damage and spell.area:
            return [offer.step | {"cell": [part - 1 for part in foe.cell]} for foe in foes]
        if offer.step["do"] in ("attack", "shoot") or (spell and spell.damage):
            ids = {option.value for option in offer.blanks[0].options}
            return [offer.step | {"target": foe.id} for foe in foes if foe.id in ids]
        return []

    def worth(self, state, step):
        """The points that it should take from the enemy, less those that it costs its own side."""
        models = {model.id: model for model in state.models}
        total = 0.0
        for one in odds(self.game, state, step).chances:
            if "takes" in one.outcome or "dies" in one.outcome:
                sheet = state.sheets[one.model]
                sign = -1 if models[one.model].side == models[step["model"]].side else 1
                total += sign * one.chance * sheet.stats["cost"] / sheet.full_health
        return total

    def summoning(self, state, offer):
        spell = self.game.table.spells.get(offer.step.get("spell"))
        if not spell or not spell.summon or self.chance.random() < 0.5:
            return None
        step = offer.step | {"cell": self.spot(state, offer, offer.blanks[0])}
        return None if odds(self.game, state, step).refused else step

    def advance(self, state, offer):
        """One move a turn, for a model that is not fighting. Mages and archers come on slowly."""
        if offer.step["do"] != "move":
            return None
        scene = self.game.scene(state)
        model = scene.model(offer.step["model"])
        spent = scene.sheet(model).spent
        if spent.steps or spent.attacked or spent.levels or scene.engaged(model):
            return None
        grid = scene.grid
        careful = scene.is_mage(model) or scene.stat(model, "range")
        wanted = 5 * grid.cell if careful and state.turns.round < LONG_GAME / 2 else 0
        points = [self.destination(state, model) for _ in range(3)]
        foes = [foe.at for foe in scene.enemies(model)]
        best = min(
            filter(None, points),
            key=lambda point: abs(min(math.dist(point, foe) for foe in foes) - wanted),
            default=None,
        )
        return best and offer.step | {"cell": list(grid.cell_at(best))}


def main(games):
    stock = starters("skirmish")
    forces = [force.id for force in stock.force]
    for scenario in stock.scenario:
        wins, rounds = Counter(), 0
        for seed in range(games):
            order = forces[:: -1 if seed % 2 else 1]
            text = starter_file("skirmish", scenario.id, order)
            game = game_from(parse_toml(text, scenario.id), Path())
            *_, (_, last) = GreedyPlayer(game, seed).play()
            turn = game.turn(last.state)
            wins[dict(zip(("red", "blue"), order, strict=True)).get(turn.winner, "draw")] += 1
            rounds += turn.round
        print(f"{scenario.id}: {dict(wins)}, {rounds / games:.1f} rounds a game", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
