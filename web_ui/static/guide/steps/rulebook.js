// The open table's rulebook, in step 1, and its objectives, in step 4.

import { h } from "../../dom.js";
import { capital } from "../../format.js";
import { button, iconButton, panel } from "../../panels/parts.js";
import { field, note, row } from "../fields.js";
import { words } from "../text.js";

/** @import { Guide } from "../guide.js" */

const { rulebook: say } = words;

/** @param {Guide} guide */
export function rulebookChoice(guide) {
  /** Whether a path is being asked for. */
  let asking = false;
  const ask = guide.drawing((/** @type {boolean} */ now) => (asking = now));
  const pick = async (/** @type {string | null} */ name) =>
    (await guide.send("rulebook", { name })) && ask(false);

  return () => {
    const { rulebook } = guide.draft;
    if (!rulebook) return null;
    const { choices, stock, file } = rulebook;
    const own = asking || Boolean(file);
    const picked = own ? undefined : choices.find(({ id }) => id === stock);
    return [
      h("h3", null, say.title),
      h(
        "div.buttons.fill.chips",
        { role: "group", "aria-label": say.title },
        button(say.none, () => pick(null), { "aria-pressed": !own && !stock }),
        choices.map(({ id }) =>
          button(capital(id), () => pick(id), { "aria-pressed": id === picked?.id }),
        ),
        button(say.own, () => ask(true), { "aria-pressed": own }),
      ),
      own
        ? [
            field(say.file, file, (path) => path && pick(path), { placeholder: say.example }),
            note(file ? say.editing : say.fileHint),
          ]
        : note(picked?.about ?? say.noneAbout),
      picked && button(say.copy, () => guide.send("copy-rulebook")),
    ];
  };
}

/** @param {Guide} guide */
export function objectives(guide) {
  const { rulebook, spots } = guide.draft;
  const remove = (/** @type {string} */ id) => guide.send("remove-objective", { id });
  return (
    rulebook &&
    panel(
      say.objectives,
      "objectives",
      spots.map(({ id, name }) =>
        row(
          name,
          null,
          iconButton("close", say.remove(name), () => remove(id)),
        ),
      ),
      spots.length > 0 && note(say.drag),
      button(say.add, () => guide.send("add-objective")),
    )
  );
}
