// The game as a spectator sees it, live or in a replay.

import { board } from "../board/board.js";
import { faced, isBroad } from "../board/facing.js";
import { h } from "../dom.js";
import { capital, sideStyle } from "../format.js";
import { text } from "../text.js";
import { turnBanner } from "./banner.js";
import { force } from "./forces.js";
import { rulingList } from "./log.js";
import { prompts } from "./prompts.js";

const RULINGS_TOLD = 8;
const MOST_ROWS = 34;
const ROWS_FOR_A_HEADING = 2.6;

/** @param {View} view @param {{ mat?: Content, status?: Content }} [extras] */
export function arena(view, { mat, status } = {}) {
  // Nobody scrolls a TV, so the forces are sized to fit it.
  const across = Math.ceil(view.models.length / MOST_ROWS) || 1;
  const rows = Math.ceil(view.models.length / across) + view.sides.length * ROWS_FOR_A_HEADING;
  const turned = faced(view);
  return [
    h("div.stage", { class: isBroad(turned) && "broad" }, board(turned, { mat }), result(view)),
    h(
      "div.commentary",
      null,
      h("header", null, h("p.game-name", null, view.name), turnBanner(view), status),
      prompts({ ...view, chores: view.chores.slice(0, 1) }),
      h(
        "section.told",
        { "aria-label": text.log.title, "aria-live": "polite" },
        rulingList(view, view.rulings.slice(-RULINGS_TOLD)),
      ),
    ),
    h(
      "div.forces",
      { class: across > 1 && "crowded", style: { "--rows": rows, "--across": across } },
      view.sides.map(({ id }) => force(view, id)),
    ),
  ];
}

/** The end of the game, across the board. The banner has already said it. @param {View} view */
function result(view) {
  const { over, winner, text: words } = view.turn;
  const { style } = sideStyle(view, winner);
  return over && h("p.outcome", { style, "aria-hidden": true }, capital(words));
}
