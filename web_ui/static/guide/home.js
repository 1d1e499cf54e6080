// The first page: continue a game, play again on a table, or set up a new one.

import { h } from "../dom.js";
import { capital } from "../format.js";
import { button, entry, panel } from "../panels/parts.js";
import { text } from "../text.js";
import { boardSize, row, warning } from "./fields.js";
import { words } from "./text.js";

/** @import { Guide } from "./guide.js" */

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Guide} guide @param {HomeView} home @param {Content} notice */
export function homePage(guide, { games, tables, trouble }, notice) {
  /** @param {string} action @param {string} name @param {Parameters<Guide["open"]>[0]} keys @param {boolean} primary */
  const opening = (action, name, keys, primary) =>
    button(action, () => guide.open(keys), {
      class: primary && "primary",
      "aria-label": words.home.named(action, name),
    });
  return h(
    "main.home",
    { key: "home", "aria-busy": guide.busy },
    h("h1", null, text.product.name),
    h("p.quiet", null, words.home.motto),
    notice,
    trouble && warning(trouble),
    games.length > 0 &&
      panel(
        words.home.games,
        "games",
        games.map(({ path, name, turn, played, table }, index) =>
          row(
            name,
            `${when.format(new Date(played))} · ${capital(turn)}`,
            opening(words.home.continue, name, { path: table, saved: path }, index === 0),
          ),
        ),
      ),
    tables.length > 0 &&
      panel(
        words.home.tables,
        "tables",
        tables.map(({ path, name, rules, board, models }, index) =>
          row(
            name,
            words.home.about(capital(rules), boardSize(board), models),
            opening(words.home.change, name, { path }, false),
            opening(words.home.rematch, name, { path, rematch: true }, !index && !games.length),
          ),
        ),
      ),
    button(words.home.fresh, () => guide.open({}), {
      class: tables.length ? "large" : "large primary",
    }),
    h("a.button", { href: "/campaign" }, words.home.campaign),
    entry(words.home.file, {}, (path) => guide.open({ path })),
  );
}
