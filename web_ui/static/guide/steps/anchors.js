// Step 3: four tapped corners and a height, from which the table surveys its anchors.

import { area, bounds, trace } from "../../board/shapes.js";
import { h } from "../../dom.js";
import { button, panel } from "../../panels/parts.js";
import { good, lengthField, note, spoken, warning } from "../fields.js";
import { cameraPicture, caption, flip, guideline } from "../pictures.js";
import { pointOf, Surface } from "../surface.js";
import { words } from "../text.js";
import { cameraChoice } from "./camera.js";

/** @import { Guide } from "../guide.js" */

const { anchors: say } = words;
const CORNERS = [say.corner0, say.corner1, say.corner2, say.corner3];
/** How much of the picture's width a close-up shows. */
const CLOSE_UP = 1 / 32;

/** @param {Guide} guide */
export function anchorsStep(guide) {
  const surface = new Surface(guide.draw);
  /** The corners that the table has not taken yet. @type {Point[] | null} */
  let taps = null;
  /** Whether they are first taps, which the table moves onto the mat's corners. */
  let rough = true;
  let height = guide.draft.camera?.height ?? null;

  const corners = () => taps ?? guide.draft.fit?.corners?.map(flip) ?? [];

  async function survey() {
    const sent = (taps = corners());
    if (sent.length < 4 || !height) return guide.draw();
    const taken = await guide.send("survey", { corners: sent.map(flip), height, snap: rough });
    if (taken && taps === sent) taps = null;
    guide.draw();
  }

  /** @param {Point} at */
  function tap(at) {
    [taps, rough] = [[...corners(), at], true];
    survey();
  }

  /** @param {number} index @param {Point} to */
  function move(index, to) {
    rough &&= Boolean(taps) && !guide.draft.fit?.corners;
    taps = corners().map((corner, other) => (other === index ? to : corner));
  }

  /** @param {number} measured */
  function measure(measured) {
    rough &&= Boolean(taps);
    height = measured;
    survey();
  }

  function again() {
    taps = [];
    guide.draw();
  }

  function hint() {
    const left = 4 - corners().length;
    if (left) return left === 4 ? say.first : say.more(left);
    return height ? say.check : say.needsHeight;
  }

  return () => {
    const { fit, camera, board, evening } = guide.draft;
    if (!fit || !camera?.size) {
      const waiting = camera ? words.camera.waiting : say.needless;
      return { stage: cameraPicture(guide, surface), hint: waiting, side: cameraChoice(guide) };
    }
    const now = corners();
    const handles = now.map((at, index) => ({
      at,
      label: CORNERS[index],
      move: (/** @type {Point} */ to) => move(index, to),
      drop: survey,
    }));
    const over = [
      fit.anchors.map(({ id, outline }) => [
        h("path.found", { d: area([outline.map(flip)]) }),
        caption(bounds(outline.map(flip)).middle, id),
      ]),
      taps
        ? guideline(now.length < 4 ? trace(now) : area([now]))
        : guideline(fit.lines.map((line) => trace(line.map(flip))).join("")),
      now.length > 0 && caption([now[0][0], now[0][1] - 22 * surface.px], CORNERS[0]),
    ];
    const side = camera.size[0] * CLOSE_UP;
    return {
      stage: cameraPicture(
        guide,
        surface,
        { tap: now.length < 4 ? tap : undefined, handles },
        over,
      ),
      hint: hint(),
      side: [
        evening && evening !== "continue" && warning(say[evening]),
        panel(
          say.title,
          "survey",
          lengthField(say.height, board.unit === "in" ? "in" : "cm", height, measure),
          !height && note(say.heightHint),
          h("div.verdicts", { "aria-live": "polite" }, verdicts(guide.draft, fit, Boolean(taps))),
          now.length > 0 && button(say.again, again),
        ),
        now.length === 4 &&
          panel(
            say.closeUps,
            "close-ups",
            h(
              "div.loupes",
              null,
              [3, 2, 0, 1].map((index) => closeUp(handles[index], side)),
            ),
            note(say.closeUpHint),
          ),
        guide.draft.camera_trouble && cameraChoice(guide),
      ],
    };
  };
}

/** @param {import("../surface.js").Handle} handle @param {number} side */
function closeUp({ at, label, move, drop }, side) {
  const [x, y] = flip(at);
  /** @param {MouseEvent & { currentTarget: SVGSVGElement }} event */
  function onclick(event) {
    move(pointOf(event.currentTarget, event));
    drop?.();
  }
  const viewBox = `${x - side / 2} ${y - side / 3} ${side} ${side / 1.5}`;
  return h(
    "figure",
    null,
    h(
      "svg.loupe",
      { viewBox, role: "img", "aria-label": label, onclick },
      h("use", { href: "#photograph" }),
      guideline(`M${x - side} ${y}h${2 * side}M${x} ${y - side}v${2 * side}`),
    ),
    h("figcaption", null, label),
  );
}

/** @param {DraftView} draft @param {BoardFit} fit @param {boolean} tapping */
function verdicts(
  { camera, board },
  { anchors, missing, anchored, faults, advice, corners },
  tapping,
) {
  const { glare, blur, size, height } = faults;
  const found = Boolean(camera?.lens) && !tapping;
  const lost = anchored && !camera?.lens && !tapping && anchors.length > 2;
  const troubles = [
    glare && say.glare(Math.ceil(glare * 100)),
    blur && say.blur(Math.round(blur)),
    size && say.size(Math.round(size * 100)),
    height && say.wrongHeight(spoken(board, Math.round(height))),
    ...advice,
  ];
  return [
    found && (anchored ? good(say.found(anchors.length)) : warning(say.unanchored)),
    !found && anchors.length > 0 && !lost && good(say.seen(anchors.length)),
    lost && warning(corners ? say.lost : say.moved),
    missing.length > 0 && (anchored || !found) && warning(say.missing(missing.join(", "))),
    found && troubles.map((trouble) => (trouble ? warning(trouble) : null)),
  ];
}
