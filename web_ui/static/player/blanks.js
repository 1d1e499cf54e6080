// Asking for each kind of blank, and showing the odds once the last is filled in.

import { isAmongFloors, topStorey } from "../board/storeys.js";
import { h } from "../dom.js";
import { capital, INCH, modelOf, nameOf, unitOf } from "../format.js";
import { badge, button, entry, focus } from "../panels/parts.js";
import { text } from "../text.js";
import { sightButton } from "../three_d/sight_sheet.js";
import { actingUnit, unitById } from "../units.js";
import { dropWords, inOneRange } from "./falls.js";
import { floorChoice } from "./floors.js";
import { alternatives, caught, singleModels } from "./targets.js";

/** @import { Controller } from "./controller.js" */
/** @import { Draft } from "./draft.js" */

const words = text.play;
const touching = matchMedia("(pointer: coarse)");

/** A template is mostly the same size as the last one. @type {Map<string, number>} */
const lastSizes = new Map();

/** @param {Controller} controller @param {Draft} draft */
export function filling(controller, draft) {
  const { blank, offer, values } = draft;
  const refused = Boolean(controller.preview?.odds?.refused);
  const gone = draft.isLocating && blank?.kind === "point";
  const otherWay = otherFloor(controller, draft);
  const onlyOdds = offer.kind === "tool" && actingUnit(controller.view, offer.step);
  return [
    alternatives(controller, draft),
    // A phone has no room for both, and by now the hint has been read.
    floorChoice(controller, draft) ?? (offer.hint && h("p.quiet", null, offer.hint)),
    blank ? asking(controller, draft, blank) : odds(controller, draft),
    onlyOdds && controller.preview?.odds && !refused && h("p.quiet", null, words.onlyOdds),
    singleModels(controller, draft),
    h(
      "div.buttons.fill.commit",
      null,
      values.length > 0 && button(words.back, () => controller.back(), { icon: "back" }),
      gone && button(words.locateGone, () => controller.send(draft.step)),
      blank?.kind === "models" &&
        button(words.next, () => controller.edit(() => draft.fill(draft.ticked)), {
          class: "primary",
          disabled: draft.ticked.length < (blank.least ?? 1),
        }),
      otherWay,
      !blank &&
        !otherWay &&
        !onlyOdds &&
        button(refused ? words.tryAnyway : words.confirm, () => controller.send(draft.step), {
          icon: "check",
          class: !refused && "primary",
        }),
    ),
  ];
}

/** @param {Controller} controller @param {Draft} draft @param {Blank} blank */
function asking(controller, draft, blank) {
  const { kind, prompt } = blank;
  const fill = (/** @type {unknown} */ value) => controller.edit(() => draft.fill(value));
  if (kind === "text") return entry(prompt, { maxlength: 120, after: focus }, fill);
  if (kind === "number" || kind === "length") return amount(controller, draft, blank);
  const spatial = kind === "cell" || kind === "point";
  return [
    h("p.asks", { role: "status" }, prompt, spatial && ` ${words.tapBoard}`),
    spatial &&
      draft.isLocating &&
      topStorey(controller.view) > 0 &&
      h("p.quiet", null, words.locateStorey),
    spatial && onTheSpot(controller, draft),
    !spatial && kind !== "pick" && h("p.quiet", null, words.tapOrPick),
    !spatial &&
      h(
        "div.buttons.chips",
        null,
        draft.optionsOf(blank).map((option) => choice(controller, draft, blank, option)),
      ),
  ];
}

