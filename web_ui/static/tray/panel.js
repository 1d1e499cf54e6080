// What the tray's camera sees, and the faces that the table has learnt.

import { cameraCodeButton } from "../camera/invitation.js";
import { post, request } from "../client.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { refreshing } from "../panels/camera.js";
import { button, drawer, panel } from "../panels/parts.js";
import { words } from "./text.js";

/** @import { Controller } from "../player/controller.js" */

const PICTURE_MS = 400;

/** @type {ShownFace[]} */
let faces = [];
/** The number of the view and of faces, for which they were fetched. */
let fetchedFor = "";
let confirming = false;

/** @param {Controller} controller */
export function trayPanel(controller) {
  const { tray, camera } = controller.view;
  return (
    tray &&
    panel(
      words.title,
      "tray",
      picture(controller),
      h("p.status", { "data-state": tray.state }, tray.text),
      tray.advice.map((advice) => h("p.advice", null, icon("alert"), advice)),
      camera.state === "none" && cameraCodeButton(),
    )
  );
}

/** Beside a roll: why the tray may not answer it, and which dice it has missed. @param {Controller} controller */
export function trayHelp(controller) {
  const { tray, asked, seat } = controller.view;
  if (!tray || !asked || !seat.may_act) return null;
  return [
    tray.state === "trouble" && h("p.advice", null, icon("alert"), tray.text),
    asked.dice.some(({ face }) => face != null) && drawer(words.whatItSees, picture(controller)),
  ];
}

/** @param {Controller} controller */
function picture({ view: { seat, tray }, link }) {
  const after = refreshing("/api/tray.jpg", "src", PICTURE_MS);
  return (
    seat.may_act &&
    tray?.state === "watching" &&
    h("div.picture", null, link === "live" && h("img", { alt: words.picture, after }))
  );
}

/** @param {Controller} controller */
export function knownFacesPanel(controller) {
  const { tray, seat, number } = controller.view;
  if (!tray?.learnt || !seat.may_act) return void (confirming = false);
  const fetch = () =>
    controller.attempt(async () => void (faces = await request("GET", "/api/known-dice")));
  const after = () => {
    const now = `${number} ${tray.learnt}`;
    if (now !== fetchedFor) fetch();
    fetchedFor = now;
  };
  const forget = (/** @type {ShownFace[]} */ these) =>
    controller.taps.take(async () => {
      const ids = these.map(({ id }) => id);
      await controller.attempt(() => post("/api/known-dice/forget", { ids }));
      confirming = false;
      await fetch();
    });
  const confirm = (/** @type {boolean} */ on) => () => ((confirming = on), controller.draw());
  const say = words.known;
  return panel(
    say.title(tray.learnt),
    "known-faces",
    h("p.quiet", { after }, say.about),
    h(
      "div.tiles",
      null,
      faces.map((face) =>
        h(
          "button.tile",
          {
            key: face.id,
            type: "button",
            "aria-label": say.forget(say.face(face.sides, face.value)),
            title: say.face(face.sides, face.value),
            onclick: () => forget([face]),
          },
          h("img", { src: face.picture, alt: "" }),
          h("b", null, face.value ?? "–"),
        ),
      ),
    ),
    h(
      "div.buttons",
      null,
      confirming
        ? [button(say.keep, confirm(false)), button(say.reallyForget, () => forget(faces))]
        : button(say.forgetAll, confirm(true)),
    ),
  );
}
