"""A squad's move, whether it is tapped or the camera sees it."""

from itertools import pairwise

from pydantic import Field

from table.board.fields import Json, Point
from table.rules.duel.rounds import require_turn, require_unmoved
from table.rules.duel.routes import Route, route_to
from table.rules.duel.scene import DuelHearing, DuelScene, apart, cell_of, spend
from table.rules.engine.steps import CellKey, SpotStep
from table.rules.engine.words import cell_name, counted, listed
from table.rules.state import Model

MOST_PATH_CELLS = 500


class Move(SpotStep):
    path: tuple[CellKey, ...] = Field((), max_length=MOST_PATH_CELLS)


def move(hearing: DuelHearing, step: Move) -> Json:
    scene = hearing.scene
    model = scene.model(step.model)
    named = step.cell or step.to or not step.path
    end = scene.destination(model, step) if named else scene.in_cell(model, step.path[-1])
    require_turn(hearing, model)
    require_unmoved(hearing, model, "a squad moves once a round")
    hearing.draw(route=(model.at, end.at))
    if not scene.field.holds(cell_of(end)):
        hearing.refuse("off-board", f"{model.name} would be off the board.")
    if (other := scene.occupants.get(cell_of(end))) and other.id != model.id:
        hearing.refuse("no-room", f"{other.name} is standing there.")
    if end.cell == model.cell and not step.path:
        hearing.say(f"{model.name} stays where it is.")
        return {"steps": 0}
    route = (
        _stated(scene, model, end, step.path) if step.path else route_to(scene, model, cell_of(end))
    )
    if route is None:
        hearing.refuse("no-path", f"{model.name} has no way through to there.")
    else:
        hearing.draw(route=points(scene, model, route))
    steps = len(route) if route else apart(cell_of(model), cell_of(end))
    if steps > (most := scene.stat(model, "move")):
        hearing.refuse("too-far", f"That is {counted(steps, 'step')}; {model.name} has {most}.")
    arrive(hearing, end, steps)
    if foes := hearing.scene.engaged(end):
        hearing.say(f"It may attack {listed((foe.name for foe in foes), 'or')}.")
    elif scene.table.turns:
        spend(hearing, end, over=True)
        hearing.say("No enemy is next to it, so its turn ends.")
    return {"steps": steps}


def arrive(hearing: DuelHearing, end: Model, steps: int) -> None:
    hearing.put(end)
    spend(hearing, end, moved=True)
    verb = "flies" if hearing.scene.has(end, "flyer") else "moves"
    hearing.say(f"{end.name} {verb} {counted(steps, 'step')} to {cell_name(cell_of(end))}.")


def points(scene: DuelScene, model: Model, route: Route) -> tuple[Point, ...]:
    return model.at, *map(scene.field.centre, route)


def _stated(scene: DuelScene, model: Model, end: Model, path: Route) -> Route | None:
    start = cell_of(model)
    route = tuple(cell for last, cell in pairwise((start, *path, cell_of(end))) if cell != last)
    barred = () if scene.has(model, "flyer") else scene.occupants.keys() - {start}
    legal = all(
        apart(last, cell) == 1 and scene.field.holds(cell) and cell not in barred
        for last, cell in pairwise((start, *route))
    )
    return route if legal else None
