// What the table is waiting for: dice, answers, and things to do by hand.

import { address } from "../client.js";
import { h } from "../dom.js";
import { capital } from "../format.js";
import { icon } from "../icons.js";
import { text } from "../text.js";
import { button, die, drawer, entry, printed } from "./parts.js";

/** @import { IconName } from "../icons.js" */
/** @typedef {(...steps: Step[]) => unknown} Send */

const MOST_FACE_BUTTONS = 20;
const words = text.prompts;

/**
 * @param {View} view
 * @param {Send} [send] Without it they can only be read.
 * @param {(model: string) => void} [onMisread]
 */
export function prompts(view, send, onMisread) {
  return [
    view.troubles.map((trouble) => prompt("trouble", "alert", words.trouble, trouble)),
    view.asked && roll(view.asked, view.viewer, send),
    view.questions.map((each) => question(each, send)),
    view.chores.map((each) => chore(each, send, onMisread)),
  ];
}

/** @param {string} kind @param {IconName} picture @param {string} title @param {string} asks @param {Content[]} rest */
function prompt(kind, picture, title, asks, ...rest) {
  return h(
    "div.prompt",
    { key: kind, "data-kind": kind, after: kind === "chore" ? null : comeIntoView },
    h("p.kicker", null, icon(picture), title),
    h("p.asks", { role: "status" }, asks),
    rest,
  );
}

/** A page that only watches does not scroll by itself. @param {Element} element @param {boolean} isNew */
function comeIntoView(element, isNew) {
  if (isNew && element.querySelector("button")) element.scrollIntoView({ block: "nearest" });
}

/** A side's phone gives its own dice first, and the other side's only from a drawer. @param {AskedRoll} asked @param {string | null} viewer @param {Send} [send] */
function roll({ text: asks, dice, can_cancel }, viewer, send) {
  const open = dice.flatMap(({ face }, slot) => (face == null ? [slot] : []));
  const own = open.filter((slot) => !viewer || [viewer, null].includes(dice[slot].side));
  const slots = own.length ? own : open;
  const [slot] = slots;
  const { sides, side, why } = dice[slot];
  const cancel = send && can_cancel && button(words.cancel, () => send({ do: "cancel" }));
  const giving = send && [
    faces(dice[slot], (value) => send({ do: "die", value, slot })),
    h(
      "div.buttons",
      null,
      button(words.rollForMe, () => send({ do: "die", slot }), { icon: "die", class: "primary" }),
      slots.length > 1 &&
        button(words.rollAll(slots.length), () =>
          send(...slots.map((slot) => ({ do: "die", slot }))),
        ),
      own.length > 0 && cancel,
    ),
  ];
  return prompt(
    "roll",
    "die",
    words.roll,
    slot === open[0] ? asks : words.yourRoll(sides, why),
    (dice.length > 1 || !send) && h("div.dice", null, dice.map(die)),
    own.length
      ? giving
      : giving && [
          drawer(words.rollFor(capital(side ?? "")), giving),
          h("div.buttons", null, cancel),
        ],
  );
}

/** A d20 takes three rows, so that "Roll for me" stays on a phone's screen. @param {number} sides */
function across(sides) {
  return sides > 12 ? 7 : ([5, 6].find((each) => sides % each === 0) ?? 4);
}

/** @param {WantedDie} wanted @param {(face: number) => unknown} onPick */
function faces(wanted, onPick) {
  const { sides } = wanted;
  if (sides > MOST_FACE_BUTTONS) {
    return entry(words.face, { type: "number", min: 1, max: sides }, (typed) =>
      onPick(Number(typed)),
    );
  }
  const all = Array.from({ length: sides }, (_, index) => index + 1);
  return h(
    "div.faces",
    {
      role: "group",
      "aria-label": words.face,
      style: { "--across": across(sides) },
    },
    all.map((face) => button(printed(wanted, face), () => onPick(face))),
  );
}

/** @param {Question} question @param {Send} [send] */
function question({ key, text: asks, options, side, close_up }, send) {
  return prompt(
    "question",
    "question",
    side ? words.questionFor(capital(side)) : words.question,
    asks,
    send && [
      close_up &&
        h("img.close-up", { src: address("/api/close-up", { question: key }), alt: words.closeUp }),
      h(
        "div.buttons",
        null,
        options.map((label, option) =>
          button(label, () => send({ do: "answer", question: key, option })),
        ),
      ),
    ],
  );
}

/** @param {Chore} chore @param {Send} [send] @param {(model: string) => void} [onMisread] */
function chore({ key, text: asks, model, can_overrule }, send, onMisread) {
  return prompt(
    "chore",
    "hand",
    words.chore,
    asks,
    send &&
      h(
        "div.buttons",
        null,
        button(words.done, () => send({ do: "chore-done", chore: key }), { icon: "check" }),
        can_overrule && button(words.letStand, () => send({ do: "overrule", model })),
        model && onMisread && button(words.misread, () => onMisread(model), { icon: "camera" }),
      ),
  );
}
