// The small things that panels are made of.

import { clamp, emblem, lettering } from "../board/shapes.js";
import { h } from "../dom.js";
import { initials, length, sideStyle } from "../format.js";
import { icon } from "../icons.js";
import { text } from "../text.js";

/** @import { IconName } from "../icons.js" */

/**
 * @param {Content} label @param {() => unknown} onclick
 * @param {{ icon?: IconName } & Record<string, any>} [options] The rest are its props.
 */
export function button(label, onclick, { icon: name, ...props } = {}) {
  return h("button.button", { type: "button", onclick, ...props }, name && icon(name), label);
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick @param {Record<string, any>} [props] */
export function iconButton(name, label, onclick, props) {
  return button(null, onclick, {
    icon: name,
    class: "square",
    "aria-label": label,
    title: label,
    ...props,
  });
}

/** @param {string} title @param {string} kind @param {Content[]} content */
export function panel(title, kind, ...content) {
  return h(
    "section.panel",
    { key: kind, class: kind, "aria-label": title },
    h("h2", null, title),
    content,
  );
}

/** What went wrong, if anything did. @param {string} words @param {Record<string, any>} [props] */
export function notice(words, props) {
  return words && h("p.notice", { role: "alert", ...props }, words);
}

/** A drawer is as it was left when its panel comes back. @type {Set<string>} */
const openDrawers = new Set();

/** @param {string} title @param {Content} content */
export function drawer(title, content) {
  /** @param {{ target: HTMLDetailsElement }} event */
  const ontoggle = ({ target }) =>
    target.open ? openDrawers.add(title) : openDrawers.delete(title);
  return h(
    "details.drawer",
    { key: title, open: openDrawers.has(title), ontoggle },
    h("summary", null, title),
    content,
  );
}

/** A side's shape and colour, as on its tokens; with a name, its initials too. @param {View} view @param {string | null} side @param {string} [name] */
export function badge(view, side, name) {
  const { index, style } = sideStyle(view, side);
  const letters = name && initials(view, side, name);
  return h(
    "svg.badge",
    { viewBox: "-1.2 -1.2 2.4 2.4", style, "aria-hidden": true },
    emblem(index),
    letters && lettering(letters),
  );
}

/** @param {View} view @param {Meter} meter @param {number} index Its place on the card, which picks its colour. */
export function meter(view, { name, value, most, length: isLength, counter }, index) {
  const show = (/** @type {number} */ number) => (isLength ? length(view, number) : number);
  const share = most ? clamp(value / most, 0, 1) : 0;
  return h(
    "span.meter",
    {
      class: counter && "counter",
      "data-index": index,
      style: { "--share": share },
    },
    h("span.meter-name", null, name),
    " ",
    h("b", null, most == null ? show(value) : text.forces.meter(show(value), show(most))),
    most != null && h("span.bar"),
  );
}

/** The number on a face. @param {ShownDie} die @param {number} face */
export function printed({ sides, from_zero }, face) {
  return from_zero ? face % sides : face;
}

/** @param {ShownDie} rolled */
export function die(rolled) {
  const { sides } = rolled;
  const face = rolled.face && printed(rolled, rolled.face);
  const label = face == null ? text.log.wantedDie(sides) : text.log.die(sides, face);
  return h(
    "span.die",
    {
      key: face,
      class: face == null && "wanted",
      "data-sides": sides,
      role: "img",
      "aria-label": label,
    },
    face ?? `d${sides}`,
  );
}

/** An `after` that gives a new field the keyboard. @param {HTMLElement} input @param {boolean} isNew */
export function focus(input, isNew) {
  if (isNew) input.focus();
}

/** @param {string} label @param {Record<string, any>} props For the input. */
export function field(label, props) {
  return h(
    "label",
    null,
    h("span", null, label),
    h("input", { required: true, autocomplete: "off", ...props }),
  );
}

/** A form for one typed answer. @param {string} label @param {Record<string, any>} props For the input. @param {(typed: string, all: FormData) => unknown} onEnter @param {Content[]} [earlier] More fields, to go before it. */
export function entry(label, props, onEnter, earlier = []) {
  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function onsubmit(event) {
    event.preventDefault();
    const all = new FormData(event.currentTarget);
    onEnter(String(all.get("typed")), all);
  }
  return h(
    "form.entry",
    { key: label, class: earlier.length > 0 && "several", onsubmit },
    earlier,
    field(label, { name: "typed", ...props }),
    h("button.button.primary", null, text.prompts.enter),
  );
}

/** @param {string} label @param {boolean} on @param {(on: boolean) => unknown} onChange */
export function toggle(label, on, onChange) {
  const props = {
    type: "button",
    role: "switch",
    "aria-checked": on,
    onclick: () => onChange(!on),
  };
  return h("button.toggle", props, label);
}
