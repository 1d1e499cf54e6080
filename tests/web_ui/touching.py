"""Using a page as a player does."""

import json

from playwright.sync_api import expect

from tests import needs

PHONE, TV = (390, 844), (1920, 1080)

_ON_SCREEN = """(board, [x, y]) => {
    const point = new DOMPoint(x, -y).matrixTransform(board.getScreenCTM());
    return [point.x, point.y];
}"""


def settle(page):
    """A page ignores taps while it is still sending the last."""
    expect(page.locator("main[data-link=live]")).to_have_attribute("aria-busy", "false")


def press(page, name, exact=True, role="button"):
    settle(page)
    explained = page.locator("button.explained", has=page.get_by_text(name, exact=True))
    page.get_by_role(role, name=name, exact=exact).or_(explained).first.click()


def tap(page, at):
    settle(page)
    page.mouse.click(*page.locator("svg.board .ground").evaluate(_ON_SCREEN, list(at)))


def drag(page, start, end):
    ground = page.locator("svg.board .ground")
    page.mouse.move(*ground.evaluate(_ON_SCREEN, list(start)))
    page.mouse.down()
    page.mouse.move(*ground.evaluate(_ON_SCREEN, list(end)), steps=6)
    page.mouse.up()


def tap_cell(page, column, row, cell=38.1):
    tap(page, ((column + 0.5) * cell, (row + 0.5) * cell))


def serious_findings(page):
    """What axe-core finds wrong with a page."""
    axe = needs.ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.is_file():
        needs.missing("needs axe-core: run `npm ci`")
    page.evaluate(f"window.axe || (0, eval)({json.dumps(axe.read_text('utf-8'))})")
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    return [
        (finding["id"], [node["failureSummary"] + node["html"] for node in finding["nodes"][:3]])
        for finding in found
        if finding["impact"] in ("serious", "critical")
    ]
