// The camera's QR code on the table's own screen, with the warning that the phone is about to give.
// It opens by itself while a camera is awaited, and closes when one joins.

import { pause, request, Trouble } from "../client.js";
import { h } from "../dom.js";
import { button } from "../panels/parts.js";
import { words } from "./text.js";

const POLL_MS = 1000;

/** @type {CameraInvitation | null} */
let invitation = null;
let [wanted, following, open] = [false, false, false];
let address = "";
let draw = () => {};

/**
 * A page at the table's own computer draws this once, over all else.
 * @param {boolean} mayBeWanted Whether the table may be using a browser as a camera.
 * @param {() => void} drawPage
 */
export function cameraInvitation(mayBeWanted, drawPage) {
  [wanted, draw] = [mayBeWanted, drawPage];
  if (!wanted) invitation = null;
  else if (!following) follow();
  return (
    wanted && [
      h("link", { key: "invitation", rel: "stylesheet", href: "/static/camera/invitation.css" }),
      invitation && open && sheet(invitation),
    ]
  );
}

/** Nothing, unless the table is using a browser as a camera. */
export function cameraCodeButton() {
  return invitation && button(words.invitation.open, () => show(true), { icon: "camera" });
}

/** @param {boolean} shown */
function show(shown) {
  open = shown;
  draw();
}

async function follow() {
  following = true;
  while (wanted) {
    const before = invitation;
    try {
      invitation = await request("GET", "/api/camera/invitation");
    } catch (error) {
      // The page says for itself when the table is out of reach.
      if (!(error instanceof Trouble)) throw error;
    }
    if (JSON.stringify(invitation) !== JSON.stringify(before)) show(shouldOpen(before));
    await pause(POLL_MS);
  }
  following = false;
}

/** @param {CameraInvitation | null} before */
function shouldOpen(before) {
  if (!invitation) return false;
  if (invitation.awaited) return open || !before?.awaited;
  return open && before !== null && invitation.sending <= before.sending;
}

/** @param {CameraInvitation} invitation */
function sheet({ codes, for_tray }) {
  const text = words.invitation;
  const title = for_tray ? text.trayTitle : text.title;
  const code = codes.find((one) => one.address === address) ?? codes[0];
  const pick = (/** @type {string} */ picked) => () => {
    address = picked;
    draw();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && show(false);
  const after = (/** @type {HTMLElement} */ it, /** @type {boolean} */ isNew) =>
    isNew && it.focus();
  return h(
    "div.camera-invitation",
    { key: "invitation" },
    h(
      "section",
      { role: "dialog", "aria-label": title, tabindex: -1, onkeydown, after },
      h("h2", null, title),
      h(
        "div.scan",
        null,
        code
          ? [
              h("h3", null, text.scan),
              h("img", { src: code.picture, alt: text.code }),
              h("p.quiet", null, code.link),
            ]
          : h("h3", null, text.offline),
      ),
      h(
        "div.warned",
        null,
        h("h3", null, text.warning),
        h("img", { src: "/static/camera/warning.svg", alt: text.picture }),
        h("p.quiet", null, text.why),
        h("h3", null, for_tray ? text.allowForTray : text.allow),
      ),
      codes.length > 1 &&
        h(
          "div.buttons.chips",
          null,
          text.others,
          codes.map((one) =>
            button(one.address, pick(one.address), { "aria-pressed": one === code }),
          ),
        ),
      h(
        "div.buttons",
        null,
        h("a.button", { href: "/camera", target: "_blank", rel: "noopener" }, text.own),
        button(text.close, () => show(false)),
      ),
    ),
  );
}
