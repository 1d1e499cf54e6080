// The piece of terrain that is in hand. Until it is kept, its points are where the picture shows them.

import { bounds, contains, distance, gapTo } from "../board/shapes.js";
import { INCH } from "../format.js";
import { lifted, magnification, lowered, reshaped, rise, scaled } from "./heights.js";
import { words } from "./text.js";

/** @import { Guide } from "./guide.js" */
/** @typedef {keyof typeof words.kinds} Kind */
/** @typedef {{ kind: Kind, size: Point, round?: boolean }} Stock */

/** In inches. Other kinds are flat. @type {Record<string, number>} */
const HEIGHTS = { building: 3, wall: 2, overhang: 3, barricade: 1, hill: 1 };
/** In inches. @type {Stock[]} */
export const STOCK = [
  { kind: "building", size: [6, 4] },
  { kind: "wall", size: [6, 0.5] },
  { kind: "barricade", size: [6, 0.5] },
  { kind: "overhang", size: [4, 2] },
  { kind: "hill", size: [8, 6], round: true },
  { kind: "forest", size: [6, 5], round: true },
  { kind: "ruins", size: [5, 5] },
  { kind: "pond", size: [6, 4], round: true },
];
const ROUND_CORNERS = 12;
/** A piece too thin for a tag has it on a tab, up to this far off. */
const TAB_MM = 50;

export class Sketching {
  /** @type {"outline" | "move" | "ladder" | "window"} */
  tool = "move";
  /** The foot of a ladder whose top is yet to be tapped. @type {Point | null} */
  foot = null;
  /** A stock shape's true size, until a corner is dragged. @type {Omit<Stock, "kind"> | null} */
  shape = null;
  /** Left undefined, it is the tag that lies on the piece. @type {number | null | undefined} */
  chosenTag;
  #measured = false;

  /** @param {Guide} guide @param {Sketch} seen */
  constructor(guide, seen) {
    this.guide = guide;
    this.seen = seen;
  }

  /** @param {Guide} guide @param {Kind} [kind] */
  static blank(guide, kind = "building") {
    const [width, depth] = guide.draft.board.size;
    const sketching = new Sketching(guide, {
      ...{ id: null, name: "", kind, height: 0, angle: 0, tag: null, door: null, drawn: false },
      at: [width / 2, depth / 2],
      ...{ outline: [], pathways: [], openings: [], traits: [] },
    });
    sketching.tool = "outline";
    sketching.setKind(kind);
    return sketching;
  }

  /** @param {Guide} guide @param {Stock} stock */
  static stock(guide, { kind, size, round }) {
    const sketching = Sketching.blank(guide, kind);
    sketching.tool = "move";
    sketching.resize({ size: [size[0] * INCH, size[1] * INCH], round });
    return sketching;
  }

  /** @param {Guide} guide @param {DraftPiece} piece */
  static of(guide, { sketch, floor }) {
    const sketching = new Sketching(guide, lifted(guide.draft, sketch, floor));
    sketching.chosenTag = sketch.tag;
    sketching.#measured = true;
    return sketching;
  }

  /** Another like one in the library. @param {Guide} guide @param {DraftPiece} piece */
  static copy(guide, { sketch }) {
    const sketching = Sketching.of(guide, {
      sketch: { ...sketch, id: null },
      floor: 0,
      on_board: true,
    });
    const [width, depth] = guide.draft.board.size;
    sketching.chosenTag = undefined;
    sketching.moveTo([width / 2, depth / 2]);
    return sketching;
  }

  get name() {
    return this.seen.name || words.kinds[/** @type {Kind} */ (this.seen.kind)];
  }

  /** The height of the hill that it stands on. */
  get floor() {
    const { draft } = this.guide;
    const hills = draft.terrain
      .filter(({ sketch, on_board }) => on_board && sketch.kind === "hill")
      .filter(({ sketch }) => sketch.id !== this.seen.id && this.seen.outline.length > 2)
      .map(({ sketch, floor }) => ({ outline: sketch.outline, top: floor + sketch.height }))
      .filter(({ outline, top }) =>
        lowered(draft, this.seen, top).outline.every((corner) => contains([outline], corner)),
      );
    return Math.max(0, ...hills.map(({ top }) => top));
  }

  get tag() {
    if (this.seen.drawn) return null;
    if (this.chosenTag !== undefined || this.seen.outline.length < 3) return this.chosenTag ?? null;
    const gaps = this.guide.draft.tags
      .filter(({ free }) => free)
      .map(({ id, outline }) => ({ id, gap: gapTo(this.seen.outline, bounds(outline).middle) }));
    const [nearest] = gaps.sort((one, other) => one.gap - other.gap);
    const reach = ["wall", "barricade"].includes(this.seen.kind) ? TAB_MM : TAB_MM / 2;
    return nearest?.gap <= reach ? nearest.id : null;
  }

