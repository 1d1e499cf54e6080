// Step 4, with one piece in hand: its outline, kind and height, its ladders and its windows.

import { area, disc, trace } from "../../board/shapes.js";
import { h } from "../../dom.js";
import { button, iconButton, panel, toggle } from "../../panels/parts.js";
import {
  sideBySide,
  field,
  lengthField,
  menu,
  note,
  numberField,
  options,
  row,
} from "../fields.js";
import { boardPicture, guideline } from "../pictures.js";
import { words } from "../text.js";

/** @import { MenuItem } from "../fields.js" */
/** @import { Guide } from "../guide.js" */
/** @import { Sketching } from "../sketching.js" */
/** @import { Surface } from "../surface.js" */

const { piece: say } = words;
const TOOLS = /** @type {const} */ (["outline", "move", "ladder", "window"]);
/** The kinds that a tool is for, where that is not all. @type {Record<string, string[]>} */
const KINDS_FOR = { ladder: ["building", "overhang"], window: ["wall"] };
const SLIP_PX = 12;
const KNOB_PX = 30;

/**
 * @param {Guide} guide @param {Surface} surface @param {Sketching} piece
 * @param {Content} tags The free tags, drawn. @param {() => void} close @returns {Spread}
 */
export function pieceEditor(guide, surface, piece, tags, close) {
  const { seen, tool, foot } = piece;
  const handles = seen.outline.map((at, index) => ({
    at,
    label: say.corner(index + 1),
    move: (/** @type {Point} */ to) =>
      piece.setOutline(piece.seen.outline.map((corner, other) => (other === index ? to : corner))),
  }));
  const knob = tool === "move" && piece.knob(KNOB_PX * surface.px);
  if (knob) handles.push({ at: knob, label: say.knob, move: (to) => piece.turnTowards(to) });
  const over = [
    tags,
    knob && guideline(trace([seen.at, knob])),
    guideline(seen.outline.length ? area([seen.outline]) : ""),
    seen.pathways.map(({ ends }) => h("path.pathway", { d: trace(ends) })),
    [...seen.pathways.flatMap(({ ends }) => ends), ...(foot ? [foot] : [])].map((end) =>
      disc("circle.pathway-end", end, 4 * surface.px),
    ),
    seen.openings.map(({ at }) => disc("circle.opening", at, 6 * surface.px)),
  ];
  const terrain = guide.draft.terrain.filter(({ sketch }) => sketch.id !== seen.id);
  const tap = (/** @type {Point} */ at) => piece.tap(at, SLIP_PX * surface.px);
  const keep = async () => (await guide.send("keep-piece", { piece: piece.sketch })) && close();
  return {
    stage: boardPicture(guide, surface, { tap, handles }, { over, terrain }),
    hint: foot ? say.ladderTop : say[`${tool}Hint`],
    side: [tools(guide, piece), facts(guide, piece)],
    footer: [
      button(words.guide.cancel, close),
      button(say.keep, keep, { class: "primary", disabled: seen.outline.length < 3 || guide.busy }),
    ],
  };
}

/** @param {Guide} guide @param {Sketching} piece */
function facts(guide, piece) {
  const { board, tags, camera } = guide.draft;
  const { seen, shape, tag } = piece;
  const ids = new Set([...tags.filter(({ free }) => free).map(({ id }) => id), seen.tag, tag]);
  const offered = [...ids].flatMap((id) =>
    id == null ? [] : [/** @type {MenuItem} */ ([String(id), words.terrain.tag(id)])],
  );
  /** @param {"width" | "depth"} name @param {number} axis */
  const side = (name, axis) =>
    shape &&
    lengthField(
      say[name],
      board.unit,
      shape.size[axis],
      guide.drawing((length) => {
        const [width, depth] = shape.size;
        piece.resize({ ...shape, size: axis ? [width, length] : [length, depth] });
      }),
    );
  const hint = /** @type {Record<string, string>} */ (words.kindHints)[seen.kind];
  return panel(
    say.title,
    "piece",
    sideBySide(
      menu(
        say.kind,
        seen.kind,
        options(Object.entries(words.kinds)),
        guide.drawing((kind) => piece.setKind(kind)),
      ),
      lengthField(
        say.height,
        board.unit,
        seen.height,
        guide.drawing((height) => piece.setHeight(height)),
      ),
    ),
    hint && note(hint),
    sideBySide(
      side("width", 0),
      side("depth", 1),
      piece.tool !== "outline" &&
        numberField(
          say.angle,
          Math.round(seen.angle),
          guide.drawing((angle) => piece.turnTo(angle)),
          { min: -360, max: 360 },
        ),
    ),
    sideBySide(
      field(
        words.guide.name,
        seen.name,
        guide.drawing((name) => (piece.seen.name = name)),
        {
          placeholder: piece.name,
          maxlength: 120,
        },
      ),
      camera?.lens &&
        menu(
          say.tag,
          String(tag ?? ""),
          options([["", say.noTag], ...offered]),
          guide.drawing((id) => (piece.chosenTag = id ? Number(id) : null)),
        ),
    ),
    seen.kind === "wall" &&
      toggle(
        say.door,
        Boolean(seen.door),
        guide.drawing((on) => (piece.seen.door = on ? "closed" : null)),
      ),
    camera &&
      toggle(
        say.drawn,
        Boolean(seen.drawn),
        guide.drawing((on) => piece.setDrawn(on)),
      ),
  );
}

/** @param {Guide} guide @param {Sketching} piece */
function tools(guide, piece) {
  const { seen } = piece;
  /** @param {string} name @param {unknown[]} list @param {number} index */
  const fitting = (name, list, index) =>
    row(
      name,
      null,
      iconButton(
        "close",
        words.guide.removeOne(name),
        guide.drawing(() => list.splice(index, 1)),
      ),
    );
  const pick = guide.drawing((/** @type {Sketching["tool"]} */ tool) => {
    [piece.tool, piece.foot] = [tool, null];
  });
  return panel(
    say.tools,
    "tools",
    h(
      "div.buttons.fill",
      null,
      TOOLS.filter((tool) => KINDS_FOR[tool]?.includes(seen.kind) ?? true).map((tool) =>
        button(say[tool], () => pick(tool), {
          "aria-pressed": tool === piece.tool,
          disabled: tool !== "outline" && seen.outline.length < 3,
        }),
      ),
    ),
    piece.tool === "outline" &&
      seen.outline.length > 0 &&
      button(
        say.takeBack,
        guide.drawing(() => piece.setOutline(seen.outline.slice(0, -1))),
        { icon: "undo" },
      ),
    seen.pathways.map((_, index) => fitting(say.ladderNumber(index + 1), seen.pathways, index)),
    seen.openings.map((_, index) => fitting(say.windowNumber(index + 1), seen.openings, index)),
  );
}
