// Step 5, with the card of a model or a unit open: to change it, or to add some like it.

import { capital } from "../../format.js";
import { button, focus, panel, toggle } from "../../panels/parts.js";
import {
  sideBySide,
  field,
  lengthField,
  menu,
  note,
  numberField,
  options,
  warning,
} from "../fields.js";
import { shown } from "../heights.js";
import { words } from "../text.js";
import { stockWords } from "./stock_text.js";
import { found } from "./text.js";

/** @import { MenuItem } from "../fields.js" */
/** @import { Guide } from "../guide.js" */

const { models: say } = words;

/** @param {DraftModel} model */
export function nameOf({ id, name }) {
  return name ?? capital(id.replaceAll("-", " "));
}

/** Its name is what is most often changed. @param {HTMLInputElement} input @param {boolean} isNew */
function typeOver(input, isNew) {
  // The step takes the focus for itself first.
  if (isNew) queueMicrotask(() => (focus(input, true), input.select()));
}

/** "32" or "25x50". The table reads each number, and says if it cannot. @param {string} typed */
function baseFrom(typed) {
  const sides = typed.split(/\s*[x×*]\s*/i);
  return sides.length > 1 ? sides : typed;
}

/** The model stays where the picture shows it. @param {Guide} guide @param {DraftModel} model */
function floorMenu(guide, { id, at, z, storey, levels }) {
  const { name, standsOn } = stockWords.floors;
  if (!at || levels.length < 2 || !guide.draft.true_heights) return null;
  const floors = options(levels.map((_, index) => [String(index), name(index)]));
  return menu(standsOn, String(storey), floors, (picked) => {
    // Higher up, what shows there may be clear of the floor.
    const seen = shown(guide.draft, at, Math.max(z, levels[Number(picked)]));
    return guide.send("place-model", { id, at: seen, storey: Number(picked) });
  });
}

/**
 * @param {Guide} guide @param {string} side
 * @param {() => { model?: DraftModel, unit?: DraftUnit }} subject With neither, models are added.
 * @param {() => void} close
 */
export function modelEditor(guide, side, subject, close) {
  const { profiles, usual_profile } = guide.draft;
  /** Only what the player changes is sent. @type {Record<string, any>} */
  const keys = subject().model ? { side } : { side, count: 1, profile: usual_profile };
  const set = guide.drawing((/** @type {object} */ more) => Object.assign(keys, more));
  const setStat = (/** @type {object} */ stat) => set({ stats: { ...keys.stats, ...stat } });

  return () => {
    const { board, camera, sides } = guide.draft;
    const { model, unit } = subject();
    const title = unit?.name ?? (model && nameOf(model));
    const whose = { id: model?.id, unit: Boolean(unit) };
    /** @param {string} what @param {object} [sent] */
    const finish = async (what, sent) => (await guide.send(what, { ...whose, ...sent })) && close();
    const split = async () => (await guide.send("split-unit", { id: model?.id })) && close();
    const profile = profiles.find(({ id }) => id === (keys.profile ?? model?.profile));
    const usual = (keys.profile ? profile : model) ?? { base: 25, height: 35 };
    const { move = null, health = null } = { ...model?.stats, ...keys.stats };
    const tab = keys.tab ?? model?.tab ?? false;
    const whole = { step: 1, min: 1, inputmode: "numeric" };
    const isOpen = guide.draft.rules === "open";
    /** @type {MenuItem[]} */
    const kinds = profiles.map(({ id, name }) => [id, name]);
    if (isOpen && !model?.profile) kinds.unshift(["", say.noProfile]);
    // On the open table, a profile is only what a model starts from.
    const hasStats = !profile || (isOpen && model && !keys.profile);
    const card = panel(
      title ?? say.addTo(capital(side)),
      "card",
      (profile || (isOpen && profiles.length > 0)) &&
        menu(say.profile, profile?.id ?? "", options(kinds), (id) => set({ profile: id || null })),
      sideBySide(
        field(words.guide.name, keys.name ?? title, (name) => set({ name: name || null }), {
          placeholder: profile?.name,
          maxlength: 120,
          after: typeOver,
        }),
        model
          ? menu(
              found.models.side,
              keys.side,
              options(sides.map(({ id }) => [id, capital(id)])),
              (side) => set({ side }),
            )
          : numberField(say.count, keys.count, (count) => set({ count }), { ...whole, max: 100 }),
      ),
      sideBySide(
        field(say.base, [keys.base ?? usual.base].flat().join("x"), (typed) =>
          set({ base: typed ? baseFrom(typed) : null }),
        ),
        numberField(say.height, keys.height ?? usual.height, (height) => set({ height })),
      ),
      unit?.base_doubted && !keys.base && warning(capital(found.models.checkBase)),
      note([say.baseHint, model?.portrait && ` ${found.models.heightGuessed}`]),
      hasStats &&
        sideBySide(
          board.cell
            ? numberField(
                words.guide.withUnit(say.move, say.steps),
                move,
                (move) => setStat({ move }),
                whole,
              )
            : lengthField(say.move, board.unit, move, (move) => setStat({ move })),
          numberField(say.health, health, (health) => setStat({ health }), whole),
        ),
      hasStats && move == null && note(say.statsHint),
      model && (unit?.models.length ?? 1) === 1 && floorMenu(guide, model),
      camera && toggle(say.tab, tab, (tab) => set({ tab })),
      camera && tab && note(say.tabHint),
      model?.at && button(say.lift, () => finish("place-model", { at: null })),
      model?.at && unit && unit.models.length > 1 && button(found.models.split, split),
      model && button(words.guide.remove, () => finish("remove-model")),
    );
    const keep = () => finish("keep-model", keys);
    return {
      side: card,
      footer: [
        button(words.guide.cancel, close),
        button(model ? words.guide.done : say.addThem, keep, {
          class: "primary",
          disabled: guide.busy,
        }),
      ],
    };
  };
}
