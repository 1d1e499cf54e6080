// What the colours mean. They mean the same on the screens, the LEDs and a projector.

import { isElsewhere, shownStorey, topStorey } from "../board/storeys.js";
import { h } from "../dom.js";
import { capital, sideStyle } from "../format.js";
import { text } from "../text.js";
import { panel } from "./parts.js";

const words = text.key;
const MEANINGS = /** @type {const} */ (["reach", "area", "warning", "hit", "fall", "chore"]);

/** @param {string} meaning */
const swatch = (meaning) => h("span.swatch", { style: { "--tint": `var(--${meaning})` } });

/** @param {View} view @param {string} side */
function sideSwatch(view, side) {
  return h("span.swatch", { style: { "--tint": sideStyle(view, side).style["--side"] } });
}

/** The sides that have a zone, or hold an objective. @param {View} view @param {Glow["meaning"]} meaning */
function sidesWith({ sides, glows }, meaning) {
  return sides.filter(({ id }) => glows.some((one) => one.meaning === meaning && one.side === id));
}

/** Strays are lit as friends in an area are. @param {View} view @param {(typeof MEANINGS)[number]} meaning */
function meaningNow({ units, drawing }, meaning) {
  const strayed = units.some(({ strays }) => strays.length) && !drawing.area.length;
  return meaning === "warning" && strayed ? words.stray : words[meaning];
}

/** One line for under the board, with only the colours that are on it now. @param {View} view @param {boolean} [flat] */
export function keyStrip(view, flat = true) {
  const lit = new Set(view.glows.map(({ meaning }) => meaning));
  /** @param {Glow["meaning"]} meaning @param {string} said */
  function bySide(meaning, said) {
    const swatches = sidesWith(view, meaning).map(({ id }) => sideSwatch(view, id));
    return swatches.length > 0 && h("li", null, swatches, said);
  }
  return h(
    "ul.key.strip",
    { "aria-label": words.title },
    flat && heightKeys(view),
    MEANINGS.map((each) => lit.has(each) && h("li", null, swatch(each), meaningNow(view, each))),
    bySide("zone", view.units.length ? words.threat : words.zones),
    bySide("objective", words.held),
  );
}

/** What a flat board needs to say where heights are true. @param {View} view */
function heightKeys(view) {
  const shown = shownStorey(view);
  const hidden = view.models.some((model) => model.on_table && isElsewhere(model, shown));
  const unpicked = topStorey(view) > 0 && view.storey === undefined;
  return [
    unpicked && h("li.shown", null, text.storeys.shown(text.storeys.name(shown))),
    view.drawing.sheltered.length > 0 && h("li", null, h("span.swatch.roof"), words.sheltered),
    hidden && h("li", null, h("span.swatch.hollow"), words.elsewhere),
  ];
}

/** Every colour that this game can show. @param {View} view */
export function keyPanel(view) {
  /** @param {Glow["meaning"]} meaning @param {(side: string) => string} say */
  const bySide = (meaning, say) =>
    sidesWith(view, meaning).map(({ id }) => h("li", null, sideSwatch(view, id), say(capital(id))));
  return panel(
    words.title,
    "colours",
    h(
      "ul.key",
      null,
      bySide("zone", view.units.length ? words.threatOf : words.zoneOf),
      sidesWith(view, "zone").length > 1 && h("li", null, swatch("contested"), words.contested),
      bySide("objective", words.heldBy),
      view.objectives.length > 0 && h("li", null, swatch("objective"), words.unheld),
      h("li", null, swatch("active"), words.active),
      MEANINGS.map((each) => h("li", null, swatch(each), words[each])),
      view.units.length > 0 && h("li", null, swatch("warning"), words.stray),
    ),
  );
}
