"""The dice tray on a phone: a handful's doubts, and the faces that were learnt."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from tests.game.as_json import log_json
from tests.game.harness import IN_TURNS
from tests.game.tray import TRAY, WITH_TRAY, die, learnt, throw
from tests.serving import wait_for

PHONE = (390, 664)


def phone(visit, table, side="red"):
    return visit(f"{table.url}/player?token={table.token(side)}", PHONE, has_touch=True)


def press(page, name):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    page.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def rolled(page, table):
    expect(page.locator(".handful")).to_have_count(0)
    ruling = next(one for one in reversed(log_json(table.harness.live)) if "rolls" in one)
    return [roll["face"] for roll in ruling["rolls"]]


def test_a_die_alone_costs_one_tap_and_can_be_forgotten(host, visit):
    table = host(WITH_TRAY, camera=True)
    page = phone(visit, table)
    for value in (17, 4):
        table.act("roll", notation="d20")
        throw(table.harness, die(1, 20, sure=False))
        expect(page.get_by_alt_text("A close-up of the die")).to_be_in_viewport()
        press(page, str(value))
        assert rolled(page, table) == [value]
    press(page, "Table")
    press(page, "Forget: 17 on a d20")
    expect(page.get_by_text("Faces that it has learnt: 1")).to_be_visible()
    assert learnt(table.harness) == [(20, 4)]
    press(page, "Forget them all")
    press(page, "Yes, forget them all")
    expect(page.locator(".known-faces")).to_have_count(0)
    assert learnt(table.harness) == []
    watcher = {"token": table.token()}
    assert table.http.get("/api/known-dice", params=watcher).status_code == 403
    assert table.http.get("/api/tray.jpg", params=watcher).status_code == 403


def test_a_handful_is_put_right_on_one_screen_while_more_dice_arrive(host, visit):
    table = host(WITH_TRAY, camera=True)
    page, other = phone(visit, table), phone(visit, table, "blue")
    table.act("roll", notation="39d6", side="red")
    throw(table.harness, *[2] * 36, *[die(1, sure=False)] * 3)
    expect(other.get_by_text("Decide for Red")).to_be_visible()
    page.get_by_role("button", name="6", exact=True).dblclick()
    expect(page.get_by_role("button", name=re.compile("in doubt"))).to_have_count(2)
    press(page, "Not a die")
    throw(table.harness, 3)
    expect(page.get_by_role("button", name=re.compile("^Die "))).to_have_count(40)
    press(page, "5")
    press(page, "Die 4: 2")
    press(page, "4")
    expect(page.get_by_role("button", name="Count 39 dice")).to_be_in_viewport()
    press(page, "Count 39 dice")
    assert sorted(rolled(page, table)) == [*[2] * 35, 3, 4, 5, 6]
    assert learnt(table.harness) == [(6, 4), (6, 6), (6, None), (6, 5)]
    expect(other.locator(".handful")).to_have_count(0)
    press(other, "Undo")
    wait_for(lambda: learnt(table.harness) == [])


def test_two_dice_change_sides_together(host, visit):
    table = host(IN_TURNS + TRAY, camera=True)
    page = phone(visit, table)
    table.act("begin")
    throw(table.harness, die(2, sure=False), 5)
    press(page, "For Blue")
    press(page, "Count 2 dice, 1 guessed")
    assert rolled(page, table) == [5, 2]


def test_the_tens_and_the_units_of_a_d100_change_places_together(host, visit):
    table = host(WITH_TRAY, camera=True)
    page = phone(visit, table)
    table.act("roll", notation="d100")
    throw(table.harness, die(7, 10), die(3, 10))
    press(page, "Units")
    press(page, "Count 2 dice")
    assert rolled(page, table) == [37]


def test_one_tap_names_every_die_that_shows_the_same_emblem(host, visit):
    table = host(WITH_TRAY, camera=True)
    page = phone(visit, table)
    table.act("roll", notation="4d6")
    emblem = replace(die(1, sure=False), twin_of=0)
    throw(table.harness, emblem, die(2, sure=False), emblem, 3)
    press(page, "6")
    press(page, "Count 4 dice, 1 guessed")
    assert rolled(page, table) == [6, 2, 6, 3]
