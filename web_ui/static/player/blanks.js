// Asking for each kind of blank, and showing the odds once the last is filled in.

import { h } from "../dom.js";
import { capital, INCH, modelOf, nameOf, unitOf } from "../format.js";
import { badge, button, entry, focus } from "../panels/parts.js";
import { text } from "../text.js";

/** @import { Controller } from "./controller.js" */
/** @import { Draft } from "./draft.js" */

const words = text.play;

/** @param {Controller} controller @param {Draft} draft */
export function filling(controller, draft) {
  const { blank, offer, values } = draft;
  const refused = Boolean(controller.preview?.odds?.refused);
  const gone = draft.isLocating && blank?.kind === "point";
  return [
    offer.hint && h("p.quiet", null, offer.hint),
    blank ? asking(controller, draft, blank) : odds(controller, draft),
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
      !blank &&
        button(refused ? words.tryAnyway : words.confirm, () => controller.send(draft.step), {
          icon: "check",
          class: !refused && "primary",
        }),
    ),
  ];
}

/** @param {Controller} controller @param {Draft} draft @param {Blank} blank */
function asking(controller, draft, blank) {
  const { kind, prompt, least, most } = blank;
  const fill = (/** @type {unknown} */ value) => controller.edit(() => draft.fill(value));
  if (kind === "text") return entry(prompt, { maxlength: 120, after: focus }, fill);
  if (kind === "number")
    return entry(
      prompt,
      { type: "number", step: "any", min: least, max: most, after: focus },
      (typed) => fill(Number(typed)),
    );
  if (kind === "length") {
    const unit = unitOf(controller.view);
    const scale = unit === "in" ? INCH : 1;
    const limits = {
      min: least && Math.ceil((least / scale) * 100) / 100,
      max: most && most / scale,
    };
    return entry(
      words.withUnit(prompt, text.table[unit].toLowerCase()),
      { type: "number", step: "any", ...limits, after: focus },
      (typed) => fill(Number(typed) * scale),
    );
  }
  const spatial = kind === "cell" || kind === "point";
  return [
    h("p.asks", { role: "status" }, prompt, spatial && ` ${words.tapBoard}`),
    !spatial && kind !== "pick" && h("p.quiet", null, words.tapOrPick),
    !spatial &&
      h(
        "div.buttons.chips",
        null,
        blank.options.map((option) => choice(controller, draft, blank, option)),
      ),
  ];
}

/** @param {Controller} controller @param {Draft} draft @param {Blank} blank @param {Option} option */
function choice(controller, draft, { kind }, { label, value }) {
  const model = kind.startsWith("model") && modelOf(controller.view, value);
  const content = model ? [badge(controller.view, model.side), capital(label)] : label;
  if (kind !== "models") return button(content, () => controller.edit(() => draft.fill(value)));
  const id = String(value);
  return button(content, () => controller.edit(() => draft.tick(id)), {
    "aria-pressed": draft.ticked.includes(id),
  });
}

/** @param {Controller} controller @param {Draft} draft */
function odds({ view, preview }, draft) {
  if (!preview?.odds) return null;
  const { text: told, refused, struck, chances, drawing } = preview.odds;
  const touched = [...new Set([...struck, ...chances.map(({ model }) => model)])];
  const actor = modelOf(view, draft.step.model);
  // A friend who is picked out by name, as for a blessing, is not being caught by mistake.
  const meant = drawing.area.length ? [] : [draft.step.target, draft.step.targets].flat();
  return [
    // With chances, the sentence only says the table again.
    !chances.length && h("p", { role: "status", class: refused ? "refusal" : "asks" }, told),
    chances.length > 0 &&
      h(
        "ul.odds",
        null,
        touched.map((id) => {
          const side = modelOf(view, id)?.side ?? null;
          const friend = side === actor?.side && id !== actor.id && !meant.includes(id);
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
            chances
              .filter(({ model }) => model === id)
              .map(({ outcome, chance, fraction }) =>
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
    draft.tapped && h("p.quiet", null, words.tapAgain),
  ];
}
