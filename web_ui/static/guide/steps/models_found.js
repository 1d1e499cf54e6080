// Step 5: the miniatures in the picture, whether they are models yet or only found.

import { disc, distance } from "../../board/shapes.js";
import { h } from "../../dom.js";
import { sideStyle } from "../../format.js";
import { button, panel } from "../../panels/parts.js";
import { note } from "../fields.js";
import { shown } from "../heights.js";
import { caption } from "../pictures.js";
import { viewOf } from "../view.js";
import { found } from "./text.js";

/** @import { Guide } from "../guide.js" */
/** @import { Surface } from "../surface.js" */
/** @typedef {{ at: Point | null, z: number, angle: number, base: DraftModel["base"] }} Standing */

const { models: say } = found;
const TAP_REACH_MM = 4;

/** Whether its base shows at this point. @param {DraftView} draft @param {Standing} one @param {Point} point */
export function isAt(draft, { at, z, base }, point) {
  const reach = Math.max(...[base].flat()) / 2 + TAP_REACH_MM;
  return Boolean(at && distance(shown(draft, at, z), point) < reach);
}

/** In a game with profiles of its own, each unit has to be given its own. @param {Guide} guide */
export function foundPanel(guide) {
  const { proposed_miniatures: all, profiles, rules } = guide.draft;
  const sure = all.filter((one) => one.sure).length;
  const add = () => guide.send("add-found");
  return (
    all.length > 0 &&
    panel(
      say.title,
      "proposed-miniatures",
      sure > 0 &&
        (profiles.length && rules !== "open"
          ? h("p", null, say.count(sure))
          : button(say.add(sure), add, { class: "primary", disabled: guide.busy })),
      sure < all.length && note(say.unsure(all.length - sure)),
    )
  );
}

/** @param {DraftView} draft @param {Surface} surface */
export function proposedRings(draft, { px }) {
  return draft.proposed_miniatures.map((one) =>
    ["edging", "proposed"].map((kind) =>
      ring(draft, one, px, { class: one.sure ? kind : `${kind} unsure` }),
    ),
  );
}

/**
 * A ring round each base, since a token would hide the miniature, and each unit's name.
 * @param {DraftView} draft @param {Surface} surface @param {string[]} lit
 */
export function rings(draft, { px }, lit) {
  const view = viewOf(draft);
  return draft.units.map(({ name, side, models: ids }) => {
    const { style } = sideStyle(view, side);
    const models = draft.models.filter(({ id, at }) => at && ids.includes(id));
    const [first] = [...models].sort((one, other) => (one.at?.[1] ?? 0) - (other.at?.[1] ?? 0));
    if (!first?.at) return null;
    const [x, y] = shown(draft, first.at, first.z);
    const below = Math.max(...[first.base].flat()) / 2 + 11 * px;
    return [
      models.map((model) =>
        ring(draft, model, px, { style, class: lit.includes(model.id) ? "ring in-hand" : "ring" }),
      ),
      caption([x, y - below], name),
    ];
  });
}

/** @param {DraftView} draft @param {Standing} one @param {number} px @param {Record<string, any>} props */
function ring(draft, { at, z, angle, base }, px, props) {
  const [x, y] = shown(draft, at ?? [0, 0], z);
  if (!Array.isArray(base)) return disc("circle", [x, y], base / 2 + 2 * px, props);
  const [width, height] = base.map((side) => side + 4 * px);
  const transform = `translate(${x} ${-y}) rotate(${-angle})`;
  return h("rect", { x: -width / 2, y: -height / 2, width, height, transform, ...props });
}
