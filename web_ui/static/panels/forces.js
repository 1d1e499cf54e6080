// A side's models, with what each has left.

import { classes, h } from "../dom.js";
import { capital, sideStyle } from "../format.js";
import { text } from "../text.js";
import { badge, meter } from "./parts.js";

const METERS_IN_A_ROW = 2;

/** @param {View} view @param {string} side @param {(model: ModelView) => void} [onPick] */
export function force(view, side, onPick) {
  const models = view.models.filter((model) => model.side === side);
  const standing = models.filter((model) => model.alive);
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
      h("span.count", null, text.forces.standing(standing.length, models.length)),
    ),
    h(
      "ul",
      null,
      [...standing, ...models.filter((model) => !model.alive)].map((model) =>
        row(view, model, onPick),
      ),
    ),
  );
}

/** @param {View} view @param {ModelView} model @param {(model: ModelView) => void} [onPick] */
function row(view, model, onPick) {
  const absent = !model.alive ? text.forces.fallen : !model.on_table && text.forces.away;
  const marks = classes({ fallen: !model.alive, acting: view.turn.models.includes(model.id) });
  const meters = model.meters
    .slice(0, METERS_IN_A_ROW)
    .map((each, index) => meter(view, each, index));
  return h(
    "li",
    { key: model.id },
    h(
      onPick ? "button.model" : "div.model",
      { class: marks, onclick: onPick && (() => onPick(model)) },
      badge(view, model.side, model.name),
      h("span.name", { title: model.name }, capital(model.name)),
      absent ? h("span.absent", null, absent) : meters,
    ),
  );
}
