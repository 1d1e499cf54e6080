// The round, the phase, the score and the chess clock.

import { classes, h } from "../dom.js";
import { capital, sideStyle } from "../format.js";
import { text } from "../text.js";
import { badge } from "./parts.js";

const TICK_MS = 250;
const words = text.score;

/** When each reading of the clock reached this page. @type {WeakMap<ClockView, number>} */
const received = new WeakMap();
/** What each running clock should say now. @type {WeakMap<Element, () => number>} */
const running = new WeakMap();

/** For a TV. Nothing, in a game with no phases, score or clock. @param {View} view */
export function scoreboard(view) {
  const { round, rounds, over } = view.turn;
  const parts = [phases(view), scores(view)];
  return (
    parts.some(Boolean) &&
    h(
      "section.scoreboard",
      { "aria-label": words.title },
      round > 0 && !over && h("h2", null, words.round(round, rounds ?? 0)),
      parts,
      view.clock?.paused && h("p.quiet", null, words.paused),
    )
  );
}

/** @param {View} view */
export function phases({ turn: { phase, phases: all } }) {
  return (
    phase &&
    h(
      "ol.phases",
      { "aria-label": words.phases },
      all.map((each) => h("li", { "aria-current": each === phase && "step" }, capital(each))),
    )
  );
}

/** Each side's points and time. @param {View} view */
export function scores(view) {
  const points = new Map(Object.entries(view.turn.points));
  if (!points.size && !view.clock) return null;
  return h(
    "ul.scores",
    { "aria-label": words.title },
    view.sides.map(({ id }) =>
      h(
        "li",
        { style: sideStyle(view, id).style },
        badge(view, id),
        h("span.name", null, capital(id)),
        points.size > 0 &&
          h(
            "b.points",
            { title: words.points(capital(id), points.get(id) ?? 0) },
            points.get(id) ?? 0,
          ),
        view.clock && time(view.clock, id),
      ),
    ),
  );
}

/** @param {ClockView} clock @param {string} side */
function time(clock, side) {
  const since = received.get(clock) ?? Date.now();
  received.set(clock, since);
  const runs = clock.side === side;
  const left = () => clock.left[side] - (runs ? (Date.now() - since) / 1000 : 0);
  const after = (/** @type {Element} */ element) => tick(element, left);
  return h("span.time", { role: "timer", class: classes({ runs }), after }, reading(left()));
}

/** @param {Element} element @param {() => number} left */
function tick(element, left) {
  running.set(element, left);
  element.toggleAttribute("data-over", left() <= 0);
  if (element.firstChild) element.firstChild.nodeValue = reading(left());
}

/** As 59:07, or 1:30:00. It goes on below 0. @param {number} left Seconds. */
function reading(left) {
  const whole = Math.abs(Math.ceil(left));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${left <= -1 ? "−" : ""}${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

// Drawing the whole page every second would be too much for a TV.
setInterval(() => {
  for (const element of document.querySelectorAll('[data-link="live"] .time.runs')) {
    const left = running.get(element);
    if (left) tick(element, left);
  }
}, TICK_MS);
