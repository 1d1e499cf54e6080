// One warband: its members, its levels, its vault, and who can be hired.

import { h } from "../dom.js";
import { button, entry } from "../panels/parts.js";
import { words as all } from "./text.js";

/** @import { CampaignStore } from "./store.js" */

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

/** @param {CampaignStore} store @param {BandView} band */
export function wholeBand(store, band) {
  const href = store.pdf("sheet", { band: band.id });
  const spells = band.spells.map(({ name, needs, told }) =>
    h("li", null, h("b", null, name), h("small", null, `${words.needs(needs)} ${told}`)),
  );
  return card(
    band,
    band.levels_due > 0 && levels(store, band),
    holdings(store, band, !band.played),
    fold(words.spells, h("ul.things", null, spells)),
    band.fallen.length > 0 && h("p.quiet", null, words.fallen(band.fallen)),
    h(
      "div.buttons",
      null,
      h("a.button", { href, target: "_blank" }, words.sheet),
      choices(store, band.choices),
    ),
  );
}

/** @param {CampaignStore} store @param {BandView} band */
export function levels(store, band) {
  if (!band.has_wizard) return null;
  return band.levels_due > 0
    ? [h("h3", null, words.levels(band.levels_due)), explained(store, band.levels)]
    : h("p", null, words.nextLevel(band.next_level));
}

/** All that gold and things go to. @param {CampaignStore} store @param {BandView} band @param {boolean} hiring */
export function holdings(store, band, hiring) {
  const vault = band.vault.map(({ name, told, choices: open }, index) =>
    h(
      "li",
      { key: `${index} ${name}` },
      h(
        "details",
        null,
        h("summary", null, h("b", null, name), h("small", null, told)),
        h("div.buttons", null, choices(store, open)),
      ),
    ),
  );
  return [
    !band.has_wizard && h("p.refusal", null, words.noWizard),
    // The recruits stay above the members, so that they do not move under a thumb.
    band.recruits.length > 0 && fold(words.hire, explained(store, band.recruits), hiring),
    h(
      "ul.things.members",
      null,
      band.members.map((one) => member(store, band, one)),
    ),
    vault.length > 0 && [h("h3", null, words.vault), h("ul.things", null, vault)],
  ];
}

/** @param {CampaignStore} store @param {BandView} band @param {MemberView} member */
function member(store, band, { id, name, profile, resting, stats, notes, ...may }) {
  const rename = (/** @type {string} */ typed) =>
    store.send("rename", { band: band.id, member: id, name: typed });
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
      h("div.buttons", null, choices(store, may.choices)),
    ),
  );
}

/** @param {string} title @param {Content} content */
function fold(title, content, open = false) {
  return h("details.drawer", { key: title, open }, h("summary", null, title), content);
}

/** @param {CampaignStore} store @param {OrderChoice[]} open */
function choices(store, open) {
  return open.map((one) => button(one.label, () => store.send(one.do, one.keys)));
}

/** What cannot be had stays in sight, with the reason. @param {CampaignStore} store @param {OrderChoice[]} offered */
function explained(store, offered) {
  return h(
    "div.options",
    null,
    offered.map(({ label, hint, refused, ...one }) =>
      button(
        [h("span", null, label), h("small", null, refused ?? hint)],
        () => store.send(one.do, one.keys),
        { key: label, class: "explained", disabled: Boolean(refused) },
      ),
    ),
  );
}
