import re

from playwright.sync_api import expect

from tests.game.harness import SKIRMISH, cell

LIGHTS = """
[[light]]
driver = "adalight"
port = "loop://"
rings = [{ at = [380, 140], count = 12, diameter = 37 }]
"""


def test_the_dashboard_follows_the_board_and_takes_a_roll(host, visit):
    table = host(SKIRMISH + LIGHTS, camera=True)
    page = visit(table.url)
    expect(page.locator(".token")).to_have_count(4)
    expect(page.locator(".terrain")).to_have_count(2)

    [moved] = table.harness.put(mage=cell(4, 2))
    expect(page.locator(".rulings li").first).to_contain_text(moved["text"])
    place = re.compile(r"translate\(180px, -100px\)")
    expect(page.locator('[data-model="mage"]')).to_have_attribute("style", place)

    table.act("cast", model="mage", spell="blast", cell=[9, 3])
    expect(page.locator(".glow.area")).to_be_visible()
    expect(page.get_by_role("img", name="12 of 12 LEDs are lit")).to_be_visible()
    for asked in ("Archer", "Knight"):
        expect(page.locator(".prompt")).to_contain_text(asked)
        expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")
        page.get_by_role("button", name="1", exact=True).click()
    expect(page.locator(".model", has_text="knight")).to_contain_text("health 1/2")
    expect(page.locator(".prompt")).to_contain_text("Take Archer off the board")
