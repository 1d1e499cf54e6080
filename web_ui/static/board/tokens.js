// The models: each one's true base, under a token that can be read from across a room.

import { classes, h } from "../dom.js";
import { initials, length, sideStyle } from "../format.js";
import { calm } from "../settings.js";
import { text } from "../text.js";
import { turned, upright } from "./facing.js";
import { distance, emblem, lettering } from "./shapes.js";
import { spread } from "./spacing.js";
import { isElsewhere, shownStorey } from "./storeys.js";

/** A token's least radius, as a share of the board's length and on the screen. */
const SMALLEST = 0.0145;
const LEGIBLE_PX = 9.5;
/** A token is kept inside its cell for as long as it can be read at all. */
const LEGIBLE_IN_A_CELL_PX = 7;
const IN_A_CELL = 0.48;
/** The share of the board that enlarged tokens may hide. */
const MOST_COVERED = 0.35;
/** In an army, which unit a token is in matters more than its letters, so units keep their shapes. */
const MOST_COVERED_BY_UNITS = 0.11;
export const MOST_COUNTERS = 3;
const RAISED_MM = 3;

/** Where each token was last drawn. @type {WeakMap<Element, Point>} */
const places = new WeakMap();

/** How each view's tokens were last drawn. @type {WeakMap<object, Layout>} */
const layouts = new WeakMap();

/** @typedef {{ least: number, facing: number, places: Map<string, Point> }} Layout */

/** @param {View} view @param {ModelView} model */
export function tokenRadius(view, { base, cells }) {
  const { cell } = view.board;
  const across = Array.isArray(base) ? Math.min(...base) : base;
  const own = cell ? cell * Math.min(...cells) * IN_A_CELL : across / 2;
  return Math.max(own, layouts.get(view.models)?.least ?? 0);
}

/** Where its token is drawn: over its base, unless others crowd it. @param {View} view @param {ModelView} model */
export function tokenPlace(view, { id, at }) {
  return layouts.get(view.models)?.places.get(id) ?? at ?? /** @type {Point} */ ([0, 0]);
}

/** Sizes and spaces the tokens for this screen. @param {View} view @param {number} zoom */
export function layOutTokens(view, zoom) {
  const models = view.models.filter(({ on_table, at }) => on_table && at);
  const least = leastRadius(view, models.length, zoom);
  const [facing, last] = [view.facing ?? 0, layouts.get(view.models)];
  if (last?.least === least && last.facing === facing) return;
  const places = new Map();
  layouts.set(view.models, { least, facing, places });
  const discs = models.map((one) => ({
    at: tokenPlace(view, one),
    radius: tokenRadius(view, one),
    feet: view.true_heights ? one.z + one.altitude : 0,
  }));
  const up = turned([0, 1], 360 - facing);
  spread(discs, view.board.size, up).forEach((at, index) => places.set(models[index].id, at));
}

/** @param {View} view @param {number} count Of tokens. @param {number} zoom */
function leastRadius({ board: { size, cell }, units }, count, zoom) {
  const longest = Math.max(...size) / zoom;
  // On every page, the board is about as long as the screen's shorter side.
  const pixel = longest / Math.min(innerWidth, innerHeight);
  if (cell && cell * IN_A_CELL >= LEGIBLE_IN_A_CELL_PX * pixel) return 0;
  const covered = units.some(({ models }) => models.length > 1)
    ? MOST_COVERED_BY_UNITS
    : MOST_COVERED;
  const room = Math.sqrt((size[0] * size[1] * covered) / (Math.PI * count));
  return Math.min(Math.max(longest * SMALLEST, LEGIBLE_PX * pixel), room);
}

