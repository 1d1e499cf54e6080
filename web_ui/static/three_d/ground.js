// The table: its rim, and the mat, map or camera's picture on it, with the grid and the glows.

import { area } from "../board/shapes.js";
import { address } from "../client.js";
import { sideStyle, sideTint } from "../format.js";
import {
  BoxGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
} from "../vendor/three/three.module.min.js";
import { blank, colourOf, discard, loadPicture, seeded, textureOf } from "./resources.js";
import { speckle } from "./surfaces.js";

const MAT_PIXELS = 2048;
const LIGHT_PIXELS = 1280;
const WOOD = "#3b2c20";
/** Each glow's strength inside, and at its edge. @type {Record<string, number[]>} */
const STRENGTHS = { zone: [0.2, 0.75], objective: [0.6, 0.9], reach: [0.34, 0.9], area: [0.42, 1] };
const LASTING = ["zone", "objective", "reach"];

/** How far the rim reaches beyond the board. A grid's has its numbers on it. @param {BoardEntry} board */
export function rimOf({ size, cell }) {
  return Math.max(...size) * (cell ? 0.032 : 0.014);
}

export class Ground {
  object = new Group();
  #board;
  #rim;
  #mat;
  #map;
  #lights;
  #floors = new Group();
  #lit = "";
  /** @type {HTMLImageElement | null} */
  #background = null;
  /** @type {HTMLImageElement | null} */
  #picture = null;

