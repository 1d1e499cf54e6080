// A screen can turn the board by quarters, so that a player's own edge is the near one.

import { choose, setting } from "../settings.js";

/** The view, turned as this screen likes it. @template {View} V @param {V} view @returns {V} */
export function faced(view) {
  return { ...view, facing: chosenFacing() };
}

export function turnBoard() {
  choose("facing", String((chosenFacing() + 90) % 360));
}

function chosenFacing() {
  const degrees = Number(setting("facing", "0"));
  return [90, 180, 270].includes(degrees) ? degrees : 0;
}

/** A point turned clockwise about the origin, by a multiple of 90°. @param {Point} point @returns {Point} */
export function turned([x, y], degrees = 0) {
  return degrees % 360 ? turned([y, -x], degrees - 90) : [x, y];
}

/** The corners of the board, as the screen has them. @param {View} view */
export function turnedCorners({ board, facing }) {
  return [turned([0, 0], facing), turned(board.size, facing)];
}

/** Whether it is much wider than deep, on the screen. @param {View} view */
export function isBroad({ board, facing }) {
  const [width, depth] = turned(board.size, facing).map(Math.abs);
  return width > 1.25 * depth;
}

/** A `transform` that keeps words the right way up. @param {View} view */
export function upright({ facing = 0 }) {
  return `rotate(${-facing})`;
}
