// A see-through page to lay over a stream. `?show=score,ruling,board` picks its parts.

import { board } from "../board/board.js";
import { faced } from "../board/facing.js";
import { h, render } from "../dom.js";
import { follow } from "../connection.js";
import { capital, last, sideStyle } from "../format.js";
import { turnBanner } from "../panels/banner.js";
import { strength } from "../panels/forces.js";
import { ruling } from "../panels/log.js";
import { badge } from "../panels/parts.js";
import { prompts } from "../panels/prompts.js";
import { setting } from "../settings.js";
import { counted } from "../text.js";

const parts = setting("show", "score,ruling").toLowerCase().split(/[ ,]+/);

/** @param {View} view */
function score(view) {
  const [first, ...others] = view.sides.map(({ id }) => {
    const points = new Map(Object.entries(view.turn.points)).get(id);
    return h(
      "p.tally",
      { style: sideStyle(view, id).style },
      badge(view, id),
      h("b", null, capital(id)),
      strength(view.models.filter(({ side }) => side === id)),
      points !== undefined && h("b.pill", null, counted(points, "point")),
    );
  });
  return h("header.score", null, first, turnBanner(view), others);
}

/** @param {View} view */
function lowerThird(view) {
  const latest = last(view.rulings);
  return h(
    "div.lower-third",
    null,
    prompts({ ...view, troubles: [], questions: [], chores: [] }),
    latest && h("div.panel", { key: latest.number }, ruling(view, latest)),
  );
}

// An audience is better shown nothing than an old game or an error.
follow((view, link) =>
  render(
    document.body,
    view &&
      link === "live" &&
      h(
        "main.overlay",
        null,
        parts.includes("score") && score(view),
        parts.includes("board") && h("div.stage", null, board(faced(view))),
        parts.includes("ruling") && lowerThird(view),
      ),
  ),
);
