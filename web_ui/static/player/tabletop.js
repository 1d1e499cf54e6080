// The board on a player's screen, with what they alone are pointing at.

import { board, unitOfBoard } from "../board/board.js";
import { area, disc } from "../board/shapes.js";
import { classes, h } from "../dom.js";
import { modelOf } from "../format.js";
import { keyStrip } from "../panels/key.js";
import { actingUnit, unitById } from "../units.js";
import { storeyPicker } from "./floors.js";
import { tape } from "./ruler.js";

/** @import { Controller } from "./controller.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Pointing } from "./pointing.js" */

/** @param {Controller} controller @param {Pointing} pointing */
export function tabletop(controller, pointing) {
  const { view, draft, selected, ruler, preview } = controller;
  const blank = draft?.tapped;
  const sighting = controller.showSight && !draft && preview?.sight.clear;
  const units = draft
    ? [
        actingUnit(view, draft.step),
        blank?.kind === "unit" ? unitById(view, draft.values[0]) : undefined,
      ]
    : [controller.unit];
  return h(
    "div.stage",
    { class: classes({ aiming: blank || ruler, sighting }) },
    board(view, {
      picked: draft ? [...draft.named, ...Object.values(draft.only)] : selected ? [selected] : [],
      mates: units.flatMap((unit) => unit?.models ?? []),
      pickable: pickable(view, blank),
      spent: spent(view),
      under: [sighting && sight(view, preview.sight), draft && range(view, draft)],
      over: [draft && spots(view, draft), ruler && tape(view, ruler), pointing.mark],
      props: pointing.props,
    }),
    h("div.legend", null, storeyPicker(controller), keyStrip(view)),
  );
}

/** The models that a blank takes, if it takes models or a unit. @param {View} view @param {Blank} [blank] */
function pickable(view, blank) {
  const ids = blank?.options.map(({ value }) => String(value)) ?? [];
  if (blank?.kind === "unit") return ids.flatMap((id) => unitById(view, id)?.models ?? []);
  return blank?.kind === "model" || blank?.kind === "models" ? ids : null;
}

/** The models that can do no more this turn, while others of their side can. @param {View} view */
function spent(view) {
  const { models, offers, turn } = view;
  const steps = offers.flatMap(({ kind, step }) => (kind === "play" ? [step] : []));
  // A model can always be given a wound or a counter, so with units those do not count.
  const ofUnits = steps.flatMap((step) => actingUnit(view, step)?.models ?? []);
  const single = ofUnits.length ? steps.filter((step) => step.do === "move") : steps;
  const able = new Set([...ofUnits, ...single.map(({ model }) => model)]);
  const ids = models.filter(({ side }) => side === turn.side).map(({ id }) => id);
  return ids.some((id) => able.has(id)) ? ids.filter((id) => !able.has(id)) : [];
}

/** @param {View} view @param {Preview["sight"]} seen */
function sight(view, { clear, obscured = [] }) {
  const whole = box([0, 0], view.board.size);
  return [
    h("path.seen", { d: area(clear) }),
    h("path.unseen", { d: area([whole, ...clear, ...obscured]) }),
    h("path.half-seen", { d: area(obscured) }),
    h("path", { d: area(obscured), fill: "url(#texture-zone)", "fill-rule": "evenodd" }),
  ];
}

/** How far off the wanted cell may be. @param {View} view @param {Draft} draft */
function range(view, { tapped, offer }) {
  const model = modelOf(view, offer.step.model);
  const { cell, size } = view.board;
  if (tapped?.kind !== "cell" || !tapped.most || !cell || !model?.at) return null;
  const { at, cells } = model;
  const reach = cells.map((span) => (span / 2 + (tapped.most ?? 0)) * cell);
  const [left, near] = reach.map((by, axis) => Math.max(at[axis] - by, 0));
  const [right, far] = reach.map((by, axis) => Math.min(at[axis] + by, size[axis]));
  return h("path.range", { d: area([box([left, near], [right, far])]) });
}

/** The places tapped so far. @param {View} view @param {Draft} draft */
function spots(view, { values, offer }) {
  const cell = view.board.cell ?? 0;
  return values.map((value, index) => {
    const { kind, cells } = offer.blanks[index];
    const at = /** @type {Point} */ (value);
    if (kind === "point") return disc("circle.spot", at, unitOfBoard(view) * 1.2);
    if (kind !== "cell") return null;
    const [x, y] = at;
    return h("path.spot", {
      d: area([box([x * cell, y * cell], [(x + cells[0]) * cell, (y + cells[1]) * cell])]),
    });
  });
}

/** @param {Point} from @param {Point} to @returns {Outline} */
function box([left, near], [right, far]) {
  return [
    [left, near],
    [right, near],
    [right, far],
    [left, far],
  ];
}
