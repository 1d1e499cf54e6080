"""Pictures of every screen in mid-game: `python -m tests.web_ui.screenshots FOLDER [light]`."""

import os
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests import needs
from tests.web_ui.crowd import crowded_table, play_opening, roll_out
from tests.web_ui.hosting import Hosted
from tests.web_ui.touching import PHONE, TV, press, tap_cell


def photograph(table, page, folder):
    def shoot(name):
        page.wait_for_timeout(600)
        page.screenshot(
            path=folder / f"{name}-{page.viewport_size['width']}.png", animations="disabled"
        )

    page.goto(f"{table.url}/player?token={table.token('blue')}")
    shoot("player")
    tap_cell(page, 17, 11)
    shoot("card")
    press(page, "Show what it sees")
    shoot("sight")
    press(page, "fire blast", exact=False)
    tap_cell(page, 11, 11)
    shoot("odds")
    press(page, "Confirm")
    shoot("waiting")
    page.goto(f"{table.url}/player?token={table.token('red')}")
    shoot("roll")
    roll_out(table.harness.live, (1, 6))
    for tab in ("Forces", "Rulings", "Table")[0 if page.viewport_size["width"] < 1000 else 2 :]:
        press(page, tab)
        shoot(tab.lower())
    for name in ("spectator", "overlay", "projector", "replay"):
        page.goto(f"{table.url}/{name}")
        if name == "replay":
            page.get_by_label("Timeline").press("End")
        shoot(name)
    page.goto("about:blank")
    page.set_content(table.http.get("/api/report").text)
    page.screenshot(path=folder / f"report-{page.viewport_size['width']}.png", full_page=True)


def main(folder, theme="dark"):
    chromium = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        for width, height in (PHONE, TV):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["SMART_TABLE_HOME"] = scratch
                with Hosted(Path(scratch), crowded_table()) as table:
                    play_opening(table.harness.live)
                    size = {"width": width, "height": height}
                    with browser.new_page(viewport=size, color_scheme=theme) as page:
                        page.on("pageerror", lambda error: print(error.stack))
                        photograph(table, page, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
