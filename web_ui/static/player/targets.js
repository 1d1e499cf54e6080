// The choices in a unit's step: which weapon, which of its models, and whom a template catches.

import { h } from "../dom.js";
import { capital, modelOf, nameOf } from "../format.js";
import { badge, button, drawer } from "../panels/parts.js";
import { text } from "../text.js";
import { actingSide, actingUnit, briefName, unitById, unitWith } from "../units.js";

/** @import { Controller } from "./controller.js" */
/** @import { Draft } from "./draft.js" */

const words = text.play;

/** A unit's offers that take a target. Its tools only give the odds of what it cannot do now. @param {Offer[]} offers */
export function aims(offers) {
  return offers.filter(({ blanks }) => blanks[0]?.kind === "unit");
}

/** What a tap on an enemy most likely means. @param {Offer[]} offers One unit's. @param {Unit} target */
export function bestAim(offers, target) {
  const [now, all] = [aims(offers).filter(({ kind }) => kind === "play"), aims(offers)];
  const lists = (/** @type {Offer} */ { blanks }) =>
    blanks[0].options.some(({ value }) => value === target.id);
  return now.find(lists) ?? now[0] ?? all[0];
}

/** The ways to move a model to a place: with all its unit, if it has others, and by itself. @param {Controller} controller @param {ModelView} model */
export function movesOf(controller, model) {
  const unit = unitWith(controller.view, model.id);
  const toAPlace = (/** @type {Offer} */ { kind, blanks }) =>
    kind === "play" && blanks.length === 1 && ["cell", "point"].includes(blanks[0].kind);
  const together = controller.offersOf(unit && unit.models.length > 1 ? unit : undefined);
  return [
    together.find((offer) => toAPlace(offer) && offer.step.do !== "act"),
    controller.offers.find((offer) => toAPlace(offer) && offer.step.model === model.id),
  ].flatMap((offer) => offer ?? []);
}

/** @param {View} view @param {Draft} draft */
export function draftTitle(view, { offer, values }) {
  const unit = actingUnit(view, offer.step);
  if (!unit) return capital(offer.label);
  const target = offer.blanks[0]?.kind === "unit" && unitById(view, values[0]);
  return target
    ? words.versus(briefName(unit), briefName(target))
    : h("span", null, capital(offer.label), h("small", null, briefName(unit)));
}

/** The other weapons for the same target, or the other ways to move to the same place. @param {Controller} controller @param {Draft} draft */
export function alternatives(controller, draft) {
  const { view, model, unit } = controller;
  if (draft.blank) return null;
  const moves = model ? movesOf(controller, model) : [];
  if (model && unit && moves.length > 1 && moves.includes(draft.offer)) {
    const names = [briefName(unit), model.name];
    return choice(controller, draft, words.whoMoves, moves, (_, index) => names[index]);
  }
  if (draft.tapped?.kind !== "unit") return null;
  const all = aims(controller.offersOf(actingUnit(view, draft.offer.step)));
  const actions = all.flatMap(({ kind, step }) => (kind === "play" ? [step.action] : []));
  const timely = all.filter(
    (offer) => !actions.length || actions.includes(offer.step.action) || offer === draft.offer,
  );
  return (
    timely.length > 1 && choice(controller, draft, words.weapons, timely, ({ label }) => label)
  );
}

/** @param {Controller} controller @param {Draft} draft @param {string} title @param {Offer[]} offers @param {(offer: Offer, index: number) => string} label */
function choice(controller, draft, title, offers, label) {
  return h(
    "div.buttons.chips.alternatives",
    { role: "group", "aria-label": title },
    offers.map((offer, index) =>
      button(capital(label(offer, index)), () => controller.edit(() => (draft.offer = offer)), {
        "aria-pressed": offer === draft.offer,
      }),
    ),
  );
}

/** One model may act for its unit, or be picked out of the target. @param {Controller} controller @param {Draft} draft */
export function singleModels(controller, draft) {
  const { view, selected } = controller;
  if (draft.blank || !draft.offer.step.action) return null;
  /** @param {"model" | "target"} key @param {Unit | undefined} unit @param {string | null} id @param {(name: string) => string} label */
  function only(key, unit, id, label) {
    if (!id || !unit || unit.models.length < 2 || !unit.models.includes(id)) return [];
    const flip = () => (draft.only[key] ? delete draft.only[key] : (draft.only[key] = id));
    return [
      button(label(nameOf(view, id)), () => controller.edit(flip), {
        "aria-pressed": key in draft.only,
      }),
    ];
  }
  const buttons = [
    ...only("model", actingUnit(view, draft.offer.step), selected, words.onlyBy),
    ...only("target", unitById(view, draft.values[0]), draft.tappedModel, words.onlyAt),
  ];
  return buttons.length > 0 && drawer(words.singly, h("div.buttons.chips", null, buttons));
}

/** @param {View} view @param {Step} step @param {Odds} odds */
export function caught(view, step, { struck, drawing }) {
  if (!step.action || !drawing.area.length || !struck.length) return null;
  const own = actingSide(view, step);
  return h(
    "ul.odds.caught",
    { "aria-label": words.caught },
    struck.map((id) => {
      const side = modelOf(view, id)?.side ?? null;
      const friend = side === own && h("span.pill", null, words.friend);
      return h("li", null, h("b", null, badge(view, side), nameOf(view, id), friend));
    }),
  );
}
