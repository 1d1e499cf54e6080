// A side's units and models, with what each has left.

import { classes, h } from "../dom.js";
import { capital, length, sideStyle } from "../format.js";
import { text } from "../text.js";
import { leaderOf, membersOf } from "../units.js";
import { badge, iconButton, meter } from "./parts.js";

/** @typedef {{ pick: (model: ModelView) => void, draw: () => void }} Picking */

const MOST_PIPS = 30;

/** The units whose models are listed. @type {Set<string>} */
const opened = new Set();

/** How many rows all the forces take, with no unit opened. @param {View} view */
export function forceRows({ units, models }) {
  return units.length || models.length;
}

/** @param {View} view @param {string} side @param {Picking} [picking] */
export function force(view, side, picking) {
  const units = view.units.filter((unit) => unit.side === side);
  const models = view.models.filter((model) => model.side === side);
  const { turn } = view;
  const mark =
    turn.winner === side
      ? text.forces.winner
      : turn.side === side && !turn.over && text.forces.acting;
  return h(
    "section.force",
    { key: side, style: sideStyle(view, side).style },
    h(
      "h2",
      null,
      badge(view, side),
      h("span.name", null, capital(side)),
      mark && h("span.pill", null, mark),
      h("span.count", null, strength(models)),
    ),
    h(
      "ul",
      null,
      units.length
        ? fallenLast(units, (unit) => leaderOf(view, unit).alive).map((unit) =>
            unitRow(view, unit, picking),
          )
        : modelRows(view, models, picking),
    ),
  );
}

/** @template T @param {T[]} all @param {(one: T) => boolean} isAlive */
function fallenLast(all, isAlive) {
  return [...all.filter(isAlive), ...all.filter((one) => !isAlive(one))];
}

/** @param {View} view @param {ModelView[]} models @param {Picking} [picking] */
function modelRows(view, models, picking) {
  return fallenLast(models, ({ alive }) => alive).map((model) => row(view, model, picking?.pick));
}

/** One line, with a pip for each model. @param {View} view @param {Unit} unit @param {Picking} [picking] */
function unitRow(view, unit, picking) {
  const [members, leader] = [membersOf(view, unit), leaderOf(view, unit)];
  if (members.length === 1) return row(view, leader, picking?.pick, unit.played);
  const [name, open] = [capital(unit.name), opened.has(unit.id)];
  const flip = () => {
    if (!opened.delete(unit.id)) opened.add(unit.id);
    picking?.draw();
  };
  return h(
    "li.unit",
    { key: unit.id },
    h(
      picking ? "button.model" : "div.model",
      {
        class: classes({ fallen: !leader.alive, acting: view.turn.unit === unit.id }),
        onclick: picking && (() => picking.pick(leader)),
      },
      badge(view, unit.side, leader.name),
      h(
        "span.about",
        null,
        h("span.name", null, name),
        leader.alive && [
          !leader.on_table && aside(text.forces.away),
          unit.played && aside(text.forces.played),
          unit.strays.length > 0 &&
            h("span.meter.strays", null, text.forces.strays(unit.strays.length)),
          h(
            "span.strength",
            null,
            members.length <= MOST_PIPS &&
              h("span.pips", { "aria-hidden": true }, members.map(pip)),
            h("span.absent", null, strength(members)),
          ),
        ],
      ),
      !leader.alive && h("span.absent", null, text.forces.fallen),
    ),
    picking && iconButton("forward", text.forces.modelsOf(name), flip, { "aria-expanded": open }),
    picking && open && h("ul", null, modelRows(view, members, picking)),
  );
}

/** @param {ModelView[]} models */
export function strength(models) {
  return text.forces.standing(models.filter(({ alive }) => alive).length, models.length);
}

/** @param {ModelView} model */
function pip({ alive, meters: [health] }) {
  return h("i", { class: !alive ? "lost" : health?.most && health.value < health.most && "hurt" });
}

/** @param {string} words */
function aside(words) {
  return h("span.meter", null, h("span.meter-name", null, words));
}

/** @param {View} view @param {ModelView} model @param {(model: ModelView) => void} [onPick] @param {boolean} [played] */
function row(view, model, onPick, played) {
  const absent = !model.alive ? text.forces.fallen : !model.on_table && text.forces.away;
  const marks = classes({ fallen: !model.alive, acting: view.turn.models.includes(model.id) });
  const [first, ...others] = model.meters.map((each, index) => {
    // What is spent in a turn matters only to those who play, and only once some is spent.
    const telling = !each.renews || (onPick && each.value !== each.most);
    return (index === 0 || telling) && meter(view, each, index);
  });
  return h(
    "li",
    { key: model.id },
    h(
      onPick ? "button.model" : "div.model",
      { class: marks, onclick: onPick && (() => onPick(model)) },
      badge(view, model.side, model.name),
      h(
        "span.about",
        null,
        h("span.name", null, capital(model.name)),
        !absent && [level(view, model), played && aside(text.forces.played), others],
      ),
      absent ? h("span.absent", null, absent) : first,
    ),
  );
}

/** @param {View} view @param {ModelView} model */
function level(view, model) {
  const words = model.altitude
    ? text.forces.flying(length(view, model.altitude))
    : model.storey > 0 && text.storeys.name(model.storey);
  return words && aside(words);
}
