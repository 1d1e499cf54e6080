// The board seen from above, as every page draws it.

import { address } from "../client.js";
import { h } from "../dom.js";
import { text } from "../text.js";
import { turnedCorners, upright } from "./facing.js";
import { groundMarks, objectives, sightLine, topMarks, unitNames } from "./marks.js";
import { bounds, trace } from "./shapes.js";
import { terrain, terrainLabels, textures } from "./terrain.js";
import { bases, layOutTokens, tokens } from "./tokens.js";

/** In hundredths of the board. */
const PLAIN_RIM = 1.2;
const NUMBERED_RIM = 3.2;

/**
 * @typedef {object} BoardOptions
 * @property {string[]} [picked] The models and terrain to ring.
 * @property {string[]} [mates] The models to ring lightly, as of one unit with those.
 * @property {string[] | null} [pickable] If given, all other models are dimmed.
 * @property {string[]} [spent] The models to fade, as done for this turn.
 * @property {Content} [mat] Drawn in place of the plain mat.
 * @property {Content} [under] Drawn under the models.
 * @property {Content} [over] Drawn over everything.
 * @property {Record<string, any>} [props] For the `svg` element.
 */

/** A hundredth of the board: what type and lines are sized by. @param {View} view */
export function unitOfBoard(view) {
  return Math.max(...view.board.size) / 100;
}

/** The whole board and its rim, as a `viewBox`. @param {View} view */
export function wholeBoard(view) {
  const { left, right, near, far } = bounds(turnedCorners(view));
  const rim = unitOfBoard(view) * (view.board.cell ? NUMBERED_RIM : PLAIN_RIM);
  return [left - rim, -far - rim, right - left + 2 * rim, far - near + 2 * rim];
}

/** @param {View} view @param {BoardOptions} [options] */
export function board(view, options = {}) {
  const { picked = [], mates = [], pickable = null, spent = [], under, over, props } = options;
  const mat = options.mat || background(view);
  const [width, height] = view.board.size;
  const unit = unitOfBoard(view);
  const [x, y, across, down] = wholeBoard(view);
  layOutTokens(view, props?.style?.["--zoom"] ?? 1);
  return h(
    "svg.board",
    {
      viewBox: `${x} ${y} ${across} ${down}`,
      role: "img",
      "aria-label": text.board.name,
      class: mat && "pictured",
      ...props,
      style: { "--u": `${unit}px`, ...props?.style },
    },
    h("defs", null, textures(unit)),
    h("rect.rim", { x, y, width: across, height: down, rx: unit * 1.4 }),
    h(
      "g.ground",
      { transform: `rotate(${view.facing ?? 0})` },
      h("rect.mat", { y: -height, width, height, rx: unit * 0.4 }),
      h("g", null, mat, grid(view), gridNumbers(view, unit)),
      h("g", null, terrain(view, unit, picked)),
      h("g", null, groundMarks(view), under, sightLine(view)),
      h("g", null, terrainLabels(view, unit), objectives(view, unit), unitNames(view, unit)),
      h("g", null, bases(view)),
      h("g", null, tokens(view, { picked, mates, pickable, spent })),
      h("g", null, topMarks(view, unit), over),
    ),
  );
}

/** The map that the game is played on, if it has one. @param {View} view */
export function background({ board: { size, picture }, background }) {
  // The name is there only so that a new picture has a new address.
  const href = background ?? (picture && address("/api/background", { picture }));
  const [width, height] = size;
  const onerror = (/** @type {{ target: Element }} */ { target }) =>
    target.setAttribute("visibility", "hidden");
  const shape = { y: -height, width, height, preserveAspectRatio: "none" };
  return href && h("image.map", { key: href, href, onerror, ...shape });
}

/** Columns along the near edge and rows along the left, from 0 as rulings count them. @param {View} view @param {number} unit */
function gridNumbers(view, unit) {
  const { size, cell } = view.board;
  if (!cell) return null;
  const rim = unit * NUMBERED_RIM;
  const every = [1, 2, 5, 10, 20].find((cells) => cells * cell > rim * 1.1) ?? 50;
  return size.map((side, axis) =>
    Array.from({ length: Math.ceil(Math.floor((side + 1) / cell) / every) }, (_, index) => {
      const along = (index * every + 0.5) * cell;
      const [x, y] = axis ? [-rim / 2, -along] : [along, rim / 2];
      const transform = `translate(${x} ${y}) ${upright(view)}`;
      return h("text.grid-number", { class: axis ? "row" : "col", transform }, index * every);
    }),
  );
}

/** @param {View} view */
export function grid({
  board: {
    size: [width, depth],
    cell,
  },
}) {
  if (!cell) return null;
  const lines = [];
  for (let x = cell; x < width - 1; x += cell)
    lines.push(
      trace([
        [x, 0],
        [x, depth],
      ]),
    );
  for (let y = cell; y < depth - 1; y += cell)
    lines.push(
      trace([
        [0, y],
        [width, y],
      ]),
    );
  return h("path.grid", { d: lines.join("") });
}
