// Step 5: a force for each side, and which miniature is which.

import { disc } from "../../board/shapes.js";
import { h } from "../../dom.js";
import { capital, initials, sideStyle } from "../../format.js";
import { icon } from "../../icons.js";
import { badge, button, entry, focus, iconButton, panel } from "../../panels/parts.js";
import { good, menu, options, row, warning } from "../fields.js";
import { shown } from "../heights.js";
import { rosterZones } from "../importing.js";
import { boardPicture, caption } from "../pictures.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { viewOf } from "../view.js";
import { modelEditor, nameOf } from "./model.js";

/** @import { Guide } from "../guide.js" */

const { models: say } = words;

/** @param {Guide} guide */
export function modelsStep(guide) {
  const surface = new Surface(guide.draw);
  const roster = rosterZones(guide);
  /** The model that the next tap places, if it is not the first with no place. @type {string | null} */
  let picked = null;
  /** @type {(() => Pick<Spread, "side" | "footer">) | null} */
  let editor = null;
  /** @type {{ side: string, as: string | null } | null} */
  let saving = null;
  /** Those whose tap is on its way, so that a quick next tap is for the next model. @type {Set<string>} */
  const tapped = new Set();

  function inHand() {
    const { models, awaited } = guide.draft;
    const wanted = models.find(({ id }) => id === (awaited ?? picked));
    return wanted ?? models.find(({ id, at }) => !at && !tapped.has(id));
  }

  /** @param {Point} at */
  async function tap(at) {
    const id = inHand()?.id;
    if (!id) return;
    picked = null;
    tapped.add(id);
    if (!(await guide.send("place-model", { id, at }))) picked = id;
    tapped.delete(id);
    guide.draw();
  }

  /** @param {string} id */
  function pick(id) {
    picked = id;
    return guide.draft.awaited ? guide.send("await-model", { id }) : guide.draw();
  }

  const edit = guide.drawing((/** @type {string} */ side, /** @type {DraftModel=} */ model) => {
    editor = modelEditor(
      guide,
      side,
      model,
      guide.drawing(() => (editor = null)),
    );
  });

  /** @type {Element | null} */
  let inView = null;

  /** The list follows the model in hand, but is otherwise left where it was scrolled. @param {Element} row */
  function bringIntoView(row) {
    if (row !== inView) row.scrollIntoView({ block: "nearest" });
    inView = row;
  }

  /** @param {string} side */
  function saver(side) {
    if (saving?.side !== side) return null;
    if (saving.as) return good(say.kept(saving.as));
    return entry(say.keepAs, { maxlength: 120, after: focus }, async (name) => {
      if (await guide.send("save-force", { side, name })) saving = { side, as: name };
      guide.draw();
    });
  }

  /** @param {string} side */
  function force(side) {
    const { draft } = guide;
    const [view, name] = [viewOf(draft), capital(side)];
    const models = draft.models.filter((model) => model.side === side);
    const placed = models.filter(({ at }) => at).length;
    return h(
      "section.force",
      { key: side, style: sideStyle(view, side).style, "aria-label": name },
      h(
        "h2",
        null,
        badge(view, side),
        name,
        models.length > 0 && h("span.count", null, say.placed(placed, models.length)),
      ),
      !models.length && forceMenu(guide, side),
      models.map((model) =>
        h(
          "div.row",
          { key: model.id, after: model === inHand() ? bringIntoView : undefined },
          modelButton(view, model, model === inHand(), () => pick(model.id)),
          iconButton("edit", words.guide.change(nameOf(model)), () => edit(side, model)),
        ),
      ),
      h(
        "div.buttons.chips",
        null,
        button(say.add, () => edit(side, undefined), { "aria-label": say.addTo(name) }),
        models.length > 0 && [
          button(
            say.keep,
            guide.drawing(() => (saving = { side, as: null })),
            { "aria-label": say.keepOf(name) },
          ),
          button(say.clear, () => guide.send("force", { side }), {
            "aria-label": say.clearOf(name),
          }),
        ],
      ),
      saver(side),
      roster(side),
    );
  }

  return () => {
    const { draft } = guide;
    const [model, watched] = [inHand(), Boolean(draft.camera?.lens)];
    const asked = draft.awaited ? say.putDown : watched ? say.tap : say.place;
    const more = { over: watched && rings(draft, surface), picked: model ? [model.id] : [] };
    const uses = { tap: model && !draft.awaited && !editor ? tap : undefined };
    const empty = draft.sides.find(({ id }) => !draft.models.some(({ side }) => side === id));
    const idle = !empty
      ? say.allPlaced
      : draft.models.length
        ? say.pickFor(capital(empty.id))
        : say.pick;
    return {
      stage: boardPicture(guide, surface, uses, more),
      hint: editor
        ? say.editing
        : model
          ? [badge(viewOf(draft), model.side), asked(nameOf(model))]
          : idle,
      side: [
        draft.camera && !watched && warning(words.terrain.unfound),
        draft.library_trouble && warning(draft.library_trouble),
        watched && model && ways(guide, model),
        draft.sides.map(({ id }) => force(id)),
        savedForces(guide),
      ],
      ...editor?.(),
    };
  };
}

