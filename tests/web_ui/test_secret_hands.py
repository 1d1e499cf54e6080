"""A duel's hands go to their own side's page, and by no way to anybody else."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.game.as_json import act_json, log_json
from tests.game.harness import CELL
from tests.web_ui.hosting import view_when
from tests.web_ui.touching import PHONE, press, tap_cell

SPELLS = ("quillfire", "marrowbolt", "zephyrlash", "gloamspike", "thornrain", "vitreflare")
DUEL = f"""
rules = "duel"
[house]
tokens = 0
[board]
size = [320, 240]
cell = {CELL}

[[model]]
id = "druids"
side = "red"
cell = [0, 2]
traits = ["mage"]
stats = {{ move = 2, sorcery = 3, attack = 3, defence = 9 }}

[[model]]
id = "golem"
side = "blue"
cell = [3, 2]
count = 2
stats = {{ move = 2, defence = 4 }}
""" + "".join(
    f'[[spell]]\nid = "{name}"\nkind = "strike"\nschool = "air"\nhits = "row"\ntokens = 1\n'
    for name in SPELLS
)


def named_in(text):
    return {name for name in SPELLS if name in text.lower()}


class Outsiders:
    """Everybody but `side`. They ask for all that they can, and keep all that they are sent."""

    def __init__(self, table, side):
        self.table, self.heard, self.replayed = table, [], 0
        other = {"red": "blue", "blue": "red"}[side]
        self.tokens = {"local": "", "watcher": table.token(), "other": table.token(other)}

    def ask(self, token, method, path, **keys):
        response = self.table.http.request(
            method, path, params={"token": token, "offers": True}, **keys
        )
        assert response.status_code < 500
        self.heard.append(response.text)
        return response

    def read_everything(self):
        routes = self.table.http.get("/openapi.json").json()["paths"]
        paths = [path for path in routes if "get" in routes[path] and "{" not in path]
        assert {"/api/state", "/api/log", "/api/replay", "/api/report"} <= set(paths)
        # Secret entries are not on the timeline, but their numbers can be guessed.
        moments = [f"/api/replay/{n}" for n in range(1, self.table.harness.view.number + 1)]
        for token in self.tokens.values():
            for path in (*paths, *moments[self.replayed :]):
                self.ask(token, "GET", path)
            with self.table.socket(f"?offers=true&token={token}") as socket:
                self.heard.append(json.dumps(view_when(socket)))
        self.replayed = len(moments)

    def try_each_spell(self, model, target):
        """No answer may differ between a spell that is held and one that is not."""
        for token in self.tokens.values():
            answers = set()
            for name in SPELLS:
                step = {"do": "Cast", "model": model.upper(), "spell": name, "target": target}
                odds = self.ask(token, "POST", "/api/aim", json={"step": step})
                told = self.ask(token, "POST", "/api/actions", json=step | {"dice": [5]}).json()
                assert not told.get("ok")
                answers.add((odds.text, told.get("refused"), told.get("text")))
            assert len(answers) == 1

    def act(self, do, **keys):
        step = {"do": do, **keys}
        return self.ask(self.tokens["other"], "POST", "/api/actions", json=step).json()

    @property
    def know(self):
        return named_in(" ".join(self.heard))


def overhear(page, url, heard):
    """Opens a page, keeping every answer and every message that it gets."""
    page.on("websocket", lambda socket: socket.on("framereceived", heard.append))

    def keep(route):
        response = route.fetch()
        heard.append(response.body().decode(errors="replace"))
        route.fulfill(response=response)

    page.route("**/api/**", keep)
    page.goto(url)
    return page


@pytest.mark.gate
def test_a_solo_duel_is_won_on_a_phone_and_nobody_else_is_sent_the_hand(host, visit):
    table = host(DUEL + '[options]\nai_side = "blue"\n')
    others, own = Outsiders(table, "red"), []
    blank = "about:blank"
    red = overhear(visit(blank, PHONE), f"{table.url}/player?token={table.token('red')}", own)
    tv, blue = (
        overhear(visit(blank, PHONE), f"{table.url}/{page}?token={table.token(side)}", others.heard)
        for page, side in (("spectator", None), ("player", "blue"))
    )

    press(red, "Begin")
    expect(red.locator(".secrets p")).to_have_count(4)
    hand = named_in(red.locator(".secrets").inner_text())
    first, second, *_ = sorted(hand)
    others.try_each_spell("druids", "golem")

    # Red weighs one spell, declares it and thinks better of it, and is refused another.
    read(red, first)
    expect(red.locator(".odds")).to_contain_text("88")
    assert table.harness.view.drawing.struck == table.harness.view.drawing.area == ()
    press(red, "Confirm")
    expect(tv.locator(".prompt")).to_contain_text("Druids' spell")
    others.read_everything()
    assert others.act("undo")["text"] == "The cast is called off."
    step = {"do": "cast", "model": "druids", "spell": first, "target": "golem", "imbue": True}
    refusal = act_json(table.harness.live, step, "red")
    assert refusal["refused"] == "not-a-mage"
    assert others.act("overrule", ruling=refusal["number"])["refused"] == "not-your-secret"
    [draw] = [ruling for ruling in log_json(table.harness.live) if ruling["do"] == "draw"]
    assert others.act("correct", ruling=draw["number"], dice=[1] * 4)["refused"] == "hidden-dice"
    assert (others.act("undo")["ok"], others.act("redo")["ok"]) == (True, True)
    others.read_everything()
    assert others.know == set()

    # A spell that is read is no secret. The opponent answers, and red rolls for it.
    read(red, second)
    press(red, "Confirm")
    press(red, "2")
    expect(red.locator(".latest")).to_contain_text("Golem goes for Druids")
    expect(red.locator(".prompt")).to_contain_text("Golem's attack on Druids")
    press(red, "8")
    expect(red.locator(".prompt")).to_contain_text("luck")
    press(red, "1")
    expect(red.locator("h1")).to_have_text("Round 2: Druids")
    replay = overhear(visit(blank, PHONE), f"{table.url}/replay", others.heard)
    expect(replay.locator("svg.board")).to_be_visible()

    press(red, "Attack")
    tap_cell(red, 1, 2, CELL)
    press(red, "Confirm")
    press(red, "5")
    for page in (red, tv, blue):
        expect(page.locator("h1")).to_have_text("Red wins")
    others.read_everything()
    assert others.know == {second}
    assert named_in(" ".join(own)) == hand
    for page in (red, tv, blue, replay):
        page.unroute_all(behavior="ignoreErrors")


def read(page, spell):
    drawer = page.locator("details", has_text="Read a spell")
    expect(drawer).to_be_visible()
    if drawer.get_attribute("open") is None:
        drawer.locator("summary").click()
    press(page, spell.title())
    press(page, re.compile(r"Golem \d+%"))


def test_a_drafted_hand_is_kept_from_the_other_player_through_undo_and_overruling(host):
    table = host(DUEL + '[options]\nspells = "draft"\n')
    live, others = table.harness.live, Outsiders(table, "red")
    table.act("begin")
    pick = {"do": "draft", "side": "red", "token": "air-1"}
    assert others.act(**pick)["refused"] == "not-your-secret"
    assert act_json(live, pick | {"dice": [1]}, "red")["refused"] == "hidden-dice"
    picked = act_json(live, pick, "red")
    assert named_in(live.view("red").model_dump_json()) == {picked["spell"]}
    assert others.act("undo")["text"] == "Undone: something that only one side knows."
    assert others.act("redo")["ok"]
    assert others.act("correct", ruling=picked["number"], dice=[2])["refused"] == "hidden-dice"
    others.try_each_spell("druids", "golem")
    others.read_everything()
    assert others.act("overrule", ruling=picked["number"])["ok"]
    assert others.know == set()
