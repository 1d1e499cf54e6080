"""A player for any game, who knows only what the screen would show: offers and reach."""

import math
import random

import shapely

from table.rules.outcomes import ChoiceRequest, RollRequest

TRIES = 30


def resolve(game, state, step, chance):
    """Rule on a step, rolling and choosing at random whenever the rules ask."""
    faces = []
    while True:
        outcome = game.rule(state, step, faces, asking=True)
        if isinstance(outcome, RollRequest):
            faces += [chance.randint(1, die.sides) for die in outcome.dice]
        elif isinstance(outcome, ChoiceRequest):
            step = step | {outcome.key: chance.choice(outcome.options).value}
        else:
            return outcome


class RandomPlayer:
    """Plays every side, as the file deploys them. It likes to close in, or no game would end."""

    def __init__(self, game, seed):
        self.game = game
        self.chance = random.Random(seed)

    def play(self, most_steps=5000):
        """Each state, with the ruling on the step taken in it, until the game is over."""
        state = self.game.start()
        for _ in range(most_steps):
            if self.game.turn(state).over:
                return
            ruling = resolve(
                self.game, state, self.game.due(state) or self.pick(state), self.chance
            )
            yield state, ruling
            state = ruling.state
        raise AssertionError(f"the game has not ended after {most_steps} steps")

    def offers(self, state):
        return self.game.offers(state, None)

    def pick(self, state):
        offers = [offer for offer in self.offers(state) if offer.kind == "play"]
        for _ in range(TRIES):
            offer = self.chance.choices(offers, [self.weight(offer) for offer in offers])[0]
            answers = {blank.key: self.fill(state, offer, blank) for blank in offer.blanks}
            if None not in answers.values():
                return offer.step | answers
        return next(offer.step for offer in offers if not offer.blanks)

    def weight(self, offer):
        return {"attack": 12, "shoot": 12, "move": 3, "place": 0}.get(offer.step["do"], 1)

    def fill(self, state, offer, blank):
        values = [option.value for option in blank.options]
        match blank.kind:
            case "models":
                return self.chance.sample(values, min(len(values), self.chance.randint(1, 2)))
            case "number" | "length":
                return self.chance.randint(int(blank.least or 0), int(blank.most or 50))
            case "text":
                return self.chance.choice(["stunned", "burning"])
            case "cell" | "point":
                return self.spot(state, offer, blank)
            case _:
                return self.chance.choice(values)

    def spot(self, state, offer, blank):
        grid = self.game.table.board.grid
        model = next(model for model in state.models if model.id == offer.step["model"])
        if offer.step["do"] == "move":
            point = self.destination(state, model)
        else:
            spread = min(blank.most or 2, 4) * (grid.cell if grid else 40)
            point = [part + self.chance.uniform(-spread, spread) for part in model.at]
        return point and list(grid.cell_at(point, blank.cells) if blank.kind == "cell" else point)

    def destination(self, state, model):
        rings = [shapely.Polygon(ring) for ring in self.game.reach(state, model.id)]
        if not rings:
            return None
        left, near, right, far = shapely.total_bounds(rings)
        xs = [self.chance.uniform(left, right) for _ in range(TRIES)]
        ys = [self.chance.uniform(near, far) for _ in range(TRIES)]
        inside = sum(shapely.contains_xy(ring, xs, ys) for ring in rings) % 2
        points = [(x, y) for x, y, within in zip(xs, ys, inside, strict=True) if within]
        foes = [other.at for other in state.models if other.on_table and other.side != model.side]
        if self.chance.random() < 0.8 and foes:
            points.sort(key=lambda point: min(math.dist(point, foe) for foe in foes))
        return points[0] if points else None
