// Step 1: the board, the camera and the game.

import { h } from "../../dom.js";
import { capital, INCH } from "../../format.js";
import { button, panel, toggle } from "../../panels/parts.js";
import { text } from "../../text.js";
import { abreast, lengthField, menu, note, options, warning } from "../fields.js";
import { cameraPicture } from "../pictures.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { cameraChoice } from "./camera.js";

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
  return () => {
    const { camera, sharpness } = guide.draft;
    const coarse = sharpness && sharpness.pixels < sharpness.needed;
    return {
      stage: cameraPicture(guide, surface),
      hint: coarse
        ? warning(words.camera.tooCoarse)
        : words.camera[camera ? (camera.size ? "frame" : "waiting") : "absent"],
      side: [sizePanel(guide), gamePanel(guide), cameraChoice(guide)],
    };
  };
}

/** @param {Guide} guide */
function sizePanel(guide) {
  const { size, unit } = guide.draft.board;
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
      USUAL_SIZES.map(([width, depth]) => {
        const own = [width * INCH, depth * INCH];
        const label =
          width % 12 || depth % 12
            ? words.board.inches(width, depth)
            : words.board.feet(width / 12, depth / 12);
        const picked = own.every((length, axis) => Math.abs(length - size[axis]) < 1);
        return button(label, () => resize(own), { "aria-pressed": picked });
      }),
    ),
    abreast(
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
  );
}

/** @param {Guide} guide */
function gamePanel(guide) {
  const { games, rules, models, board } = guide.draft;
  const pick = (/** @type {string} */ id) =>
    id !== rules &&
    (!models.length || confirm(words.board.losesModels)) &&
    guide.send("game", { rules: id });
  const game = games.find(({ id }) => id === rules);
  const setCell = (/** @type {number | null} */ cell) => guide.send("board", { cell });
  return panel(
    words.board.game,
    "game",
    h(
      "div.buttons.fill",
      null,
      games.map(({ id }) => button(capital(id), () => pick(id), { "aria-pressed": id === rules })),
    ),
    note(game?.about),
    game?.grid === "optional" &&
      toggle(words.board.grid, Boolean(board.cell), (on) => setCell(on ? INCH : null)),
    board.cell != null && [
      lengthField(words.board.cell, board.unit, board.cell, setCell),
      note(words.board.gridHint),
    ],
  );
}
