"""Ways to make a rendered game harder, or just different."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from games import DEPLOYED, Game, Row, cold

from calibration.camera import Array

Variation = Callable[[Game], Game]


def filtered(develop: Callable[[Array], Array]) -> Variation:
    return lambda game: replace(game, develop=lambda image: develop(game.develop(image)))


def scaled(factor: float) -> Variation:
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return filtered(lambda image: cv2.resize(image, None, None, factor, factor, method))


def toned(gamma: float = 1.0, gains: Sequence[float] = (1, 1, 1)) -> Variation:
    curve = (np.linspace(0, 1, 256)[:, None] ** gamma * gains * 255).clip(0, 255)
    return filtered(lambda image: cv2.LUT(image, curve.round().astype(np.uint8)[None]))


def _noisy(image: Array) -> Array:
    noise = np.random.default_rng(int(image.sum())).standard_normal(image.shape, np.float32)
    return cv2.add(image, 7 * noise, dtype=cv2.CV_8U)


def _compressed(image: Array) -> Array:
    data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 35])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def _turned(image: Array) -> Array:
    """By 20 degrees, on a square canvas that loses none of the board."""
    height, width = image.shape[:2]
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 20, 1)
    turn[1, 2] += (width - height) / 2
    return cv2.warpAffine(image, turn, (width, width), flags=cv2.INTER_CUBIC)


def _hunting(image: Array) -> Array:
    """Another focus, exposure and white balance in every picture."""
    chance = np.random.default_rng(int(image.sum()))
    gains = chance.uniform(0.7, 1.25) * chance.uniform(0.93, 1.07, 3)
    return cv2.transform(cv2.GaussianBlur(image, (0, 0), chance.uniform(0.1, 1.3)), np.diag(gains))


def _shadowed(image: Array) -> Array:
    """A player's soft shadow, somewhere else in every picture."""
    chance = np.random.default_rng(int(image.sum()))
    shade = np.ones((108, 192, 3), np.float32)
    centre = chance.integers((50, 0), (140, 108)).tolist()
    cv2.ellipse(shade, centre, (45, 20), chance.uniform(0, 180), 0, 360, (0.62, 0.58, 0.55), -1)
    shade = cv2.resize(cv2.GaussianBlur(shade, (0, 0), 1.5), image.shape[1::-1])
    return cv2.multiply(image, shade, dtype=cv2.CV_8U)


def _shaken(image: Array) -> Array:
    """A camera on a springy arm."""
    shift = np.random.default_rng(int(image.sum())).normal(0, 1.0, (2, 1))
    return cv2.warpAffine(image, np.hstack([np.eye(2), shift]), image.shape[1::-1])


def _with_table(game: Game, **changes: Any) -> Game:
    return replace(game, table=game.table.model_copy(update=changes))


def _mismeasured(game: Game) -> Game:
    """Each anchor 2 mm from where the file says, and a degree or so askew."""
    chance = np.random.default_rng(len(game.truth))
    anchors = []
    for anchor in game.table.anchor:
        way = chance.uniform(0, 2 * np.pi)
        at = anchor.at[0] + 2 * np.cos(way), anchor.at[1] + 2 * np.sin(way)
        anchors.append(
            anchor.model_copy(update={"at": at, "angle": anchor.angle + chance.normal()})
        )
    return _with_table(game, anchor=tuple(anchors))


def _misprinted(game: Game) -> Game:
    """The anchors came out of the printer 4 % small."""
    anchors = [a.model_copy(update={"size": a.size / 0.96}) for a in game.table.anchor]
    return _with_table(game, anchor=tuple(anchors))


def _cornered(game: Game) -> Game:
    """No anchors, and the board's corners clicked to the nearest pixel."""
    pose = json.loads((game.folder / "camera.json").read_text())["poses"][0]
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]) * (*game.table.board.size, 0)
    parts = (np.array(pose[key], float) for key in ("rvec", "tvec", "matrix", "distortion"))
    pixels = cv2.projectPoints(corners.astype(float), *parts)[0].reshape(4, 2).round().tolist()
    camera = game.table.camera.model_copy(update={"corners": tuple(map(tuple, pixels))})
    return _with_table(game, anchor=(), camera=camera)


