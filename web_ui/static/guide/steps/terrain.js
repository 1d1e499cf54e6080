// Step 4: the terrain on this table, and where more can come from.

import { area, bounds, contains } from "../../board/shapes.js";
import { request } from "../../client.js";
import { h } from "../../dom.js";
import { button, iconButton, panel } from "../../panels/parts.js";
import { choice, note, row, spoken, warning } from "../fields.js";
import { lifted } from "../heights.js";
import { boardPicture, caption } from "../pictures.js";
import { kindOf, Sketching, STOCK } from "../sketching.js";
import { becomeStock, extentOf } from "../stock.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { frames } from "../wires.js";
import { pieceEditor } from "./piece.js";
import { stockEditor } from "./stock_piece.js";
import { objectives } from "./rulebook.js";
import { stockWords } from "./stock_text.js";
import { found } from "./text.js";

/** @import { Guide } from "../guide.js" */

const { terrain: say } = words;

/** @param {Guide} guide */
export function terrainStep(guide) {
  const surface = new Surface(guide.draw);
  let inHand = guide.draft.in_hand && Sketching.resumed(guide, guide.draft.in_hand);
  const hold = holder(inHand);
  const frameOf = frames(guide.draw);
  let zoomed = false;

  /** @param {Sketching | null} sketching */
  function take(sketching) {
    inHand = sketching;
    if (sketching) guide.notice = "";
    if (zoomed) surface.closeUp();
    zoomed = false;
    if (sketching?.seen.stock && sketching.seen.id) closeUp(sketching);
    guide.draw();
  }

  /** @param {Sketching} piece */
  function closeUp(piece) {
    zoomed = surface.closeUp(extentOf(piece)) || zoomed;
  }

  /** @param {Sketching} piece @param {Content} tags @returns {Spread} */
  function editor(piece, tags) {
    const frame = frameOf(piece);
    const spread = piece.seen.stock
      ? stockEditor(guide, surface, piece, tags, frame, () => closeUp(piece))
      : pieceEditor(guide, surface, piece, tags, frame);
    const keep = async (/** @type {boolean} */ another) => {
      const { sketch } = piece;
      if (await guide.send("keep-piece", { piece: sketch }))
        take(another ? Sketching.copy(guide, { sketch }) : null);
    };
    const isUnfitted = piece.tool === "fit" && !piece.seen.id;
    const disabled = piece.seen.outline.length < 3 || isUnfitted || guide.busy;
    const cancel = () => ((guide.notice = ""), take(null));
    return {
      ...spread,
      side: [spread.side, button(words.piece.another, () => keep(true), { disabled })],
      footer: [
        button(words.guide.cancel, cancel),
        button(words.piece.keep, () => keep(false), { class: "primary", disabled }),
      ],
    };
  }

  /** @param {Point} at */
  function tap(at) {
    const { draft } = guide;
    const under = [...draft.terrain, ...draft.proposed_pieces].filter(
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
    hold(inHand);
    if (inHand) return editor(inHand, tags);
    return {
      stage: boardPicture(
        guide,
        surface,
        { tap, handles: spots(guide) },
        { over: [tags, outlines(draft)] },
      ),
      hint: hint(draft),
      side: [
        Boolean(draft.spots?.length) && !draft.rulebook && note(say.spots),
        draft.camera && !draft.camera.lens && warning(say.unfound),
        draft.library_trouble && warning(draft.library_trouble),
        recognised(guide),
        proposals(guide, take),
        adding(guide, take),
        onTable(guide, take),
        scenarios(guide),
        objectives(guide),
        library(guide, take),
      ],
    };
  };
}

/**
 * Tells the table of each change to the piece in hand, so that it is there after Back or a reload.
 * @param {Sketching | null} first
 */
function holder(first) {
  let newest = JSON.stringify(first && first.held);
  let told = newest;
  let queue = Promise.resolve();
  async function tell() {
    if (told === newest) return;
    told = newest;
    await request("POST", "/api/guide/hold-piece", { piece: JSON.parse(told) });
  }
  return (/** @type {Sketching | null} */ piece) => {
    const held = JSON.stringify(piece && piece.held);
    // The page still has the piece if the table does not answer, and says so at its next look.
    if (held !== newest) queue = queue.then(tell).catch(() => void (newest = told = ""));
    newest = held;
  };
}

/** @param {DraftView} draft */
function hint({ camera, looking, proposed_pieces }) {
  if (proposed_pieces.length) return found.terrain.hint;
  return looking ? found.terrain.looking : camera?.lens ? say.hint : say.plainHint;
}

/** @param {DraftView} draft */
function outlines(draft) {
  return draft.proposed_pieces.map(({ sketch, floor, sure }) => {
    const props = { class: !sure && "unsure", d: area([lifted(draft, sketch, floor).outline]) };
    return [h("path.edging", props), h("path.proposed", props)];
  });
}

/** @param {Guide} guide @param {(sketching: Sketching) => void} take */
function proposals(guide, take) {
  const { draft } = guide;
  const sure = draft.proposed_pieces.filter((piece) => piece.sure).length;
  const rows = draft.proposed_pieces.map((piece) => {
    const { name } = piece.sketch;
    return row(
      name,
      [about(draft, piece.sketch).join(" · "), !piece.sure && warning(found.terrain.unsure)],
      iconButton("edit", found.terrain.check(name), () => take(Sketching.of(guide, piece))),
    );
  });
  const add = () => guide.send("keep-proposed");
  return (
    rows.length > 0 &&
    panel(
      found.terrain.title,
      "proposed-pieces",
      sure > 0 && button(found.terrain.add(sure), add, { class: "primary", disabled: guide.busy }),
      rows,
      draft.wants_height ? warning(found.terrain.noHeight) : note(found.terrain.guesses),
      draft.true_heights && note(stockWords.piece.notFound),
    )
  );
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
function about({ board }, sketch) {
  const { stock, grove, tag } = sketch;
  const height = stock?.shape === "tree" ? stock.height : sketch.height;
  return [
    kindOf(sketch),
    stock && "storeys" in stock && stockWords.ruin.storeyCount(stock.storeys),
    height > 0 && spoken(board, height),
    grove && stockWords.grove.count(grove.places.length),
    tag != null && say.tag(tag),
  ].filter(Boolean);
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
  const { true_heights, game, stock } = guide.draft;
  /** @param {StockPiece} one */
  function begin(one) {
    const sketching = Sketching.blank(guide, "zone");
    becomeStock(sketching, one);
    take(sketching);
  }
  const ready = stock.map((one) => button(stockWords.names[one.shape], () => begin(one)));
  return panel(
    say.add,
    "adding",
    true_heights && h("div.buttons.fill.chips", null, ready),
    button(say.trace, () => take(Sketching.blank(guide)), { icon: "edit" }),
    h(
      "div.buttons.chips",
      null,
      STOCK.map((stock) =>
        button(words.kinds[stock.kind], () => take(Sketching.stock(guide, stock))),
      ),
    ),
    game.heights &&
      !true_heights && [
        note(stockWords.heights.offer),
        button(stockWords.heights.turnOn, () => guide.send("heights", { on: true })),
      ],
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
