// The game as a spectator sees it, live or in a replay.

import { board } from "../board/board.js";
import { faced, isBroad } from "../board/facing.js";
import { classes, h } from "../dom.js";
import { capital, sideStyle } from "../format.js";
import { text } from "../text.js";
import { turnBanner } from "./banner.js";
import { fitting } from "./fitting.js";
import { force, forceRows } from "./forces.js";
import { keyStrip } from "./key.js";
import { rulingList } from "./log.js";
import { prompts } from "./prompts.js";
import { scoreboard } from "./score.js";

const RULINGS_TOLD = 8;
const MOST_IN_ONE_COLUMN = 44;

/**
 * @typedef {object} Extras
 * @property {Content} [mat]
 * @property {Content} [status]
 * @property {{ tag: Content, ready: boolean } | false} [diorama] The board in three dimensions.
 */

/** @param {View} view @param {Extras} [extras] */
export function arena(view, { mat, status, diorama } = {}) {
  const across = Math.ceil(Math.sqrt(forceRows(view) / MOST_IN_ONE_COLUMN)) || 1;
  const turned = faced(view);
  const solid = diorama && diorama.ready;
  return [
    h(
      "div.stage",
      // Seen at a slant, any board is broad.
      { class: classes({ broad: solid || isBroad(turned), solid }) },
      !solid && board(turned, { mat }),
      diorama && diorama.tag && h("div.diorama", { hidden: !solid }, diorama.tag),
      keyStrip(view, !solid),
      result(view),
    ),
    h(
      "div.commentary",
      { after: fitting("header .turn, header .link, .prompt, .told li:first-child") },
      h("header", null, h("p.game-name", null, view.name), turnBanner(view), status),
      prompts({ ...view, chores: view.chores.slice(0, 1) }),
      h(
        "section.told.fading",
        { "aria-label": text.log.title, "aria-live": "polite" },
        rulingList(view, view.rulings.slice(-RULINGS_TOLD)),
      ),
    ),
    h(
      "div.forces",
      { class: across > 1 && "crowded", style: { "--across": across }, after: fitting(".force") },
      scoreboard(view),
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
