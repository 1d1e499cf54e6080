// Lengths, names and sides as a player reads them.

import { setting } from "./settings.js";
import { text } from "./text.js";

export const INCH = 25.4;

/** @param {View} view */
export function unitOf(view) {
  const unit = setting("unit", "");
  return unit === "in" || unit === "mm" ? unit : view.board.unit;
}

/** @param {View} view @param {number} millimetres */
export function length(view, millimetres) {
  const unit = unitOf(view);
  const number =
    unit === "in" ? Math.round((millimetres / INCH) * 10) / 10 : Math.round(millimetres);
  return text.length[unit](number);
}

/** @param {string} words */
export function capital(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @template T @param {T[]} items @returns {T | undefined} */
export function last(items) {
  return items[items.length - 1];
}

/** False once it is undone, struck out or corrected. An older table in a hall does not say. @param {LoggedRuling} ruling */
export function stands(ruling) {
  return ruling.stands !== false;
}

/** @param {View} view @param {unknown} id */
export function modelOf(view, id) {
  return view.models.find((model) => model.id === id);
}

/** @param {View} view @param {string} id */
export function nameOf(view, id) {
  return capital(modelOf(view, id)?.name ?? id);
}

/** What fits on a token: "Skeleton 2" is S2, "Bone archer" BA, "Knight" Kn. @param {string} name */
function shortened(name) {
  const words = name.match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [name];
  const [first = "", second = ""] = words[0];
  const final = words[words.length - 1];
  if (/^\p{N}{1,2}$/u.test(final) && words.length > 1) return first.toUpperCase() + final;
  if (/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(first)) return first;
  return first.toUpperCase() + (words.length > 1 ? [...final][0].toUpperCase() : second);
}

/** A token's colour and shape say its side already. @param {string} name @param {string | null} side */
function withoutSide(name, side) {
  const prefix = `${side} `.toLowerCase();
  const rest = name.toLowerCase().startsWith(prefix) ? name.slice(prefix.length) : "";
  return /^\p{L}/u.test(rest) ? rest : name;
}

/** @type {WeakMap<object, Map<string, Set<string>>>} */
const namesakes = new WeakMap();

/** The names that would share a token's letters. @param {View} view @param {string | null} side @param {string} letters */
function sharing({ models }, side, letters) {
  let groups = namesakes.get(models);
  if (!groups) {
    namesakes.set(models, (groups = new Map()));
    for (const model of models) {
      const name = withoutSide(model.name, model.side);
      const key = `${model.side} ${shortened(name)}`;
      groups.set(key, (groups.get(key) ?? new Set()).add(name.toLowerCase()));
    }
  }
  return [...(groups.get(`${side} ${letters}`) ?? [])];
}

/**
 * A token's letters, with one more where two of a side would match: Thug is Thu beside a Thief.
 * @param {View} view @param {string | null} side @param {string} fullName
 */
export function initials(view, side, fullName) {
  const name = withoutSide(fullName, side);
  const [letters, own] = [shortened(name), name.toLowerCase()];
  const rivals = sharing(view, side, letters).filter((other) => other !== own);
  if (!rivals.length) return letters;
  const spelt = rivals.map((other) => [...other]);
  const telling = [...own].find(
    (letter, at) => /\p{L}/u.test(letter) && spelt.every((other) => other[at] !== letter),
  );
  return letters.replace(/\p{N}*$/u, (number) => (telling ?? "") + number);
}

/**
 * A side's colour, the ink that reads on it, and its place in the list, which picks its shape.
 * @param {View} view @param {string | null} side
 */
export function sideStyle(view, side) {
  const index = view.sides.findIndex(({ id }) => id === side);
  const colour = view.sides[index]?.colour ?? "#8a8f98";
  const [red, green, blue] = [1, 3, 5].map(
    (at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2,
  );
  const bright = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18;
  return { index, style: { "--side": colour, "--on-side": bright ? "#0b0d10" : "#ffffff" } };
}

/** The colour of a glow that has its side's: a zone, or an objective. @param {View} view @param {{ meaning: string, side: string | null }} glow */
export function sideTint(view, { meaning, side }) {
  return ["zone", "objective"].includes(meaning) ? sideStyle(view, side).style["--side"] : null;
}
