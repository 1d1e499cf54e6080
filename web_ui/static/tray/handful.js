// One screen for a throw that the table has doubts about, on which any of its dice can be put right.

import { address } from "../client.js";
import { classes, h } from "../dom.js";
import { capital } from "../format.js";
import { icon } from "../icons.js";
import { badge, button, drawer } from "../panels/parts.js";
import { across } from "../panels/prompts.js";
import { words as player } from "../player/text.js";
import { words as all } from "./text.js";

/** @import { Controller } from "../player/controller.js" */
/** @typedef {{ sides: number, tens: boolean }} DieKind */

const words = all.handful;
const READABLE = [6, 8, 10, 12, 20];
/** The question's last two options. */
const [NOT_A_THROW, COUNT] = [2, 1];

/** What this page has said of each die, which outlasts more dice joining them. @type {Map<string, DieInTray>} */
const said = new Map();
/** The die that was tapped. @type {string | null} */
let picked = null;

/** The question about the tray, if this page can answer one. @param {LiveView} view */
export function handfulOf({ seat, questions }) {
  return seat.may_act ? questions.find(({ tray }) => tray.length) : undefined;
}

/** @param {LiveView} view @param {Question} question */
export function isOwnHandful({ viewer }, { side }) {
  return !viewer || !side || side === viewer;
}

/** It takes the place of the roll's own prompt. @param {Controller} controller @param {Question} question @param {AskedRoll} asked */
export function handfulPrompt(controller, question, asked) {
  const { view } = controller;
  for (const id of said.keys()) if (!question.tray.some((die) => die.id === id)) said.delete(id);
  const whose = capital(question.side ?? "");
  const form = new Handful(controller, question, asked).draw();
  const theirs = view.own_decisions
    ? h("p.quiet", null, player.waitingFor(whose))
    : drawer(player.decideFor(whose), form);
  const after = (/** @type {Element} */ it, /** @type {boolean} */ isNew) =>
    isNew && it.scrollIntoView({ block: "start" });
  return h(
    "div.prompt.handful",
    { key: "handful", "data-kind": "question", after },
    h("p.kicker", null, icon("die"), words.title),
    h("p.asks", { role: "status" }, question.text),
    isOwnHandful(view, question) ? form : theirs,
  );
}

class Handful {
  /** @param {Controller} controller @param {Question} question @param {AskedRoll} asked */
  constructor(controller, question, asked) {
    this.controller = controller;
    this.question = question;
    this.asked = asked;
    this.dice = question.tray.map((die) => said.get(die.id) ?? die);
    const open = asked.dice.filter(({ face }) => face == null);
    this.percentile = open.some(({ sides }) => sides === 100);
    /** The real dice that the roll takes. */
    this.needs = open.flatMap(({ sides, side }) => {
      if (sides === 100) return [true, false].map((tens) => ({ sides: 10, tens, side }));
      return READABLE.includes(sides) ? [{ sides, tens: false, side }] : [];
    });
    this.sides = [...new Set(this.needs.flatMap(({ side }) => side ?? []))];
    /** A die alone is answered with one tap. */
    this.atOnce = this.dice.length === 1 && !this.percentile && this.sides.length < 2;
  }

  draw() {
    const { dice, needs, question } = this;
    const inHand =
      dice.find(({ id }) => id === picked) ?? dice.find(({ doubt }) => doubt) ?? dice[0];
    const count = dice.filter(({ verdict }) => verdict === "thrown").length;
    const drop = () => this.#answer(NOT_A_THROW, []);
    const guesses = dice.filter((die) => die.doubt === "face" && die.verdict === "thrown").length;
    // Doubts come first, and keep their places. Among its like, a misread die stands out.
    const rank = (/** @type {DieInTray} */ die) => {
      const { doubt, value } = question.tray[dice.indexOf(die)];
      return doubt ? 0 : value;
    };
    const tiles = [...dice].sort((one, other) => rank(one) - rank(other));
    return h(
      "div.settling",
      null,
      this.#editor(inHand),
      dice.length > 1 &&
        h(
          "div.tiles",
          { key: "tiles", role: "group", "aria-label": words.dice },
          tiles.map((die, index) => this.#tile(die, index + 1, die === inHand)),
        ),
      h("p.quiet", null, this.asked.text),
      h(
        "div.buttons.verdicts",
        { key: "verdicts" },
        count !== needs.length &&
          h("p.quiet", { role: "status" }, words.takes(needs.length, count)),
        !(this.atOnce && guesses) &&
          button(words.count(count, guesses), () => this.#send(), {
            class: !guesses && "primary",
            disabled: count > needs.length,
          }),
        button(words.notAThrow, drop),
      ),
    );
  }

