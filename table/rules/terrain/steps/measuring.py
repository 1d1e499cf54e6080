"""Questions that change nothing: the ruler, sight and templates."""

from typing import Annotated, Literal

import shapely
from pydantic import Field

from table.board.fields import Angle, Folded, Json, Place, Size
from table.rules.engine.steps import BadStep, PairStep, Step
from table.rules.engine.words import counted, listed
from table.rules.state import Model
from table.rules.terrain import templates
from table.rules.terrain.bases import PlacedBase
from table.rules.terrain.scene import AnyScene, TerrainHearing
from table.rules.terrain.sight import Sight, sight
from table.rules.terrain.survey import cells_apart

CLOSE_CALL = "The sight line is a close call, so the players have the last word."


class LayTemplate(Step):
    shape: Annotated[Literal["circle", "square", "line", "cone"], Folded]
    at: Place
    radius: Size | None = None
    size: Size | None = None
    angle: Angle = 0.0
    to: Place | None = None
    width: Size | None = None
    spread: Annotated[float, Field(gt=0, le=360)] | None = None


def distance(hearing: TerrainHearing, step: PairStep) -> Json:
    scene = hearing.scene
    model, target = scene.model(step.model), scene.model(step.target)
    bases = PlacedBase.of(model), PlacedBase.of(target)
    gap = bases[0].gap(bases[1])
    facts: Json = {"distance": round(gap, 2)}
    told = scene.length(gap)
    if scene.grid:
        facts["cells"] = cells_apart(model, target)
        told = f"{counted(facts['cells'], 'cell')}, or {told},"
    rims = [base.core.buffer(base.radius) for base in bases]
    hearing.draw(line=tuple(shapely.shortest_line(*rims).coords))
    hearing.say(f"{model.name} is {told} from {target.name}.")
    return facts


def look_along(hearing: TerrainHearing, viewer: Model, target: Model) -> Sight:
    """The sight between two models, with its line drawn."""
    seen = sight(hearing.scene.ground, hearing.scene.state.models, viewer, target)
    hearing.draw(line=seen.line, verdict=seen.verdict, culprits=seen.culprits)
    return seen


def name_of(scene: AnyScene, thing: str) -> str:
    """Of a terrain piece or a model."""
    feature = scene.ground.by_id.get(thing)
    return f"the {feature.name}" if feature else scene.models[thing].name


def sight_told(scene: AnyScene, viewer: Model, target: str, seen: Sight) -> str:
    culprits = dict.fromkeys(name_of(scene, one) for one in seen.culprits)
    by = f" by {listed(culprits)}" if culprits else ""
    if seen.verdict == "clear":
        told = f"{viewer.name} sees {target} clearly."
    elif seen.verdict == "obscured":
        told = f"{viewer.name} sees {target}, obscured{by}."
    else:
        told = f"{viewer.name} cannot see {target}: sight is blocked{by}."
    return f"{told} {CLOSE_CALL}" if seen.close else told


def sight_line(hearing: TerrainHearing, step: PairStep) -> Json:
    viewer, target = hearing.scene.model(step.model), hearing.scene.model(step.target)
    seen = look_along(hearing, viewer, target)
    hearing.say(sight_told(hearing.scene, viewer, target.name, seen))
    return {"verdict": seen.verdict, "close": seen.close}


def template(hearing: TerrainHearing, step: LayTemplate) -> Json:
    laid = _laid(step)
    covered = sorted(filter(laid.covers, hearing.scene.on_table), key=lambda model: model.id)
    ids = [model.id for model in covered]
    hearing.draw(area=(laid.outline,), struck=ids)
    hearing.say(f"The {step.shape} covers {listed(model.name for model in covered)}.")
    return {"covers": ids}


def _laid(step: LayTemplate) -> templates.Template:
    if step.shape == "cone" and step.to == step.at:
        raise BadStep("a cone points somewhere; make `to` differ from `at`", "to")
    match step.shape:
        case "circle" if step.radius:
            return templates.circle(step.at, step.radius)
        case "square" if step.size:
            return templates.square(step.at, step.size, step.angle)
        case "line" if step.to and step.width:
            return templates.line(step.at, step.to, step.width)
        case "cone" if step.to and step.spread:
            return templates.cone(step.at, step.to, step.spread)
    needs = {"circle": "`radius`", "square": "`size`", "line": "`to` and `width`"}
    raise BadStep(f"a {step.shape} needs {needs.get(step.shape, '`to` and `spread`')}", "shape")
