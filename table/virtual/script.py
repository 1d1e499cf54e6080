"""A demo's script: a table file with a scenario's steps, and the captions that explain them."""

from importlib import resources
from pathlib import Path
from typing import NamedTuple

from table.board.errors import BadInput
from table.board.fields import Json, fold, suggest
from table.board.reading import Document, parse_toml
from table.rules.games import game_from


class Cue(NamedTuple):
    """One step of a script."""

    step: Json
    dice: tuple[int, ...]
    caption: str
    """Empty if the caption before it stays up."""


def read_script(rules: str, rulebook: str | None = None) -> Document:
    folder, option, wanted = resources.files("table.virtual") / "scripts", "--rules", rules
    if rulebook is not None:
        if fold(rules) != "open":
            raise BadInput(f'--rulebook: only the open table has one; leave out "--rules {rules}"')
        folder, option, wanted = folder / "rulebooks", "--rulebook", rulebook
    scripts = {one.name.removesuffix(".toml"): one for one in folder.iterdir() if one.is_file()}
    if (name := str(fold(wanted))) not in scripts:
        raise BadInput(f'{option}: there is no demo of "{wanted}"; {suggest(name, scripts)}')
    return parse_toml(scripts[name].read_text("utf-8"), scripts[name].name)


class Script:
    """A game, and what is done in it. Any step may have a `caption`, and the last an `ending`."""

    def __init__(self, rules: str, rulebook: str | None = None) -> None:
        document = read_script(rules, rulebook)
        steps: list[Json] = document.data.pop("step")
        self.game = game_from(document, Path())
        self.ending: str = steps[-1].pop("ending", "That is the end of the demo.")
        self.cues = [Cue(s, tuple(s.pop("dice", ())), s.pop("caption", "")) for s in steps]
