"""The three answers to a step: a ruling, dice to roll first, or a choice to make first."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeAlias, TypedDict, TypeVar

from pydantic import JsonValue

from table.board.fields import Frozen, Json, Point
from table.board.parts import Prism
from table.board.shapes import Outline
from table.rules.state import State

S_co = TypeVar("S_co", bound=State, covariant=True)

Point3: TypeAlias = tuple[float, float, float]
"""A point on the board, and its height above the board."""


class Die(Frozen):
    """A die that the rules want. Its faces run from 1 to `sides`."""

    sides: int
    why: str
    """Ends the sentence "Red rolls a d6 …": "for the archer's resistance"."""
    side: str | None = None
    """Who rolls it. None: anybody."""
    model: str | None = None
    hidden: bool = False
    """The table rolls it unseen, as for a blind draw. Hidden dice are asked for by themselves."""
    from_zero: bool = False
    """Its face `sides` is printed 0, and counts 0."""


class Roll(Die):
    """A die that has been rolled."""

    face: int


class SightDrawing(Frozen):
    """A sight ruling under true heights."""

    viewer: str
    target: str
    eye: Point3
    """The viewer's best eye."""
    line: tuple[Point3, Point3]
    """An open line if there is one, and otherwise from the eye to the target's middle."""
    stop: Point3 | None = None
    """Where a line that is not open first meets a solid."""
    share: float
    body: Prism
    """The target as it stood."""
    hiders: tuple[str, ...] = ()
    """The models that hide some of the target from that eye."""
    screens: tuple[str, ...] = ()
    """The pieces that screen some of it from that eye."""


class TemplateDrawing(Frozen):
    """A template under true heights. The drawing's `area` is its outline from above."""

    shape: Literal["sphere", "cone", "line", "circle", "square"]
    origin: Point3
    end: Point3 | None = None
    """Of a cone's or a beam's axis."""
    radius: float | None = None
    """Of a sphere, a beam or a round column. For a cone, its length."""
    spread: float | None = None
    """A cone's whole angle, in degrees."""
    bottom: float | None = None
    top: float | None = None
    """A column's ends. It has no top if it has no limit."""
    through: bool = False


class Drawing(Frozen):
    """What a referee would point at while giving a ruling."""

    route: tuple[Point, ...] = ()
    area: tuple[Outline, ...] = ()
    line: tuple[Point, Point] | None = None
    verdict: str | None = None
    """Of the sight line: clear, obscured or blocked."""
    culprits: tuple[str, ...] = ()
    """The terrain and models that block or obscure it."""
    struck: tuple[str, ...] = ()
    """Models inside the area, or targeted."""
    hurt: tuple[str, ...] = ()
    fallen: tuple[str, ...] = ()
    sheltered: tuple[str, ...] = ()
    """Models inside a template that solids keep it from."""
    route_heights: tuple[float, ...] = ()
    """Under true heights, the height of the model's feet at each point of the route."""
    mover: str | None = None
    """The model that takes that route."""
    motion: Literal["walk", "flight", "climb", "push", "fall"] | None = None
    sight: SightDrawing | None = None
    template: TemplateDrawing | None = None


class Facts(TypedDict, total=False):
    """What a ruling reports, apart from its words. The manual lists each step's own keys."""

    action: str
    affected: list[str]
    alive: bool
    altitude: float
    attackers: list[str]
    at: list[float] | None
    backlash: int
    cell: list[int] | None
    cells: int | list[list[int]]
    charging: bool
    close: bool
    cost: float
    count: int
    cover: list[str]
    covers: list[str]
    creature: str | None
    culprits: list[str]
    damage: int
    damage_per_100: float
    destroyed: list[str]
    did: str
    distance: float
    drop: float
    edge: str
    effects: list[str]
    elevation: int
    encounter: bool
    engaged: list[str]
    enters: list[str]
    experience: dict[str, int]
    faces: list[int]
    fell: bool
    gained: int
    health: float | dict[str, int]
    held: dict[str, list[str]]
    hit: bool
    hits: int
    horizontal: float
    initiative: int | list[str]
    killed: list[str] | int
    kills_per_100: float
    leaves: list[str]
    march: bool
    most: dict[str, float | None]
    moved: float
    open: bool
    order: list[str]
    outcome: str
    over: bool
    phase: str | None
    points: dict[str, float]
    received: int
    recruited: str
    resisted: list[str]
    roll: int
    round: int
    share: float
    sheltered: list[str]
    side: str | None
    spell: str
    stages: dict[str, dict[str, int]]
    stats: Mapping[str, float | str]
    steps: float
    strays: list[str]
    struck: list[str]
    success: bool
    successes: int
    summoned: str | None
    target: str | None
    targets: list[str]
    threatened_by: list[str]
    total: int
    treasure: dict[str, int]
    unit: str | None
    verdict: str
    vertical: float
    winner: str | None
    winners: list[str]
    z: float


@dataclass(frozen=True)
class Ruling(Generic[S_co]):
    """The rules' answer to a step: what happened, or why it is refused."""

    do: str
    text: str
    state: S_co
    """After the ruling. A refusal or a mere question gives back the very same object."""
    facts: Facts = field(default_factory=Facts)
    refused: str | None = None
    waived: tuple[str, ...] = ()
    """The refusals that a lenient ruling let pass. `text` says them in words."""
    rolls: tuple[Roll, ...] = ()
    drawing: Drawing = field(default_factory=Drawing)
    secret: str | None = None
    """The one side that may know of this ruling, if it would give away a secret."""
    upshots: Mapping[str, str] = field(default_factory=dict)
    """What befell each model, to follow its name: "is hit and dies". The odds count these."""

    @property
    def ok(self) -> bool:
        return self.refused is None

    def as_json(self) -> Json:
        keys: Json = {"do": self.do, "ok": self.ok, "text": self.text, **self.facts}
        if self.refused:
            keys["refused"] = self.refused
        if self.waived:
            keys["waived"] = list(self.waived)
        if self.upshots:
            keys["upshots"] = dict(self.upshots)
        if shown := [roll for roll in self.rolls if not roll.hidden]:
            keys["rolls"] = [roll.model_dump(mode="json", exclude={"hidden"}) for roll in shown]
        if drawing := self.drawing.model_dump(mode="json", exclude_defaults=True):
            keys["drawing"] = drawing
        return keys


class Option(Frozen):
    """One thing that a player may choose, and the value that it gives the step."""

    label: str
    value: JsonValue


class Tally(Frozen):
    """Says that one number may stand for the dice: the step's `successes` for that `stage`."""

    stage: str
    most: int
    criticals: bool = False
    """True if it matters how many of them are criticals, which go in the step's `criticals`."""


class RollRequest(Frozen):
    """The next dice, in order: as many as are sure to be wanted whatever they show."""

    dice: tuple[Die, ...]
    drawing: Drawing = Drawing()
    independent: bool = False
    """True if no dice follow these, and each decides the fate of its own model alone."""
    so_far: str = ""
    """What the step's earlier dice have come to."""
    tally: Tally | None = None
    adjustments: tuple[Option, ...] = ()
    """One-off modifiers and rerolls. Each value is keys that replace the step's own.

    The faces that were given before this request still count after any of them.
    """


class ChoiceRequest(Frozen):
    """A decision in mid-step. Rule the step again with the chosen value under `key`."""

    key: str
    text: str
    options: tuple[Option, ...]
    side: str | None = None
    drawing: Drawing = Drawing()


Outcome: TypeAlias = Ruling[S_co] | RollRequest | ChoiceRequest
