"""What the guide's page is sent. Lengths are millimetres, and a picture's points are pixels."""

from typing import Literal

from pydantic import ConfigDict

from table.board.fields import Cell, Frozen, Point
from table.board.pieces import Anchor
from table.board.shapes import Base
from table.board.table_file import BoardEntry
from table.devices.hardware import DeviceStatus, Throw
from table.game.views.view import SideView, TerrainView
from table.setup.guide.sketch import Sketch


class _Shown(Frozen):
    """A part of a view. A camera that is badly placed can put a point at infinity."""

    model_config = ConfigDict(allow_inf_nan=True)


class UnfinishedGame(_Shown):
    """A saved game that can be continued."""

    path: str
    name: str
    turn: str
    played: str
    table: str | None


class TableSummary(_Shown):
    """A table file that can be played on again."""

    path: str
    name: str
    rules: str
    board: BoardEntry
    models: int


class HomeView(_Shown):
    """The guide's first page, shown while no table is open."""

    games: list[UnfinishedGame]
    tables: list[TableSummary]
    trouble: str | None


class DraftFile(_Shown):
    """Where the draft is saved, or will be."""

    path: str
    exists: bool
    unsaved: bool
    can_undo: bool


class DraftBoard(BoardEntry):
    """The board, with the margin that its picture shows around it."""

    margin: float


class DraftCamera(_Shown):
    """The camera that is in use, and where its lens is once it has found the board."""

    source: str
    live: bool
    size: Cell | None
    turns: int
    ended: bool
    height: float | None
    lens: tuple[float, float, float] | None


class CameraChoice(_Shown):
    """A webcam that is plugged in."""

    source: str
    name: str


class DraftPiece(_Shown):
    """A piece of terrain, with the height of what it stands on."""

    sketch: Sketch
    floor: float
    on_board: bool


class DraftModel(_Shown):
    """A model, with its place if it has one."""

    id: str
    name: str | None
    side: str
    base: Base
    height: float
    angle: float
    cells: Cell
    profile: str | None
    stats: dict[str, int | float | tuple[int | float, ...]]
    """In the duel, a stat has a value for each rank."""
    at: Point | None
    z: float
    tab: bool
    portrait: str | None


class DraftOverview(_Shown):
    """What every step shows of the table that is being set up."""

    file: DraftFile
    evening: Literal["continue", "rematch", "start"] | None
    name: str | None
    rules: str
    board: DraftBoard
    camera: DraftCamera | None
    cameras: list[CameraChoice]
    camera_trouble: str | None
    sides: list[SideView]
    terrain: list[DraftPiece]
    drawn: list[TerrainView]
    models: list[DraftModel]


class RulesChoice(_Shown):
    """A game that can be picked."""

    id: str
    about: str


class RuleSwitch(_Shown):
    """One of a game's options that is either on or off."""

    key: str
    about: str
    on: bool


class RulesSummary(_Shown):
    """What the picked game allows, and its usual board."""

    size: Point
    grid_optional: bool
    terrain: bool
    options: list[RuleSwitch]


class ScenarioChoice(_Shown):
    """A scenario that can be picked, and whether it brings terrain and rules of its own."""

    id: str
    name: str
    about: str
    terrain: bool
    rules: bool


class ScenarioSpot(_Shown):
    """A place that the scenario names, such as where a treasure lies."""

    id: str
    name: str
    at: Point


class ScenarioView(_Shown):
    """The game and its scenario, which several steps show."""

    games: list[RulesChoice]
    game: RulesSummary
    scenario: str | None
    scenarios: list[ScenarioChoice]
    spots: list[ScenarioSpot]


class PixelCount(_Shown):
    """How many pixels wide a thing is in the camera's picture, and how many it needs."""

    pixels: int
    needed: int


class BasePixels(PixelCount):
    """The pixels across a miniature's base of this size."""

    base: float


class BoardStepView(ScenarioView):
    """Step 1: the board, the camera and the game."""

    sharpness: BasePixels | None


class MarkersStepView(_Shown):
    """Step 2: where the anchors go."""

    plan: tuple[Anchor, ...]


class SeenMarker(_Shown):
    """A printed marker that the camera sees."""

    id: int
    outline: list[Point]


class BoardFit(_Shown):
    """How well the camera has found the board, as lines to draw over its picture."""

    corners: list[Point] | None
    anchors: list[SeenMarker]
    missing: list[int]
    anchored: bool
    lines: list[list[Point]]
    faults: dict[str, float]
    """Any of `glare`, `blur`, `size` and `height`, each with its measure."""
    advice: list[str]


class AnchorsStepView(_Shown):
    """Step 3: the anchors. There is no fit until there is a picture."""

    fit: BoardFit | None


class SeenTag(SeenMarker):
    """A marker on the board, and whether a new piece may take it."""

    free: bool


class TerrainStepView(ScenarioView):
    """Step 4: the tags in sight, and the library's pieces."""

    tags: list[SeenTag]
    library: list[DraftPiece]
    library_trouble: str | None


class ForceChoice(_Shown):
    """A force that can be picked: the game's own, or one that was saved."""

    id: str
    name: str
    saved: bool


class ProfileChoice(_Shown):
    """A kind of model that can be added."""

    id: str
    name: str
    base: Base
    height: float


class ModelsStepView(_Shown):
    """Step 5: forces and profiles, and the model whose miniature the camera is waiting for."""

    forces: list[ForceChoice]
    library_trouble: str | None
    profiles: list[ProfileChoice]
    awaited: str | None


class PortChoice(_Shown):
    """A serial port of this computer."""

    port: str
    name: str


class DraftDevice(_Shown):
    """A light or a port for dice that the draft has."""

    kind: Literal["dice", "hub", "adalight", "ddp"]
    where: str
    leds: int


class DieOwner(_Shown):
    """The side that a smart die rolls for."""

    die: str
    side: str | None


class TrialView(_Shown):
    """The devices that are being tried, and their latest throws."""

    devices: list[DeviceStatus]
    throws: list[Throw]


class DevicesStepView(_Shown):
    """Step 6: the dice tray, smart dice and lights."""

    tray: list[Point] | None
    die_pixels: PixelCount | None
    ports: list[PortChoice]
    devices: list[DraftDevice]
    bluetooth: bool
    owners: list[DieOwner]
    trial: TrialView | None
