// Every table of a club, or the one that is named after the # in the address.

import { address } from "../client.js";
import { h, render } from "../dom.js";
import { follow } from "../connection.js";
import { icon } from "../icons.js";
import { arena } from "../panels/arena.js";
import { waiting } from "../panels/banner.js";
import { text } from "../text.js";
import { fit, tile } from "./tiles.js";

/** @typedef {{ online: boolean, view: View }} Table */
/**
 * @typedef {object} News
 * @property {string | null} trouble
 * @property {string[]} names
 * @property {Record<string, Table & { picture: number | null }>} tables Those that have changed.
 */

const words = text.hall;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
/** What a table keeps to itself. */
const UNTOLD = { chores: [], questions: [], troubles: [], units: [] };
const UNTOLD_TURN = { points: {}, phases: [] };

/** @type {Map<string, Table>} */
const tables = new Map();
/** @type {Link} */
let link = "connecting";
/** @type {string | null} */
let trouble = null;

/** @param {News} news */
function take(news) {
  trouble = news.trouble;
  for (const name of tables.keys()) if (!news.names.includes(name)) tables.delete(name);
  for (const [table, { online, picture, view }] of Object.entries(news.tables)) {
    const background = picture ? address("/api/background", { table, is: String(picture) }) : null;
    const turn = { ...view.turn, ...UNTOLD_TURN };
    tables.set(table, { online, view: { ...view, ...UNTOLD, turn, background } });
  }
}

function chosen() {
  return new URLSearchParams(location.hash.slice(1)).get("table");
}

/** @param {string | false | null} alarm */
function warning(alarm) {
  return alarm && h("p.link", { role: "status" }, icon("alert"), alarm);
}

/** @param {string | null} alarm */
function everyTable(alarm) {
  const all = [...tables].sort(
    ([a, one], [b, other]) => Number(other.online) - Number(one.online) || byName(a, b),
  );
  const playing = all.filter(([, { online, view }]) => online && !view.turn.over).length;
  return h(
    "main.hall",
    { key: "hall", "data-link": link },
    h(
      "header",
      null,
      h("h1.game-name", null, words.title),
      warning(alarm) || (all.length > 0 && h("p.quiet", null, words.count(playing, all.length))),
    ),
    all.length
      ? h(
          "ul.tiles",
          fit(all.length),
          all.map(([name, table]) => tile(name, table)),
        )
      : h("p.empty", null, words.empty),
  );
}

/** @param {string} name @param {string | null} alarm */
function oneTable(name, alarm) {
  const table = tables.get(name);
  const back = h("a.button.back", { href: "#" }, icon("back"), words.all);
  if (!table) return [waiting(alarm ?? words.missing(name)), back];
  const status = warning(alarm ?? (!table.online && words.away));
  const view = { ...table.view, name: `${name} · ${table.view.name}` };
  return [
    h("main.arena", { key: name, "data-link": status ? "stale" : link }, arena(view, { status })),
    back,
  ];
}

function draw() {
  const name = chosen();
  const alarm = link === "live" ? trouble : text.link[link];
  if (link === "connecting") render(document.body, waiting(words.connecting));
  else if (link === "uninvited") render(document.body, waiting(text.link.uninvited));
  else render(document.body, name === null ? everyTable(alarm) : oneTable(name, alarm));
}

addEventListener("hashchange", draw);
addEventListener("resize", draw);
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") location.hash = "";
});
follow((/** @type {unknown} */ news, state) => {
  link = state;
  if (link === "live") take(/** @type {News} */ (news));
  draw();
});
