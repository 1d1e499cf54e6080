"""Players at the virtual table. They move miniatures, throw dice, read the screen and tap it."""

import time
from collections.abc import Iterable, Mapping, Sequence

from table.board.fields import Json, Point
from table.board.pieces import ModelEntry
from table.game.live_table import LiveTable
from table.game.views.view import Chore
from table.rules.step_data import StepData
from table.virtual.camera import VirtualCamera
from table.virtual.hub import VirtualHub
from table.virtual.tabletop import Tabletop

_SETTLE = 0.9
_HAND_FRAMES = 4
_DIE_ARRIVES_WITHIN = 30.0


class Players:
    """Does at the virtual table what people would do at a real one."""

    def __init__(
        self, live: LiveTable, tabletop: Tabletop, camera: VirtualCamera, hub: VirtualHub
    ) -> None:
        self.live, self.tabletop = live, tabletop
        self._camera, self._hub = camera, hub

    def wait(self, seconds: float) -> None:
        self._camera.film(seconds)

    def set_up(self) -> None:
        """Lay out the terrain and the models as the screen shows them."""
        view = self.live.view(offers=False)
        self.wait(_SETTLE)
        for piece in view.terrain:
            self.tabletop.put_terrain(piece.id, piece.at, piece.angle)
        self.wait(_SETTLE)
        for model in view.models:
            if model.on_table:
                self._put(model.id, model.at)
        self.wait(_SETTLE)

    def carry(self, places: Mapping[str, Point | None]) -> None:
        """Move models in one reach over the board. None takes a model off it."""
        for model, to in places.items():
            start = self.tabletop.where(model)
            self._sweep(start or to, start or to)
            self.tabletop.take(model)
            self._sweep(start or to, to or start)
            self._put(model, to)
        self._withdraw()

    def tap(self, step: Json, faces: Iterable[int] = ()) -> None:
        """On the page of the side whose model it is."""
        models = self.live.view(offers=False).models
        side = next((model.side for model in models if model.id == step.get("model")), None)
        self.live.act(StepData(step), side)
        self.throw(faces)

    def throw(self, faces: Iterable[int]) -> None:
        """Throw the dice that the screen asks for, and have them show these faces."""
        for face in faces:
            view = self.live.view(offers=False)
            if view.asked is None:
                return
            die = next(die for die in view.asked.dice if die.face is None)
            self.wait(_SETTLE)
            self._hub.roll(die.sides, face, f"{die.side or 'table'}-d{die.sides}")
            deadline = time.monotonic() + _DIE_ARRIVES_WITHIN
            while self.live.view(offers=False).number == view.number:
                if time.monotonic() > deadline:
                    raise TimeoutError("a die was thrown and the table never heard of it")
                self._camera.film()

    def throw_in_tray(self, faces: Sequence[int]) -> None:
        """Pick up the pip dice, shake them, and throw these."""
        for lying in ((), faces):
            self.tabletop.throw(lying)
            self.wait(_SETTLE)

    def do_chores(self) -> None:
        """One at a time, and first those that make room. Doing one may bring on the next."""
        tried: list[Chore] = []
        while left := [
            chore for chore in self.live.view(offers=False).chores if chore not in tried
        ]:
            chore = min(left, key=lambda chore: bool(chore.belongs))
            tried.append(chore)
            self.wait(_SETTLE)
            self._do(chore)

    def _do(self, chore: Chore) -> None:
        if chore.model:
            self.carry({chore.model: chore.belongs})
            return
        name = chore.key.removeprefix("terrain:")
        self._sweep(chore.stands or chore.belongs, chore.belongs or chore.stands)
        self.tabletop.take_terrain(name)
        for piece in self.live.view(offers=False).terrain:
            if piece.id == name:
                self.tabletop.put_terrain(name, piece.at, piece.angle)
        self._withdraw()

    def _put(self, name: str, at: Point | None) -> None:
        if at:
            model = next(model for model in self.live.view(offers=False).models if model.id == name)
            looks = model.model_dump(include={"id", "side", "base", "height"})
            self.tabletop.put(ModelEntry.model_validate(looks), at, model.angle)

    def _sweep(self, start: Point | None, end: Point | None) -> None:
        if start and end:
            for frame in range(1, _HAND_FRAMES + 1):
                share = frame / _HAND_FRAMES
                x, y = (a + (b - a) * share for a, b in zip(start, end, strict=True))
                self.tabletop.reach((x, y))
                self._camera.film()

    def _withdraw(self) -> None:
        self.tabletop.reach(None)
        self.wait(_SETTLE)
