"""A duel's terms and armies, settled on a phone with no file to edit."""

import re

from playwright.sync_api import expect

from table.rules.starter import starter_file
from tests.web_ui.touching import PHONE, press, serious_findings, tap_cell


def test_an_army_is_changed_and_takes_the_field_against_the_solo_opponent(host, visit):
    table = host(starter_file("duel", "by-cost").replace('"draft"', '"blind"'))
    red = visit(f"{table.url}/player?token={table.token('red')}", PHONE)
    red.get_by_text("Terms of the duel").click()
    for name in ("Solo opponent: none", "Plays blue", "Confirm"):
        press(red, name)
    tap_cell(red, 1, 4)
    press(red, "Dismiss")
    red.get_by_text("Red's army", exact=True).click()
    for name in ("Recruit Cragfolk", re.compile("^Pikeman, 3 silver each"), "4", "Confirm"):
        press(red, name)
    expect(red.locator(".latest")).to_contain_text("Its army costs 11 gold of 12 gold.")
    expect(red.locator(".notice")).to_have_count(0)

    press(red, "Begin")
    expect(red.locator(".glow.reach")).to_be_visible()
    tap_cell(red, 3, 2)
    press(red, "Confirm")
    for words in ("Ram knight moves 2 steps", "Heron drake can reach nobody"):
        expect(red.locator(".latest")).to_contain_text(words)
    expect(red.locator(".overview h2")).to_have_text("Stormcaller")
    assert serious_findings(red) == []
