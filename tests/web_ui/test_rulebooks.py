"""Games by a rulebook, played from two phones."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests import needs
from tests.cli.in_process import invoke
from tests.game.as_json import log_json
from tests.game.harness import cell
from tests.game.squads import ENCOUNTER, RIFLES_AND_MOB
from tests.serving import wait_for
from tests.web_ui.test_taps import Thumb
from tests.web_ui.touching import PHONE, TV, drag, press, serious_findings, settle, tap

pytestmark = pytest.mark.gate

MOST_TAPS = 10


class Evening:
    """A table, and a phone for each side that counts the taps on it."""

    def __init__(self, table, visit):
        self.table = table
        self.phones = {
            side.id: visit(f"{table.url}/player?token={table.token(side.id)}", PHONE)
            for side in self.view.sides
        }
        for phone in self.phones.values():
            phone.evaluate("window.taps = 0; addEventListener('pointerdown', () => taps++, true)")

    @property
    def view(self):
        return self.table.harness.view

    @property
    def taps(self):
        return sum(phone.evaluate("taps") for phone in self.phones.values())

    @property
    def latest(self):
        self.settle()
        return log_json(self.table.harness.live)[-1]

    def settle(self):
        for phone in self.phones.values():
            settle(phone)

    def units(self, side):
        return [unit for unit in self.view.units if unit.side == side]

    def standing(self, unit):
        return [model for model in self.view.models if model.id in unit.models and model.on_table]

    def touch(self, side, model):
        settle(self.phones[side])
        box = self.phones[side].locator(f'[data-model="{model}"] .emblem').bounding_box()
        self.phones[side].mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def confirm(self, side, expected):
        """Once the preview says what is expected."""
        expect(self.phones[side].locator(".in-hand .asks")).to_contain_text(expected)
        press(self.phones[side], "Confirm")
        self.settle()

    def next_phase(self, side):
        settle(self.phones[side])
        self.phones[side].locator(".onward").click()
        self.settle()

    def send_unit(self, unit, to):
        self.touch(unit.side, self.standing(unit)[0].id)
        tap(self.phones[unit.side], to)
        self.confirm(unit.side, re.compile("move", re.IGNORECASE))

    def attack(self, unit):
        """With the last weapon on offer. Gives the taps, from choosing the unit to casualties."""
        offers = [
            o for o in self.view.offers if (o.step.do, o.step.get("unit")) == ("act", unit.id)
        ]
        if not offers:
            return None
        [target] = [
            one for one in self.view.units if one.id == offers[-1].blanks[0].options[0].value
        ]
        before, phone = self.taps, self.phones[unit.side]
        self.touch(unit.side, self.standing(unit)[0].id)
        self.touch(unit.side, self.standing(target)[0].id)
        if len(offers) > 1:
            press(phone, offers[-1].label)
        self.confirm(unit.side, f"against {target.name}")
        while asked := self.view.asked:
            roller, count = self.phones[asked.dice[0].side], len(asked.dice)
            expect(roller.locator(".prompt .asks")).to_have_text(asked.text)
            if asked.tally and count > 1:
                press(roller, str({"hit": count - 1, "wound": 2, "save": 0}[asked.tally.stage]))
            elif asked.tally:
                press(roller, "1" if asked.tally.stage == "save" else "6")
            else:
                press(roller, f"Roll all {count}" if count > 1 else "Roll for me")
            self.settle()
        assert self.latest["damage"] > 0
        expect(self.phones[target.side].locator(".latest, .latest-line")).to_contain_text("Save: 0")
        return self.taps - before


def test_two_imported_rosters_play_a_round_of_squads(tmp_path, host, visit):
    samples, path = needs.shared() / "samples", tmp_path / "imported.toml"
    assert invoke("new", path, "--rulebook", "squads").exit_code == 0
    for side, roster in (("red", "grey-knights.rosz"), ("blue", "heroes-with-attendants.ros")):
        options = "--into", path, "--side", side, "--replace", "--base", 28
        assert invoke("import", samples / roster, *options).exit_code == 0
    game = Evening(host(path.read_text("utf-8")), visit)

    ranks = {"red": (220, (520, 760)), "blue": (680, (120, 290, 460))}
    for side, (y, files) in ranks.items():
        for unit, x in zip(game.units(side), files, strict=True):
            press(game.phones[side], unit.name)
            tap(game.phones[side], (x, y))
            game.confirm(side, "is placed")
    assert all(model.on_table for model in game.view.models)
    press(game.phones["blue"], "Begin")

    shooting, fighting = [], []
    for side, foe in (("red", "blue"), ("blue", "red")):
        expect(game.phones[side].locator(".phases [aria-current=step]")).to_have_text("Move")
        expect(game.phones[foe].locator(".onward")).to_have_count(0)
        for unit in game.units(side):
            if models := game.standing(unit):
                x, y = models[0].at
                game.send_unit(unit, (x, y + math.copysign(110, 457 - y)))
        game.next_phase(side)
        shooting += filter(None, map(game.attack, game.units(side)))
        game.next_phase(side)
        if side == "blue":
            charge(game, side, foe)
        game.next_phase(side)
        fighting += filter(None, map(game.attack, game.view.units))
        game.next_phase(side)

    print(f"Taps for each unit's shooting: {shooting}; for its fighting: {fighting}")
    assert len(shooting) >= 3 and len(fighting) >= 2
    assert max(shooting + fighting) <= MOST_TAPS
    assert all(ruling["ok"] for ruling in log_json(game.table.harness.live))
    for phone in game.phones.values():
        expect(phone.locator("h1.turn")).to_contain_text("Round 2: red")


def charge(game, side, foe):
    """Of the units with several models left, the nearest to an enemy rolls two sixes."""
    units = [models for unit in game.units(side) if len(models := game.standing(unit)) > 1]
    enemies = [model for unit in game.units(foe) for model in game.standing(unit)]
    pairs = [(model, enemy) for models in units for model in models for enemy in enemies]
    model, enemy = min(pairs, key=lambda pair: math.dist(pair[0].at, pair[1].at))
    game.touch(side, model.id)
    for name in ("Charge", "6", "6"):
        press(game.phones[side], name)
    press(game.phones[side], "Move the unit")
    tap(game.phones[side], enemy.at)
    game.confirm(side, "comes into the reach")


def test_a_round_of_encounter_with_an_area_spell_and_its_saves(host, visit):
    game = Evening(host(ENCOUNTER), visit)
    heroes, foes = game.phones.values()

    def roll(phone, *faces):
        for face in faces:
            press(phone, str(face))
        game.settle()

    press(heroes, "Begin")
    roll(heroes, 20, 15)
    roll(foes, 3, 2, 1)

    before = game.taps
    press(heroes, "Cast: burst")
    tap(heroes, cell(12, 8))
    expect(heroes.locator(".caught li")).to_have_text(["Goblin 1", "Goblin 2", "Goblin 3"])
    drag(heroes, cell(12, 8), cell(10, 8))
    expect(heroes.locator(".caught li").first).to_have_text("Knightfriend")
    expect(foes.locator(".glow.warning")).to_have_count(1)
    assert serious_findings(heroes) == []
    game.confirm("heroes", "will fall")
    roll(heroes, 2, 2, 4)
    expect(foes.locator(".prompt")).to_contain_text("Blast: 8")
    roll(heroes, 14)
    roll(foes, 11, 12, 20)
    health = {"mage": 20, "knight": 21, "goblin-1": 0, "goblin-2": 3, "goblin-3": 3}
    assert game.latest["health"] == health
    print(f"Taps for the spell, with its seven dice: {game.taps - before}")
    game.next_phase("heroes")

    press(heroes, "Move")
    tap(heroes, cell(11, 9))
    game.confirm("heroes", "Knight")
    game.touch("heroes", "knight")
    game.touch("heroes", "goblin-2")
    game.confirm("heroes", "Goblin 2")
    press(heroes, "Modify")
    press(heroes, "Roll twice, keep the higher")
    roll(heroes, 2, 8, 1)
    assert game.latest["killed"] == ["goblin-2"]
    game.next_phase("heroes")

    expect(foes.locator(".overview h2")).to_have_text("Goblin 3")
    game.touch("foes", "goblin-3")
    game.touch("foes", "knight")
    expect(foes.locator(".in-hand .refusal")).to_be_visible()
    expect(foes.get_by_role("button", name="Confirm")).to_have_count(0)
    press(foes, "Close")
    tap(foes, cell(12, 8))
    game.confirm("foes", "Goblin 3")
    game.touch("foes", "knight")
    game.confirm("foes", "against Knight")
    # One hit, which is a critical, and so two dice of damage.
    roll(foes, "Number", 1, 1, 3, 4)
    assert game.latest["health"]["knight"] == 21 - (3 + 4 + 2)
    game.next_phase("foes")
    expect(heroes.locator("h1.turn")).to_contain_text("Round 2")


def test_a_volley_with_second_thoughts(host, visit):
    table = host(RIFLES_AND_MOB)
    for do, keys in (("begin", {}), ("own-decisions", {"on": True})):
        table.act(do, **keys)
    game = Evening(table, visit)
    red, blue = game.phones.values()

    for unit in ("Rifles", "Mob"):
        press(red, "Forces")
        expect(red.locator(".force .model")).to_have_count(2)
        red.locator(".model", has_text=unit).click()
    expect(red.locator(".in-hand")).to_contain_text("10 of 10 can shoot")
    expect(red.get_by_role("button", name="Confirm")).to_have_count(0)
    game.next_phase("red")

    game.touch("red", "rifles-2")
    game.touch("red", "mob-4")
    red.get_by_text("Single models").click()
    press(red, "Only Trooper 2 acts")
    expect(red.locator(".in-hand .asks")).to_contain_text("Trooper 2 against Mob")
    press(red, "Only Trooper 2 acts")
    game.confirm("red", "10 of 10")

    # A double tap is one number, and no answer to the next stage.
    Thumb(red).tap("14", "14")
    game.settle()
    assert (game.view.asked.tally.stage, len(game.view.asked.dice)) == ("wound", 14)
    press(blue, "Undo")
    expect(red.locator(".numbers button")).to_have_count(21)
    for name in ("Modify", "-1 to the hit roll", "Faces", "9", "Back", "2", "3", "7", "0", "4"):
        press(red, name)
    expect(red.locator(".so-far")).to_have_text("Hit: 12 of 20.")
    assert serious_findings(red) == []
    press(red, "6")
    expect(red.locator(".prompt")).to_contain_text("Waiting for Blue")
    press(blue, "2")
    ruling = game.latest
    assert (
        sorted(roll["face"] for roll in ruling["rolls"])
        == [1] * 4 + [2] * 4 + [4] * 7 + [5] * 3 + [6] * 2
    )
    assert len(ruling["killed"]) == 4

    press(blue, f"Change ruling {ruling['number']}")
    blue.get_by_label("Successes for save").fill("5")
    press(blue, "Enter")
    wait_for(lambda: game.latest["do"] == "correct")
    assert game.latest["killed"] == ["mob-10"]

    game.touch("blue", "mob-1")
    blue.get_by_text("Put right").click()
    for name in ("Fall instead of another", "Raider 10", "Confirm"):
        press(blue, name)
    press(blue, "Forces")
    press(blue, "The models of Mob")
    expect(blue.locator(".unit .model.fallen .name")).to_have_text(["Raider 1"])
    assert serious_findings(blue) == []


def test_the_tv_shows_the_round_the_phase_the_score_and_a_clock_that_survives_a_restart(
    host, visit
):
    table = host(RIFLES_AND_MOB)
    for do in ("begin", "next-turn", "next-turn", "next-turn", "next-phase"):
        table.act(do)
    tv, phone = visit(f"{table.url}/spectator", TV), visit(f"{table.url}/player", PHONE)
    expect(tv.locator(".scoreboard h2")).to_have_text("Round 2 of 5")
    expect(tv.locator(".phases [aria-current=step]")).to_have_text("Shoot")
    expect(tv.locator(".points")).to_have_text(["5", "0"])

    press(phone, "Table")
    phone.get_by_label("Minutes for each side").fill("90")
    press(phone, "Enter")
    expect(tv.locator(".time").first).to_have_text("1:30:00")
    expect(tv.locator(".time.runs")).to_contain_text("1:29:")
    press(phone, "Pause the clock", role="switch")
    expect(tv.locator(".scoreboard")).to_contain_text("Clock paused")
    shown = tv.locator(".time").all_text_contents()
    assert serious_findings(tv) == serious_findings(phone) == []

    table.stop()
    table.harness.reopen()
    table.start()
    tv.reload()
    expect(tv.locator(".time")).to_have_text(shown)
