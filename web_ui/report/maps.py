"""The board at the end of a turn, with that turn's moves, areas and blows."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from table.board.fields import Point
from table.board.shapes import Outline, base_radius
from table.game.views.view import GameView, ModelView
from table.rules.offers import Objective
from table.rules.outcomes import Drawing
from web_ui.report.markup import tag

_SMALLEST_TOKEN = 2.0
"""In hundredths of the board."""
_STAR = "M0-1 .29-.4.95-.31.48.15.59.81 0 .5-.59.81-.48.15-.95-.31-.29-.4Z"


def turn_map(view: GameView, drawings: Sequence[Drawing], title: str) -> Element:
    width, depth = view.board.size
    unit = max(width, depth) / 100
    hurt = {name for drawing in drawings for name in (*drawing.hurt, *drawing.fallen)}
    parts = [
        tag("rect.mat", y=-depth, width=width, height=depth),
        *_terrain(view, unit),
        *(mark for drawing in drawings for mark in _marks(drawing)),
        *(_star(objective, unit) for objective in view.objectives),
    ]
    for model in view.models:
        if model.at and (model.on_table or model.id in hurt):
            radius = max(base_radius(model.base), unit * _SMALLEST_TOKEN)
            x, y = model.at
            blow = [tag("circle.blow", r=1.4)] * (model.id in hurt)
            place = f"translate({x:.1f} {-y:.1f}) scale({radius:.1f})"
            parts.append(tag("g", [*blow, token(view, model)], transform=place))
    frame = f"0 {-depth} {width} {depth}"
    return tag("svg.map", parts, viewBox=frame, role="img", aria_label=title, style=f"--u:{unit}px")


def token(view: GameView, model: ModelView) -> Element:
    """A model's number in the roster, on its side's colour and shape, with a radius of 1."""
    index, side = next((n, side) for n, side in enumerate(view.sides) if side.id == model.side)
    number = [each.id for each in view.models].index(model.id) + 1
    rounding = 0.25 if index % 2 else 1
    parts = [
        tag("title", model.name),
        tag("rect", x=-1, y=-1, width=2, height=2, rx=rounding, stroke=side.colour),
        tag("text", str(number), transform="scale(.055)"),
    ]
    return tag("g.counter" if model.alive else "g.counter.slain", parts)


def _star(objective: Objective, unit: float) -> Element:
    """Wider than a token, so that it shows round whoever carries it."""
    x, y = objective.at
    place = f"translate({x:.1f} {-y:.1f}) scale({unit * _SMALLEST_TOKEN * 2:.1f})"
    return tag("path.prize", [tag("title", objective.name)], d=_STAR, transform=place)


def _terrain(view: GameView, unit: float) -> Iterator[Element]:
    pieces = sorted((p for p in view.terrain if p.door != "open"), key=lambda piece: piece.height)
    for piece in pieces:
        yield tag("g.terrain", [tag("path.top", d=_area([piece.outline]))], data_kind=piece.kind)
    for piece in (piece for piece in pieces if not (piece.drawn and piece.kind == "wall")):
        top = min(max(y for _, y in piece.outline) + 2 * unit, view.board.size[1] - 2 * unit)
        yield tag("text.label.place", piece.name, x=piece.at[0], y=-top, text_anchor="middle")


def _marks(drawing: Drawing) -> Iterator[Element]:
    if drawing.area:
        yield tag("path.glow.area", d=_area(drawing.area))
    if drawing.route:
        yield tag("path.route", d=_trace(drawing.route))
    if drawing.line:
        yield tag(f"path.sight-line.{drawing.verdict or 'clear'}", d=_trace(drawing.line))


def _trace(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {-y:.1f}" for x, y in points)


def _area(outlines: Iterable[Outline]) -> str:
    return "".join(f"{_trace(outline)}Z" for outline in outlines)
