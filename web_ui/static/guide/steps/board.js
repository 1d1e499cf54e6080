// Step 1: the board, the camera and the game.

import { h } from "../../dom.js";
import { capital, INCH } from "../../format.js";
import { button, drawer, panel, toggle } from "../../panels/parts.js";
import { text } from "../../text.js";
import { sideBySide, lengthField, menu, note, options, warning } from "../fields.js";
import { mapZone } from "../importing.js";
import { cameraPicture } from "../pictures.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { cameraChoice } from "./camera.js";
import { rulebookChoice } from "./rulebook.js";
import { stockWords } from "./stock_text.js";

/** @import { MenuItem } from "../fields.js" */
/** @import { Guide } from "../guide.js" */

/** In inches. */
const USUAL_SIZES = [
  [24, 24],
  [30, 22],
  [36, 36],
  [44, 30],
  [48, 48],
  [60, 44],
  [72, 48],
];

/** @param {Guide} guide */
export function boardStep(guide) {
  const surface = new Surface(guide.draw);
  const map = mapZone(guide);
  const rulebook = rulebookChoice(guide);
  return () => {
    const { camera, sharpness } = guide.draft;
    const coarse = sharpness && sharpness.pixels < sharpness.needed;
    return {
      stage: cameraPicture(guide, surface),
      hint: coarse
        ? warning(words.camera.tooCoarse)
        : words.camera[camera ? (camera.size ? "frame" : "waiting") : "absent"],
      side: [gamePanel(guide, rulebook()), sizePanel(guide), cameraChoice(guide), map()],
    };
  };
}

/** @param {Guide} guide */
function sizePanel(guide) {
  const { size, unit, cell } = guide.draft.board;
  const { game } = guide.draft;
  const suited = game.size.map((side) => Math.round(side / INCH));
  const sizes = USUAL_SIZES.some((one) => `${one}` === `${suited}`)
    ? USUAL_SIZES
    : [suited, ...USUAL_SIZES];
  const setCell = (/** @type {number | null} */ cell) => guide.send("board", { cell });
  const resize = (/** @type {number[]} */ size) => guide.send("board", { size });
  // Only the side that was typed is sent, since the other may be on its way.
  const side = (/** @type {"width" | "depth"} */ name, /** @type {number} */ now) =>
    lengthField(words.board[name], unit, now, (length) => guide.send("board", { [name]: length }));
  return panel(
    words.board.size,
    "size",
    h(
      "div.buttons.chips",
      null,
      sizes.map(([width, depth]) => {
        const own = [width * INCH, depth * INCH];
        const label =
          width % 12 || depth % 12
            ? words.board.inches(width, depth)
            : words.board.feet(width / 12, depth / 12);
        const picked = own.every((length, axis) => Math.abs(length - size[axis]) < 1);
        return button(label, () => resize(own), { "aria-pressed": picked });
      }),
    ),
    sideBySide(
      side("width", size[0]),
      side("depth", size[1]),
      menu(
        words.board.unit,
        unit,
        options([
          ["in", text.table.in],
          ["mm", text.table.mm],
        ]),
        (unit) => guide.send("board", { unit }),
      ),
    ),
    game.grid_optional &&
      toggle(words.board.grid, Boolean(cell), (on) => setCell(on ? INCH : null)),
    cell != null && [
      lengthField(words.board.cell, unit, cell, setCell),
      note(words.board.gridHint),
    ],
  );
}

/** @param {Guide} guide @param {Content} rulebook */
function gamePanel(guide, rulebook) {
  const { games, game, rules, scenarios, scenario, true_heights } = guide.draft;
  const pick = (/** @type {string} */ id) => guide.send("game", { rules: id });
  /** @type {MenuItem[]} */
  const ruled = scenarios.filter((one) => one.rules).map(({ id, name }) => [id, name]);
  return panel(
    words.board.game,
    "game",
    h(
      "div.buttons.fill.chips",
      null,
      games.map(({ id }) => button(capital(id), () => pick(id), { "aria-pressed": id === rules })),
    ),
    note(games.find(({ id }) => id === rules)?.about),
    rulebook,
    game.heights && [
      toggle(stockWords.heights.name, true_heights, (on) => guide.send("heights", { on })),
      note(stockWords.heights[true_heights ? "on" : "off"]),
    ],
    ruled.length > 1 && [
      menu(
        words.board.scenario,
        scenario ?? "",
        options(scenario ? ruled : [["", words.board.own], ...ruled]),
        (id) => guide.send("scenario", { id }),
      ),
      scenario && note(scenarios.find(({ id }) => id === scenario)?.about),
    ],
    game.options.length > 0 &&
      drawer(
        words.board.options,
        game.options.map(({ key, about, on }) =>
          toggle(about, on, (on) => guide.send("option", { key, on })),
        ),
      ),
  );
}
