"""A spare phone over the dice tray, from the guide into a game that has no other camera."""

import re

import pytest
from playwright.sync_api import expect

from table.rules.games import load_game
from table.virtual.tabletop import Tabletop
from table.virtual.tray import VirtualDie
from tests.serving import Serving, wait_for
from tests.web_ui.filming import PATIENCE_MS, Film, go_past_the_warning, phone_filming, says
from tests.web_ui.newcomer import Newcomer

pytestmark = pytest.mark.gate

TABLE = """rules = "open"
model = [{id = "elf", side = "red", at = [99, 99]}, {id = "orc", side = "blue", at = [99, 300]}]
[board]
size = [600, 600]
"""
BLUE = (32, 80, 192)


def test_a_phone_is_given_the_tray_in_the_guide_and_reads_the_games_dice(tmp_path, playwright):
    (path := tmp_path / "table.toml").write_text(TABLE)
    top = Tabletop.of_tray(load_game(path).table)
    film = Film(tmp_path / "film.y4m", top.draw())

    def throw(*dice):
        top.tray.throw(dice)
        film.show(top.draw())

    with phone_filming(playwright, film) as phone:
        laptop = phone.context.browser.new_page(viewport={"width": 1366, "height": 768})
        laptop.set_default_timeout(PATIENCE_MS)
        host = Newcomer(laptop)
        code = laptop.get_by_role("dialog", name="Use a phone as the dice tray's camera")
        with Serving("play") as table:
            table.http.post("/api/guide/open", json={"path": str(path)}).raise_for_status()
            laptop.goto(f"{table.http.base_url}#devices")
            laptop.get_by_text("A camera of its own").click()
            host.fill("Another camera for the tray", "nowhere.mp4")
            says(laptop, "no such file")
            host.press("A spare phone")
            go_past_the_warning(phone, link := code.get_by_text("https://").inner_text())
            code.wait_for(state="hidden")
            says(phone, "Put a die in it to check")
            laptop.get_by_text("Whose dice are whose").click()
            host.pick("Blue's dice", "Blue")
            host.press("Mark the tray")
            for corner in ((200, 40), (1090, 680)):
                host.tap_pixel(corner)
            phone.get_by_role("img", name="in which dice count").wait_for()
            throw(VirtualDie(4, colour=BLUE))
            for page in (phone, laptop):
                says(page, "It sees 1 die: 4 (blue)")
            host.press("Next")
            laptop.get_by_role("button", name=re.compile("Start the game|Save and play")).click()
            says(laptop.locator(".equipment"), "It sees 1 die")
            table.do("roll", notation="2d6", side="red")
            throw(VirtualDie(2), VirtualDie(6))
            assert wait_for(lambda: table.get("log"))[0]["total"] == 8
            expect(laptop.get_by_alt_text("The dice tray")).to_be_visible()

        tray = load_game(path).table.tray
        assert (tray.camera, tray.colours) == ("browser", {"blue": ("blue",)})
        assert tray.area[0] == pytest.approx((200 / 1280, 40 / 720), abs=0.02)
        phone.goto("about:blank")
        with Serving("play", path) as table:
            laptop.goto(str(table.http.base_url))
            assert code.get_by_text("https://").inner_text() == link
            says(laptop, "The tray's camera has not joined")
            phone.goto(link)
            says(laptop, "It sees 2 dice")
            assert table.get("log") == []
