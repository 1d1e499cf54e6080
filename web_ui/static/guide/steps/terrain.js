// Step 4: the terrain on this table, and where more can come from.

import { area, bounds, contains } from "../../board/shapes.js";
import { h } from "../../dom.js";
import { button, iconButton, panel } from "../../panels/parts.js";
import { choice, note, row, spoken, warning } from "../fields.js";
import { lifted } from "../heights.js";
import { boardPicture, caption } from "../pictures.js";
import { Sketching, STOCK } from "../sketching.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { pieceEditor } from "./piece.js";

/** @import { Guide } from "../guide.js" */

const { terrain: say } = words;

/** @param {Guide} guide */
export function terrainStep(guide) {
  const surface = new Surface(guide.draw);
  /** @type {Sketching | null} */
  let inHand = null;

  /** @param {Sketching | null} sketching */
  function take(sketching) {
    [inHand, guide.notice] = [sketching, ""];
    guide.draw();
  }

  /** @param {Point} at */
  function tap(at) {
    const { draft } = guide;
    const under = draft.terrain.filter(
      ({ sketch, floor, on_board }) =>
        on_board && contains([lifted(draft, sketch, floor).outline], at),
    );
    const [top] = under.sort((a, b) => b.floor + b.sketch.height - a.floor - a.sketch.height);
    if (top) take(Sketching.of(guide, top));
  }

  return () => {
    const { draft } = guide;
    const tags = draft.tags
      .filter(({ free }) => free)
      .map(({ id, outline }) => [
        h("path.found", { d: area([outline]) }),
        caption(bounds(outline).middle, id),
      ]);
    if (!draft.game.terrain)
      return { stage: boardPicture(guide, surface), hint: say.none, side: null };
    if (inHand) return pieceEditor(guide, surface, inHand, tags, () => take(null));
    return {
      stage: boardPicture(guide, surface, { tap, handles: spots(guide) }, { over: tags }),
      hint: draft.camera?.lens ? say.hint : say.plainHint,
      side: [
        Boolean(draft.spots?.length) && note(say.spots),
        draft.camera && !draft.camera.lens && warning(say.unfound),
        draft.library_trouble && warning(draft.library_trouble),
        recognised(guide),
        adding(guide, take),
        onTable(guide, take),
        scenarios(guide),
        library(guide, take),
      ],
    };
  };
}

/** The places that a scenario marks, such as its treasures'. @param {Guide} guide */
function spots(guide) {
  return (guide.draft.spots ?? []).map((spot) => {
    return {
      at: spot.at,
      label: spot.name,
      move: (/** @type {Point} */ at) => (spot.at = at),
      drop: () => guide.send("move-spot", { id: spot.id, at: spot.at }),
    };
  });
}

/** @param {DraftView} draft @param {DraftPiece} piece */
function isInView({ tags }, { sketch }) {
  return tags.some(({ id, free }) => free && id === sketch.tag);
}

/** @param {DraftView} draft @param {Sketch} sketch */
function about({ board }, { kind, height, tag }) {
  const name = words.kinds[/** @type {keyof typeof words.kinds} */ (kind)];
  return [name, height > 0 && spoken(board, height), tag != null && say.tag(tag)].filter(Boolean);
}

/** @param {Guide} guide */
function recognised(guide) {
  const known = guide.draft.library.filter((piece) => isInView(guide.draft, piece));
  const add = () => known.map(({ sketch }) => guide.send("use-piece", { id: sketch.id }));
  return (
    known.length > 0 &&
    panel(
      say.known,
      "known",
      h("p", null, known.map(({ sketch }) => sketch.name).join(", ")),
      button(say.addKnown(known.length), add, { class: "primary", disabled: guide.busy }),
    )
  );
}

/** @param {Guide} guide @param {(sketching: Sketching) => void} take */
function adding(guide, take) {
  return panel(
    say.add,
    "adding",
    button(say.trace, () => take(Sketching.blank(guide)), { icon: "edit" }),
    h(
      "div.buttons.chips",
      null,
      STOCK.map((stock) =>
        button(words.kinds[stock.kind], () => take(Sketching.stock(guide, stock))),
      ),
    ),
  );
}

/** @param {Guide} guide @param {(sketching: Sketching) => void} take */
function onTable(guide, take) {
  const rows = guide.draft.terrain.map((piece) => {
    const { id, name } = piece.sketch;
    return row(
      name,
      [...about(guide.draft, piece.sketch), ...(piece.on_board ? [] : [say.away])].join(" · "),
      iconButton("edit", words.guide.change(name), () => take(Sketching.of(guide, piece))),
      iconButton("close", words.guide.removeOne(name), () => guide.send("remove-piece", { id })),
    );
  });
  return rows.length > 0 && panel(say.onTable, "pieces", rows);
}

/** @param {Guide} guide @param {(sketching: Sketching) => void} take */
function library(guide, take) {
  const { draft } = guide;
  const spare = draft.library.filter(
    ({ sketch: { tag } }) => tag == null || !draft.terrain.some(({ sketch }) => sketch.tag === tag),
  );
  const rows = spare.map((piece) => {
    const { id, name } = piece.sketch;
    const use = () =>
      isInView(draft, piece) ? guide.send("use-piece", { id }) : take(Sketching.copy(guide, piece));
    return h(
      "div.row",
      null,
      choice(name, about(draft, piece.sketch).join(" · "), null, use),
      iconButton(
        "close",
        words.guide.forget(name),
        () => confirm(words.guide.forgetting(name)) && guide.send("forget-piece", { id }),
      ),
    );
  });
  return rows.length > 0 && panel(say.library, "library", note(say.libraryHint), rows);
}

/** With a camera, the terrain is whatever stands on the table. @param {Guide} guide */
function scenarios(guide) {
  const { camera } = guide.draft;
  const scenarios = guide.draft.scenarios.filter(({ terrain }) => terrain);
  return (
    !camera &&
    scenarios.length > 0 &&
    panel(
      say.scenarios,
      "scenarios",
      scenarios.map(({ id, name, about }) =>
        choice(name, about, null, () => guide.send("scenario", { id, terrain: true })),
      ),
    )
  );
}
