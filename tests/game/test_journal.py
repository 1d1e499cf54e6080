import sqlite3
from contextlib import closing

import pytest

from table.board.errors import BadInput
from table.game.storage.journal import MIGRATIONS, VERSION, Damaged, Journal, SaveFailed
from table.game.storage.recovery import recover
from table.game.storage.saved_games import new_game_path, note_table, unfinished_games
from table.game.views.replay import Replay
from tests.game.as_json import log_json
from tests.game.harness import SKIRMISH, GameHarness, cell


@pytest.fixture(scope="module")
def sixty_moves(tmp_path_factory):
    with GameHarness(tmp_path_factory.mktemp("sixty"), SKIRMISH, camera=False) as table:
        for move in range(60):
            table.do("place", model="mage", cell=[move % 6, move // 6])
    return table.path.read_bytes()


@pytest.fixture
def saved(tmp_path, sixty_moves):
    """A closed game."""
    table = GameHarness(tmp_path, SKIRMISH, camera=False)
    table.path.write_bytes(sixty_moves)
    return table


def open_checked(path):
    with Journal(path) as journal:
        journal.verify()
        return journal.rulings()


def test_a_game_stands_alone_and_replays_as_it_was(saved):
    saved.table.unlink()
    with Journal(saved.path, write=False) as journal:
        replay = Replay(journal)
        cells = [replay.view(ruling.number).models[0].cell for ruling in replay.rulings()]
    assert cells == [[move % 6, move // 6] for move in range(60)]


def test_a_game_that_was_put_away_is_not_called_damaged(saved):
    """A request can still be on its way when a campaign's next game takes the table."""
    journal = Journal(saved.path, write=False)
    journal.close()
    for read in (journal.last, lambda: journal.state(1)):
        with pytest.raises(BadInput, match="put away"):
            read()


def test_the_log_comes_in_pages(saved):
    with Journal(saved.path, write=False) as journal:
        first = journal.rulings(limit=25)
        assert first + journal.rulings(after=first[-1].number) == journal.rulings()


def test_two_programs_cannot_write_one_game(saved):
    with Journal(saved.path), pytest.raises(BadInput, match="another program"):
        Journal(saved.path)
    assert len(open_checked(saved.path)) == 60


def test_a_full_disk_is_reported_and_the_action_did_not_happen(sit):
    table = sit(SKIRMISH)
    database = table.journal._db
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(SaveFailed, match="disk is full"):
        for column in range(1000):
            before = table.view.models
            table.do("place", model="mage", cell=[column % 6, 0])
    assert table.view.models == before
    assert "disk is full" in table.view.troubles[0]
    database.execute("PRAGMA max_page_count = 100000")
    assert table.do("place", model="mage", cell=[2, 2])["ok"]
    assert table.put(mage=cell(3, 3))[0]["ok"]
    table.reopen()
    table.journal.verify()
    assert table.model("mage").cell == [3, 3]


def test_a_read_only_disk_is_reported_at_once(sit):
    table = sit(SKIRMISH, camera=False)
    table.journal._db.execute("PRAGMA query_only = 1")
    with pytest.raises(SaveFailed, match="readonly"):
        table.do("move", model="mage", cell=[3, 2])
    assert (table.model("mage").cell, log_json(table.live)) == ([2, 2], [])


def cut_short(data):
    return data[: len(data) * 2 // 3 + 17]


def scribbled_on(data):
    page = len(data) // 4096 * 3 // 4 * 4096
    return data[:page] + b"\xff" * 4096 + data[page + 4096 :]


def one_letter_changed(data):
    at = data.rindex(b'"do": "place"') + 7
    return data[:at] + b"P" + data[at + 1 :]


@pytest.mark.parametrize("damage", [cut_short, scribbled_on, one_letter_changed])
def test_a_damaged_game_is_named_left_untouched_and_recovered(saved, tmp_path, damage):
    whole = open_checked(saved.path)
    damaged = damage(saved.path.read_bytes())
    saved.path.write_bytes(damaged)
    with pytest.raises(Damaged, match="smart-table recover"):
        open_checked(saved.path)
    recover(saved.path, tmp_path / "new.game")
    assert saved.path.read_bytes() == damaged
    recovered = open_checked(tmp_path / "new.game")
    assert 20 < len(recovered) < 60
    assert recovered == whole[: len(recovered)]


@pytest.mark.parametrize("scribble", [b'"do"; "place"', b'"do": "Place"', b'"do": "\xfflace"'])
def test_a_replay_of_a_damaged_game_says_so(saved, scribble):
    saved.path.write_bytes(saved.path.read_bytes().replace(b'"do": "place"', scribble))
    with Journal(saved.path, write=False) as journal:
        for read in (Replay(journal).rulings, Replay(journal).view):
            with pytest.raises(Damaged):
                read()


def test_a_game_whose_header_is_gone_is_recovered_whole(saved, tmp_path):
    whole = open_checked(saved.path)
    saved.path.write_bytes(bytes(100) + saved.path.read_bytes()[100:])
    with pytest.raises(BadInput, match="damaged"):
        open_checked(saved.path)
    recover(saved.path, tmp_path / "new.game")
    assert open_checked(tmp_path / "new.game") == whole


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (f"PRAGMA user_version = {VERSION + 1}", "newer version"),
        ("PRAGMA application_id = 7", "not a saved"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_left_untouched(saved, change, said):
    with closing(sqlite3.connect(saved.path)) as database:
        database.execute(change)
    before = saved.path.read_bytes()
    with pytest.raises(BadInput, match=said):
        Journal(saved.path)
    assert saved.path.read_bytes() == before


def test_an_older_game_is_backed_up_and_then_upgraded(saved, monkeypatch):
    whole, before = open_checked(saved.path), saved.path.read_bytes()
    monkeypatch.setattr("table.game.storage.journal.VERSION", VERSION + 1)
    monkeypatch.setitem(
        MIGRATIONS, VERSION, lambda db: db.execute("INSERT INTO notes VALUES ('n', x'32')")
    )
    with Journal(saved.path, write=False) as reader:
        assert (reader.note("n"), saved.path.read_bytes()) == (b"2", before)
    for _ in range(2):
        with Journal(saved.path) as writer:
            assert (writer.note("n"), writer.rulings()) == (b"2", whole)
    assert saved.path.with_name(f"evening.game-format-{VERSION}").read_bytes() == before


def test_recovering_what_is_no_game_makes_no_file(saved, tmp_path):
    with pytest.raises(BadInput, match="nothing in it"):
        recover(saved.table, tmp_path / "new.game")
    assert not (tmp_path / "new.game").exists()


def test_an_edited_table_file_is_offered_as_a_change(sit):
    table = sit(SKIRMISH, camera=False)
    table.do("move", model="mage", cell=[3, 2])
    table.do("attack", model="guard", target="knight", dice=[1])
    table.reopen()
    assert table.view.questions == ()
    newcomer = '[[model]]\nid = "troll"\nside = "blue"\ncell = [0, 9]\n'
    table.table.write_text(SKIRMISH.replace("defence = 3", "defence = 5") + newcomer)
    table.reopen()
    assert table.model("knight").stats["defence"] == 3
    table.answer("use them")
    knight = table.model("knight").stats
    assert (knight["defence"], knight["health"]) == (5, 1)
    assert (table.model("mage").cell, table.model("troll").cell) == ([3, 2], [0, 9])
    table.do("undo")
    assert len(table.view.models) == 4


def test_only_unfinished_games_of_this_table_are_offered(saved, tmp_path):
    path = new_game_path("table")
    path.write_bytes(saved.path.read_bytes())
    new_game_path("table").write_text("not a game")
    with Journal(path) as journal:
        note_table(journal, saved.table)
    assert [game.path for game in unfinished_games(saved.table)] == [path]
    assert unfinished_games(tmp_path / "another.toml") == []
