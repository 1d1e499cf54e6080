// Whose turn it is, and whether this screen can be believed.

import { h } from "../dom.js";
import { capital } from "../format.js";
import { icon } from "../icons.js";
import { text } from "../text.js";
import { badge } from "./parts.js";

const LONG_TURN = 20;

/** @param {View} view */
export function turnBanner(view) {
  const side = view.turn.winner ?? view.turn.side;
  return h(
    "h1.turn",
    { "aria-live": "polite", class: view.turn.text.length > LONG_TURN && "long" },
    side && badge(view, side),
    h("span", null, capital(view.turn.text)),
  );
}

/** @param {Link} link */
export function linkStatus(link) {
  return h(
    "p.link",
    { role: "status", "data-link": link },
    link !== "live" && icon("alert"),
    text.link[link],
  );
}

/** The whole page, until there is a game to show. @param {string} words */
export function waiting(words) {
  return h(
    "main.waiting",
    { key: "waiting" },
    h("h1", null, text.product.name),
    h("p", { role: "status" }, words),
  );
}
