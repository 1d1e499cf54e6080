"""The ruling of one step while it is being worked out.

A rule reads like the rulebook: it refuses, rolls and speaks in order. If it wants a die that has
not been rolled, its work is dropped and the table asks for the die; the rule then runs again
from the top with one more face. So a rule never waits, and nothing outside it ever changes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Concatenate, Generic, NoReturn, ParamSpec, TypeVar

from table.rules.engine.scene import Scene, Sheet
from table.rules.engine.steps import BadStep
from table.rules.engine.words import capital, listed
from table.rules.outcomes import (
    ChoiceRequest,
    Die,
    Drawing,
    Facts,
    Option,
    Roll,
    RollRequest,
    Ruling,
)
from table.rules.state import Model

SceneT = TypeVar("SceneT", bound=Scene[Any])
SceneT_co = TypeVar("SceneT_co", bound=Scene[Any], covariant=True)
P = ParamSpec("P")


class Refusal(Exception):
    """Ends a rule that refuses its step. `word` is the ruling's `refused`."""

    def __init__(self, word: str, text: str) -> None:
        self.word = word
        self.text = capital(text)


class NeedsInput(Exception):
    """Ends a rule that cannot go on until the players have rolled a die or made a choice."""

    def __init__(self, request: RollRequest | ChoiceRequest) -> None:
        self.request = request


class RuleContext(Generic[SceneT_co]):
    """What a rule works with: it reads the scene, rolls dice, changes the state and speaks."""

    def __init__(
        self,
        scene: SceneT_co,
        faces: Sequence[int] = (),
        *,
        lenient: bool = False,
        asking: bool = False,
    ) -> None:
        self.scene = scene
        """With every change made so far."""
        self.killed: list[str] = []
        self.secret: str | None = None
        """A rule sets this to the one side that may read its ruling."""
        self._faces = faces
        self._lenient = lenient
        self._asking = asking
        self._rolls: list[Roll] = []
        self._sentences: list[str] = []
        self._waived: dict[str, str] = {}
        self._drawn: dict[str, Any] = {}
        self._upshots: dict[str, list[str]] = {}

    def refuse(self, word: str, text: str) -> None:
        """Refuse the step. If the players have overruled that, the rule goes on as best it can."""
        if not self._lenient:
            self.forbid(word, text)
        self._waived.setdefault(word, f"Against the rules: {text}")

    def forbid(self, word: str, text: str) -> NoReturn:
        """Refuse what cannot be done at all."""
        raise Refusal(word, text)

    def roll(self, dice: Sequence[Die], *, independent: bool = False) -> list[int]:
        """What each die counts."""
        faces = list(self._faces[len(self._rolls) :][: len(dice)])
        for die, face in zip(dice, faces, strict=False):
            if type(face) is not int or not (0 if die.from_zero else 1) <= face <= die.sides:
                raise BadStep(no_such_face(die, face), "dice")
            self._rolls.append(Roll(face=face or die.sides, **dict(die)))
        if wanted := tuple(dice[len(faces) :]):
            raise NeedsInput(
                RollRequest(dice=wanted, drawing=self.drawing, independent=independent)
            )
        counted = zip(dice, faces, strict=True)
        return [face % die.sides if die.from_zero else face for die, face in counted]

    @property
    def dice_rolled(self) -> int:
        return len(self._rolls)

    def ask(self, side: str, key: str, text: str, answers: Mapping[str, Any]) -> None:
        """Have a side choose the step's `key`, by label. With nobody to ask, the rule goes on."""
        if self._asking:
            options = [Option(label=label, value=value) for label, value in answers.items()]
            request = ChoiceRequest(key=key, text=text, options=options, side=side)
            raise NeedsInput(request.updated(drawing=self.drawing))

    def say(self, sentence: str) -> None:
        self._sentences.append(capital(sentence))

    def upshot(self, model: Model, words: str) -> None:
        self._upshots.setdefault(model.id, []).append(words)

    def draw(self, **parts: Any) -> None:
        """Set parts of the `Drawing`."""
        self._drawn.update(parts)

    def point_at(self, part: str, model: Model) -> None:
        """Add a model to the drawing's `hurt` or `fallen`."""
        self._drawn[part] = tuple(dict.fromkeys((*self._drawn.get(part, ()), model.id)))

    @property
    def drawing(self) -> Drawing:
        return Drawing(**self._drawn)

    def update(self, **fields: Any) -> None:
        """Change fields of the state."""
        self.scene = replace(self.scene, state=self.scene.state.updated(**fields))

    def count_as_a_step(self) -> None:
        """For a step that changed nothing, but might once an earlier ruling is corrected."""
        self.update()

    def put(self, model: Model, **fields: Any) -> Model:
        """Put a model into the state, in place of the one with its id."""
        model = model.updated(**fields)
        self.update(models=tuple({**self.scene.models, model.id: model}.values()))
        return model

    def note(self, model: Model, **fields: Any) -> None:
        """Change fields of a model's sheet."""
        sheet = self.scene.sheet(model).updated(**fields)
        self.update(sheets={**self.scene.state.sheets, model.id: sheet})

    def note_all(self, change: Callable[[Any], Sheet]) -> None:
        """Change every model's sheet."""
        self.update(sheets={name: change(one) for name, one in self.scene.state.sheets.items()})

    def enter(self, model: Model, sheet: Sheet) -> Model:
        """Bring a new model into the game."""
        self.update(sheets={**self.scene.state.sheets, model.id: sheet})
        return self.put(model)

    def add(self, model: Model, stat: str, amount: float) -> None:
        stats = self.scene.sheet(model).stats
        self.note(model, stats=stats | {stat: stats.get(stat, 0) + amount})

    def kill(self, model: Model) -> None:
        self.put(self.scene.models[model.id], alive=False)
        self.killed.append(model.id)
        self.upshot(model, "dies")

    def ruling(self, do: str, facts: Facts | None) -> Ruling[Any]:
        if spare := len(self._faces) - len(self._rolls):
            advice = f"too many dice: {len(self._rolls)} needed, {spare} left over; take those out"
            raise BadStep(advice, "dice")
        return Ruling(
            do=do,
            text=" ".join([*self._sentences, *self._waived.values()]),
            state=self.scene.state,
            facts=facts or {},
            waived=tuple(self._waived),
            rolls=tuple(self._rolls),
            drawing=self.drawing,
            secret=self.secret,
            upshots={model: listed(words) for model, words in self._upshots.items()},
        )


def no_such_face(die: Die, face: object) -> str:
    faces = f"0 to {die.sides - 1}" if die.from_zero else f"1 to {die.sides}"
    return f"a d{die.sides} has no face {face}; give {faces} {die.why}".rstrip()


def is_allowed(
    scene: SceneT,
    check: Callable[Concatenate[RuleContext[SceneT], P], object],
    *args: P.args,
    **kwargs: P.kwargs,
) -> bool:
    """Whether a rule's check would refuse nothing. So offers and rulings never disagree."""
    try:
        check(RuleContext(scene), *args, **kwargs)
    except Refusal:
        return False
    return True
