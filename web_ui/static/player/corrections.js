// The rulings on a player's screen, each of which can be overruled or given other dice.

import { h } from "../dom.js";
import { rulingList } from "../panels/log.js";
import { button, entry, iconButton, panel } from "../panels/parts.js";
import { text } from "../text.js";

/** @import { Controller } from "./controller.js" */

const words = text.amend;
const RULINGS_IN_A_VIEW = 40;
const MOST_LATEST = 4;

/** @param {Controller} controller */
export function logPanel(controller) {
  const { view, rulings } = controller;
  const more = rulings.length >= RULINGS_IN_A_VIEW;
  return panel(
    text.log.title,
    "log",
    rulingList(view, rulings, (ruling) => amends(controller, ruling)),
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
      { key: "latest", "aria-live": "polite", tabindex: 0 },
      rulingList(controller.view, latest, (ruling) => amends(controller, ruling)),
    )
  );
}

/** @param {Controller} controller @param {LoggedRuling} ruling */
function amends(controller, { number, ok, step, rolls }) {
  // The table's own rulings, such as an undo, come with no step.
  if (!controller.view.seat.may_act || !step) return null;
  const open = controller.correcting === number;
  const overrule = button(ok ? words.strikeOut : words.overrule, () =>
    controller.send({ do: "overrule", ruling: number }),
  );
  if (!ok && number === controller.view.rulings.at(-1)?.number)
    return h("div.amends", null, overrule);
  const correct = (/** @type {string} */ typed) =>
    controller.send({
      do: "correct",
      ruling: number,
      dice: (typed.match(/\d+/g) ?? []).map(Number),
    });
  return [
    iconButton(
      "edit",
      words.open(number),
      () => controller.set({ correcting: open ? null : number }),
      {
        class: "square amend",
        "aria-expanded": open,
      },
    ),
    open &&
      h(
        "div.amends",
        null,
        rolls &&
          entry(
            words.dice,
            { value: rolls.map(({ face }) => face).join(" "), pattern: "[0-9 ,.]+" },
            correct,
          ),
        overrule,
      ),
  ];
}
