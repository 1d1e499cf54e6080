"""What a step would do, or what a model can reach and see, before anybody commits to it."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from table.board.fields import Frozen
from table.board.glow import Glow
from table.board.shapes import Outline
from table.game.camera.moves import model_in
from table.rules.game import Game
from table.rules.odds import Odds, odds
from table.rules.outcomes import Drawing
from table.rules.state import State
from table.rules.step_data import StepData


class Preview(Frozen):
    """A step's odds, or a model's reach and sight, for the player who asked."""

    odds: Odds | None = None
    reach: tuple[Outline, ...] = ()
    sight: dict[str, tuple[Outline, ...]] = Field(default_factory=dict)
    """Under "clear" and "obscured"."""


@dataclass(frozen=True)
class SharedPreview:
    """The part of a preview that every screen and the lights show."""

    drawing: Drawing | None = None
    side: str | None = None
    glows: tuple[Glow, ...] = ()


def preview(
    game: Game[Any], state: State, step: StepData | None, model: str | None
) -> tuple[SharedPreview, Preview]:
    if step is not None:
        chances = odds(game, state, step)
        side = next((m.side for m in state.models if m.id == step.model), None)
        return SharedPreview(chances.drawing, side), Preview(odds=chances)
    if model is None or not (chosen := model_in(state, model)).on_table:
        return SharedPreview(), Preview()
    reach = game.reach(state, model)
    glow = Glow(meaning="reach", outlines=reach, side=chosen.side)
    return SharedPreview(glows=(glow,) if reach else ()), Preview(
        reach=reach, sight=dict(game.in_sight(state, model))
    )
