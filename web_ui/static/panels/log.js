// The rulings, in the referee's words.

import { h } from "../dom.js";
import { modelOf, nameOf } from "../format.js";
import { icon } from "../icons.js";
import { text } from "../text.js";
import { badge, die } from "./parts.js";

const MOST_DICE = 20;

/** Newest first. @param {View} view @param {LoggedRuling[]} rulings @param {(ruling: LoggedRuling) => Content} [extra] */
export function rulingList(view, rulings, extra) {
  if (!rulings.length) return h("p.quiet", null, text.log.empty);
  return h(
    "ol.rulings",
    { reversed: true },
    [...rulings]
      .reverse()
      .map((each) => h("li", { key: each.number }, ruling(view, each), extra?.(each))),
  );
}

/** @param {View} view @param {LoggedRuling} told */
export function ruling(view, { ok, text: words, rolls, step, waived, upshots = {} }) {
  const side = modelOf(view, step?.model)?.side;
  // The first sentence says what was done, and the rest is its arithmetic.
  const [lead] = words.split(/(?<=\.) /, 1);
  const rest = words.slice(lead.length);
  const fates = Object.entries(upshots).map(([id, fate]) => text.log.fate(nameOf(view, id), fate));
  const mark = ok ? waived && text.log.waived : text.log.refused;
  return h(
    "div.ruling",
    { class: !ok && "refused" },
    !ok ? icon("refused") : side ? badge(view, side) : icon("flag"),
    h(
      "p",
      null,
      mark && [h("b", null, mark), " "],
      h("span.lead", null, lead),
      rest && fates.length > 0 && h("span.fates", null, fates.join("\n")),
      rest && h("span.rest", null, rest),
    ),
    rolls && h("div.dice", null, rolls.slice(0, MOST_DICE).map(die)),
  );
}
