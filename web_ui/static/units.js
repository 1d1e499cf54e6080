// Which models act together. A game with no units has none of these.

import { capital } from "./format.js";

const LONGEST_BRIEF_NAME = 20;

/** For where room is short. An army list's long names differ at their ends. @param {Unit} unit */
export function briefName({ name }) {
  const words = name.split(" ");
  const from = words.findIndex(
    (_, index) => words.slice(index).join(" ").length <= LONGEST_BRIEF_NAME,
  );
  return from > 0 ? `… ${words.slice(from).join(" ")}` : capital(name);
}

/** @param {View} view @param {unknown} id */
export function unitById(view, id) {
  return view.units.find((unit) => unit.id === id);
}

/** @param {View} view @param {unknown} model */
export function unitWith(view, model) {
  return view.units.find(({ models }) => models.some((id) => id === model));
}

/** The unit that takes a step. Beside a `model`, the key `unit` is a unit of length. @param {View} view @param {Step | null} [step] */
export function actingUnit(view, step) {
  return step?.model ? undefined : unitById(view, step?.unit);
}

/** The side of the model or the unit that takes a step. @param {View} view @param {Step | null} [step] */
export function actingSide(view, step) {
  return (actingUnit(view, step) ?? view.models.find(({ id }) => id === step?.model))?.side;
}

/** With the dead. @param {View} view @param {Unit} unit */
export function membersOf(view, { models }) {
  return view.models.filter(({ id }) => models.includes(id));
}

/** The model whose card opens for a unit. @param {View} view @param {Unit} unit */
export function leaderOf(view, unit) {
  const members = membersOf(view, unit);
  return (
    members.find(({ on_table }) => on_table) ?? members.find(({ alive }) => alive) ?? members[0]
  );
}
