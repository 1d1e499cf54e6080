// The words about the dice tray.

/** @param {number} count */
const dice = (count) => `${count} ${count === 1 ? "die" : "dice"}`;

export const words = {
  title: "Dice tray",
  picture: "The dice tray, with what was read beside each die",
  whatItSees: "What the tray's camera sees",
  handful: {
    title: "The dice in the tray",
    dice: "Tap a die to change it",
    faces: "What it shows",
    closeUp: "A close-up of the die",
    /** @param {number} place @param {string} reading @param {boolean} doubtful */
    die: (place, reading, doubtful) => `Die ${place}: ${reading}${doubtful ? ", in doubt" : ""}`,
    verdicts: { "not-thrown": "Not thrown", "no-die": "Not a die" },
    /** @param {number} sides */
    kind: (sides) => `d${sides}`,
    tens: "Tens",
    units: "Units",
    /** @param {string} side */
    rollOf: (side) => `For ${side}`,
    /** @param {number} count @param {number} guesses */
    count: (count, guesses) =>
      `Count ${count ? dice(count) : "none"}${guesses ? `, ${guesses} guessed` : ""}`,
    /** @param {number} wanted @param {number} count */
    takes: (wanted, count) =>
      `The roll takes ${dice(wanted)}.${count > wanted ? " Mark the rest as not thrown." : ""}`,
    notAThrow: "Not a throw",
  },
  known: {
    /** @param {number} count */
    title: (count) => `Faces that it has learnt: ${count}`,
    about: "It reads dice by these in every game. Tap one that is wrong, to forget it.",
    /** @param {number} sides @param {number | null} value */
    face: (sides, value) => (value ? `${value} on a d${sides}` : "Not a die"),
    /** @param {string} face */
    forget: (face) => `Forget: ${face}`,
    forgetAll: "Forget them all",
    reallyForget: "Yes, forget them all",
    keep: "Keep them",
  },
};
