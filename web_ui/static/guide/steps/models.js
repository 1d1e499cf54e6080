// Step 5: a force for each side, and which miniature is which.

import { h } from "../../dom.js";
import { capital, sideStyle } from "../../format.js";
import { icon } from "../../icons.js";
import { badge, button, entry, focus, iconButton, panel } from "../../panels/parts.js";
import { good, menu, options, row, warning } from "../fields.js";
import { rosterZone } from "../importing.js";
import { boardPicture } from "../pictures.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { viewOf } from "../view.js";
import { modelEditor, nameOf } from "./model.js";
import { foundPanel, isAt, proposedRings, rings } from "./models_found.js";
import { stockWords } from "./stock_text.js";
import { found } from "./text.js";

/** @import { Guide } from "../guide.js" */
/** @typedef {{ ids: string[], unit: boolean }} Picked One model; or a unit, by those that it had. */

const { models: say } = words;

/** @param {Guide} guide */
export function modelsStep(guide) {
  const surface = new Surface(guide.draw);
  /** What the next tap places, if it is not the first unit with no place. @type {Picked | null} */
  let picked = null;
  /** Whose card is open. @type {Picked | null} */
  let opened = null;
  /** @type {ReturnType<typeof modelEditor> | null} */
  let editor = null;
  /** @type {{ side: string, as: string | null } | null} */
  let saving = null;
  /** The floor that a tap places a model on, if not the one that shows. @type {number | null} */
  let storey = null;
  /** What a tap is for depends on what the one before did. @type {Promise<unknown>} */
  let taps = Promise.resolve();

  const isWatched = () => Boolean(guide.draft.camera?.lens);
  const modelsOf = (/** @type {string[]} */ ids) =>
    guide.draft.models.filter(({ id }) => ids.includes(id));
  const unitOf = (/** @type {string[]} */ ids) =>
    guide.draft.units.find(({ models }) => models.some((id) => ids.includes(id)));

  /** @param {Picked | null} pick */
  function subject(pick) {
    const unit = pick?.unit ? unitOf(pick.ids) : undefined;
    if (pick && unit) pick.ids = unit.models;
    return { model: pick ? modelsOf(pick.ids)[0] : undefined, unit };
  }

  /** The model that the next tap places, and its unit if the others may follow it. */
  function inHand() {
    const { models, awaited } = guide.draft;
    if (awaited) return { model: modelsOf([awaited])[0] };
    const chosen = picked ? modelsOf(picked.ids) : [];
    if (chosen.length === 1) return { model: chosen[0] };
    const model = [...chosen, ...models].find(({ at }) => !at);
    const own = model && unitOf([model.id]);
    const unit = isWatched() || own?.written ? own : undefined;
    const waiting = modelsOf(unit?.models ?? []).filter(({ at }) => !at);
    return { model, unit: waiting.length > 1 ? unit : undefined };
  }

  /** @param {Point} at */
  async function tap(at) {
    const { model, unit } = inHand();
    if (opened) return guide.send("toggle-miniature", { id: subject(opened).model?.id, at });
    if (model) {
      const placed = await guide.send("place-model", {
        id: model.id,
        at,
        unit: Boolean(unit),
        storey,
      });
      if (placed && picked?.ids.length === 1) picked = null;
      return guide.draw();
    }
    const standing = () => guide.draft.models.find((one) => isAt(guide.draft, one, at));
    if (!standing()) await guide.send("add-found", { at });
    const there = standing();
    if (there) edit(there.side, { ids: [there.id], unit: true });
  }

  /** @param {Picked} pick */
  function pick(pick) {
    picked = `${picked?.ids}` === `${pick.ids}` ? null : pick;
    const id = modelsOf(pick.ids).find(({ at }) => !at)?.id ?? pick.ids[0];
    return guide.draft.awaited ? guide.send("await-model", { id }) : guide.draw();
  }

  const edit = guide.drawing((/** @type {string} */ side, /** @type {Picked | null} */ pick) => {
    const close = guide.drawing(() => (editor = opened = null));
    [opened, picked] = [pick, null];
    editor = modelEditor(guide, side, () => subject(pick), close);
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

  /** @param {View} view @param {Picked} own @param {DraftUnit} unit @param {string} name */
  function line(view, own, unit, name) {
    const { model } = inHand();
    const isInHand = Boolean(model && own.ids.includes(model.id));
    return h(
      "div.row",
      { key: own.ids[0], after: isInHand ? bringIntoView : undefined },
      modelsButton(view, modelsOf(own.ids), name, unit.base_doubted, isInHand, () => pick(own)),
      iconButton("edit", words.guide.change(name), () => edit(unit.side, own)),
    );
  }

  /** A unit that is picked shows its models. @param {View} view @param {DraftUnit} unit */
  function unitRows(view, unit) {
    const isOpen = unit.models.length > 1 && picked?.ids.some((id) => unit.models.includes(id));
    const member = (/** @type {DraftModel} */ model) =>
      line(view, { ids: [model.id], unit: false }, unit, nameOf(model));
    return [
      line(view, { ids: unit.models, unit: true }, unit, unit.name),
      isOpen && h("div.members", { key: unit.name }, modelsOf(unit.models).map(member)),
    ];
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
      draft.units.filter((unit) => unit.side === side).map((unit) => unitRows(view, unit)),
      h(
        "div.buttons.chips",
        null,
        button(say.add, () => edit(side, null), { "aria-label": say.addTo(name) }),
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
      rosterZone(guide, side),
    );
  }

  function hint() {
    const { draft } = guide;
    const { model, unit } = inHand();
    if (editor) return opened?.unit && isWatched() ? found.models.members : say.editing;
    if (!model) return idleHint(draft);
    const asked = draft.awaited ? say.putDown : isWatched() ? say.tap : say.place;
    const askedOfUnit = isWatched() ? found.models.tapUnit : say.placeUnit;
    const task = unit ? askedOfUnit(unit.name) : asked(nameOf(model));
    const blind = draft.looking && !draft.proposed_miniatures.length;
    return blind ? found.models.looking : [badge(viewOf(draft), model.side), task];
  }

  return () => {
    const { draft } = guide;
    if (opened && !subject(opened).model) editor = opened = null;
    const [{ model }, watched] = [inHand(), isWatched()];
    const lit = (opened ?? picked)?.ids ?? [];
    const over = watched && [proposedRings(draft, surface), rings(draft, surface, lit)];
    const more = { over, picked: model ? [model.id] : [], storey: model ? storey : null };
    const tappable = editor ? watched && opened?.unit : !draft.awaited && (model || watched);
    const next = (/** @type {Point} */ at) => (taps = taps.then(() => tap(at)));
    return {
      stage: boardPicture(guide, surface, { tap: tappable ? next : undefined }, more),
      hint: hint(),
      side: [
        draft.camera && !watched && warning(words.terrain.unfound),
        draft.library_trouble && warning(draft.library_trouble),
        draft.standing_troubles.map(warning),
        model &&
          !draft.awaited &&
          floors(
            draft,
            storey,
            guide.drawing((one) => (storey = one)),
          ),
        watched && (model ? ways(guide, model) : foundPanel(guide)),
        draft.sides.map(({ id }) => force(id)),
        savedForces(guide),
      ],
      ...editor?.(),
    };
  };
}

/** @param {DraftView} draft */
function idleHint({ camera, sides, models, profiles, rules, looking, proposed_miniatures }) {
  const empty = sides.find(({ id }) => !models.some(({ side }) => side === id));
  if (proposed_miniatures.some(({ sure }) => sure))
    return profiles.length && rules !== "open" ? found.models.tapHint : found.models.hint;
  if (!empty) return camera?.lens ? found.models.done : say.allPlaced;
  if (looking) return found.models.looking;
  if (models.length) return say.pickFor(capital(empty.id));
  return camera?.lens ? found.models.deploy : say.pick;
}

/** Where floors are stacked. @param {DraftView} draft @param {number | null} storey @param {(storey: number | null) => unknown} pick */
function floors({ terrain }, storey, pick) {
  const highest = Math.max(0, ...terrain.flatMap(({ parts }) => parts.map((part) => part.storey)));
  const choices = [...Array(highest + 1).keys()].map((one) =>
    button(stockWords.floors.name(one), () => pick(one < highest ? one : null), {
      "aria-pressed": one === (storey ?? highest),
    }),
  );
  return (
    highest > 0 &&
    panel(stockWords.floors.title, "floors", h("div.buttons.fill.chips", null, choices))
  );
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

/**
 * @param {View} view @param {DraftModel[]} models One, or a unit. @param {string} name
 * @param {boolean} baseDoubted @param {boolean} isInHand @param {() => unknown} onclick
 */
function modelsButton(view, models, name, baseDoubted, isInHand, onclick) {
  const [model] = models;
  const src = `/api/guide/portrait.jpg?${new URLSearchParams({ name: model.portrait ?? "" })}`;
  const base = Array.isArray(model.base) ? words.guide.by(...model.base) : model.base;
  const waiting = models.filter(({ at }) => !at).length;
  const about = [
    models.length > 1 ? found.models.bases(models.length, base) : say.onBase(base),
    models.length === 1 && model.levels.length > 1 && stockWords.floors.name(model.storey),
    waiting > 0 && (waiting < models.length ? found.models.waiting(waiting) : say.waiting),
  ];
  return h(
    "button.choice",
    { type: "button", "aria-pressed": isInHand, onclick },
    model.portrait ? h("img.face", { src, alt: "" }) : badge(view, model.side, name),
    h(
      "span.words",
      null,
      h("b", null, name),
      " ",
      h(
        "small",
        null,
        about.filter(Boolean).join(" · "),
        baseDoubted && warning(found.models.checkBase),
      ),
    ),
    !waiting && !baseDoubted && icon("check"),
  );
}
