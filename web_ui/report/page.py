"""The report's page: the forces, the dice, and a map and an account of each turn."""

from collections.abc import Sequence
from datetime import datetime
from statistics import mean
from xml.etree.ElementTree import Element, tostring

from table.game.storage.log import LoggedRuling
from table.game.views.replay import Replay
from table.game.views.view import GameView, ModelView
from table.rules.engine.words import capital
from table.rules.outcomes import Drawing
from web_ui.report.chapters import Chapter, chapters
from web_ui.report.luck import Luck, dice_luck
from web_ui.report.maps import token, turn_map
from web_ui.report.markup import tag
from web_ui.routes.pages import LIGHT_COLOURS, STATIC

_STYLES = ("base.css", "board.css", "report.css")
_MOST_BARS = 20
_USUAL_PERCENT = 25
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def battle_report(replay: Replay) -> str:
    view, rulings = replay.view(), replay.rulings()
    styles = "".join((STATIC / "styles" / name).read_text("utf-8") for name in _STYLES)
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", f"{view.name}: battle report"),
        tag("style", LIGHT_COLOURS + styles),
    ]
    luck = [_luck(each) for each in dice_luck(rulings)]
    body = [
        _heading(view, rulings),
        tag("h2", "The forces"),
        tag("div.pair", (_force(view, side.id) for side in view.sides)),
        tag("h2", "Dice luck"),
        tag("div.pair", luck or [tag("p", "No dice were rolled.")]),
        *(_chapter(replay.view(one.number), one) for one in chapters(replay)),
    ]
    page = [tag("head", head), tag("body", [tag("main", body)])]
    html = tag("html", page, lang="en", data_theme="light")
    return "<!doctype html>\n" + tostring(html, encoding="unicode", method="html")


def _heading(view: GameView, rulings: Sequence[LoggedRuling]) -> Element:
    day = f", {datetime.fromtimestamp(rulings[0].time):%d %B %Y}" if rulings else ""
    result = capital(view.turn.text) if view.turn.over else f"Unfinished. {view.turn.text}"
    lines = [tag("p.quiet", f"Battle report{day}"), tag("h1", view.name), tag("p.result", result)]
    return tag("header", lines)


def _force(view: GameView, side: str) -> Element:
    models = [model for model in view.models if model.side == side]
    title = f"{capital(side)}: {sum(model.alive for model in models)} of {len(models)} standing"
    return tag("section", [tag("h3", title), tag("ul", (_model(view, one) for one in models))])


def _model(view: GameView, model: ModelView) -> Element:
    left = "".join(f"{meter.name} {meter.value:g}" for meter in model.meters[:1])
    badge = tag("svg", [token(view, model)], viewBox="-1.2 -1.2 2.4 2.4", aria_hidden="true")
    fate = tag("span.quiet", left if model.alive else "fallen")
    return tag("li", [badge, tag("span", capital(model.name)), fate])


def _luck(luck: Luck) -> Element:
    share = max(round(min(luck.higher_than, 1 - luck.higher_than) * 100), 1)
    way = "high" if luck.higher_than >= 0.5 else "low"
    verdict = f"Rolled {way}" if share < _USUAL_PERCENT else "About average"
    parts = [
        tag("h3", capital(luck.side or "anybody's dice")),
        tag("p", f"{verdict}: fair dice roll {way}er in about {share} % of games."),
    ]
    for sides, faces in luck.faces.items():
        told = f"{len(faces)} × d{sides}: average {mean(faces):.2f}, expected {(sides + 1) / 2:g}."
        parts.append(tag("p.quiet", told))
        if sides <= _MOST_BARS:
            parts.append(_bars([faces.count(face + 1) for face in range(sides)]))
    return tag("section", parts)


def _bars(counts: Sequence[int]) -> Element:
    bars = (
        tag(
            "div",
            [tag("span.quiet", f"{count}×" if count else ""), tag("i"), tag("b", str(face))],
            style=f"--share:{count / max(counts):.2f}",
        )
        for face, count in enumerate(counts, 1)
    )
    return tag("div.bars", bars)


def _chapter(view: GameView, chapter: Chapter) -> Element:
    drawings = [ruling.drawing for ruling in chapter.rulings]
    # A unit's move has a route for each model, and its drawing has only the last.
    routes = (one for told in chapter.rulings for one in getattr(told, "routes", ())[:-1])
    drawings += [Drawing(route=route) for route in routes]
    picture = turn_map(view, drawings, f"Map: {chapter.title}")
    account = tag("ol", (tag("li", ruling.text) for ruling in chapter.rulings))
    return tag("article", [tag("h2", chapter.title), tag("div.pair", [picture, account])])
