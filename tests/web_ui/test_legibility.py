"""What the tokens, odds, banner and dice say, and that it fits."""

from playwright.sync_api import expect

from tests.game.harness import CELL
from tests.web_ui.crowd import roll_out
from tests.web_ui.touching import PHONE, TV, press, tap_cell

BOARD = f"[board]\nsize = [320, 240]\ncell = {CELL}\n"


def test_no_two_tokens_of_a_side_have_the_same_letters(host, visit):
    letters = {
        "Red thug": "Thu", "Red thief": "Thi", "Red wizard": "Wi", "Bone archer": "BA",
        "Red spearman 1": "Sp1", "Red skeleton 1": "Sk1", "Red skeleton 2": "S2", "Red 5": "R5",
    }  # fmt: skip
    models = "".join(
        f'[[model]]\nid = "m{n}"\nname = "{name}"\nside = "red"\ncell = [{n}, 0]\n'
        for n, name in enumerate(letters)
    )
    page = visit(host(f'rules = "open"\n{BOARD}{models}').url + "/spectator", PHONE)
    expect(page.locator(".token .initials")).to_have_text([*letters.values()])


def test_a_friend_is_warned_of_in_a_strike_and_not_in_a_blessing(host, visit):
    models = "".join(
        f'[[model]]\nid = "{name}"\nside = "{side}"\nprofile = "{name}"\ncell = [{column}, 2]\n'
        for name, side, column in (
            ("stormcaller", "red", 0), ("pikeman", "red", 3), ("mudling", "blue", 4),
        )
    )  # fmt: skip
    hands = '[hands]\nred = ["hot-blood", "ember-ring"]\nblue = []\n'
    table = host(f'rules = "duel"\nturns = false\n{BOARD}{hands}{models}')
    for spell, column, warnings in (("Hot blood", 3, 0), ("Ember ring", 4, 1)):
        page = visit(f"{table.url}/player?token={table.token('red')}", PHONE)
        tap_cell(page, 0, 2, CELL)
        drawer = page.locator("details", has_text="Read a spell")
        if drawer.get_attribute("open") is None:
            drawer.locator("summary").click()
        press(page, spell)
        tap_cell(page, column, 2, CELL)
        expect(page.locator(".odds")).to_contain_text("Pikeman")
        expect(page.locator(".odds .pill")).to_have_count(warnings)


def test_a_warbands_phase_fits_under_a_broad_board_on_the_tv(host, visit):
    models = "".join(
        f'[[model]]\nid = "{side}"\nside = "{side}"\nprofile = "apprentice"\nat = [{x}, 50]\n'
        for side, x in (("yellow", 50), ("blue", 500))
    )
    table = host(f'rules = "warband"\nboard.size = [900, 500]\n{models}')
    table.harness.do("begin")
    roll_out(table.harness.live, (20, 1))
    page = visit(f"{table.url}/spectator", TV)
    expect(page.locator(".broad + .commentary .turn")).to_contain_text("apprentice phase")
    banner, room = (page.locator(part).bounding_box() for part in (".turn", ".commentary"))
    assert banner["y"] + banner["height"] <= room["y"] + room["height"]


def test_a_d20s_faces_fit_on_a_small_laptop(host, visit):
    table = host(f'rules = "open"\n{BOARD}')
    table.harness.do("roll", notation="d20")
    page = visit(table.url, (1280, 720))
    seven = page.get_by_role("button", name="7", exact=True).bounding_box()
    pad = page.locator(".faces").bounding_box()
    assert seven["x"] + seven["width"] <= pad["x"] + pad["width"] + 1
