// What a referee would point at: zones, areas, routes, sight lines, blows, falls and chores.

import { classes, h } from "../dom.js";
import { capital, last, modelOf, sideStyle, stands } from "../format.js";
import { text } from "../text.js";
import { briefName, membersOf } from "../units.js";
import { turned, upright } from "./facing.js";
import { area, bounds, disc, label, trace } from "./shapes.js";
import { isOnShownStorey } from "./storeys.js";
import { tokenPlace, tokenRadius } from "./tokens.js";
import { verdictOf } from "./verdict.js";

const ON_THE_GROUND = ["zone", "objective", "reach", "area", "warning"];
const MOST_FATES = 4;
const STAR = "M0-1 .26-.36.95-.31.43.14.59.81 0 .45-.59.81-.43.14-.95-.31-.26-.36Z";

/** @param {View} view */
function latest(view) {
  return last(view.rulings)?.number;
}

/** @param {View} view */
export function groundMarks(view) {
  const { route } = view.drawing;
  const reaching = view.glows.some(({ meaning }) => meaning === "reach");
  return [
    view.glows
      .filter(({ meaning }) => ON_THE_GROUND.includes(meaning))
      .map((glow) => {
        const { meaning, outlines, side } = glow;
        const { index, style } = sideStyle(view, side);
        const key = meaning === "area" ? `area ${latest(view)}` : meaning;
        return h("path.glow", {
          key,
          class: classes({
            [meaning]: true,
            faint: meaning === "zone" && reaching,
            elsewhere: meaning === "reach" && !isOnShownStorey(view, glow),
          }),
          "data-side": index % 2,
          style: side || meaning !== "objective" ? style : {},
          d: area(outlines),
        });
      }),
    route.length > 1 &&
      h("path.route", { key: `route ${latest(view)}`, d: routes(view).map(trace).join("") }),
  ];
}

/** The route that is drawn, or every model's if it ended a unit's move on camera. @param {View} view @returns {Point[][]} */
export function routes({ drawing: { route }, rulings }) {
  const all = /** @type {Point[][] | undefined} */ (last(rulings)?.routes) ?? [];
  return String(last(all)) === String(route) ? all : [route];
}

/** What the game is played for. One that a side holds has that side's colour. @param {View} view @param {number} unit */
export function objectives(view, unit) {
  return view.objectives.map(({ id, name, at, side }) =>
    h(
      "g.objective",
      { key: id, style: side ? sideStyle(view, side).style : {} },
      h("path", {
        d: STAR,
        transform: `translate(${at[0]} ${-at[1]}) ${upright(view)} scale(${unit * 1.8})`,
      }),
      label(view, at, -unit * 3.2, capital(name), { class: "place" }),
    ),
  );
}

/** Each unit's name, under the lowest of its tokens. @param {View} view @param {number} unit */
export function unitNames(view, unit) {
  return view.units.map((one) => {
    const standing = membersOf(view, one).filter(
      ({ id, on_table }) => on_table && !one.strays.includes(id),
    );
    if (one.models.length < 2 || !standing.length) return null;
    const places = standing.map((model) => tokenPlace(view, model));
    const { near, far } = bounds(places.map((at) => turned(at, view.facing)));
    const middle = bounds(places).middle;
    const drop = (far - near) / 2 + tokenRadius(view, standing[0]) + unit * 1.5;
    return label(view, middle, -drop, briefName(one), { key: one.id, class: "place" });
  });
}

/** @param {View} view */
export function sightLine(view) {
  const { line, verdict } = view.drawing;
  return (
    line && h("path.sight-line", { key: `line ${latest(view)}`, class: verdict, d: trace(line) })
  );
}

/** @param {View} view @param {number} unit */
export function topMarks(view, unit) {
  const { hurt, fallen } = view.drawing;
  return [
    hurt.map((id) => burst(view, id, "hit")),
    fallen.map((id) => burst(view, id, "fall")),
    view.chores.map((chore) => choreMark(view, chore, unit)),
    view.questions.map(
      ({ at }) => at && [disc("circle.errand", at, unit * 3), label(view, at, unit * 4.5, "?")],
    ),
    verdictLabel(view, unit),
    fates(view, unit),
  ];
}

/** @param {View} view @param {string} id @param {string} kind */
function burst(view, id, kind) {
  const model = modelOf(view, id);
  const key = `${kind} ${id} ${latest(view)}`;
  return (
    model?.at &&
    disc("circle.burst", tokenPlace(view, model), tokenRadius(view, model) * 1.45, {
      key,
      class: kind,
    })
  );
}

/** What the latest blow or fall did, beside each model that it befell. @param {View} view @param {number} unit */
function fates(view, unit) {
  const { hurt, fallen } = view.drawing;
  const upshots = Object.entries(last(view.rulings.filter(stands))?.upshots ?? {});
  // A volley's casualties stand too close together for a word each.
  if (upshots.length > MOST_FATES && view.units.length) return null;
  /** Where the words so far are, on the screen. @type {Point[]} */
  const taken = [];
  return upshots.map(([id, words]) => {
    const model = modelOf(view, id);
    // A chore has words of its own there.
    if (view.chores.some((chore) => chore.model === id)) return null;
    if (!model?.at || !(hurt.includes(id) || fallen.includes(id))) return null;
    const props = { key: `${id} ${latest(view)}`, class: "fate" };
    const [x, y] = turned(tokenPlace(view, model), view.facing);
    const clear = tokenRadius(view, model) + unit * 2.4;
    const rise = [clear, -clear, clear + unit * 4].find((by) =>
      taken.every((at) => Math.abs(at[0] - x) > unit * 12 || Math.abs(at[1] - y - by) > unit * 3),
    );
    if (rise === undefined) return null;
    taken.push([x, y + rise]);
    return label(view, tokenPlace(view, model), rise, words, props);
  });
}

/** @param {View} view @param {Chore} chore @param {number} unit */
function choreMark(view, { stands: seen, belongs }, unit) {
  const spot = belongs ?? seen;
  if (!spot) return null;
  return [
    seen &&
      belongs && [
        h("path.errand", { d: trace([seen, belongs]) }),
        disc("circle.stray", seen, unit * 0.8),
      ],
    disc("circle.errand", spot, unit * 3),
    label(view, spot, -unit * 4.6, belongs ? text.board.putHere : text.board.remove),
  ];
}

/** @param {View} view @param {number} unit */
function verdictLabel(view, unit) {
  const { line } = view.drawing;
  const said = verdictOf(view, view.drawing);
  if (!line || !said) return null;
  const { words, percent } = said;
  const told = percent ? `${words} · ${text.board.shows(percent)}` : words;
  return label(view, bounds(line).middle, unit * 3.4, told);
}
