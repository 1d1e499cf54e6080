// The rulings on a player's screen, each of which can be overruled or given other dice.

import { h } from "../dom.js";
import { last, stands } from "../format.js";
import { comeIntoView, Proposal } from "../log/proposal.js";
import { ruling as told, rulingList } from "../panels/log.js";
import { button, entry, field, iconButton, panel, printed } from "../panels/parts.js";
import { text } from "../text.js";
import { sightButton } from "../three_d/sight_sheet.js";

/** @import { Controller } from "./controller.js" */

const words = text.amend;
const RULINGS_IN_A_VIEW = 40;
const MOST_LATEST = 4;
/** These only ask, so there is nothing in them to change. */
const ENQUIRIES = ["distance", "sight", "template", "look", "plan", "result", "odds", "status"];
/** The keys of a step whose numbers stood for dice. */
const TALLIED = /** @type {const} */ (["successes", "criticals"]);

/** @type {Proposal | null} */
let proposal = null;
/** The number of the view on which a correction was confirmed, until it is answered. @type {number | null} */
let sentAt = null;

/** @param {Controller} controller */
export function logPanel(controller) {
  const { rulings } = controller;
  const more = rulings.length >= RULINGS_IN_A_VIEW;
  return panel(
    text.log.title,
    "log",
    list(controller, rulings),
    more && button(words.earlier, () => controller.fetchEarlier()),
  );
}

/** What a player last did, and what the game has done by itself since, where there is no room for more. @param {Controller} controller */
export function latestPanel(controller) {
  const latest = controller.view.rulings.slice(-MOST_LATEST);
  while (latest.slice(1).some(({ due }) => !due)) latest.shift();
  return (
    latest.length > 0 &&
    h(
      "div.panel.latest",
      { key: "latest", class: latest.length > 1 && "several", "aria-live": "polite", tabindex: 0 },
      list(controller, latest),
    )
  );
}

/** The latest ruling, kept in sight under a card or a menu, so that Undo is never silent. @param {View} view */
export function latestLine(view) {
  const latest = last(view.rulings);
  return (
    latest &&
    h(
      "div.latest-line",
      { role: "status" },
      h("div", { key: latest.number, tabindex: 0 }, told(view, latest)),
    )
  );
}

/** @param {Controller} controller @param {LoggedRuling[]} rulings */
function list(controller, rulings) {
  const { view } = controller;
  return h(
    "div",
    { after: showingTheAnswer(view) },
    rulingList(view, rulings, (ruling) => [
      stands(ruling) && sightButton(view, ruling, controller.draw),
      amends(controller, ruling),
    ]),
  );
}

/** @param {Controller} controller @param {LoggedRuling} ruling */
function amends(controller, ruling) {
  const { number, ok } = ruling;
  // The pencil stays where the player found it, and opens on the ruling as it now is.
  const now = ruling.stands
    ? ruling
    : controller.rulings.find((one) => one.stands && one.amends === number);
  // The table's own rulings, such as an undo, come with no step.
  if (!controller.view.seat.may_act || !now?.step) return null;
  if (ok && ENQUIRIES.includes(now.do)) return null;
  const open = controller.correcting === number;
  const overrule = button(words.overrule, () => {
    controller.send({ do: "overrule", ruling: number });
    // Its ruling, or the dice that it now needs, are there.
    controller.set({ tab: "play" });
  });
  if (!ok && number === last(controller.view.rulings)?.number)
    return h("div.amends", null, overrule);
  const toggle = () => {
    proposal = null;
    controller.set({ correcting: open ? null : number });
  };
  return [
    iconButton("edit", words.open(number), toggle, {
      class: "square amend",
      "aria-expanded": open,
    }),
    open && h("div.amends", { after: comeIntoView }, ok ? form(controller, now) : overrule),
  ];
}

/** @param {Controller} controller @param {LoggedRuling} ruling */
function form(controller, { number, rolls, step }) {
  if (proposal?.step.ruling === number) return proposal.draw();
  const tallies = TALLIED.flatMap((key) =>
    Object.entries(step?.[key] ?? {}).map(([stage, count]) => ({ key, stage, count })),
  );
  /** @param {string} typed @param {FormData} fields */
  function correct(typed, fields) {
    /** @type {Step} */
    const step = { do: "correct", ruling: number, dice: (typed.match(/\d+/g) ?? []).map(Number) };
    for (const { key, stage } of tallies)
      step[key] = { ...step[key], [stage]: Number(fields.get(`${key} ${stage}`)) };
    propose(controller, step);
  }
  const numbers = tallies.map(({ key, stage, count }) =>
    field(words[key](stage.replaceAll("_", " ")), {
      name: `${key} ${stage}`,
      type: "number",
      min: 0,
      value: String(count),
    }),
  );
  const value = rolls?.map((roll) => printed(roll, roll.face)).join(" ");
  const faces = { value, pattern: "[0-9 ,.]+", required: !tallies.length };
  return [
    (rolls || tallies.length > 0) && entry(words.dice, faces, correct, numbers),
    button(words.strikeOut, () => propose(controller, { do: "overrule", ruling: number })),
  ];
}

/** @param {Controller} controller @param {Step} step */
function propose(controller, step) {
  const own = new Proposal(controller, step, (confirmed) => {
    if (proposal !== own) return;
    proposal = null;
    if (confirmed) {
      sentAt = controller.view.number;
      controller.send(step);
    }
    controller.set(confirmed ? { correcting: null } : {});
  });
  if (controller.taps.take(() => own.ask())) proposal = own;
  controller.draw();
}

/** The answer to a correction is the newest ruling, which may be far above the corrected one. @param {View} view */
function showingTheAnswer(view) {
  return (/** @type {Element} */ element) => {
    if (sentAt === null || view.number <= sentAt) return;
    sentAt = null;
    element.querySelector("li")?.scrollIntoView({ block: "nearest" });
  };
}