def _misjudged(game: Game) -> Game:
    """Heights guessed a quarter out, and bases a millimetre."""
    models = []
    for model in game.table.model:
        sign = (-1) ** len(model.id)
        base = model.base if isinstance(model.base, tuple) else model.base + sign
        models.append(model.model_copy(update={"height": model.height * 1.25**sign, "base": base}))
    return _with_table(game, model=tuple(models))


def _with_height(factor: float) -> Variation:
    """On top of the 1 to 2 % by which the games' own files are out."""

    def vary(game: Game) -> Game:
        camera = game.table.camera
        height = camera.height and camera.height * factor
        return _with_table(game, camera=camera.model_copy(update={"height": height}))

    return vary


def _mistapped(game: Game) -> Game:
    """Every model's `at` is a full 10 mm from where it is deployed."""
    return _tapped(game, game.truth[DEPLOYED], 10)


def _tapped(game: Game, row: Row, off: float) -> Game:
    places = {model["id"]: model["at"] for model in row["models"]}
    models = []
    for turn, model in enumerate(game.table.model):
        at = places.get(model.id)
        tap = at and (at[0] + off * np.cos(turn * 2.4), at[1] + off * np.sin(turn * 2.4))
        models.append(model.model_copy(update={"at": tap}))
    return _with_table(game, model=tuple(models))


def _dropped(game: Game) -> Game:
    """Every third picture of play is lost, so that events come two at a time."""
    kept = [row for row in game.truth if row["frame"] <= DEPLOYED or row["frame"] % 3]
    return replace(game, truth=tuple(kept))


def _started_at(game: Game, play: Sequence[Row]) -> Game:
    """A cold start at the first of these pictures, with its places tapped in 6 mm out."""
    return cold(replace(_tapped(game, play[0], 6), truth=(*game.truth[:DEPLOYED], *play)))


def _reversed(game: Game) -> Game:
    return _started_at(game, game.truth[: DEPLOYED - 1 : -1])


def _joined(share: float) -> Variation:
    def vary(game: Game) -> Game:
        play = game.truth[int(len(game.truth) * share) :]
        return _started_at(game, play if play[0]["steady"] else play[1:])

    return vary


def _cheap_camera(game: Game) -> Game:
    for variation in (scaled(2 / 3), toned(1.2, (0.8, 0.9, 1)), filtered(_noisy), cold):
        game = variation(game)
    return game


VARIATIONS: dict[str, Variation] = {
    "as rendered": lambda game: game,
    "cold start": cold,
    "resumed": lambda game: replace(game, resumed=True),
    "720p": scaled(2 / 3),
    "4K": scaled(2),
    "blurred": filtered(lambda image: cv2.GaussianBlur(image, (0, 0), 1.3)),
    "noisy": filtered(_noisy),
    "dark": toned(1.5, (0.7, 0.7, 0.7)),
    "washed out": toned(0.6, (1.15, 1.15, 1.15)),
    "colour cast": toned(gains=(0.6, 0.95, 1.25)),
    "JPEG 35": filtered(_compressed),
    "turned": filtered(_turned),
    "mirrored": filtered(lambda image: cv2.flip(image, 1)),
    "hunting": filtered(_hunting),
    "shadows": filtered(_shadowed),
    "shaken": filtered(_shaken),
    "anchors 2 mm out": _mismeasured,
    "anchors printed small": _misprinted,
    "height 2 % more": _with_height(1.02),
    "height 2 % less": _with_height(0.98),
    "taps 10 mm out": _mistapped,
    "taps 10 mm out, cold": lambda game: cold(_mistapped(game)),
    "corners": _cornered,
    "sizes misjudged": _misjudged,
    "dropped pictures": _dropped,
    "reversed": _reversed,
    "joined early": _joined(1 / 3),
    "joined late": _joined(2 / 3),
    "cheap camera, cold": _cheap_camera,
}
