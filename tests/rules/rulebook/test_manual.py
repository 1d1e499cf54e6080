"""The tutorial, followed word for word, and the reference page's examples."""

import re
import shlex
from pathlib import Path

from table.board.reading import parse_toml, read_toml
from table.rules.games import game_from
from table.rules.open.rulebook.keys import (
    ActionKind,
    MoveKind,
    PlayKeys,
    ScoreKind,
    Stage,
)
from tests.cli.in_process import run_here
from tests.rules.rulebook.books import armed
from tests.rules.tables import blue, free, red
from tests.rules.test_manual import examples, page


def type_in(text):
    """A block's first line says which file it is, or is the end of."""
    head, body = text.split("\n", 1)
    file = Path(head.split()[-1])
    file.write_text((file.read_text("utf-8") + "\n" if "end of" in head else "") + body, "utf-8")


def edit(text):
    head, *lines = text.splitlines()
    file = Path(head.split()[-1])
    content = file.read_text("utf-8")
    for old, new in zip(lines[::2], lines[1::2], strict=True):
        assert content.count(old[1:]) == 1
        content = content.replace(old[1:], new[1:])
    file.write_text(content, "utf-8")


def command(text):
    line, *shown = text.splitlines()
    result = run_here(*shlex.split(line.removeprefix("$ smart-table ")))
    if shown:
        assert (result.stderr + result.stdout).split() == " ".join(shown).split()
    else:
        assert result.returncode == 0


def test_the_tutorial_does_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(toml|diff|console)\n(.*?)```", page("your-own-game"), re.S)
    for kind, text in blocks:
        {"toml": type_in, "diff": edit, "console": command}[kind](text)
    assert [kind for kind, _ in blocks].count("console") == 5
    evening = game_from(read_toml(Path("evening.toml")), tmp_path)
    assert (evening.table.play.rounds, evening.table.action[-1].id) == (4, "test_nerve")

    sword = {"id": "sword", "dice": 3}
    pair = armed(red("a", 100, 100, move=100), sword), blue("b", 140, 100, guard=1, health=9)
    table = free(*pair, rulebook="duellists.toml")
    table.ok("begin")
    strike = {"action": "strike", "weapon": "sword", "target": "b"}
    assert table.ok("act", "a", 8, 5, 7, 6, **strike)["damage"] == 2
    table.ok("move", "a", to=[105, 100])
    assert table.refusal("act", "a", **strike) == "not-allowed"


def test_the_reference_pages_examples_load():
    head = 'rules = "open"\nrulebook = "squads"\n[board]\nsize = [800, 800]\n'
    game = game_from(parse_toml(head + "".join(examples("rulebooks")), "page"), Path())
    assert [unit.id for unit in game.units(game.start())] == ["rifles"]


def test_every_key_is_on_the_reference_page():
    sections = PlayKeys, MoveKind, ActionKind, Stage, ScoreKind
    keys = {field.alias or name for one in sections for name, field in one.model_fields.items()}
    assert {key for key in keys - {"stage"} if f"`{key}`" not in page("rulebooks")} == set()
