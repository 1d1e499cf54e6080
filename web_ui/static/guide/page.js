// The set-up guide: a row of steps, a picture, and the controls of one step beside it.

import { cameraInvitation } from "../camera/invitation.js";
import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { waiting } from "../panels/banner.js";
import { button, iconButton, notice } from "../panels/parts.js";
import { text } from "../text.js";
import { sentence } from "./fields.js";
import { Guide, STEPS } from "./guide.js";
import { homePage } from "./home.js";
import { forgetFiles, waitingFiles } from "./importing.js";
import { anchorsStep } from "./steps/anchors.js";
import { boardStep } from "./steps/board.js";
import { usesBrowser } from "./steps/camera.js";
import { devicesStep } from "./steps/devices.js";
import { modelsStep } from "./steps/models.js";
import { playStep } from "./steps/play.js";
import { printStep } from "./steps/print.js";
import { terrainStep } from "./steps/terrain.js";
import { words } from "./text.js";

/** Each is called on entering its step, and what it returns at every drawing. */
const MAKERS = {
  board: boardStep,
  print: printStep,
  anchors: anchorsStep,
  terrain: terrainStep,
  models: modelsStep,
  devices: devicesStep,
  play: playStep,
};
const FOR_A_CAMERA = ["print", "anchors"];
const WHOLE_PICTURE = ["board", "anchors", "devices"];

const guide = new Guide(draw);
/** @type {{ step: StepName, spread: () => Spread } | null} */
let entered = null;

function draw() {
  const invitation = cameraInvitation(guide.isOpen && usesBrowser(guide), draw);
  if (guide.isOpen) return render(document.body, stepPage(), invitation);
  entered = null;
  forgetFiles();
  const page = guide.home && homePage(guide, guide.home, notice(sentence(guide.notice)));
  render(document.body, page || waiting(guide.notice || text.link.connecting));
}

function stepPage() {
  const { step } = guide;
  if (entered?.step !== step) entered = { step, spread: MAKERS[step](guide) };
  const { stage, hint, side, footer } = entered.spread();
  const { remark } = guide.draft;
  const { camera, tray } = guide.draft;
  const filmed = (camera?.size || tray?.size) && WHOLE_PICTURE.includes(step);
  return h(
    "main.guide",
    { key: "guide", class: filmed && "filmed", "aria-busy": guide.busy, "data-step": step },
    header(),
    h("p.hint", { role: "status" }, waitsForCamera() ? words.camera.awaited : hint),
    h("div.stage", { key: `stage ${step}` }, stage),
    h(
      "div.side",
      { key: `side ${step} ${Boolean(footer)}`, tabindex: 0, after: takeFocus },
      h("h1", null, words.steps[step]),
      side,
    ),
    h(
      "footer",
      null,
      notice(sentence(guide.notice)),
      remark && h("p.note", { role: "status" }, remark),
      h("div.buttons", null, footer || onward()),
    ),
  );
}

function waitsForCamera() {
  return guide.draft.camera_awaited && ["board", "anchors"].includes(guide.step);
}

/** What had the focus has gone with the last step. @param {HTMLElement} side @param {boolean} isNew */
function takeFocus(side, isNew) {
  if (isNew) side.focus({ preventScroll: true });
}

function header() {
  const { file } = guide.draft;
  const leave = () => guide.send("close");
  const undo = () => guide.send("undo", {}, { more: true });
  return h(
    "header",
    null,
    button(h("span.game-name", null, text.product.name), leave, {
      icon: "back",
      class: "leave",
      title: words.guide.home,
      "aria-label": `${text.product.name}: ${words.guide.home}`,
    }),
    h(
      "nav",
      { "aria-label": words.guide.steps },
      STEPS.map((step, index) =>
        h(
          "button.step",
          {
            "aria-label": step === "play" ? words.steps.play : `${index + 1} ${words.steps[step]}`,
            "aria-current": step === guide.step && "step",
            onclick: () => guide.go(step),
          },
          h("span.number", null, step === "play" ? icon("play") : index + 1),
          " ",
          h("span.title", null, words.steps[step]),
        ),
      ),
    ),
    h(
      "div.buttons",
      null,
      iconButton("undo", words.guide.undo, undo, { disabled: !file.can_undo }),
      button(file.unsaved ? words.guide.save : words.guide.saved, () => guide.send("save"), {
        disabled: !file.unsaved,
      }),
    ),
  );
}

function onward() {
  const { step, draft } = guide;
  const steps = STEPS.filter(
    (one) => draft.camera || draft.camera_awaited || one === step || !FOR_A_CAMERA.includes(one),
  );
  const [back, next] = [-1, 1].map((way) => steps[steps.indexOf(step) + way]);
  const primary = { class: "primary" };
  if (draft.evening && (step === "anchors" || step === "play"))
    return [
      button(words.guide.unwatched, () => guide.play({ no_camera: true })),
      button(words.guide[draft.evening], () => guide.play(), {
        ...primary,
        disabled: !draft.camera?.lens,
      }),
    ];
  const unfound = step === "anchors" && draft.camera && !draft.camera.lens;
  const start = () => button(words.play.start, () => guide.play(), { ...primary, icon: "play" });
  if (step === "models" && isReady(draft) && !waitingFiles(draft).length)
    return [button(words.guide.next(words.steps[next]), () => guide.go(next)), start()];
  return [
    back && button(words.guide.back, () => guide.go(back)),
    next
      ? button(words.guide.next(words.steps[next]), () => guide.go(next), unfound ? {} : primary)
      : start(),
  ];
}

/** Whether the last two steps have nothing to ask or to warn of. @param {DraftView} draft */
function isReady({ models, sides, camera, remembered, evening, warnings, standing_troubles }) {
  const fielded = sides.every(({ id }) => models.some(({ side }) => side === id));
  const watched = camera ? camera.lens && !remembered.length : true;
  const doubts = warnings.length + standing_troubles.length;
  return !evening && !doubts && fielded && watched && models.every(({ at }) => at);
}

addEventListener("resize", draw);
guide.follow();