/** @param {Controller} controller @param {Draft} draft @param {Blank} blank */
function amount(controller, draft, { key, kind, prompt, least, most, usual }) {
  const unit = kind === "length" && unitOf(controller.view);
  const scale = unit === "in" ? INCH : 1;
  const name = `${draft.offer.label} ${key}`;
  const start = lastSizes.get(name) ?? usual;
  /** @param {HTMLInputElement} input @param {boolean} isNew */
  function after(input, isNew) {
    // A phone's keyboard would hide the board, for a number that may be right already.
    if (start === null || !touching.matches) focus(input, isNew);
  }
  const field = {
    type: "number",
    step: "any",
    min: least && Math.ceil((least / scale) * 100) / 100,
    max: most && most / scale,
    value: start === null ? undefined : String(Math.round((start / scale) * 100) / 100),
    onfocus: (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select(),
    after,
  };
  const label = unit ? words.withUnit(prompt, text.table[unit].toLowerCase()) : prompt;
  return entry(label, field, (typed) => {
    const value = Number(typed) * scale;
    if (draft.offer.step.do === "template") lastSizes.set(name, value);
    controller.edit(() => draft.fill(value));
  });
}

/** A finger cannot hit the very spot, and straight up or down should count nothing across. @param {Controller} controller @param {Draft} draft */
function onTheSpot(controller, { offer: { step, blanks } }) {
  const { view } = controller;
  const at = modelOf(view, step.model)?.at;
  const flies = "altitude" in step || blanks.some(({ key }) => key === "altitude");
  if (!view.true_heights || !at || !(step.do === "scramble" || (step.do === "move" && flies)))
    return null;
  const stay = () => controller.edit((draft) => draft.tap(view, at, 0));
  return h("div.buttons.chips", null, button(words.onTheSpot, stay));
}

/** A walk changes no floor, but the player plainly wants to get there. @param {Controller} controller @param {Draft} draft */
function otherFloor(controller, { offer: { step }, mark }) {
  const model = modelOf(controller.view, step.model);
  const barred = step.do === "move" && controller.preview?.odds?.refused === "no-path";
  const offer = barred && controller.changeOfFloor(step.model);
  if (!offer || !mark || !model || Math.abs(mark.z - model.z) < 1) return null;
  const take = () => controller.takeInstead(offer, mark);
  return button(words.instead(offer.label), take, { class: "primary" });
}

/** @param {Controller} controller @param {Draft} draft @param {Blank} blank @param {Option} option */
function choice(controller, draft, { kind }, { label, value }) {
  const unit = kind === "unit" && unitById(controller.view, value);
  if (unit)
    return button([badge(controller.view, unit.side), capital(label)], () =>
      controller.edit(() => draft.aimAt(unit, null)),
    );
  const model = kind.startsWith("model") && modelOf(controller.view, value);
  const floor = model && isAmongFloors(model) && h("small", null, text.storeys.short(model.storey));
  const content = model ? [badge(controller.view, model.side), capital(label), floor] : label;
  if (kind !== "models") return button(content, () => controller.edit(() => draft.fill(value)));
  const id = String(value);
  return button(content, () => controller.edit(() => draft.tick(id)), {
    "aria-pressed": draft.ticked.includes(id),
  });
}

/** @param {Controller} controller @param {Draft} draft */
function odds({ view, preview, draw, followsFinger }, draft) {
  if (!preview?.odds) return null;
  const { text: told, refused, struck, chances, drawing } = preview.odds;
  const touched = [...new Set([...struck, ...chances.map(({ model }) => model)])];
  const actor = modelOf(view, draft.step.model);
  // A friend who is picked out by name, as for a blessing, is not being caught by mistake.
  const meant = drawing.area.length ? [] : [draft.step.target, draft.step.targets].flat();
  const drop = !refused && dropWords(view, drawing);
  return [
    drop && h("p.asks", { role: "status" }, drop),
    // With chances, the sentence only says the table again.
    !chances.length && h("p", { role: "status", class: refused ? "refusal" : "asks" }, told),
    !chances.length && caught(view, draft.step, preview.odds),
    chances.length > 0 &&
      h(
        "ul.odds",
        null,
        touched.map((id) => {
          const side = modelOf(view, id)?.side ?? null;
          const friend = side === actor?.side && id !== actor.id && !meant.includes(id);
          const own = chances.filter(({ model }) => model === id);
          return h(
            "li",
            null,
            h(
              "b",
              null,
              badge(view, side),
              nameOf(view, id),
              friend && h("span.pill", null, words.friend),
            ),
            (drop ? inOneRange(own) : own).map(({ outcome, chance, fraction }) =>
              h(
                "span.chance",
                { title: fraction },
                h("b", null, words.chance(Math.round(chance * 100))),
                " ",
                outcome,
              ),
            ),
          );
        }),
      ),
    sightButton(view, preview.odds, draw),
    draft.tapped &&
      draft.tapped.kind !== "unit" &&
      h("p.quiet", null, followsFinger ? words.dragAgain : words.tapAgain),
  ];
}