  /** The piece as it really stands. @returns {Sketch} */
  get sketch() {
    return { ...lowered(this.guide.draft, this.seen, this.floor), name: this.name, tag: this.tag };
  }

  /** @param {string} kind */
  setKind(kind) {
    this.seen.kind = kind;
    if (!this.#measured) this.seen.height = (HEIGHTS[kind] ?? 0) * INCH;
    if (this.tool === "ladder" || this.tool === "window") this.tool = "move";
    if (this.shape) this.resize(this.shape);
  }

  /** @param {number} height */
  setHeight(height) {
    [this.seen.height, this.#measured] = [height, true];
    if (this.shape) this.resize(this.shape);
  }

  /** @param {boolean} drawn */
  setDrawn(drawn) {
    this.seen.drawn = drawn;
    if (this.shape) this.resize(this.shape);
  }

  /** @param {Omit<Stock, "kind">} shape */
  resize(shape) {
    const { at, angle } = this.seen;
    const corners = shape.round ? ROUND_CORNERS : 4;
    const reach = shape.round ? 0.5 : Math.SQRT1_2;
    this.shape = shape;
    this.seen.outline = Array.from({ length: corners }, (_, index) => {
      const turn = (2 * Math.PI * (index + (shape.round ? 0 : 0.5))) / corners;
      const [x, y] = [Math.cos(turn) * shape.size[0], Math.sin(turn) * shape.size[1]];
      const corner = turned([at[0] + x * reach, at[1] + y * reach], at, angle);
      return scaled(corner, at, magnification(this.guide.draft, rise(this.seen)));
    });
  }

  /** @param {number} angle */
  turnTo(angle) {
    const { at, angle: before } = this.seen;
    this.seen = { ...reshaped(this.seen, (point) => turned(point, at, angle - before)), angle };
  }

  /** The point to turn it by, clear of its outline. @param {number} gap @returns {Point} */
  knob(gap) {
    const { at, angle, outline } = this.seen;
    const { right } = bounds(outline.map((corner) => turned(corner, at, -angle)));
    return turned([right + gap, at[1]], at, angle);
  }

  /** @param {Point} to */
  turnTowards([x, y]) {
    this.turnTo((Math.atan2(y - this.seen.at[1], x - this.seen.at[0]) * 180) / Math.PI);
  }

  /** @param {Point} to */
  moveTo(to) {
    const [x, y] = this.seen.at;
    this.seen = reshaped(this.seen, (point) => [point[0] + to[0] - x, point[1] + to[1] - y]);
  }

  /** @param {Outline} outline */
  setOutline(outline) {
    [this.seen.outline, this.shape] = [outline, null];
    // A piece on the table keeps its origin, since its tag and its lights are placed from that.
    if (!outline.length || this.seen.id) return;
    this.seen.at = bounds(outline).middle;
    if (this.tool === "outline") this.seen.angle = lie(outline);
  }

  /** @param {Point} at @param {number} slip How far a tap may miss. */
  tap(at, slip) {
    const { seen, tool } = this;
    if (tool === "move") this.moveTo(at);
    else if (tool === "window") seen.openings.push({ at, width: INCH });
    else if (tool === "ladder") this.#addLadderEnd(at);
    else if (seen.outline.length > 2 && distance(at, seen.outline[0]) < slip) this.tool = "move";
    else if (!seen.outline.some((corner) => distance(at, corner) < slip / 4))
      this.setOutline([...seen.outline, at]);
  }

  /** @param {Point} at */
  #addLadderEnd(at) {
    const [foot, { pathways }] = [this.foot, this.seen];
    this.foot = foot ? null : at;
    if (!foot) return;
    const others = this.guide.draft.terrain.flatMap(({ sketch }) => sketch.pathways);
    const taken = [...pathways, ...others].map(({ id }) => id);
    let id = "ladder";
    for (let number = 2; taken.includes(id); number++) id = `ladder-${number}`;
    pathways.push({ id, ends: [foot, at] });
  }
}

/** The angle of its longest side, so that a traced house is square in its file. @param {Outline} outline */
function lie(outline) {
  const sides = outline.map(([x, y], index) => {
    const next = outline[(index + 1) % outline.length];
    return [next[0] - x, next[1] - y];
  });
  const [[x, y]] = sides.sort((one, other) => Math.hypot(...other) - Math.hypot(...one));
  return Math.round((Math.atan(y / x) * 180) / Math.PI) || 0;
}

/** @param {Point} point @param {Point} about @param {number} degrees @returns {Point} */
function turned(point, about, degrees) {
  const [x, y] = [point[0] - about[0], point[1] - about[1]];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [about[0] + x * cos - y * sin, about[1] + x * sin + y * cos];
}
