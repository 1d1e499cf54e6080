import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

from table.board.errors import BadInput
from table.campaign import dispatch, store
from tests.campaign.club import RED, Club

THUG = {"band": RED, "profile": "thug"}


@pytest.fixture
def club():
    return Club(names=("Некроманты", "弓兵"))


@pytest.mark.parametrize(
    ("harm", "why"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data.replace(b'"gold": 500', b'"gold": 900'), "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: bytes(len(data)), "damaged"),
        (lambda data: b"[" * 100_000, "damaged"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2', 1), "newer version"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_left_untouched(club, harm, why):
    club.path.write_bytes(harm(club.path.read_bytes()))
    spare = Path(f"{club.path}-previous").read_bytes()
    club.refuses(f"winter-1.campaign.*{why}.*untouched", "hire", **THUG)
    club.path.write_bytes(spare)
    assert [band.name for band in club.saved.campaign.bands] == ["Некроманты"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_again_still_opens(club, encoding):
    before = club.saved
    text = json.dumps(json.loads(club.path.read_bytes()), indent=2, ensure_ascii=False)
    club.path.write_text(text, encoding, newline="\r\n")
    assert club.saved == before


def test_changes_made_at_once_all_count_and_a_stale_one_does_not(club):
    seen = club.saved.revision
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: club.do("hire", **THUG), range(4)))
    assert club.band().gold == 420
    with pytest.raises(BadInput, match="has changed"):
        dispatch.carry_out(club.path, "hire", THUG, seen)


def test_a_file_that_another_program_holds_is_not_changed(club, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_SECONDS", 0.05)
    with FileLock(f"{club.path}-lock"):
        club.refuses("another program", "hire", **THUG)


def test_a_full_disk_loses_nothing(club, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    club.refuses("No space left", "hire", **THUG)


def test_undo_goes_back_twenty_changes(club):
    wizard = {"band": RED, "member": club.member("Pyra").id}
    for number in range(22):
        club.do("rename", **wizard, name=f"Pyra {number}")
    for _ in range(20):
        club.do("undo")
    club.refuses("nothing to undo", "undo")
    assert club.band().wizard.name == "Pyra 1"


def test_an_older_format_is_read_as_it_lies_and_copied_before_it_is_upgraded(club, monkeypatch):
    def renamed(body):
        return body | {"campaign": body["campaign"] | {"name": "Spring"}}

    old = club.path.read_bytes()
    monkeypatch.setattr(store, "VERSION", 2)
    monkeypatch.setitem(store.MIGRATIONS, 1, renamed)
    assert (club.view["name"], club.path.read_bytes()) == ("Spring", old)
    club.hire(RED, "thug", "thug")
    assert Path(f"{club.path}-format-1").read_bytes() == old
    assert json.loads(club.path.read_bytes())["version"] == 2


def test_a_campaign_of_the_first_format_goes_on(tmp_path):
    club = Club(names=())
    club.path = shutil.copy(Path(__file__).parents[1] / "frozen" / "campaign-1.campaign", tmp_path)
    club.path = Path(club.path)
    assert [band["name"] for band in club.view["bands"]] == ["Cinders", "Некроманты"]
    assert club.roll(20)[-1].startswith("Grimoire")
    club.do("train", band=RED, stat="will")
    assert len(club.field().table.model) == 5