  /** @param {DieInTray} die @param {number} place @param {boolean} inHand */
  #tile(die, place, inHand) {
    const counts = die.verdict === "thrown";
    const face = this.#printed(die, die.value);
    const reading = die.verdict === "thrown" ? face : words.verdicts[die.verdict];
    const onclick = () => {
      picked = die.id;
      this.controller.draw();
    };
    return h(
      "button.tile",
      {
        key: die.id,
        type: "button",
        class: classes({ doubtful: die.doubt, uncounted: !counts }),
        "aria-pressed": inHand,
        "aria-label": words.die(place, reading, Boolean(die.doubt)),
        onclick,
      },
      h("img", { src: closeUp(die), alt: "" }),
      h(
        "b",
        null,
        counts && die.side && this.sides.length > 1 && badge(this.controller.view, die.side),
        counts ? face : "–",
        die.doubt && "?",
      ),
    );
  }

  /** @param {DieInTray} die */
  #editor(die) {
    const kinds = this.needs.filter((need, at, needs) => needs.findIndex(isLike(need)) === at);
    const { sides, tens } = kinds.find(isLike(die)) ?? kinds[0];
    const counts = die.verdict === "thrown" && die.sides === sides;
    // A die that was not to count has no side of the roll's yet.
    const side = this.sides.find((one) => one === die.side) ?? this.sides[0] ?? null;
    const chip = (
      /** @type {Content} */ label,
      /** @type {boolean} */ pressed,
      /** @type {() => void} */ onclick,
    ) => button(label, onclick, { "aria-pressed": pressed });
    return h(
      "div.editor",
      { key: "editor" },
      h("img.close-up", { key: die.id, src: closeUp(die), alt: words.closeUp }),
      h(
        "div.buttons",
        null,
        kinds.length > 1 &&
          kinds.map((kind) =>
            chip(this.#name(kind), isLike(kind)({ sides, tens }), () =>
              this.#change(die, { sides: kind.sides, tens: kind.tens }),
            ),
          ),
        this.sides.length > 1 &&
          this.sides.map((one) =>
            chip(words.rollOf(capital(one)), one === side, () => this.#change(die, { side: one })),
          ),
        /** @type {const} */ (["not-thrown", "no-die"])
          .filter((verdict) => !(this.atOnce && verdict === "not-thrown"))
          .map((verdict) =>
            chip(words.verdicts[verdict], die.verdict === verdict, () =>
              this.#settle(die, { verdict }),
            ),
          ),
      ),
      h(
        "div.faces",
        { role: "group", "aria-label": words.faces, style: { "--across": across(sides) } },
        Array.from({ length: sides }, (_, index) => index + 1).map((value) =>
          chip(
            this.#printed({ sides, tens }, value),
            counts && value === die.value && die.doubt !== "face",
            () => this.#settle(die, { sides, tens, side, value, verdict: "thrown" }),
          ),
        ),
      ),
    );
  }

  /** @param {DieKind} kind */
  #name({ sides, tens }) {
    return sides === 10 && this.percentile ? words[tens ? "tens" : "units"] : words.kind(sides);
  }

  /** As it is on the die. @param {DieKind} kind @param {number} value */
  #printed({ sides, tens }, value) {
    const fromZero = this.percentile || this.asked.dice.some(({ from_zero }) => from_zero);
    return sides === 10 && fromZero ? `${value % 10}${tens ? "0" : ""}` : String(value);
  }

  /** Of two dice, the other takes what this one gives up. @param {DieInTray} die @param {Partial<DieInTray>} change */
  #change(die, change) {
    const now = { ...die, ...change, value: Math.min(die.value, change.sides ?? die.sides) };
    const [other, ...more] = this.dice.filter((one) => one !== die && one.verdict === "thrown");
    const clashes = other && isLike(now)(other) && other.side === now.side;
    if (clashes && !more.length && this.needs.length === 2 && die.sides === other.sides)
      said.set(other.id, { ...other, tens: die.tens, side: die.side });
    said.set(die.id, now);
    picked = die.id;
    this.controller.draw();
  }

  /** The next die in doubt comes to hand. @param {DieInTray} die @param {Partial<DieInTray>} change */
  #settle(die, change) {
    const { taps } = this.controller;
    const now = { ...die, ...change, doubt: null };
    if (this.atOnce) return this.#send([now]);
    // The next die's buttons are where this one's were, so a double tap would answer for both.
    if (!taps.take(async () => {})) return;
    // A token or an emblem is the same wherever it lies, but each die was thrown or not by itself.
    const isTwin = (/** @type {DieInTray} */ one) =>
      die.doubt === "face" && one.doubt === "face" && one.twins === die.twins;
    const twins = now.verdict === "not-thrown" ? [] : this.dice.filter(isTwin);
    for (const twin of twins) {
      const verdict = now.verdict === "no-die" ? now.verdict : twin.verdict;
      said.set(twin.id, { ...twin, sides: now.sides, value: now.value, verdict, doubt: null });
    }
    said.set(die.id, now);
    const more = this.dice.some((one) => one !== die && one.doubt && !twins.includes(one));
    picked = more ? null : die.id;
    this.controller.draw();
  }

  #send(tray = [...said.values()]) {
    this.#answer(COUNT, tray);
  }

  /** @param {number} fromEnd @param {DieInTray[]} tray */
  #answer(fromEnd, tray) {
    const { key, options } = this.question;
    this.controller.send({ do: "answer", question: key, option: options.length - fromEnd, tray });
  }
}

/** @param {DieKind} kind */
function isLike({ sides, tens }) {
  return (/** @type {DieKind} */ other) => other.sides === sides && other.tens === tens;
}

/** @param {DieInTray} die */
function closeUp({ id }) {
  return address("/api/close-up", { question: id });
}
