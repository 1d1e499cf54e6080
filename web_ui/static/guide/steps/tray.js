// The dice tray, in step 6: beside the board in its camera's picture, or with a camera of its own.

import { area, disc } from "../../board/shapes.js";
import { cameraCodeButton } from "../../camera/invitation.js";
import { h } from "../../dom.js";
import { capital } from "../../format.js";
import { refreshing } from "../../panels/camera.js";
import { button, drawer, entry, panel } from "../../panels/parts.js";
import { choice, good, menu, note, options, sentence, warning } from "../fields.js";
import { cameraPicture, flip, guideline } from "../pictures.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";
import { isBrowser, titleOf } from "./camera.js";

/** @import { Guide } from "../guide.js" */
/** @import { Uses } from "../surface.js" */

const { tray: say } = words;
const PICTURE_MS = 250;

/** @param {Guide} guide */
export function trayPart(guide) {
  const surface = new Surface(guide.draw);
  /** The tray's corners so far, while it is being marked. @type {Point[] | null} */
  let corners = null;
  const mark = guide.drawing((/** @type {Point[] | null} */ to) => (corners = to));

  /** @param {Point} at */
  function tap(at) {
    if (!corners?.length) return mark([at]);
    guide.send("tray", { corners: [corners[0], at].map(flip) });
    corners = null;
  }

  /** @param {string | null} source */
  function pick(source) {
    corners = null;
    return guide.send("tray-camera", { source });
  }

  return () => {
    const { tray, camera } = guide.draft;
    const own = tray?.camera;
    const uses = { tap: corners ? tap : undefined };
    const over = corners
      ? corners.map((at) => disc("circle.handle", at, 8 * surface.px))
      : tray && tray.outline.length > 0 && guideline(area([tray.outline.map(flip)]));
    const marking = button(say.mark, () => mark(corners ? null : []), {
      icon: "die",
      "aria-pressed": Boolean(corners),
    });
    const remove = () => (mark(null), guide.send("tray", { corners: null }));
    return {
      stage: tray?.size
        ? ownPicture(tray.size, surface, uses, over)
        : cameraPicture(guide, surface, uses, over),
      hint: corners && (corners.length ? say.second : own ? say.firstOwn : say.first),
      side: panel(
        say.title,
        "tray",
        note(own ? say.aboutOwn : camera?.lens ? say.about : say.aboutUnwatched),
        tray && verdicts(tray),
        h(
          "div.buttons.fill",
          null,
          (own ? tray.size : camera?.lens) && marking,
          tray && button(say.none, remove),
        ),
        tray?.camera && isBrowser(tray.camera) && cameraCodeButton(),
        drawer(say.ownCamera, h("div.tray-options", null, cameras(guide, pick))),
        tray && drawer(say.colours, h("div.tray-options", null, colours(guide, tray))),
      ),
    };
  };
}

/** @param {Point} size @param {Surface} surface @param {Uses} uses @param {Content} over */
function ownPicture([width, height], surface, uses, over) {
  const after = refreshing("/api/guide/pictures/tray.jpg", "href", PICTURE_MS);
  return [
    h(
      "svg.surface",
      { key: "tray", ...surface.props([0, 0, width, height], say.picture, uses) },
      h("image", { preserveAspectRatio: "none", width, height, after }),
      h("g", null, over),
      h("g", null, surface.marks(uses)),
    ),
    h("div.controls", null, surface.buttons),
  ];
}

/** @param {DraftTray} tray */
function verdicts({ seen, pips, numerals }) {
  if (seen) {
    const tone = { watching: good, searching: note, trouble: warning }[seen.state];
    return [tone(sentence(seen.text)), seen.advice.map(warning)];
  }
  if (!pips || !numerals) return null;
  if (pips.pixels < pips.needed) return warning(say.coarse(pips.pixels, pips.needed));
  if (numerals.pixels >= numerals.needed) return good(say.sharp(numerals.pixels));
  return [good(say.pipsOnly), warning(say.noNumerals(numerals.pixels, numerals.needed))];
}

/** @param {Guide} guide @param {(source: string | null) => unknown} pick */
function cameras(guide, pick) {
  const { tray, camera, cameras } = guide.draft;
  const own = tray?.camera ?? "";
  const free = cameras.filter(({ source }) => source !== camera?.source);
  const unlisted = own && !isBrowser(own) && !free.some(({ source }) => source === own);
  const all = unlisted ? [...free, { source: own, name: titleOf({ source: own }) }] : free;
  return [
    choice(say.phone, say.phoneAbout, isBrowser(own), () => pick("browser")),
    all.map(({ source, name }) => choice(name, null, source === own, () => pick(source))),
    own && camera && choice(say.boards, null, false, () => pick(null)),
    button(words.camera.search, () => guide.send("find-cameras"), { icon: "camera" }),
    entry(say.other, { placeholder: words.camera.example }, (typed) => pick(typed.trim())),
  ];
}

/** @param {Guide} guide @param {DraftTray} tray */
function colours(guide, { colours, palette }) {
  return [
    note(say.coloursAbout),
    guide.draft.sides.map(({ id: side }) => {
      const own = new Map(Object.entries(colours)).get(side) ?? "";
      const names = ["", ...new Set([...palette, own].filter(Boolean))];
      const all = options(names.map((name) => [name, name ? capital(name) : say.anyColour]));
      const pick = (/** @type {string} */ colour) =>
        guide.send("dice-colour", { side, colour: colour || null });
      return menu(say.diceOf(capital(side)), own, all, pick);
    }),
  ];
}
