"""Reading a unit's miniatures afresh: which is which, who has really left, and who moved where."""

from collections.abc import Collection, Sequence

from table.board.sightings import ModelSighting
from table.game.camera.alike import best_matching, interchangeable, is_back, kinds, stand_ins
from table.game.camera.comparison import Comparison
from table.game.camera.moves import model_in, open_moves
from table.game.camera.unit_moves import is_lift, rewind, units_of
from table.game.referee.referee import Referee
from table.rules.engine.words import capital, short_list
from table.rules.offers import Unit


class Regrouping:
    """It exchanges miniatures and takes rulings back. The new rulings are the reconciler's."""

    def __init__(self, referee: Referee, comparison: Comparison) -> None:
        self._referee, self._comparison = referee, comparison

    def name_those_put_back(self) -> None:
        """Any of a unit's identical miniatures may be put back for any other."""
        game, state, comparison = self._referee.game, self._referee.state, self._comparison
        if not game.units(state):
            return
        while pair := next(stand_ins(game, state, comparison.seen, comparison.sightings()), None):
            comparison.seen.exchange({pair[0]: pair[1], pair[1]: pair[0]})
            for model in (model_in(state, name) for name in pair):
                sighting = comparison.sighting(model.id)
                if model.alive and sighting and is_back(game, state, model, sighting):
                    comparison.mark_seen(model.id, sighting)
                else:
                    comparison.seen.misplaced[model.id] = ""
        dead = [model.id for model in state.models if not model.alive]
        for unit in units_of(self._referee, comparison.sightings().keys() & dead):
            self._name_the_returned(unit)

    def follow_the_dead(self, moved: Sequence[ModelSighting]) -> list[ModelSighting]:
        """Gives what is left to rule on, which may be a lone model that has come back to life.

        One that never left has not. Nor has one of a unit, whose player may take off another.
        """
        comparison, left = self._comparison, {sighting.id: sighting for sighting in moved}
        dead = [model for model in left if not model_in(self._referee.state, model).alive]
        returned = [model for model in dead if not comparison.seen.models.get(model)]
        for model in (model for model in dead if model not in returned):
            comparison.mark_seen(model, left.pop(model), comparison.seen.misplaced.get(model))
        for unit in units_of(self._referee, returned):
            own = [model for model in returned if model in unit.models]
            for model in own:
                comparison.mark_seen(model, left.pop(model), "")
            left |= {one.id: one for one in self.reopen(self._take_back_lifts(unit, own))}
        return list(left.values())

    def rematch(self, unit: Unit, refused: Collection[str]) -> list[str]:
        """Exchange identical models' miniatures, if that makes more of the unit's move legal.

        Gives the models to `reopen`.
        """
        referee, seen = self._referee, self._comparison.seen
        sightings = self._comparison.sightings()
        standing = sightings.keys() & unit.models
        wrong = {model for model in standing if model in refused or seen.misplaced.get(model)}
        if not wrong:
            return []
        movers = self._movers(unit) & {*standing, *self._lifted(unit)}
        again = [model for model in unit.models if model in wrong | movers]
        past = rewind(referee, lambda play: play.carried in again) if again[1:] else None
        if past is None:
            return []
        givers: dict[str, str] = {}
        living = (model for model in again if model_in(past.state, model).on_table)
        for models in kinds(referee.game, past.state, living):
            if models[1:] and (mistakes := len(wrong.intersection(models))):
                places = [sightings[model] for model in models if model in sightings]
                matching, illegal = best_matching(referee.game, past.state, models, places)
                if illegal < mistakes and any(model != giver for model, giver in matching.items()):
                    givers |= matching
        if not givers:
            return []
        if past.basis != referee.cursor.head:
            past.save(referee, unit, f"{capital(unit.name)}: the move is ruled on afresh.")
        seen.exchange(givers)
        return again

    def reopen(self, models: Collection[str]) -> list[ModelSighting]:
        """Their moves have been taken back. Gives those that are seen in other places."""
        game, state, comparison = self._referee.game, self._referee.state, self._comparison
        comparison.note_rulings()
        sightings, moved = comparison.sightings(), []
        for model in (model for model in state.models if model.id in models):
            sighting = sightings.get(model.id)
            if sighting and not is_back(game, state, model, sighting):
                moved.append(sighting)
                # So that it still counts as moved, if its ruling has to wait.
                sighting = ModelSighting(model.id, model.at, game.card(state, model.id).z)
            comparison.mark_seen(model.id, sighting, None if sighting else "")
        return moved

    def _name_the_returned(self, unit: Unit) -> None:
        """A miniature that comes down in a new place is one that was just lifted, if it can be."""
        game, state, seen = self._referee.game, self._referee.state, self._comparison.seen
        lifted, sightings = self._lifted(unit), self._comparison.sightings()
        held = [model for model in lifted if model not in sightings]
        for model in (model_in(state, name) for name in unit.models if name in sightings):
            long_gone = not (model.alive or model.id in lifted or seen.models.get(model.id))
            if long_gone and not is_back(game, state, model, sightings[model.id]):
                twins = (one for one in held if interchangeable(game, state, model.id, one))
                if twin := next(twins, None):
                    held.remove(twin)
                    seen.exchange({model.id: twin, twin: model.id})

    def _take_back_lifts(self, unit: Unit, returned: Sequence[str]) -> list[str]:
        """Those that have `returned` were not lifted after all. Gives the models to `reopen`.

        If the rules had killed one, it takes the place of a model that was lifted beyond those.
        """
        referee, lifted, in_sight = self._referee, self._lifted(unit), self._comparison.sightings()
        spared = [model for model in lifted if model in returned]
        spared += [model for model in lifted if model not in in_sight][
            : len(returned) - len(spared)
        ]
        lifts = [
            play
            for play in open_moves(referee)[1]
            if (play.carried in spared and is_lift(referee, play))
            or (play.carried == unit.id and play.step.model in returned)
        ]
        again = {str(play.step.model) for play in lifts}
        past = rewind(referee, lambda play: play in lifts) if lifts else None
        if lifts and past is None:  # another of the unit has been put where one of these stood
            moved = self._movers(unit) & in_sight.keys()
            again |= moved
            past = rewind(referee, lambda play: play in lifts or play.carried in moved)
        if past is None:
            return []
        names = capital(short_list([model_in(past.state, model).name for model in returned]))
        text = f"{names} {'are' if returned[1:] else 'is'} put back on the board."
        past.save(referee, unit, text, chained=not spared)
        return list(again)

    def _lifted(self, unit: Unit) -> list[str]:
        """Those that are casualties only because they were taken off just now, the latest first."""
        plays = reversed(open_moves(self._referee)[1])
        lifted = (play.carried for play in plays if is_lift(self._referee, play))
        return [model for model in lifted if model and model in unit.models]

    def _movers(self, unit: Unit) -> set[str]:
        """Those with an open move, unless it took dice or was let pass."""
        run = open_moves(self._referee)[1]
        settled = {play.carried for play in run if play.faces or play.lenient}
        return set(unit.models) & {play.carried for play in run} - settled