  /** @param {BoardEntry} board @param {() => void} onChange */
  constructor(board, onChange) {
    this.#board = board;
    const rim = (this.#rim = rimOf(board));
    const [width, depth] = board.size.map((side) => side + 2 * rim);
    this.#mat = this.#sheet(MAT_PIXELS);
    this.#map = Object.assign(textureOf(this.#mat), { anisotropy: 2 });
    this.#lights = this.#sheet(LIGHT_PIXELS);
    /** The glows, as light from above. It goes by `uv1`, so that terrain can catch it too. */
    this.light = Object.assign(textureOf(this.#lights), { channel: 1 });
    this.light.userData.shared = true;
    this.light.repeat.set(1 / width, 1 / depth);
    this.light.offset.set(rim / width, rim / depth);

    const look = { map: this.#map, emissiveMap: this.light, emissive: "#fff" };
    const top = new Mesh(this.#plane(0), new MeshLambertMaterial(look));
    top.receiveShadow = true;
    const thick = Math.max(width, depth) * 0.022;
    const sides = new BoxGeometry(width, depth, thick);
    // Without its top and bottom, which nobody sees.
    sides.setDrawRange(0, 24);
    sides.translate(board.size[0] / 2, board.size[1] / 2, -thick / 2);
    this.object.add(top, new Mesh(sides, new MeshLambertMaterial({ color: WOOD })));
    this.#paint();

    const { picture } = board;
    loadPicture(picture && address("/api/background", { picture })).then((image) => {
      if (!image) return;
      this.#background = image;
      this.#paint();
      onChange();
    });
  }

  /** @param {HTMLImageElement | null} picture The camera's. */
  showPicture(picture) {
    if (picture === this.#picture) return;
    this.#picture = picture;
    this.#paint();
  }

  /** Whether anything changed. @param {View} view @param {Drawing} drawing */
  showGlows(view, drawing) {
    const lasting = view.glows.filter(({ meaning }) => LASTING.includes(meaning));
    // A template in three dimensions is drawn as itself.
    const outlines = drawing.template ? [] : drawing.area;
    const glows = [...lasting, { meaning: "area", outlines, side: null, z: 0 }].map((glow) => ({
      ...glow,
      colour: sideTint(view, glow),
      dashed: glow.meaning === "zone" && sideStyle(view, glow.side).index % 2 === 1,
    }));
    const lit = JSON.stringify(glows);
    if (lit === this.#lit) return false;
    this.#lit = lit;
    discard(this.#floors);
    this.object.add((this.#floors = new Group()));
    for (const z of new Set(glows.map((glow) => glow.z))) {
      const pen = z ? this.#sheet(LIGHT_PIXELS / 2) : this.#lights;
      pen.fillStyle = "#000";
      if (!z) this.#cover(pen);
      for (const glow of glows) if (glow.z === z) this.#shine(pen, glow);
      if (!z) continue;
      const look = { map: textureOf(pen), transparent: true, depthWrite: false };
      this.#floors.add(new Mesh(this.#plane(z + 0.4), new MeshBasicMaterial(look)));
    }
    this.light.needsUpdate = true;
    return true;
  }

  dispose() {
    discard(this.object);
    this.light.dispose();
  }

  /** @param {CanvasRenderingContext2D} pen @param {{ meaning: string, outlines: Outline[], colour: string | null, dashed: boolean }} glow */
  #shine(pen, { meaning, outlines, colour, dashed }) {
    const path = new Path2D(area(outlines));
    const [inside, edge] = STRENGTHS[meaning];
    pen.fillStyle = pen.strokeStyle = colour ?? colourOf(meaning);
    Object.assign(pen, { lineWidth: Math.max(...this.#board.size) / 400, lineJoin: "round" });
    pen.setLineDash(dashed ? [pen.lineWidth * 3, pen.lineWidth * 2] : []);
    pen.globalAlpha = inside;
    pen.fill(path, "evenodd");
    pen.globalAlpha = edge;
    pen.stroke(path);
    pen.globalAlpha = 1;
  }

  /** A canvas for the board and its rim, in the flat board's units. @param {number} pixels */
  #sheet(pixels) {
    const [width, depth] = this.#board.size.map((side) => side + 2 * this.#rim);
    const scale = pixels / Math.max(width, depth);
    const pen = blank(width * scale, depth * scale);
    pen.scale(pen.canvas.width / width, pen.canvas.height / depth);
    pen.translate(this.#rim, depth - this.#rim);
    return pen;
  }

  /** @param {CanvasRenderingContext2D} pen */
  #cover(pen) {
    const [[width, depth], rim] = [this.#board.size, this.#rim];
    pen.fillRect(-rim, -depth - rim, width + 2 * rim, depth + 2 * rim);
  }

  /** @param {number} z */
  #plane(z) {
    const [width, depth] = this.#board.size;
    const plane = new PlaneGeometry(width + 2 * this.#rim, depth + 2 * this.#rim);
    plane.translate(width / 2, depth / 2, z);
    return plane.setAttribute("uv1", plane.attributes.position.clone());
  }

  #paint() {
    const [pen, [width, depth]] = [this.#mat, this.#board.size];
    pen.fillStyle = WOOD;
    this.#cover(pen);
    pen.drawImage(
      this.#picture ?? this.#background ?? heath(width / depth),
      0,
      -depth,
      width,
      depth,
    );
    if (this.#board.cell) this.#grid(pen, this.#board.cell);
    this.#map.needsUpdate = true;
  }

  /** With columns along the near edge and rows along the left, as on the flat board. @param {CanvasRenderingContext2D} pen @param {number} cell */
  #grid(pen, cell) {
    const [[width, depth], rim] = [this.#board.size, this.#rim];
    const lines = new Path2D();
    for (let x = cell; x < width - 1; x += cell) lines.addPath(new Path2D(`M${x} 0v${-depth}`));
    for (let y = cell; y < depth - 1; y += cell) lines.addPath(new Path2D(`M0 ${-y}h${width}`));
    Object.assign(pen, { strokeStyle: "rgba(10, 14, 8, 0.3)", lineWidth: rim / 22 });
    pen.stroke(lines);
    Object.assign(pen, { fillStyle: "#d8ceb8", textAlign: "center", textBaseline: "middle" });
    pen.font = `600 ${rim * 0.66}px ${colourOf("sans")}`;
    const every = [1, 2, 5, 10, 20].find((cells) => cells * cell > rim * 1.1) ?? 50;
    for (let index = 0; (index + 1) * cell <= Math.max(width, depth) + 1; index += every) {
      const along = (index + 0.5) * cell;
      if (along < width) pen.fillText(String(index), along, rim / 2);
      if (along < depth) pen.fillText(String(index), -rim / 2, -along);
    }
  }
}

/** A plain mat: grass, worn to the earth in patches. @param {number} aspect */
function heath(aspect) {
  const pixels = MAT_PIXELS / 2;
  const pen = blank(pixels * Math.min(aspect, 1), pixels / Math.max(aspect, 1));
  const { width, height } = pen.canvas;
  const chance = seeded("heath");
  pen.fillStyle = "#566a43";
  pen.fillRect(0, 0, width, height);
  const tints = ["118, 108, 74", "58, 82, 52", "108, 128, 72", "72, 92, 60"];
  for (let count = 0; count < 260; count++) {
    const [x, y] = [chance() * width, chance() * height];
    const radius = 14 + chance() ** 3 * 150;
    const patch = pen.createRadialGradient(x, y, 0, x, y, radius);
    for (const stop of [0, 1])
      patch.addColorStop(stop, `rgba(${tints[count % 4]}, ${0.5 - stop / 2})`);
    pen.fillStyle = patch;
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
  speckle(pen, chance, 24000);
  return pen.canvas;
}
