"""What a step would do, or what a model can reach and see, before anybody commits to it."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from table.board.fields import Frozen
from table.board.glow import Glow
from table.board.shapes import Outline
from table.game.camera.moves import model_in
from table.game.views.consequences import Consequences
from table.game.views.glows import reach_glow
from table.rules.game import Game
from table.rules.odds import Odds, odds
from table.rules.outcomes import Drawing
from table.rules.state import State
from table.rules.step_data import StepData


class Preview(Frozen):
    """A step's odds, a model's reach and sight, or what a correction would do."""

    odds: Odds | None = None
    reach: tuple[Outline, ...] = ()
    sight: dict[str, tuple[Outline, ...]] = Field(default_factory=dict)
    """Under "clear" and "obscured"."""
    correction: Consequences | None = None


@dataclass(frozen=True)
class SharedPreview:
    """The part of a preview that every screen and the lights show."""

    drawing: Drawing | None = None
    side: str | None = None
    glows: tuple[Glow, ...] = ()


def preview(
    game: Game[Any], state: State, step: StepData | None, model: str | None, *, sight: bool
) -> tuple[SharedPreview, Preview]:
    if step is not None:
        chances = odds(game, state, step)
        return SharedPreview(chances.drawing, _side_of(game, state, step)), Preview(odds=chances)
    if model is None or not (chosen := model_in(state, model)).on_table:
        return SharedPreview(), Preview()
    glow = reach_glow(game, state, model, chosen.side)
    seen = dict(game.in_sight(state, model)) if sight else {}
    shared = SharedPreview(glows=(glow,) if glow.outlines else ())
    return shared, Preview(reach=glow.outlines, sight=seen)


def _side_of(game: Game[Any], state: State, step: StepData) -> str | None:
    if step.model is None and "unit" in step:
        return next((unit.side for unit in game.units(state) if unit.id == step["unit"]), None)
    return next((model.side for model in state.models if model.id == step.model), None)
