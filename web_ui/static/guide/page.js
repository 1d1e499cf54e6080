// The set-up guide: a row of steps, a picture, and the controls of one step beside it.

import { h, render } from "../dom.js";
import { capital } from "../format.js";
import { icon } from "../icons.js";
import { waiting } from "../panels/banner.js";
import { button, iconButton, notice } from "../panels/parts.js";
import { text } from "../text.js";
import { Guide, STEPS } from "./guide.js";
import { homePage } from "./home.js";
import { anchorsStep } from "./steps/anchors.js";
import { boardStep } from "./steps/board.js";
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

const guide = new Guide(draw);
/** @type {{ step: StepName, spread: () => Spread } | null} */
let entered = null;

function draw() {
  if (guide.isOpen) return render(document.body, stepPage());
  entered = null;
  const page = guide.home && homePage(guide, guide.home, notice(capital(guide.notice)));
  render(document.body, page || waiting(guide.notice || text.link.connecting));
}

function stepPage() {
  const { step } = guide;
  if (entered?.step !== step) entered = { step, spread: MAKERS[step](guide) };
  const { stage, hint, side, footer } = entered.spread();
  return h(
    "main.guide",
    { key: "guide", "aria-busy": guide.busy, "data-step": step },
    header(),
    h("p.hint", { role: "status" }, hint),
    h("div.stage", { key: `stage ${step}` }, stage),
    h(
      "div.side",
      { key: `side ${step} ${Boolean(footer)}`, tabindex: 0, after: takeFocus },
      h("h1", null, words.steps[step]),
      side,
    ),
    h("footer", null, notice(capital(guide.notice)), h("div.buttons", null, footer || onward())),
  );
}

/** What had the focus has gone with the last step. @param {HTMLElement} side @param {boolean} isNew */
function takeFocus(side, isNew) {
  if (isNew) side.focus({ preventScroll: true });
}

function header() {
  const { file } = guide.draft;
  const leave = () =>
    (!file.unsaved || !file.exists || confirm(words.guide.discard)) && guide.send("close");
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
      iconButton("undo", words.guide.undo, () => guide.send("undo"), { disabled: !file.can_undo }),
      button(file.unsaved ? words.guide.save : words.guide.saved, () => guide.send("save"), {
        disabled: !file.unsaved,
      }),
    ),
  );
}

function onward() {
  const { step, draft } = guide;
  const steps = STEPS.filter((one) => draft.camera || one === step || !FOR_A_CAMERA.includes(one));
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
  return [
    back && button(words.guide.back, () => guide.go(back)),
    next
      ? button(words.guide.next(words.steps[next]), () => guide.go(next), unfound ? {} : primary)
      : button(words.play.start, () => guide.play(), { ...primary, icon: "play" }),
  ];
}

addEventListener("resize", draw);
guide.follow();