/** @param {View} view @param {Record<"picked" | "mates" | "spent", string[]> & { pickable: string[] | null }} marks */
export function tokens(view, { picked, mates, pickable, spent }) {
  const { hurt, struck, sheltered, culprits, fallen, route } = view.drawing;
  const shown = shownStorey(view);
  // Those with counters go on top, so that no neighbour hides one. Nor may the sheltered hide the struck.
  const marked = (/** @type {ModelView} */ { id, meters }) =>
    +(meters.some(({ counter }) => counter) || (sheltered.length > 0 && struck.includes(id)));
  const models = [...view.models].sort((one, other) => marked(one) - marked(other));
  return models.map((model) => {
    const { id, at } = model;
    if (!at || !(model.on_table || hurt.includes(id) || fallen.includes(id))) return null;
    const { index, style } = sideStyle(view, model.side);
    const marks = classes({
      slain: !model.on_table,
      picked: picked.includes(id),
      dimmed: pickable && ![pickable, picked, mates].some((ids) => ids.includes(id)),
      spent: spent.includes(id),
      culprit: culprits.includes(id),
      raised: model.z > RAISED_MM,
      elsewhere: isElsewhere(model, shown),
    });
    const after = (/** @type {Element} */ element) => walk(element, at, route);
    const [radius, place] = [tokenRadius(view, model), tokenPlace(view, model)];
    const [dx, dy] = fromBase(at, place);
    return h(
      "g.token",
      { key: id, "data-model": id, class: marks, style: { ...style, transform: shift(at) }, after },
      h("title", null, model.name),
      h(
        "g",
        { transform: `translate(${dx} ${dy}) ${upright(view)} scale(${radius})` },
        view.turn.models.includes(id) && h("circle.acting", { r: 1.38 }),
        picked.includes(id)
          ? h("circle.chosen", { r: 1.42 })
          : mates.includes(id) && h("circle.mate", { r: 1.25 }),
        struck.includes(id) && view.drawing.template && h("circle.covered", { r: 1.3 }),
        struck.includes(id) &&
          h("path.struck", { d: "M0-1.6v.45M0 1.6v-.45M-1.6 0h.45M1.6 0h-.45" }),
        sheltered.includes(id) &&
          h("path.sheltered", { d: "M-1.45.35V0a1.45 1.45 0 0 1 2.9 0v.35" }),
        emblem(index),
        lettering(initials(view, model.side, model.name)),
        level(model, shown),
        model.altitude > 0 && model.on_table && altitude(view, model),
        wounds(model),
        counters(model),
        !model.on_table && h("path.cross", { d: "M-1-1 1 1M1-1-1 1" }),
      ),
    );
  });
}

/** Its storey where that matters, or else an arrow if it stands on something. @param {ModelView} model @param {number} shown */
function level(model, shown) {
  if (!model.storey && !isElsewhere(model, shown))
    return model.z > RAISED_MM && h("path.up", { d: "M.85-1.35l.42.7h-.84Z" });
  return h(
    "g.storey",
    { transform: "translate(1.3 -0.4)" },
    h("rect", { x: -0.5, y: -0.55, width: 1, height: 1.1, rx: 0.2 }),
    h("text", { transform: "scale(0.046)" }, text.storeys.letter(model.storey)),
  );
}

/** @param {View} view @param {ModelView} model */
function altitude(view, model) {
  return [
    h("path.wings", { d: "M-1 .1q-.6-.1-.9-.75.5.05.95.2ZM1 .1q.6-.1.9-.75-.5.05-.95.2Z" }),
    h(
      "text.altitude",
      { transform: "translate(0 1.85) scale(0.046)" },
      text.board.altitude(length(view, model.altitude)),
    ),
  ];
}

/** Where the models really stand. It goes under all the tokens, so that it hides no letter. @param {View} view */
export function bases(view) {
  return view.models.map((model) => {
    const { id, at } = model;
    if (!at || !model.on_table) return null;
    const [radius, place] = [tokenRadius(view, model), tokenPlace(view, model)];
    // A dimmed token is see-through, and a base that it covers would show as a ring.
    if (!Array.isArray(model.base) && distance(at, place) + model.base / 2 <= radius) return null;
    const style = { ...sideStyle(view, model.side).style, transform: shift(at) };
    const after = (/** @type {Element} */ element) => walk(element, at, view.drawing.route);
    return h(
      "g.footprint",
      { key: id, style, after },
      base(model),
      distance(at, place) > radius &&
        h("path.tether", { d: `M0 0L${fromBase(at, place).join(" ")}` }),
    );
  });
}

/** @param {Point} at @param {Point} place */
function fromBase(at, place) {
  return [place[0] - at[0], at[1] - place[1]];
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

/** A pip with its first letter for each kind of counter, round the token's left. @param {ModelView} model */
function counters({ meters, on_table }) {
  const held = meters.filter(({ counter }) => counter && on_table).slice(0, MOST_COUNTERS);
  return held.map(({ name, value }, index) => {
    const angle = 2.3 + index * 0.8;
    return h(
      "g.counter",
      { transform: `translate(${Math.cos(angle) * 1.12} ${-Math.sin(angle) * 1.12})` },
      h("title", null, `${name} ${value}`),
      h("circle", { r: 0.48 }),
      h("text", { transform: "scale(0.034)" }, [...name][0].toUpperCase()),
    );
  });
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
