// Pointing at the board: taps, the keyboard's pointer, and zooming by pinch, wheel or button.

import { unitOfBoard, wholeBoard } from "../board/board.js";
import { turned } from "../board/facing.js";
import { ARROWS, clamp, disc, distance } from "../board/shapes.js";
import { button } from "../panels/parts.js";
import { text } from "../text.js";

/** @import { Controller } from "./controller.js" */

const MOST_ZOOM = 5;
const BUTTON_ZOOM = 2;
const FINGER_PX = 14;
const DRAG_PX = 8;

export class Pointing {
  #controller;
  #zoom = 1;
  /** The place on the board at the middle of the picture. @type {Point} */
  #middle;
  /** @type {Point | null} */
  #pointer = null;
  /** Where each finger is, in pixels. @type {Map<number, Point>} */
  #fingers = new Map();
  #travelled = 0;

  /** @param {Controller} controller */
  constructor(controller) {
    const [width, depth] = controller.view.board.size;
    this.#controller = controller;
    this.#middle = [width / 2, depth / 2];
  }

  /** For the board's `svg`. */
  get props() {
    const [width, height] = wholeBoard(this.#controller.view)
      .slice(2)
      .map((side) => side / this.#zoom);
    const [x, y] = turned(this.#middle, this.#controller.view.facing);
    return {
      viewBox: `${x - width / 2} ${-y - height / 2} ${width} ${height}`,
      role: "application",
      "aria-label": text.pointing.name,
      tabindex: 0,
      style: { "--zoom": this.#zoom },
      onpointerdown: this.#press,
      onpointermove: this.#drag,
      onpointerup: this.#lift,
      onpointercancel: this.#lift,
      onwheel: this.#wheel,
      onkeydown: this.#key,
    };
  }

  get mark() {
    return (
      this.#pointer &&
      disc("circle.pointer", this.#pointer, unitOfBoard(this.#controller.view) * 1.2)
    );
  }

  /** For one hand, which cannot pinch. */
  get button() {
    const close = this.#zoom > 1;
    const zoom = () => {
      this.#look(
        this.#pointer ?? this.#controller.model?.at ?? this.#middle,
        close ? 1 : BUTTON_ZOOM,
      );
      this.#controller.set({ tab: "play" });
    };
    return button(text.pointing[close ? "zoomOut" : "zoomIn"], zoom, {
      icon: close ? "whole" : "closer",
    });
  }

  /** @param {Point} middle @param {number} zoom */
  #look(middle, zoom) {
    this.#zoom = clamp(zoom, 1, MOST_ZOOM);
    const [x, y] = this.#controller.view.board.size.map((side, axis) => {
      const half = side / this.#zoom / 2;
      return clamp(middle[axis], half, side - half);
    });
    this.#middle = [x, y];
    this.#controller.draw();
  }

  /** Zooms, keeping one place of the board where it is on the screen. @param {Point} place @param {number} factor */
  #zoomAbout(place, factor) {
    const zoom = clamp(this.#zoom * factor, 1, MOST_ZOOM);
    const [x, y] = place.map(
      (along, axis) => along + ((this.#middle[axis] - along) * this.#zoom) / zoom,
    );
    this.#look([x, y], zoom);
  }

  /** @param {PointerEvent} event */
  #press = (event) => {
    if (event.button) return;
    this.#travelled = this.#fingers.size ? Infinity : 0;
    this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
    svgOf(event).setPointerCapture(event.pointerId);
  };

  /** @param {PointerEvent} event */
  #drag = (event) => {
    const from = this.#fingers.get(event.pointerId);
    if (!from) return;
    /** @type {Point} */
    const to = [event.clientX, event.clientY];
    const other = [...this.#fingers.values()].find((finger) => finger !== from);
    this.#fingers.set(event.pointerId, to);
    this.#travelled += distance(from, to);
    if (other) {
      this.#zoomAbout(onBoard(event, other), distance(other, to) / (distance(other, from) || 1));
    } else if (this.#travelled > DRAG_PX && this.#zoom === 1 && this.#controller.followsFinger) {
      this.#controller.drag(this.#within(onBoard(event, to)));
    } else if (this.#travelled > DRAG_PX) {
      const [before, now] = [onBoard(event, from), onBoard(event, to)];
      const [x, y] = this.#middle;
      this.#look([x + before[0] - now[0], y + before[1] - now[1]], this.#zoom);
    }
  };

  /** @param {PointerEvent} event */
  #lift = (event) => {
    if (
      !this.#fingers.delete(event.pointerId) ||
      event.type !== "pointerup" ||
      this.#travelled > DRAG_PX
    )
      return;
    const place = onBoard(event, [event.clientX, event.clientY]);
    this.#pointer = null;
    this.#controller.tap(
      this.#within(place),
      distance(place, onBoard(event, [event.clientX + FINGER_PX, event.clientY])),
    );
  };

  /** @param {WheelEvent} event */
  #wheel = (event) => {
    event.preventDefault();
    this.#zoomAbout(
      onBoard(event, [event.clientX, event.clientY]),
      2 ** clamp(-event.deltaY / 300, -0.5, 0.5),
    );
  };

  /** @param {KeyboardEvent} event */
  #key = (event) => {
    const { view, model } = this.#controller;
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    const { cell } = view.board;
    const stride = cell ?? unitOfBoard(view) * (event.shiftKey ? 0.2 : 2);
    const from = this.#pointer ?? model?.at ?? this.#middle;
    if (!arrow) return this.#controller.tap(from, stride / 2);
    const way = turned(arrow, 360 - (view.facing ?? 0));
    const [x, y] = from.map(
      (along, axis) =>
        (cell ? (Math.floor(along / cell) + 0.5) * cell : along) + way[axis] * stride,
    );
    this.#pointer = this.#within([x, y]);
    this.#look(this.#pointer, this.#zoom);
  };

  /** @param {Point} place @returns {Point} */
  #within([x, y]) {
    const [width, depth] = this.#controller.view.board.size;
    return [clamp(x, 0, width - 1), clamp(y, 0, depth - 1)];
  }
}

/** @param {Event} event */
function svgOf(event) {
  return /** @type {SVGSVGElement} */ (event.currentTarget);
}

/** @param {Event} event @param {Point} pixel @returns {Point} */
function onBoard(event, pixel) {
  const ground = /** @type {SVGGElement} */ (svgOf(event).querySelector(".ground"));
  const { x, y } = new DOMPoint(...pixel).matrixTransform(ground.getScreenCTM()?.inverse());
  return [x, -y];
}
