"""Compares where the camera sees models with where it last saw them, and where they belong."""

import math
from collections.abc import Callable
from dataclasses import replace

from pydantic import ValidationError

from table.board.fields import Point
from table.board.sightings import STOREY, Look, ModelSighting, Stand
from table.game.camera import casualties
from table.game.camera.floors import FloorQuestions
from table.game.camera.riders import Riders
from table.game.camera.seen import SeenPieces
from table.game.camera.tolerances import BUMP, BY_EYE, is_on_floor, stands_at
from table.game.referee.referee import Referee
from table.rules.state import Model

_NOTE = "sightings"
_DEPLOYED_WITHIN = 20.0
"""Millimetres from where the table file has it."""


class Comparison:
    """Says which models have moved, and keeps their chores. It makes no ruling."""

    def __init__(self, referee: Referee, tell_camera: Callable[[str, Stand], None]) -> None:
        self._referee = referee
        self.floors, self.riders = FloorQuestions(referee, tell_camera), Riders()
        self._look: Look | None = None
        """With the tracker's own ids."""
        self.hand_at_work = False
        self.roll_back()
        self.is_resumed = self._saved is not None

    @property
    def look(self) -> Look | None:
        return self._look and self.seen.named(self._look)

    def roll_back(self) -> None:
        """Go back to what is saved."""
        self._saved = self._referee.journal.note(_NOTE)
        try:
            self.seen = SeenPieces.model_validate_json(self._saved or "{}")
        except ValidationError:  # Damaged: each piece is then found anew, as at the start.
            self.seen = SeenPieces()
        self._compared = self._places()

    def save(self) -> None:
        note = self.seen.model_dump_json().encode()
        if note != self._saved and (self.seen.models or self.seen.terrain):
            self._referee.journal.write_note(_NOTE, note)
            self._saved = note

    def receive_look(self, look: Look) -> None:
        """While a hand is at work, a finished move counts, but nothing has left the board yet."""
        self.hand_at_work = not look.steady
        if look.located and look.steady:
            self._look = look
            self.riders.drop_those_left_behind(self.seen.named(look))
        elif look.located and self._look:
            models = {sighting.id: sighting for sighting in (*self._look.models, *look.models)}
            in_sight = {sighting.id for sighting in look.models if sighting.seen}
            vanished = tuple(gone for gone in self._look.vanished if gone.id not in in_sight)
            self._look = replace(self._look, models=tuple(models.values()), vanished=vanished)
            if self._referee.game.table.true_heights:  # a ruin counts as soon as those on it do
                terrain = {piece.id: piece for piece in (*self._look.terrain, *look.terrain)}
                self._look = replace(self._look, terrain=tuple(terrain.values()))

    def dismiss(self, key: str) -> None:
        """Take a player's word that a chore is done."""
        kind, _, name = key.partition(":")
        if kind == "terrain":
            self.seen.terrain.pop(name, None)
        elif kind == "unit":
            for unit, dead in casualties.owed(self._referee.game, self._referee.state, self.seen):
                for model in dead if unit.id == name else ():
                    del self.seen.misplaced[model]
        elif any(model.id == name for model in self._referee.state.models):
            self.seen.misplaced.pop(name, None)
            self.seen.models.setdefault(name, None)

    def sighting(self, model: str) -> ModelSighting | None:
        sightings = look.models if (look := self.look) else ()
        return next((self._on_its_floor(one) for one in sightings if one.id == model), None)

    def sightings(self) -> dict[str, ModelSighting]:
        """The camera's guess that a model went into hiding stands only if nothing hangs on it."""
        referee, look = self._referee, self.look or Look(steady=True)
        sightings = {sighting.id: self._on_its_floor(sighting) for sighting in look.models}
        guessed = {gone.id for gone in look.vanished} & sightings.keys()
        for model in (model for model in referee.state.models if model.id in guessed):
            answered = self.seen.models.get(model.id) is None
            if answered or not model.on_table or referee.game.lifted(referee.state, model.id):
                del sightings[model.id]
        return sightings

    def _on_its_floor(self, sighting: ModelSighting) -> ModelSighting:
        is_new = sighting.first or sighting.id not in self.seen.models
        has_chore = sighting.id in self.seen.misplaced
        awaited = _DEPLOYED_WITHIN if is_new else BY_EYE if has_chore else None
        return self.floors.settled(sighting, awaited)

    def has_moved(self, model: Model, sighting: ModelSighting | None) -> bool:
        """Whether a model needs a ruling. One that has been put where it belongs does not."""
        at, last = sighting.at if sighting else None, self.seen.models.get(model.id)
        if sighting and sighting.floors:
            return True
        z = sighting.z if sighting else None
        level = z is None or abs(z - self.seen.heights.get(model.id, z)) < STOREY
        if level and (at == last or (at and last and math.dist(at, last) <= BUMP)):
            return False
        if (
            level
            and sighting
            and sighting.first
            and last
            and math.dist(sighting.at, last) <= BY_EYE
        ):
            self.seen.models[model.id] = at  # a camera that lost its memory has measured it anew
            return False
        has_chore = model.id in self.seen.misplaced
        first_sight = model.id not in self.seen.models and not has_chore
        if first_sight or not self._stands(model, at, z, BY_EYE if has_chore else BUMP):
            return True
        self.mark_seen(model.id, sighting)
        return False

    def mark_seen(self, model: str, seen: ModelSighting | None, chore: str | None = None) -> None:
        self.riders.forget(model)
        self.seen.models[model] = seen.at if seen else None
        self.seen.heights.pop(model, None)
        if seen and self._referee.game.table.true_heights:
            self.seen.heights[model] = seen.z
        self.seen.misplaced.pop(model, None)
        if chore is not None:
            self.seen.misplaced[model] = chore

    def note_rulings(self) -> None:
        """Give or take away the chores of the models that rulings have moved."""
        seen, before, self._compared = self.seen, self._compared, self._places()
        for model in self._referee.state.models:
            if model.id not in self._compared or before.get(model.id) == self._compared[model.id]:
                continue
            # One that is spared where it fell may have been put back there by eye.
            is_spared = before.get(model.id) == (model.at, model.z, False)
            within = BY_EYE if is_spared else BUMP
            if self._stands(model, seen.models.get(model.id), seen.heights.get(model.id), within):
                self.seen.misplaced.pop(model.id, None)
            else:
                self.seen.misplaced[model.id] = ""

    def _places(self) -> dict[str, object]:
        """Where the rules have each model, but for one whose move is waiting for dice."""
        waiting = self._referee.cursor.waiting
        return {
            model.id: (model.at, model.z, model.on_table)
            for model in self._referee.state.models
            if not (waiting and waiting.play.carried == model.id)
        }

    def _stands(self, model: Model, at: Point | None, z: float | None, within: float) -> bool:
        game, state = self._referee.game, self._referee.state
        return stands_at(game.table, model, at, within) and is_on_floor(game, state, model, z)
