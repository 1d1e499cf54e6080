"""Checking that all that a rulebook names exists, once the table file's own keys are laid in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from table.board.fields import Misplaced, suggest
from table.rules.engine.keys import require_known
from table.rules.engine.words import listed
from table.rules.open.rulebook.formulas import Formula
from table.rules.open.rulebook.keys import OWNERS, RulebookKeys, Stage, StageFormulas

KeyPath: TypeAlias = tuple[str | int, ...]

LENGTHS = {"inch": 25.4, "foot": 304.8, "cm": 10.0}
RESULTS = ("count", "successes", "failures", "criticals", "total")
MODEL_FACTS = ("moved", "elevation", "models", "engaged")

_ONLY_IN = {
    **dict.fromkeys(("distance", "cover"), "a stage"),
    **dict.fromkeys(("natural", "failed"), "a stage's `reroll`"),
    **dict.fromkeys(("held", "kills"), "a score's `points`"),
    **dict.fromkeys(("target", "weapon"), "an action"),
    **dict.fromkeys(("model", "did"), "a formula about a model"),
    "roll": "the `most` of a move that has a `roll`",
}


@dataclass(frozen=True)
class Vocabulary:
    """The names that one formula may use."""

    plain: tuple[str, ...] = ("round", *LENGTHS)
    owners: tuple[str, ...] = ()
    deeds: tuple[str, ...] = ()
    """What may follow `did.`."""
    earlier: tuple[str, ...] = ()
    later: tuple[str, ...] = ()
    """The action's stages, before this formula's own and from it on."""

    def with_names(self, *plain: str) -> "Vocabulary":
        return replace(self, plain=self.plain + plain)

    def fault(self, name: str) -> str | None:
        owner, _, key = name.rpartition(".")
        if not owner:
            return None if key in self.plain else self._unknown(key, key)
        if owner in self.earlier:
            known: Sequence[str] = RESULTS
        elif owner not in self.owners:
            return self._unknown(name, owner)
        elif owner == "did":
            known = self.deeds
        else:
            return None
        near = suggest(name, [f"{owner}.{one}" for one in known])
        return None if key in known else f'there is no "{name[:60]}"; {near}'

    def _unknown(self, name: str, word: str) -> str:
        if name == word and word in (*self.owners, *self.earlier):
            example = "successes" if word in self.earlier else "x"
            return f'"{word}" needs a dot and a name after it, as in {word}.{example}'
        if word in self.later:
            return f'"{word}" is not thrown yet; a stage reads only those before it'
        if word in _ONLY_IN and (name != word) == (word in OWNERS):
            return f'"{name[:60]}" can be read only in {_ONLY_IN[word]}; take it out'
        known = self.plain if name == word else (*self.owners, *self.earlier)
        stat = listed([f"{owner}.{word[:40]}" for owner in self.owners if owner != "did"], "or")
        hint = f" (a stat is written {stat})" if name == word and self.owners else ""
        return f'there is no "{word[:40]}" here{hint}; {suggest(word, known)}'


def about_a_model(book: RulebookKeys) -> Vocabulary:
    deeds = tuple(dict.fromkeys(kind.key for kind in (*book.move, *book.action)))
    return Vocabulary(owners=("model", "did"), deeds=deeds)


def stage_formulas(
    book: RulebookKeys, stages: Sequence[Stage], index: int, formulas: StageFormulas
) -> Iterator[tuple[str, Formula, Vocabulary]]:
    keys = tuple(stage.key for stage in stages)
    words = replace(about_a_model(book), owners=OWNERS, earlier=keys[:index], later=keys[index:])
    words = words.with_names("distance", "cover")
    for key, formula in formulas.formulas().items():
        yield key, formula, words.with_names("natural", "failed") if key == "reroll" else words


def every_formula(book: RulebookKeys) -> Iterator[tuple[KeyPath, Formula, Vocabulary]]:
    return ((place, formula, words) for place, formula, words in _keys(book) if formula)


def _keys(book: RulebookKeys) -> Iterator[tuple[KeyPath, Formula | None, Vocabulary]]:
    model, play = about_a_model(book), book.play
    yield ("play", "threat"), play.threat, model
    yield ("play", "control"), play.control, model
    if play.initiative:
        yield ("play", "initiative", "roll"), play.initiative.roll, model
        yield ("play", "initiative", "add"), play.initiative.add, model
    for index, move in enumerate(book.move):
        yield ("move", index, "if"), move.condition, model
        yield ("move", index, "most"), move.most, model.with_names(*["roll"] * bool(move.roll))
    for index, action in enumerate(book.action):
        yield ("action", index, "if"), action.condition, replace(model, owners=OWNERS)
        yield ("action", index, "range"), action.range, replace(model, owners=OWNERS)
        for number, stage in enumerate(action.stage):
            for key, formula, words in stage_formulas(book, action.stage, number, stage):
                yield ("action", index, "stage", number, key), formula, words
    for index, score in enumerate(book.score):
        yield ("score", index, "points"), score.points, Vocabulary().with_names("held", "kills")


def first_fault(names: Iterable[str], words: Vocabulary) -> str | None:
    return next(filter(None, map(words.fault, names)), None)


def check_rulebook(book: RulebookKeys) -> None:
    """Raises `Misplaced`."""
    play = book.play
    for place, formula, words in every_formula(book):
        if fault := first_fault(formula.names, words):
            raise Misplaced(fault, *place)
    if play.threat and "model.engaged" in play.threat.names:
        raise Misplaced("`model.engaged` comes from this formula; take it out", "play", "threat")
    if play.order == "rolled" and not play.initiative:
        advice = 'this order needs a roll; add one such as initiative = { roll = "d20" }'
        raise Misplaced(advice, "play", "order")
    if book.move and book.move[0].roll:
        advice = "the first kind of move is made undeclared, so it has no roll; list another first"
        raise Misplaced(advice, "move", 0, "roll")
    for index, action in enumerate(book.action):
        require_known(filter(None, [action.like]), "action", book.actions, "action", index, "like")
    for index, action in enumerate(book.action):
        if book.stages_of(action) is None:
            advice = "this leads round in a ring; name an action that has stages"
            raise Misplaced(advice, "action", index, "like")
    _check_phases(book)


def _check_phases(book: RulebookKeys) -> None:
    phases = book.play.phases
    # An empty list does away with a rulebook's phases.
    if not phases and "phases" in book.play.model_fields_set:
        return
    for section, kinds in (("move", book.move), ("action", book.action)):
        for index, kind in enumerate(kinds):
            if kind.phase and not phases:
                advice = (
                    f'there are no phases; list them under [play], as phases = ["{kind.phase}"]'
                )
                raise Misplaced(advice, section, index, "phase")
            require_known(filter(None, [kind.phase]), "phase", phases, section, index, "phase")
