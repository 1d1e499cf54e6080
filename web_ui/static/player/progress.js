// Under a player's banner: the phase, the score, the clock, and the button that moves the game on.

import { h } from "../dom.js";
import { capital } from "../format.js";
import { button, entry, panel, toggle } from "../panels/parts.js";
import { phases, scores } from "../panels/score.js";
import { text } from "../text.js";

/** @import { Controller } from "./controller.js" */

const MOST_MINUTES = 24 * 60;
const words = text.score;

/** The offer that ends this phase or this unit's turn, which come too often to be looked for. @param {Controller} controller */
export function onward({ offers, view: { turn } }) {
  const find = (/** @type {string} */ word) => offers.find(({ step }) => step.do === word);
  return turn.phase || turn.unit ? (find("next-phase") ?? find("next-turn")) : undefined;
}

/** @param {Controller} controller */
export function onwardButton(controller) {
  const offer = onward(controller);
  if (!offer) return null;
  const go = () => {
    controller.select(null);
    controller.send(offer.step);
  };
  const props = {
    class: "primary onward",
    disabled: controller.view.asked !== null,
    title: offer.hint || null,
  };
  return button(capital(offer.label), go, props);
}

/** Nothing, in a game with no phases, score or clock. @param {Controller} controller */
export function progress(controller) {
  const parts = [phases(controller.view), scores(controller.view)];
  return (
    parts.some(Boolean) && h("div.progress", null, h("div", null, parts), onwardButton(controller))
  );
}

/** Only a game with turns has anybody to time. @param {Controller} controller */
export function clockPanel({ view, send }) {
  const { clock, turn, seat } = view;
  if (!seat.may_act || !(clock || turn.side || turn.deploying)) return null;
  const field = {
    type: "number",
    min: 1,
    max: MOST_MINUTES,
    value: clock ? String(clock.seconds / 60) : "",
  };
  return panel(
    words.clock,
    "clock",
    h("p.quiet", null, words.clockAbout),
    entry(words.minutes, field, (typed) => send({ do: "clock", minutes: Number(typed) })),
    clock && [
      toggle(words.pause, clock.paused, (paused) => send({ do: "clock", on: !paused })),
      button(words.putAway, () => send({ do: "clock", minutes: 0 })),
    ],
  );
}
