// What a tap on the board, or on a model in a list, means for what the player has in hand.

import { contains, distance } from "../board/shapes.js";
import { isLevel, levelAt, levelToWalkOn, shownStorey } from "../board/storeys.js";
import { modelOf } from "../format.js";
import { actingUnit, unitById, unitWith } from "../units.js";
import { Draft, modelAt, shownModelAt, terrainAt } from "./draft.js";
import { bestAim, movesOf } from "./targets.js";

/** @import { Controller } from "./controller.js" */

/** @param {Controller} controller @param {Point} point @param {number} slack How far off a finger may be. */
export function tapBoard(controller, point, slack) {
  const { view, ruler } = controller;
  if (ruler) {
    const end = { at: point, z: view.true_heights ? levelAt(view, point).z : 0 };
    return controller.set({ ruler: ruler.length === 1 ? [...ruler, end] : [end] });
  }
  if (controller.draft?.tapped?.kind === "unit") {
    const target = modelAt(view, view.models, point, slack);
    return void (target && aimAt(controller, target));
  }
  if (controller.draft) return controller.edit((draft) => draft.tap(view, point, slack));
  const move = moveTo(controller, point);
  // Tokens that show through from other storeys can cover all of the floor that is wanted.
  const changesFloor = controller.model && move?.step.do === "scramble";
  const model = changesFloor
    ? shownModelAt(view, point)
    : modelAt(view, view.models, point, move ? 0 : slack);
  if (model && aimAt(controller, model)) return;
  // A model usually stands right by the door that is to be opened, so the two share the gap.
  const near = model?.at ? Math.min(slack, distance(model.at, point) / 2) : move ? 0 : slack;
  const offer =
    door(controller, point, near) ??
    (model ? against(controller, model) : (move ?? towards(controller)));
  if (!offer) return controller.select(model && model.id !== controller.selected ? model.id : null);
  controller.draft = new Draft(offer);
  controller.edit((draft) => draft.tap(view, point, slack));
}

/** A tap on a model in a list, which does what a tap on its token would for units. @param {Controller} controller @param {ModelView} model */
export function pickModel(controller, model) {
  if (!aimAt(controller, model)) controller.select(model.id);
}

/** Makes a model's unit the target of the unit in hand, if that is what a tap on it means. @param {Controller} controller @param {ModelView} target */
function aimAt(controller, target) {
  const { view, unit, draft } = controller;
  const its = unitWith(view, target.id);
  if (!its || !target.on_table) return false;
  if (draft?.tapped?.kind === "unit") {
    // Whoever is reading the odds on an enemy, and taps a friend, has turned to that friend.
    const side = draft.offer.side ?? actingUnit(view, draft.offer.step)?.side;
    const aimed = unitById(view, draft.values[0]);
    if (aimed && aimed.side !== side && its.side === side) controller.select(target.id);
    else controller.edit(() => draft.aimAt(its, target.id));
    return true;
  }
  const isFoe = unit && unit.side !== its.side && its.side !== view.seat.side;
  const offer = isFoe && !draft && bestAim(controller.offersOf(unit), its);
  if (!offer) return false;
  controller.draft = new Draft(offer);
  controller.edit((draft) => draft.aimAt(its, target.id));
  return true;
}

/** A tap on a foe begins what the selected model can do to it, if that is one thing. @param {Controller} controller @param {ModelView} target */
function against(controller, target) {
  const { model } = controller;
  if (!model || model.side === target.side) return undefined;
  const offers = controller.offers.filter(
    ({ kind, step, blanks: [first] }) =>
      kind === "play" &&
      step.model === model.id &&
      first?.kind === "model" &&
      first.options.some(({ value }) => value === target.id),
  );
  return offers.length === 1 ? offers[0] : undefined;
}

/** A unit goes as far as it can, so it may be sent towards any place. @param {Controller} controller */
function towards(controller) {
  const { view, model } = controller;
  const [move] = model && view.camera.state === "none" ? movesOf(controller, model) : [];
  return move && actingUnit(view, move.step) ? move : undefined;
}

/** A tap on a door begins to open or close it. @param {Controller} controller @param {Point} point @param {number} slack */
function door(controller, point, slack) {
  const doors = controller.view.terrain.filter(({ door }) => door);
  return terrainAt(doors, point, slack) && controller.offers.find(({ step }) => step.do === "door");
}

/**
 * With no camera, a tap within the selected or acting model's reach begins its move, and a tap
 * on a storey that the player has turned to begins its way there.
 * @param {Controller} controller @param {Point} point
 */
function moveTo(controller, point) {
  const { view, preview } = controller;
  const { models, shows_reach } = view.turn;
  const model =
    controller.model ?? (shows_reach && models.length === 1 && modelOf(view, models[0]));
  if (!model || view.camera.state !== "none" || (!controller.model && view.asked)) return undefined;
  if (view.true_heights && !view.turn.deploying && !model.altitude) {
    const { storey, z } = levelToWalkOn(view, model, point);
    if (storey !== model.storey && !isLevel(model.z, z))
      return storey === shownStorey(view) ? controller.changeOfFloor(model.id) : undefined;
  }
  const lit = view.glows.find(({ meaning }) => meaning === "reach");
  const reach = controller.model ? preview?.reach : lit?.outlines;
  if (!view.turn.deploying && !contains(reach ?? [], point)) return undefined;
  return movesOf(controller, model)[0];
}
