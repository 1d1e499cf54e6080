// Terrain, true to scale. A piece's height shows as its shadow, and in its label.

import { classes, h } from "../dom.js";
import { capital, length } from "../format.js";
import { text } from "../text.js";
import { turned, turnedCorners, upright } from "./facing.js";
import { area, bounds, disc, trace } from "./shapes.js";

const FLAT_MM = 3;
const SHADOW = 0.24;

/** A texture for each kind of ground, 20 units square. @type {Record<string, string>} */
const TEXTURES = {
  forest: "M5 2l3 6H2ZM15 12l3 6h-6Z",
  marsh: "M2 7h7M4 7V3M7 7V4M12 17h7M14 17v-4M17 17v-3",
  pond: "M1 5q2-2 4 0t4 0M11 15q2-2 4 0t4 0",
  lava: "M0 6l5-3 5 4 5-4 5 3M0 16l5-3 5 4 5-4 5 3",
  ruins: "M2 3h6v4H2ZM12 12h5v5h-5ZM14 4h2M4 15h2",
  chasm: "M0 20 20 0M0 0l20 20",
  zone: "M0 20 20 0",
  building: "M0 0h20M0 10h20M5 0v10M15 10v10",
};

/** @param {number} unit A hundredth of the board. */
export function textures(unit) {
  const size = unit * 3;
  const tile = { width: size, height: size, viewBox: "0 0 20 20", patternUnits: "userSpaceOnUse" };
  return Object.entries(TEXTURES).map(([kind, d]) =>
    h("pattern", { id: `texture-${kind}`, ...tile }, h("path.texture", { d })),
  );
}

/** @param {View} view @param {number} unit @param {string[]} picked */
export function terrain(view, unit, picked) {
  return [...view.terrain]
    .sort((one, other) => one.height - other.height)
    .map((piece) => {
      const d = area([piece.outline]);
      const marks = {
        culprit: view.drawing.culprits.includes(piece.id),
        picked: picked.includes(piece.id),
        drawn: piece.drawn,
      };
      return h(
        "g.terrain",
        { key: piece.id, "data-kind": piece.kind, "data-door": piece.door, class: classes(marks) },
        stands(piece) && h("path.shadow", { d: shadow(piece) }),
        h("path.top", { d }),
        piece.kind in TEXTURES && h("path", { d, fill: `url(#texture-${piece.kind})` }),
        Object.values(piece.pathways).map((ends) => [
          h("path.pathway", { d: trace(ends) }),
          ends.map((end) => disc("circle.pathway-end", end, unit * 0.45)),
        ]),
        piece.openings.map((at) => disc("circle.opening", at, unit * 0.7)),
      );
    });
}

/** @param {TerrainView} piece */
function stands({ height, drawn, door }) {
  return height > FLAT_MM && !drawn && door !== "open";
}

/** Each edge swept away from the light, all wound one way so that they fill as one. @param {TerrainView} piece */
function shadow({ outline, height }) {
  const by = height * SHADOW;
  return area(
    outline.map((from, index) => {
      const to = outline[(index + 1) % outline.length];
      const [a, b] = to[0] - from[0] + to[1] - from[1] > 0 ? [from, to] : [to, from];
      return [a, b, [b[0] + by, b[1] - by], [a[0] + by, a[1] - by]];
    }),
  );
}

/** Names go along the far edge, or along a thin piece, out of the models' way. @param {View} view @param {number} unit */
export function terrainLabels(view, unit) {
  const edge = bounds(turnedCorners(view)).far;
  return view.terrain.map((piece) => {
    // A map's walls are many, and speak for themselves.
    if (piece.drawn && piece.kind === "wall") return null;
    const outline = piece.outline.map((point) => turned(point, view.facing));
    const { left, right, near, far, middle } = bounds(outline);
    const thin = far - near > 2.5 * (right - left);
    const above = Math.min(far + unit * 1.3, edge - unit);
    const [x, y] = thin ? [left - unit * 1.3, middle[1]] : [middle[0], above];
    const height =
      piece.height > FLAT_MM ? ` ${text.board.height(length(view, piece.height))}` : "";
    const transform = `${upright(view)} translate(${x} ${-y}) rotate(${thin ? -90 : 0})`;
    return h(
      "text.label.place",
      { transform, "text-anchor": "middle" },
      capital(piece.name) + height,
    );
  });
}
