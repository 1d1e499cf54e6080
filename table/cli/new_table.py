"""What `smart-table new` does: write a table file, and perhaps a rulebook to go with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from table.board.errors import BadInput
from table.board.fields import fold
from table.board.reading import parse_toml
from table.cli.console import say
from table.rules.games import DEFAULT_GAME, game_from, game_type
from table.rules.open.rulebook.loading import names_a_file, read_stock_rulebook, stock_rulebooks
from table.rules.starter import (
    RULEBOOK_GAME,
    Starters,
    games_with_starters,
    nearest_rulebook,
    rulebook_about,
    starter_file,
    starters,
)
from table.setup.rulebook_files import bare_table, copy_path, find_rulebook, name_from


@dataclass(frozen=True)
class NewTable:
    """The command's options, as they were typed."""

    file: Path
    rules: str | None
    rulebook: str | None
    copy: str | None
    scenario: str | None
    forces: Sequence[str]
    size: tuple[str, str] | None


def write_table(new: NewTable) -> None:
    rules = new.rules or (RULEBOOK_GAME if new.rulebook else DEFAULT_GAME)
    starter = partial(starter_file, rules, new.scenario, new.forces, new.size)
    if new.copy is not None and (not new.rulebook or names_a_file(new.rulebook)):
        stock = " or ".join(stock_rulebooks())
        raise BadInput(f"--copy-rulebook copies a stock rulebook; give --rulebook {stock}")
    if not new.rulebook:
        _write_new(new.file, starter())
    elif fold(rules) != RULEBOOK_GAME:
        raise BadInput(f"a rulebook is for --rules {RULEBOOK_GAME}; leave out --rules")
    else:
        _write_with_rulebook(new, new.rulebook, starter)
    say(f"Wrote {new.file}. Make it match your table, and then `smart-table play` it.")


def _write_with_rulebook(new: NewTable, typed: str, starter: "partial[str]") -> None:
    folder = new.file.parent
    name = find_rulebook(typed, folder)
    stock = nearest_rulebook(bare_table(name, folder, "the options"))
    if new.copy is None:
        text = starter(rulebook=stock, rulebook_path=name if names_a_file(name) else None)
        warnings: list[str] = []
        game_from(parse_toml(text, str(new.file)), folder, warnings.append)
        _write_new(new.file, text)
        if names_a_file(name):
            say(f"Its forces are those of the stock rulebook {stock}. Give them your game's stats.")
        for warning in warnings:
            say(warning)
        return
    copy = copy_path(new.copy, folder)
    if copy.resolve() == new.file.resolve():
        raise BadInput(f"{copy}: that is the table file; give the rulebook a name of its own")
    _write_new(new.file, starter(rulebook=stock, rulebook_path=name_from(folder, copy)))
    try:
        _write_new(copy, read_stock_rulebook(str(stock)).text)
    except BadInput:
        new.file.unlink()
        raise
    say(f"Wrote {copy}, your copy of the {stock} rulebook. Change it as you like.")


def _write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BadInput(
            f"{path}: it exists already, and is left as it is; pick another name"
        ) from None
    except OSError as error:
        advice = "pick a folder that exists and can be written to"
        raise BadInput(f"{path}: cannot write it ({error.strerror}); {advice}") from None


def list_starters() -> None:
    for rules in games_with_starters():
        _list(f"--rules {rules}: {game_type(rules).about}", starters(rules))
    for name in stock_rulebooks():
        _list(f"--rulebook {name}: {rulebook_about(name)}", starters(RULEBOOK_GAME, name))


def _list(heading: str, stock: Starters) -> None:
    print(heading)
    for option, entries in (("scenario", stock.scenario), ("force", stock.force)):
        for entry in entries:
            print(f"  --{option} {entry.id}: {entry.about}")
