// Step 5, with one model's card open: to change it, or to add some like it.

import { capital } from "../../format.js";
import { button, panel, toggle } from "../../panels/parts.js";
import { sideBySide, field, lengthField, menu, note, numberField, options } from "../fields.js";
import { words } from "../text.js";

/** @import { Guide } from "../guide.js" */

const { models: say } = words;

/** @param {DraftModel} model */
export function nameOf({ id, name }) {
  return name ?? capital(id.replaceAll("-", " "));
}

/** "32" or "25x50". The table reads each number, and says if it cannot. @param {string} typed */
function baseFrom(typed) {
  const sides = typed.split(/\s*[x×*]\s*/i);
  return sides.length > 1 ? sides : typed;
}

/** @param {Guide} guide @param {string} side @param {DraftModel | undefined} model @param {() => void} close */
export function modelEditor(guide, side, model, close) {
  const { profiles } = guide.draft;
  /** Only what the player changes is sent. @type {Record<string, any>} */
  const keys = model ? { id: model.id } : { count: 1, profile: profiles[0]?.id };
  const set = guide.drawing((/** @type {object} */ more) => Object.assign(keys, more));
  const setStat = (/** @type {object} */ stat) => set({ stats: { ...keys.stats, ...stat } });
  /** @param {string} what @param {object} sent */
  const finish = async (what, sent) => (await guide.send(what, sent)) && close();

  return () => {
    const { board, camera } = guide.draft;
    const profile = profiles.find(({ id }) => id === (keys.profile ?? model?.profile));
    const usual = (keys.profile ? profile : model) ?? { base: 25, height: 35 };
    const { move = null, health = null } = { ...model?.stats, ...keys.stats };
    const tab = keys.tab ?? model?.tab ?? false;
    const whole = { step: 1, min: 1, inputmode: "numeric" };
    const card = panel(
      model ? nameOf(model) : say.addTo(capital(side)),
      "card",
      profile &&
        menu(say.profile, profile.id, options(profiles.map(({ id, name }) => [id, name])), (id) =>
          set({ profile: id }),
        ),
      sideBySide(
        field(
          words.guide.name,
          keys.name ?? (model && nameOf(model)),
          (name) => set({ name: name || null }),
          {
            placeholder: profile?.name,
            maxlength: 120,
          },
        ),
        !model &&
          numberField(say.count, keys.count, (count) => set({ count }), { ...whole, max: 100 }),
      ),
      sideBySide(
        field(say.base, [keys.base ?? usual.base].flat().join("x"), (typed) =>
          set({ base: typed ? baseFrom(typed) : null }),
        ),
        numberField(say.height, keys.height ?? usual.height, (height) => set({ height })),
      ),
      note(say.baseHint),
      !profile &&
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
      !profile && note(say.statsHint),
      camera && toggle(say.tab, tab, (tab) => set({ tab })),
      camera && tab && note(say.tabHint),
      model?.at && button(say.lift, () => finish("place-model", { id: model.id, at: null })),
      model && button(words.guide.remove, () => finish("remove-model", { id: model.id })),
    );
    const keep = () => finish("keep-model", { side, ...keys });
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
