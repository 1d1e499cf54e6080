// Picking a camera, and hearing at once whether it will do.

import { cameraCodeButton } from "../../camera/invitation.js";
import { words as phone } from "../../camera/text.js";
import { last } from "../../format.js";
import { button, entry, panel } from "../../panels/parts.js";
import { choice, good, sentence, warning } from "../fields.js";
import { words } from "../text.js";

/** @import { Guide } from "../guide.js" */

/** @param {string | null | undefined} source */
export function isBrowser(source) {
  return /^\s*browser(:\d+)?\s*$/i.test(source ?? "");
}

/** For the board, or in its step for the tray. @param {Guide} guide */
export function usesBrowser({ draft }) {
  return isBrowser(draft.camera?.source) || isBrowser(draft.tray?.camera);
}

/** @param {Guide} guide */
export function cameraChoice(guide) {
  const { camera, cameras, camera_awaited, camera_trouble, sharpness } = guide.draft;
  const pick = (/** @type {string | null} */ source) => guide.send("camera", { source });
  const browser = isBrowser(camera?.source);
  const unlisted = camera && !browser && !cameras.some(({ source }) => source === camera.source);
  const all = unlisted ? [...cameras, { source: camera.source, name: titleOf(camera) }] : cameras;
  return panel(
    words.camera.title,
    "source",
    camera_trouble && camera_trouble !== guide.notice && warning(sentence(camera_trouble)),
    sharpness && verdict(sharpness),
    choice(
      phone.guide.title,
      browser && camera?.size ? words.guide.by(...camera.size) : phone.guide.about,
      browser,
      () => browser || pick("browser"),
    ),
    cameraCodeButton(),
    all.map(({ source, name }) => {
      const picked = source === camera?.source;
      const about = picked && camera?.size ? words.guide.by(...camera.size) : null;
      return choice(name, about, picked, () => pick(source));
    }),
    choice(words.camera.none, words.camera.noneAbout, !camera && !camera_awaited, () => pick(null)),
    button(words.camera.search, () => guide.send("find-cameras"), { icon: "camera" }),
    entry(words.camera.other, { placeholder: words.camera.example }, (typed) => pick(typed.trim())),
  );
}

/** A stream's address is shown without its password. @param {{ source: string }} camera */
export function titleOf({ source }) {
  if (/^\d+(@|$)/.test(source)) return words.camera.numbered(source);
  if (/:\/\/|:\d+(\/|$)/.test(source)) return source.replace(/^(\w+:\/\/)?.*@/, "$1");
  return last(source.split(/[\\/]/).filter(Boolean)) ?? source;
}

/** @param {NonNullable<DraftView["sharpness"]>} sharpness */
function verdict({ base, pixels, needed }) {
  return pixels < needed
    ? warning(words.camera.coarse(base, pixels, needed))
    : good(words.camera.sharp(base, pixels));
}
