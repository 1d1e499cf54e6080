// One warband: its members, its levels, its vault, and who can be hired.

import { h } from "../dom.js";
import { button, entry } from "../panels/parts.js";
import { words as all } from "./text.js";

/** @import { Ledger } from "./ledger.js" */

const words = all.band;

/** @param {BandView} band @param {Content[]} content */
export function card(band, ...content) {
  return h(
    "section.panel.band",
    { key: band.id, "aria-label": band.name },
    h("header", null, h("h2", null, band.name), h("b.gold", null, words.gold(band.gold))),
    h("p.quiet", null, words.facts(band)),
    content,
  );
}

/** @param {Ledger} ledger @param {BandView} band */
export function wholeBand(ledger, band) {
  const href = ledger.pdf("sheet", { band: band.id });
  const spells = band.spells.map(({ name, needs, told }) =>
    h("li", null, h("b", null, name), h("small", null, `${words.needs(needs)} ${told}`)),
  );
  return card(
    band,
    band.levels_due > 0 && levels(ledger, band),
    holdings(ledger, band, !band.played),
    fold(words.spells, h("ul.things", null, spells)),
    band.fallen.length > 0 && h("p.quiet", null, words.fallen(band.fallen)),
    h(
      "div.buttons",
      null,
      h("a.button", { href, target: "_blank" }, words.sheet),
      choices(ledger, band.choices),
    ),
  );
}

/** @param {Ledger} ledger @param {BandView} band */
export function levels(ledger, band) {
  if (!band.has_wizard) return null;
  return band.levels_due > 0
    ? [h("h3", null, words.levels(band.levels_due)), explained(ledger, band.levels)]
    : h("p", null, words.nextLevel(band.next_level));
}

/** All that gold and things go to. @param {Ledger} ledger @param {BandView} band @param {boolean} hiring */
export function holdings(ledger, band, hiring) {
  const vault = band.vault.map(({ name, told, choices: open }, index) =>
    h(
      "li",
      { key: `${index} ${name}` },
      h(
        "details",
        null,
        h("summary", null, h("b", null, name), h("small", null, told)),
        h("div.buttons", null, choices(ledger, open)),
      ),
    ),
  );
  return [
    !band.has_wizard && h("p.refusal", null, words.noWizard),
    // The recruits stay above the members, so that they do not move under a thumb.
    band.recruits.length > 0 && fold(words.hire, explained(ledger, band.recruits), hiring),
    h(
      "ul.things.members",
      null,
      band.members.map((one) => member(ledger, band, one)),
    ),
    vault.length > 0 && [h("h3", null, words.vault), h("ul.things", null, vault)],
  ];
}

/** @param {Ledger} ledger @param {BandView} band @param {MemberView} member */
function member(ledger, band, { id, name, profile, resting, stats, notes, ...may }) {
  const rename = (/** @type {string} */ typed) =>
    ledger.send("rename", { band: band.id, member: id, name: typed });
  return h(
    "li",
    { key: id, class: resting && "resting" },
    h(
      "details",
      null,
      h(
        "summary",
        null,
        h("b", null, name),
        !name.startsWith(profile) && h("span.quiet", null, ` ${profile}`),
        h(
          "small",
          null,
          Object.entries(stats).map(([stat, value]) =>
            h("span.stat", null, `${stat} `, h("b", null, value), " "),
          ),
        ),
        notes.length > 0 && h("small.marks", null, notes.join(" · ")),
      ),
      may.can_rename && entry(words.rename, { maxlength: 120 }, rename),
      h("div.buttons", null, choices(ledger, may.choices)),
    ),
  );
}

/** @param {string} title @param {Content} content */
function fold(title, content, open = false) {
  return h("details.drawer", { key: title, open }, h("summary", null, title), content);
}

/** @param {Ledger} ledger @param {OrderChoice[]} open */
function choices(ledger, open) {
  return open.map((one) => button(one.label, () => ledger.send(one.do, one.keys)));
}

/** What cannot be had stays in sight, with the reason. @param {Ledger} ledger @param {OrderChoice[]} offered */
function explained(ledger, offered) {
  return h(
    "div.options",
    null,
    offered.map(({ label, hint, refused, ...one }) =>
      button(
        [h("span", null, label), h("small", null, refused ?? hint)],
        () => ledger.send(one.do, one.keys),
        { key: label, class: "explained", disabled: Boolean(refused) },
      ),
    ),
  );
}
