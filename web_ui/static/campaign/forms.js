// Starting a campaign, and founding a warband.

import { h } from "../dom.js";
import { capital } from "../format.js";
import { button, drawer, panel } from "../panels/parts.js";
import { words } from "./text.js";

/** @import { CampaignStore } from "./store.js" */

/** @param {string} key @param {(data: FormData) => unknown} onSubmit @param {Content[]} content */
export function form(key, onSubmit, ...content) {
  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function onsubmit(event) {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  }
  return h("form.stack", { key, onsubmit }, content);
}

/** @param {string} label @param {string} name @param {Record<string, any>} [props] */
export function field(label, name, props = { required: true, maxlength: 120 }) {
  const input = h("input", { name, autocomplete: "off", ...props });
  return h("div.entry", null, h("label", null, h("span", null, label), input));
}

/** A checkbox or a radio button, with a line to explain it. @param {string} label @param {Content} about @param {Record<string, any>} props */
export function tick(label, about, props) {
  return h(
    "label.tick",
    { key: props.value },
    h("input", { type: "checkbox", ...props }),
    h("span", null, label, h("small", null, about)),
  );
}

/** @param {string} legend @param {Content[]} content */
export function group(legend, ...content) {
  return h("fieldset", null, h("legend", null, legend), content);
}

/** @param {CampaignStore} store */
export function startForm(store) {
  /** @param {FormData} data */
  const start = (data) =>
    store.start({
      name: data.get("name"),
      options: Object.fromEntries(data.getAll("option").map((name) => [name, true])),
      house_rules: data.get("file") || null,
    });
  const options = Object.entries(words.options).map(([value, [label, about]]) =>
    tick(label, about, { name: "option", value }),
  );
  return panel(
    words.start.title,
    "start",
    form(
      "start",
      start,
      field(words.start.name, "name"),
      group(words.start.options, options),
      drawer(words.start.more, field(words.start.file, "file", {})),
      h("button.button.primary", null, words.start.go),
    ),
  );
}

/** @param {CampaignStore} store @param {CampaignPage} view */
export function foundForm(store, { bands, schools, gold }) {
  const school =
    schools.find(({ id }) => id === store.picked.school) ?? schools[bands.length % schools.length];
  /** @param {FormData} data */
  async function found(data) {
    const keys = { name: data.get("name"), wizard: data.get("wizard"), school: school.id };
    if (await store.send("found", { ...keys, spells: data.getAll("spell") }))
      store.pick({ school: null, founding: false });
  }
  const spells = school.spells.map(({ id, name, needs, told }, index) =>
    tick(name, `${words.band.needs(needs)} ${told}`, {
      name: "spell",
      value: id,
      checked: index < school.picks,
    }),
  );
  const choices = schools.map(({ id }) =>
    button(capital(id), () => store.pick({ school: id }), { "aria-pressed": id === school.id }),
  );
  return panel(
    [words.found.first, words.found.second][bands.length] ?? words.found.another,
    "found",
    form(
      `found ${bands.length}`,
      found,
      h("p.quiet", null, words.found.intro(gold)),
      field(words.found.name, "name"),
      field(words.found.wizard, "wizard"),
      group(words.found.school, h("div.buttons.fill", null, choices)),
      group(words.found.spells(school.picks), spells),
      h("button.button.primary", null, words.found.go),
    ),
  );
}
