// Giving many dice at once: as one number, or as how many show each face. And one-off modifiers.

import { h } from "../dom.js";
import { capital } from "../format.js";
import { text } from "../text.js";
import { button, entry, printed } from "./parts.js";

/** @import { Answers } from "./prompts.js" */
/**
 * @typedef {object} Progress What a player has tapped towards one roll, and not sent yet.
 * @property {string} roll Tells that roll from the next.
 * @property {number} open How many dice are being given.
 * @property {"number" | "faces" | null} way Null until they choose one.
 * @property {boolean} modifying
 * @property {number[]} counts The successes; or how many show each face, from the highest.
 */

/** Up to this many, tapping each face is as quick as counting them. */
export const FEW_DICE = 10;
export const MOST_SIDES_COUNTED = 12;
const MOST_NUMBER_BUTTONS = 64;
const UNTAPPED = { modifying: false, counts: [] };
const words = text.prompts;

/** @type {Progress} */
const progress = { roll: "", open: 0, way: null, ...UNTAPPED };

/**
 * The quick ways to give these dice. With no `pad`, they are given face by face.
 * @param {AskedRoll} asked @param {number[]} alike The open slots that are like the first.
 * @param {Answers} answers
 * @returns {{ pad: Content, buttons: Content, busy: boolean }} `busy`: something is half entered.
 */
export function handful(asked, alike, answers) {
  const { tally, adjustments, dice } = asked;
  const roll = JSON.stringify([asked.so_far, tally, dice.length]);
  if (progress.roll !== roll) Object.assign(progress, { roll, way: null, open: 0 });
  // Somebody has thrown or undone a die, so what was counted may no longer add up.
  if (progress.open !== alike.length) Object.assign(progress, { open: alike.length, ...UNTAPPED });
  const change = (/** @type {Partial<Progress>} */ changes) =>
    answers.change(() => Object.assign(progress, changes));
  const { modifying, counts } = progress;
  const byNumber = tally && (progress.way ? progress.way === "number" : tally.most > 1);
  const countable = alike.length > FEW_DICE && dice[alike[0]].sides <= MOST_SIDES_COUNTED;
  const pad = modifying
    ? modifiers(adjustments, answers)
    : byNumber
      ? numberPad(tally, answers, change)
      : countable && facePad(dice[alike[0]], alike, answers, change);
  if (modifying || counts.length) {
    const back = () => change({ modifying: false, counts: counts.slice(0, -1) });
    return { pad, buttons: button(words.back, back, { icon: "back" }), busy: true };
  }
  const buttons = [
    tally &&
      button(byNumber ? words.byFaces : words.byNumber, () =>
        change({ way: byNumber ? "faces" : "number" }),
      ),
    adjustments.length > 0 && button(words.modify, () => change({ modifying: true })),
  ];
  return { pad, buttons, busy: false };
}

/** What was tapped must not come back with the same roll, after an undo. @param {Answers} answers @param {Step} step */
function finish(answers, step) {
  answers.give(step, false, () => Object.assign(progress, UNTAPPED));
}

/** @param {string[]} labels @param {Answers} answers */
function modifiers(labels, answers) {
  return [
    h("p.quiet", null, words.modifyAsks),
    h(
      "div.buttons.chips",
      null,
      labels.map((label, option) =>
        button(capital(label), () => finish(answers, { do: "adjust", option })),
      ),
    ),
  ];
}

/** @param {Tally} tally @param {Answers} answers @param {(changes: Partial<Progress>) => void} change */
function numberPad({ most, criticals: matter }, answers, change) {
  const [successes] = progress.counts;
  if (successes)
    return numbers(words.criticals(successes), successes, (criticals) =>
      finish(answers, { do: "tally", successes, criticals }),
    );
  return numbers(words.successes(most), most, (count) =>
    matter && count
      ? change({ counts: [count] })
      : finish(answers, { do: "tally", successes: count }),
  );
}

/** Sixty d6 take five taps. @param {WantedDie} die @param {number[]} slots @param {Answers} answers @param {(changes: Partial<Progress>) => void} change */
function facePad(die, slots, answers, change) {
  const { counts } = progress;
  const face = die.sides - counts.length;
  const left = slots.length - counts.reduce((sum, count) => sum + count, 0);
  return numbers(words.showing(printed(die, face), left), left, (count) => {
    if (count < left && face > 2) return change({ counts: [...counts, count] });
    const values = [...counts, count, left - count].flatMap((times, index) =>
      Array(times).fill(die.sides - index),
    );
    finish(answers, { do: "dice", slots, values: shuffled(values) });
  });
}

/** Order can matter, as for damage, and the highest faces must not always come first. @param {number[]} values */
function shuffled(values) {
  const keyed = values.map((value) => [Math.random(), value]);
  return keyed.sort(([one], [other]) => one - other).map(([, value]) => value);
}

/** @param {string} asks @param {number} most @param {(count: number) => unknown} onPick */
function numbers(asks, most, onPick) {
  if (most >= MOST_NUMBER_BUTTONS) {
    const field = { type: "number", inputmode: "numeric", min: 0, max: most };
    return entry(asks, field, (typed) => onPick(Number(typed)));
  }
  return [
    h("p.how-many", { role: "status" }, asks),
    h(
      "div.faces.numbers",
      {
        role: "group",
        "aria-label": asks,
        style: { "--across": Math.min(most + 1, most < 21 ? 7 : 8) },
      },
      Array.from({ length: most + 1 }, (_, count) => button(count, () => onPick(count))),
    ),
  ];
}