/** @param {Guide} guide @param {DraftModel} model */
function ways(guide, model) {
  const putting = Boolean(guide.draft.awaited);
  return h(
    "div.buttons.fill",
    { role: "group", "aria-label": say.how },
    button(say.byTapping, () => guide.send("await-model"), { "aria-pressed": !putting }),
    button(say.byPutting, () => guide.send("await-model", { id: model.id }), {
      "aria-pressed": putting,
    }),
  );
}

/** @param {Guide} guide @param {string} side */
function forceMenu(guide, side) {
  const { forces } = guide.draft;
  const groups = [true, false].map((saved) => {
    const own = forces.filter((force) => force.saved === saved);
    const list = options(own.map((force) => [String(forces.indexOf(force)), force.name]));
    return own.length > 0 && h("optgroup", { label: saved ? say.saved : say.stock }, list);
  });
  return menu(say.force(capital(side)), "", [options([["", say.choose]]), groups], (index) => {
    const { id, saved } = forces[Number(index)];
    return guide.send("force", { side, id, saved });
  });
}

/** @param {Guide} guide */
function savedForces(guide) {
  const rows = guide.draft.forces
    .filter(({ saved }) => saved)
    .map(({ id, name }) => {
      const forget = () =>
        confirm(words.guide.forgetting(name)) && guide.send("forget-force", { id });
      return row(name, null, iconButton("close", words.guide.forget(name), forget));
    });
  return rows.length > 0 && panel(say.saved, "library", rows);
}

/** @param {View} view @param {DraftModel} model @param {boolean} isInHand @param {() => unknown} onclick */
function modelButton(view, model, isInHand, onclick) {
  const src = `/api/guide/portrait.jpg?${new URLSearchParams({ name: model.portrait ?? "" })}`;
  const base = Array.isArray(model.base) ? words.guide.by(...model.base) : model.base;
  return h(
    "button.choice",
    { type: "button", "aria-pressed": isInHand, onclick },
    model.portrait ? h("img.face", { src, alt: "" }) : badge(view, model.side, nameOf(model)),
    h(
      "span.words",
      null,
      h("b", null, nameOf(model)),
      " ",
      h("small", null, say.onBase(base), !model.at && ` · ${say.waiting}`),
    ),
    model.at && icon("check"),
  );
}

/** A ring round each base, since a token would hide the miniature. @param {DraftView} draft @param {Surface} surface */
function rings(draft, { px }) {
  const view = viewOf(draft);
  return draft.models.map((model) => {
    if (!model.at) return null;
    const at = shown(draft, model.at, model.z);
    const radius = Math.max(...[model.base].flat()) / 2 + 2 * px;
    return [
      disc("circle.ring", at, radius, { style: sideStyle(view, model.side).style }),
      caption([at[0], at[1] - radius - 9 * px], initials(view, model.side, nameOf(model))),
    ];
  });
}
