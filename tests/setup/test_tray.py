"""The dice tray in the guide."""

import cv2
import pytest

from table.board.errors import BadInput
from table.cli.serving.open_table import InputOptions, open_table
from table.game.pictures.agreed import set_agreed
from table.virtual.tabletop import Tabletop
from tests.serving import wait_for
from tests.setup.kitchen import TABLE


@pytest.fixture
def picture(tmp_path):
    top = Tabletop.of_tray(TABLE, size=(640, 360))
    top.throw([3])
    cv2.imwrite(str(path := tmp_path / "tray.png"), top.draw())
    return str(path)


def tray(host):
    return host.view("devices")["tray"]


def test_the_boards_camera_is_too_coarse_for_numerals_and_a_trays_own_can_take_over(host, picture):
    host.film()
    host.do("tray", corners=host.pixels([(800, 195), (920, 365)]).tolist())
    pips, numerals = tray(host)["pips"], tray(host)["numerals"]
    assert pips["needed"] <= pips["pixels"] < numerals["pixels"] < numerals["needed"]
    for side in ("red", "blue"):
        host.do("dice-colour", side=side, colour="green")
    with pytest.raises(BadInput, match="watches the board"):
        host.do("tray-camera", source=host.session.source)

    host.do("tray-camera", source=f'"{picture}"')
    wait_for(lambda: tray(host)["seen"]["text"] == "It sees 1 die: 3")
    assert host.guide.picture("tray")
    with pytest.raises(BadInput, match="too small"):
        host.do("tray", corners=[(100, 20), (110, 340)])
    host.do("tray", corners=[(576, 360), (64, 0)])
    host.do("board", width=TABLE.board.size[0] + 300, sure=True)
    own = host.table.tray
    assert (own.area, own.colours) == (((0.1, 0), (0.9, 1)), {"blue": ("green",)})
    for _ in range(3):
        host.do("undo")
    assert (tray(host)["seen"], tray(host)["pips"]) == (None, pips)


def test_a_table_may_have_a_camera_for_its_tray_alone_which_need_not_open(tmp_path, picture):
    text = 'rules = "open"\n[board]\nsize = [600, 600]\n[tray]\ncamera = '
    (path := tmp_path / "table.toml").write_text(f"{text}'{picture}'")
    with open_table(path, None, InputOptions()) as live:
        wait_for(lambda: live.view().tray.text == "It sees 1 die: 3")
        assert (live.view().camera.state, live.log()) == ("none", [])
        assert not live.pictures.shows_camera(host=False), "the file may be a stranger's"
        set_agreed([picture], True)
        assert live.pictures.shows_camera(host=False)
    with open_table(path, None, InputOptions(no_camera=True, tray_camera=False)) as live:
        assert live.view().tray is None
    path.write_text(f"{text}'gone.mp4'")
    with open_table(path, None, InputOptions()) as live:
        wait_for(lambda: "will not open" in live.view().tray.text)


def test_a_sides_colour_goes_with_the_side(host, picture):
    host.do("open")
    host.do("tray-camera", source=picture)
    host.do("dice-colour", side="red", colour="red")
    host.do("dice-colour", side="blue", colour="black")
    with host.session.draft.editing() as data:
        data["model"] = [{"id": side, "side": side} for side in ("red", "orcs")]
    assert tray(host)["colours"] == {"red": "red"}
