// The models: each one's true base, under a token that can be read from across a room.

import { classes, h } from "../dom.js";
import { initials, sideStyle } from "../format.js";
import { upright } from "./facing.js";
import { distance, emblem } from "./shapes.js";

const SMALLEST = 1.45;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Where each token was last drawn. @type {WeakMap<Element, Point>} */
const places = new WeakMap();

/** @param {View} view @param {ModelView} model */
export function tokenRadius(view, { base, cells }) {
  const { size, cell } = view.board;
  if (cell) return cell * Math.min(...cells) * 0.48;
  const across = Array.isArray(base) ? Math.min(...base) : base;
  return Math.max(across / 2, (Math.max(...size) / 100) * SMALLEST);
}

/** @param {View} view @param {string[]} picked @param {string[] | null} pickable @param {string[]} spent */
export function tokens(view, picked, pickable, spent) {
  const { hurt, struck, culprits, fallen, route } = view.drawing;
  return view.models.map((model) => {
    const { id, at } = model;
    if (!at || !(model.on_table || hurt.includes(id) || fallen.includes(id))) return null;
    const { index, style } = sideStyle(view, model.side);
    const marks = classes({
      slain: !model.on_table,
      picked: picked.includes(id),
      dimmed: pickable && !pickable.includes(id) && !picked.includes(id),
      spent: spent.includes(id),
      culprit: culprits.includes(id),
      raised: model.z > 3,
    });
    const after = (/** @type {Element} */ element) => walk(element, at, route);
    const letters = initials(view, model.side, model.name);
    return h(
      "g.token",
      { key: id, "data-model": id, class: marks, style: { ...style, transform: shift(at) }, after },
      h("title", null, model.name),
      base(model),
      h(
        "g",
        { transform: `${upright(view)} scale(${tokenRadius(view, model)})` },
        view.turn.models.includes(id) && h("circle.acting", { r: 1.38 }),
        picked.includes(id) && h("circle.chosen", { r: 1.42 }),
        struck.includes(id) &&
          h("path.struck", { d: "M0-1.6v.45M0 1.6v-.45M-1.6 0h.45M1.6 0h-.45" }),
        emblem(index),
        // Browsers set very small type badly, so it is set large and scaled down.
        h("text.initials", { transform: `scale(${letters.length > 2 ? 0.042 : 0.054})` }, letters),
        model.z > 3 && h("path.up", { d: "M.85-1.35l.42.7h-.84Z" }),
        wounds(model),
        !model.on_table && h("path.cross", { d: "M-1-1 1 1M1-1-1 1" }),
      ),
    );
  });
}

/** @param {ModelView} model */
function base({ base, angle }) {
  if (!Array.isArray(base)) return h("circle.base", { r: base / 2 });
  const [width, height] = base;
  return h("rect.base", {
    x: -width / 2,
    y: -height / 2,
    width,
    height,
    transform: `rotate(${-angle})`,
  });
}

/** A bar under the token once its first meter, such as health, is not full. @param {ModelView} model */
function wounds({ meters: [meter], on_table }) {
  if (!on_table || !meter?.most || meter.length || meter.value >= meter.most) return null;
  const left = Math.max(meter.value, 0) / meter.most;
  return [
    h("path.lost", { d: "M-.85 1.12h1.7" }),
    h("path.left", { d: `M-.85 1.12h${1.7 * left}` }),
  ];
}

/** @param {Point} at */
function shift([x, y]) {
  return `translate(${x}px, ${-y}px)`;
}

/** Moves a token from where it last was, along the ruling's route if that is its own. @param {Element} element @param {Point} at @param {Point[]} route */
function walk(element, at, route) {
  const from = places.get(element);
  places.set(element, at);
  if (!from || distance(from, at) < 1 || calm.matches) return;
  const own = route.length > 1 && distance(route[0], from) < 5;
  const way = [from, ...(own ? route.slice(1, -1) : []), at];
  element.animate(
    way.map((point) => ({ transform: shift(point) })),
    { duration: 700, easing: "ease-in-out" },
  );
}
