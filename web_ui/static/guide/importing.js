// Drop zones: a file is picked, the one thing that it does not say is asked, and it is imported.

import { address } from "../client.js";
import { h } from "../dom.js";
import { capital, INCH } from "../format.js";
import { button, notice, panel, toggle } from "../panels/parts.js";
import { field, lengthField, note } from "./fields.js";
import { words } from "./text.js";

/** @import { Guide } from "./guide.js" */

const { importing: say } = words;

// A file that misses a zone would take the page's place.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

class Zone {
  /** @type {File | null} */
  file = null;
  /** @type {string[]} */
  remarks = [];
  trouble = "";
  busy = false;

  /** @param {Guide} guide @param {"roster" | "map"} kind */
  constructor(guide, kind) {
    this.guide = guide;
    this.kind = kind;
  }

  /** @param {File | null} [file] */
  pick(file = null) {
    Object.assign(this, { file, remarks: [], trouble: "" });
    this.guide.draw();
  }

  /** @param {File} file @param {Record<string, string>} answers */
  async send(file, answers) {
    Object.assign(this, { busy: true, trouble: "" });
    this.guide.draw();
    try {
      const to = address(`/api/guide/import/${this.kind}`, { name: file.name, ...answers });
      const response = await fetch(to, { method: "POST", body: file });
      const answer = await response.json();
      if (response.ok) Object.assign(this, { file: null, remarks: answer });
      else this.trouble = answer.detail;
    } catch {
      this.trouble = say.unsent;
    }
    this.busy = false;
    await this.guide.go(this.guide.step);
  }

  /** @param {string} label @param {Content} questions @param {() => Record<string, string>} answers */
  drawn(label, questions, answers) {
    const { file, busy } = this;
    return h(
      "div.importing",
      {
        ondrop: (/** @type {DragEvent} */ { dataTransfer }) => this.pick(dataTransfer?.files[0]),
      },
      file
        ? [
            h("b", null, file.name),
            questions,
            notice(this.trouble),
            h(
              "div.buttons.fill",
              null,
              button(words.guide.cancel, () => this.pick()),
              button(busy ? say.busy : say.go, () => this.send(file, answers()), {
                class: "primary",
                disabled: busy,
              }),
            ),
          ]
        : h(
            "label.drop-zone",
            null,
            label,
            h("input", {
              type: "file",
              onchange: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
                this.pick(target.files?.[0]),
            }),
          ),
      h("div", { role: "status" }, this.remarks.map(note)),
    );
  }
}

/** Gives what draws a side's zone. @param {Guide} guide */
export function rosterZones(guide) {
  /** @type {Map<string, Zone>} */
  const zones = new Map();
  let [base, split] = ["25", false];
  return (/** @type {string} */ side) => {
    const zone = zones.get(side) ?? new Zone(guide, "roster");
    zones.set(side, zone);
    const questions = [
      field(say.base, base, (typed) => (base = typed)),
      toggle(
        say.split,
        split,
        guide.drawing((on) => (split = on)),
      ),
    ];
    return zone.drawn(say.roster(capital(side)), questions, () => ({
      side,
      base,
      split: String(split),
    }));
  };
}

/** @param {Guide} guide */
export function mapZone(guide) {
  const zone = new Zone(guide, "map");
  let cell = guide.draft.board.cell ?? INCH;
  return () => {
    const { board, drawn } = guide.draft;
    const question = lengthField(say.cell, board.unit, cell, (typed) => (cell = typed));
    return panel(
      say.title,
      "map",
      zone.drawn(say.map, question, () => ({ cell: String(cell) })),
      (board.picture || drawn.length > 0) &&
        button(say.remove, () => {
          zone.pick();
          return guide.send("remove-map");
        }),
    );
  };
}
