"""Compares where the camera sees pieces with where the rules have them.

A difference that a player made becomes a step, or a question. One that a ruling made, or that
the rules refuse, becomes a chore, which lasts until the camera sees it done.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import BaseModel, JsonValue

from table.board.fields import Point
from table.board.sightings import Look, ModelSighting
from table.game.camera import moves
from table.game.camera.tolerances import BUMP, BY_EYE, TerrainPose, pose_of, stands_at
from table.game.referee.referee import Referee
from table.game.referee.wording import short_list
from table.game.storage.entries import Entry, Play
from table.game.storage.history import play_all
from table.game.storage.log import RulingRecord
from table.game.views.view import Question
from table.rules.engine.words import capital
from table.rules.state import Model, State
from table.rules.step_data import StepData

_NOTE = "sightings"


class SeenPieces(BaseModel):
    """Where each piece was last seen and ruled on. It is saved, so chores survive a restart."""

    models: dict[str, Point | None] = {}
    """None: off the board. A piece that the camera has never seen is left out."""
    terrain: dict[str, TerrainPose | None] = {}
    misplaced: dict[str, str] = {}
    """The models that have a chore, each with the refusal that caused it, if one did."""


@dataclass(frozen=True)
class OpenQuestion:
    """A question for the players, with what to do for each of its options."""

    question: Question
    answers: tuple[Callable[[], object], ...]


class Reconciler:
    """Turns each difference between the camera and the rules into a step, question or chore."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._look: Look | None = None
        self.open_questions: list[OpenQuestion] = []
        self.roll_back()
        self._was_not_watching = self._saved is not None

    def roll_back(self) -> None:
        """Go back to what is saved."""
        self._saved = self._referee.journal.note(_NOTE)
        self.seen = SeenPieces.model_validate_json(self._saved) if self._saved else SeenPieces()
        self._compared = self._referee.state

    def receive_look(self, look: Look) -> None:
        """While a hand is at work, a finished move counts, but nothing has left the board yet."""
        if look.located and look.steady:
            self._look = look
        elif look.located and self._look:
            models = {sighting.id: sighting for sighting in (*self._look.models, *look.models)}
            self._look = replace(self._look, models=tuple(models.values()))

    def follow(self) -> None:
        """Deal with all that differs. Called in every transaction, after the action itself."""
        self.open_questions = []
        self._note_rulings()
        if not self._referee.cursor.tracking:
            self._was_not_watching = True
        elif self._look:
            self._follow_look(self._look)
            self._note_rulings()
        note = self.seen.model_dump_json().encode()
        if note != self._saved and (self.seen.models or self.seen.terrain):
            self._referee.journal.write_note(_NOTE, note)
            self._saved = note

    def overrule(self, model: str) -> Entry:
        """Let a model stay where the camera sees it, whatever the rules say."""
        referee, name = self._referee, self._name(model)
        sighting = self._sighting(model)
        if sighting is None:
            return referee.play(Play(step=StepData(do="remove", model=model), lenient=True))
        found = moves.candidates(referee, sighting, referee.last.number, lenient=True)
        if found and found[0].state and found[0].own:
            return moves.accept(referee, model, found[0])
        return self._place([sighting], f"Overruled: {name} stays where it stands.")

    def dismiss(self, key: str) -> None:
        """Take a player's word that a chore is done."""
        kind, _, name = key.partition(":")
        if kind == "terrain":
            self.seen.terrain.pop(name, None)
        elif any(model.id == name for model in self._referee.state.models):
            self.seen.misplaced.pop(name, None)
            self.seen.models.setdefault(name, None)

    def _name(self, model: str) -> str:
        return moves.model_in(self._referee.state, model).name

    def _sighting(self, model: str) -> ModelSighting | None:
        return next((s for s in self._look.models if s.id == model), None) if self._look else None

    def _note_rulings(self) -> None:
        """Give or take away the chores of the models that rulings have moved."""
        state, table = self._referee.state, self._referee.game.table
        before = {model.id: (model.at, model.on_table) for model in self._compared.models}
        self._compared = state
        for model in state.models:
            if before.get(model.id) == (model.at, model.on_table):
                continue
            if stands_at(table, model, self.seen.models.get(model.id), BUMP):
                self.seen.misplaced.pop(model.id, None)
            else:
                self.seen.misplaced[model.id] = ""

    def _follow_look(self, look: Look) -> None:
        sightings = {sighting.id: sighting for sighting in look.models}
        moved = [
            model
            for model in self._referee.state.models
            if self._has_moved(model, sightings.get(model.id))
        ]
        # A move made while dice are wanted is ruled on after them.
        if self._referee.cursor.waiting:
            return
        self._follow_terrain(look)
        gone = [model for model in moved if model.id not in sightings]
        there = [sightings[model.id] for model in moved if model.id in sightings]
        if placed := [sighting for sighting in there if self._is_set_down(sighting.id)]:
            self._set_down(placed)
        there = [sighting for sighting in there if sighting not in placed]
        if self._was_not_watching and (there or gone):
            self._ask_about_unwatched_moves(there, gone)
            return
        self._was_not_watching = False
        for model in gone:
            self._lift(model)
        self._rule_on(there)

    def _has_moved(self, model: Model, sighting: ModelSighting | None) -> bool:
        """Whether a model needs a ruling. One that has been put where it belongs does not."""
        at, last = sighting.at if sighting else None, self.seen.models.get(model.id)
        if at == last or (at and last and math.dist(at, last) <= BUMP):
            return False
        has_chore = model.id in self.seen.misplaced
        first_sight = model.id not in self.seen.models and not has_chore
        table = self._referee.game.table
        if first_sight or not stands_at(table, model, at, BY_EYE if has_chore else BUMP):
            return True
        self._mark_seen(model.id, at)
        return False

    def _mark_seen(self, model: str, at: Point | None, chore: str | None = None) -> None:
        self.seen.models[model] = at
        self.seen.misplaced.pop(model, None)
        if chore is not None:
            self.seen.misplaced[model] = chore

    def _is_set_down(self, model: str) -> bool:
        """Whether a model is being deployed. The table file only says roughly where."""
        referee = self._referee
        known = model in self.seen.models or model in self.seen.misplaced
        alive = moves.model_in(referee.state, model).alive
        return alive and (not known or referee.game.turn(referee.state).deploying)

    def _set_down(self, sightings: Sequence[ModelSighting]) -> None:
        names = short_list([self._name(sighting.id) for sighting in sightings])
        self._place(sightings, f"The camera finds {names}.")

    def _place(self, sightings: Sequence[ModelSighting], text: str) -> Entry:
        referee = self._referee
        state = referee.state
        plays: list[Play] = []
        for sighting in sightings:
            steps = placing(referee, state, sighting)
            own = [Play(step=step, lenient=True) for step in steps]
            ruling = play_all(referee.game, state, own)[-1]
            self._mark_seen(sighting.id, sighting.at, None if ruling.ok else ruling.text)
            if ruling.ok:
                state, plays = ruling.state, plays + own
        ids = sorted(sighting.id for sighting in sightings)
        record = RulingRecord(do="place", ok=True, text=text, models=ids)
        return (
            referee.write(record)
            if state == referee.state
            else referee.record_state(record, state, plays)
        )

    def _lift(self, model: Model) -> None:
        referee = self._referee
        step = referee.game.lifted(referee.state, model.id) if model.on_table else None
        self._mark_seen(model.id, None, "")
        if step:
            referee.play(Play(step=step, carried=model.id, batch=referee.last.number))

    def _rule_on(self, sightings: Sequence[ModelSighting]) -> None:
        """Several models may have moved at once, one into the place that another left."""
        batch = self._referee.last.number
        left = list(sightings)
        while len(refused := [s for s in left if not self._try(s, batch, False)]) < len(left):
            left = refused
        for sighting in left:
            if not (self._referee.cursor.advisory and self._try(sighting, batch, True)):
                self._refuse(sighting, batch)

    def _try(self, sighting: ModelSighting, batch: int, lenient: bool) -> bool:
        found = moves.candidates(self._referee, sighting, batch, lenient)
        if not found:
            on_table = moves.model_in(self._referee.state, sighting.id).on_table
            self._mark_seen(sighting.id, sighting.at, None if on_table else "")
        elif len(found) > 1:
            name = self._name(sighting.id)
            question = Question(
                key=f"move:{sighting.id}",
                text=f"Which move did {name} make?",
                options=tuple(candidate.label for candidate in found),
                at=sighting.at,
            )
            answers = tuple(partial(self._accept, sighting, candidate) for candidate in found)
            self.open_questions.append(OpenQuestion(question, answers))
        elif found[0].state:
            self._accept(sighting, found[0])
        else:
            return False
        return True

    def _accept(self, sighting: ModelSighting, candidate: moves.MoveCandidate) -> None:
        self._mark_seen(sighting.id, sighting.at)
        moves.accept(self._referee, sighting.id, candidate)

    def _refuse(self, sighting: ModelSighting, batch: int) -> None:
        [candidate] = moves.candidates(self._referee, sighting, batch)
        assert candidate.refusal
        self._referee.record_ruling(candidate.refusal, candidate.own[len(candidate.rulings) - 1])
        self._mark_seen(sighting.id, sighting.at, candidate.refusal.text)

    def _ask_about_unwatched_moves(
        self, there: Sequence[ModelSighting], gone: Sequence[Model]
    ) -> None:
        places = {s.id: s.at for s in there} | dict.fromkeys(model.id for model in gone)
        names = capital(short_list([self._name(model) for model in places]))

        def rule() -> None:
            self._was_not_watching = False

        def put_back() -> None:
            for model, at in places.items():
                self._mark_seen(model, at, "")

        def leave() -> None:
            for model in gone:
                self._mark_seen(model.id, None)
                self._referee.play(Play(step=StepData(do="remove", model=model.id), lenient=True))
            self._place(there, f"{names}: left as found.")

        question = Question(
            key="looked-away",
            text=f"{names} moved while the table was not watching. What now?",
            options=("Rule on it as play", "We will put things back", "Leave it so, with no rules"),
        )
        self.open_questions.append(OpenQuestion(question, (rule, put_back, leave)))

    def _follow_terrain(self, look: Look) -> None:
        """Terrain is wherever the players put it."""
        poses = {s.id: TerrainPose(at=s.at, angle=s.angle) for s in look.terrain}
        for piece in self._referee.state.terrain:
            pose, last = poses.get(piece.id), self.seen.terrain.get(piece.id)
            if pose == last or (pose and last and pose.near(last)):
                continue
            ruled = pose_of(piece)
            self.seen.terrain[piece.id] = pose
            if pose and not piece.destroyed and not (ruled and pose.near(ruled)):
                step = {"terrain": piece.id, "to": _tidy(pose.at), "angle": round(pose.angle, 1)}
                self._referee.play(Play(step=StepData(do="place-terrain", **step)))


def placing(referee: Referee, state: State, sighting: ModelSighting) -> list[StepData]:
    """The steps that put a model just where it is seen, alive."""
    model, grid = moves.model_in(state, sighting.id), referee.game.table.board.grid
    step = StepData(do="place", model=model.id)
    if grid:
        column, row = grid.cell_at(sighting.at, model.cells)
        last_column, last_row = grid.columns - model.cells[0], grid.rows - model.cells[1]
        step |= {"cell": [max(0, min(column, last_column)), max(0, min(row, last_row))]}
    else:
        step |= {"to": _tidy(sighting.at)}
    if sighting.angle is not None:
        step |= {"angle": round(sighting.angle, 1)}
    revive = [] if model.alive else [StepData(do="set", model=model.id, alive=True)]
    on_top = play_all(referee.game, state, [Play(step=s, lenient=True) for s in [*revive, step]])
    if sighting.z < referee.game.card(on_top[-1].state, model.id).z / 2:
        step |= {"under": True}
    return [*revive, step]


def _tidy(at: Point) -> list[JsonValue]:
    return [round(at[0], 1), round(at[1], 1)]
