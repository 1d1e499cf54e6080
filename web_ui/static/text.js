// Every word that the pages say for themselves. To translate them, translate this file.
// Rulings, offers and questions come from the game, already in words.

/** @typedef {(...values: (string | number)[]) => string} Phrase */

/** @satisfies {Record<string, Record<string, string | Phrase>>} */
export const text = {
  product: { name: "Smart Table" },
  length: { in: (number) => `${number}″`, mm: (number) => `${number} mm` },
  link: {
    connecting: "Waiting for the table…",
    live: "Live",
    stale: "Out of date. Reconnecting…",
    uninvited: "This link is not for this game. Scan a code that the table's computer shows.",
    silent: "The table did not answer. Check the log before you try again.",
  },
  board: {
    name: "The board",
    clear: "Clear",
    obscured: "Obscured",
    blocked: "Blocked",
    blockedBy: (verdict, culprits) => `${verdict} by ${culprits}`,
    height: (height) => `▲ ${height}`,
    putHere: "Put here",
    takeOff: "Take off",
  },
  forces: {
    title: "Forces",
    standing: (standing, all) => `${standing} of ${all}`,
    fallen: "Fallen",
    away: "Off the board",
    acting: "To play",
    winner: "Winner",
    meter: (value, most) => `${value}/${most}`,
  },
  log: {
    title: "Rulings",
    empty: "Nothing has happened yet.",
    refused: "Refused",
    waived: "Let pass",
    die: (sides, face) => `d${sides} shows ${face}`,
    wantedDie: (sides) => `d${sides}, not rolled yet`,
  },
  prompts: {
    title: "The table asks",
    roll: "Roll",
    rollForMe: "Roll for me",
    rollAll: (count) => `Roll all ${count}`,
    face: "The face rolled",
    enter: "Enter",
    cancel: "Cancel",
    question: "Question",
    closeUp: "What the camera is unsure about",
    chore: "On the table",
    done: "Done",
    letStand: "Let it stand",
    trouble: "Trouble",
  },
  camera: {
    title: "Camera",
    picture: "What the camera sees",
    lights: "Lights",
    dice: "Dice",
    preview: (lit, all) => `${lit} of ${all} LEDs are lit`,
    battery: (percent) => `battery ${percent} %`,
  },
  table: { undo: "Undo", redo: "Redo" },
};
