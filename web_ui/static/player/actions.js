// "What can I do?": the game's offers, a model's card, the ruler, or the step being filled in.

import { address } from "../client.js";
import { h } from "../dom.js";
import { capital, length } from "../format.js";
import { strength } from "../panels/forces.js";
import { badge, button, drawer, iconButton, meter, panel } from "../panels/parts.js";
import { text } from "../text.js";
import { actingUnit, briefName, leaderOf, membersOf, unitById } from "../units.js";
import { filling } from "./blanks.js";
import { locating } from "./draft.js";
import { onward } from "./progress.js";
import { rulerReading } from "./ruler.js";
import { aims, draftTitle, movesOf } from "./targets.js";
import { words as own } from "./text.js";

/** @import { Controller } from "./controller.js" */

const LONGEST_SUBTITLE = 24;
const words = text.play;

/** @param {Controller} controller */
export function actions(controller) {
  const { draft, ruler, model } = controller;
  if (draft)
    return inHand(
      controller,
      `draft ${draft.offer.label} ${draft.values.length}`,
      h("h2", null, draftTitle(controller.view, draft)),
      filling(controller, draft),
    );
  if (ruler)
    return inHand(
      controller,
      "ruler",
      h("h2", null, words.ruler),
      h("p.asks", { role: "status" }, rulerReading(controller.view, ruler)),
    );
  return model ? card(controller, model) : overview(controller);
}

/** A panel that replaces the button which opened it, and so takes over the keyboard's focus. @param {Controller} controller @param {string} key @param {Content} title @param {Content[]} content */
function inHand(controller, key, title, ...content) {
  /** @param {HTMLElement} element @param {boolean} isNew */
  function after(element, isNew) {
    if (!isNew) return;
    if (document.activeElement === document.body) element.focus({ preventScroll: true });
    const fits = element.offsetHeight < (element.parentElement?.clientHeight ?? 0);
    element.scrollIntoView({ block: fits ? "nearest" : "start" });
  }
  const close = () =>
    controller.draft || controller.ruler
      ? controller.set({ draft: null, ruler: null })
      : controller.select(null);
  return h(
    "section.panel.in-hand",
    { key, tabindex: -1, after },
    h("header", null, title, iconButton("close", words.close, close)),
    content,
  );
}

/** @param {Controller} controller */
function overview(controller) {
  const { view } = controller;
  const inBanner = onward(controller);
  const general = controller.offers.filter((offer) => isGeneral(view, offer) && offer !== inBanner);
  return view.units.length ? unitOverview(controller, general) : modelOverview(controller, general);
}

/** @param {View} view @param {Offer} offer */
function isGeneral(view, { step }) {
  return !step.model && !actingUnit(view, step);
}

/** The units that can do something, or else what the one that has the turn can do. @param {Controller} controller @param {Offer[]} general */
function unitOverview(controller, general) {
  const { view } = controller;
  const canPlay = (/** @type {Unit} */ unit) =>
    controller.offersOf(unit).some(({ kind }) => kind === "play") ||
    controller.offers.some(
      ({ kind, step }) =>
        kind === "play" && ["place", "move"].includes(step.do) && unit.models.includes(step.model),
    );
  const able = view.asked ? [] : view.units.filter(canPlay);
  const unplaced = able.filter((unit) => !leaderOf(view, unit).on_table);
  const ready = view.turn.deploying && unplaced.length ? unplaced : able;
  const acting = ready.find((unit) => unit === unitById(view, view.turn.unit));
  const leader = acting && leaderOf(view, acting);
  return panel(
    acting ? capital(acting.name) : words.title,
    "overview",
    leader
      ? deeds(controller, [
          ...controller.offersOf(acting),
          ...movesOf(controller, leader).slice(0, +(acting.models.length === 1)),
        ])
      : !view.asked &&
          advice(view, ready.length > 0, view.turn.deploying ? words.placeUnit : words.pickUnit),
    h(
      "div.buttons.chips",
      null,
      ready
        .filter((unit) => unit !== acting)
        .map((unit) =>
          button([badge(view, unit.side), capital(unit.name)], () =>
            controller.select(leaderOf(view, unit).id),
          ),
        ),
    ),
    forAnybody(controller, general),
  );
}

/** @param {LiveView} view @param {boolean} ready Whether this seat has anybody to play. @param {string} pick */
function advice({ seat, turn: { side } }, ready, pick) {
  const theirs = !ready && side && seat.side && side !== seat.side;
  return h(
    "p.quiet",
    null,
    !seat.may_act ? words.watching : theirs ? words.waitingFor(capital(side)) : pick,
  );
}

/** @param {Controller} controller @param {Offer[]} general */
function modelOverview(controller, general) {
  const { view } = controller;
  const ready = view.models.filter(({ id }) =>
    controller.offers.some(({ kind, step }) => kind === "play" && step.model === id),
  );
  const { models } = view.turn;
  const acting = models.length === 1 && !view.asked && ready.find(({ id }) => id === models[0]);
  return panel(
    acting ? capital(acting.name) : words.title,
    "overview",
    acting
      ? deeds(
          controller,
          controller.offers.filter(({ step }) => step.model === acting.id),
        )
      : advice(view, ready.length > 0, words.pickModel),
    h(
      "div.buttons.chips",
      null,
      ready
        .filter(({ id, on_table }) => !on_table || (!acting && models.includes(id)))
        .map((model) =>
          button([badge(view, model.side), capital(model.name)], () => controller.select(model.id)),
        ),
    ),
    forAnybody(controller, general),
  );
}

/** The steps that name no model or unit, and the tools. @param {Controller} controller @param {Offer[]} general */
function forAnybody(controller, general) {
  const { view } = controller;
  return [
    // A thumb that has just given a roll must not land on "End turn".
    !view.asked && [
      h(
        "div.buttons.fill",
        null,
        offered(controller, general.filter(loose), "play", {
          class: !onward(controller) && "primary",
        }),
      ),
      folded(controller, general),
    ],
    drawer(
      words.tools,
      h("div.buttons.fill", null, [
        button(words.ruler, () => controller.set({ ruler: [] }), { icon: "ruler" }),
        offered(controller, general, "tool"),
        offered(controller, general, "correction"),
        misread(controller),
      ]),
    ),
    !view.asked && forOthers(controller),
  ];
}

/** What is another side's to decide, such as conceding, is out of a thumb's way. @param {Controller} controller */
function forOthers(controller) {
  const { offers, sides, seat, own_decisions } = controller.view;
  if (!seat.side || own_decisions) return null;
  return sides.map(({ id }) => {
    const theirs = offers.filter((offer) => offer.side === id && isGeneral(controller.view, offer));
    const buttons = theirs.map((offer) => explained(controller, offer));
    return (
      id !== seat.side &&
      theirs.length > 0 &&
      drawer(own.decideFor(capital(id)), h("div.buttons.fill", null, buttons))
    );
  });
}

/** @param {Controller} controller @param {ModelView} model */
function card(controller, model) {
  const { view } = controller;
  const { unit } = controller;
  const squad = unit && unit.models.length > 1 ? unit : undefined;
  // Its tools only give odds, which a tap on an enemy does.
  const ofUnit = controller.offersOf(unit).filter(({ kind }) => kind !== "tool");
  const alone = controller.offers.filter(({ step }) => step.model === model.id);
  const its = squad ? alone : [...ofUnit, ...alone];
  const face = model.portrait
    ? h("img.portrait", { src: address("/api/portrait", { model: model.id }), alt: "" })
    : badge(view, model.side, model.name);
  const height = model.z > 0 && text.board.height(length(view, model.z));
  // A word or two goes under the name, and anything longer after what the model can do.
  const lengthy = model.notes.some((note) => note.length > LONGEST_SUBTITLE);
  const notes = [
    capital(model.side),
    !model.alive && text.forces.fallen,
    model.on_table && model.where,
    height,
    model.altitude > 0 && text.forces.flying(length(view, model.altitude)),
    ...(lengthy ? [] : model.notes),
  ].filter(Boolean);
  const corrections = [
    ...offered(controller, squad ? ofUnit : [], "correction"),
    ...offered(controller, its, "correction"),
    ...startingWith(controller, model, "correction"),
  ];
  const canSee = model.on_table && view.seat.may_act;
  const own = h("span", null, capital(model.name), h("small", null, notes.join(" · ")));
  return inHand(
    controller,
    `card ${model.id}`,
    [
      h("h2", null, face, squad ? unitTitle(view, squad) : own),
      canSee &&
        iconButton(
          "eye",
          words.showSight,
          () => controller.set({ showSight: !controller.showSight }),
          {
            "aria-pressed": controller.showSight,
          },
        ),
    ],
    canSee &&
      controller.showSight &&
      h("p.quiet", null, controller.preview ? words.sightKey : words.working),
    unit && unitDeeds(controller, unit, squad ? ofUnit : []),
    squad && h("h3.member", null, own),
    h(
      "div.meters",
      null,
      model.meters.map((each, index) => meter(view, each, index)),
    ),
    stats(view, model),
    deeds(
      controller,
      its,
      offered(controller, its, "tool"),
      startingWith(controller, model, "tool"),
    ),
    lengthy && h("ul.notes", null, model.notes.map(note)),
    misread(controller, model.id),
    corrections.length > 0 && drawer(words.corrections, h("div.buttons.fill", null, corrections)),
  );
}

/** @param {View} view @param {Unit} unit */
function unitTitle(view, unit) {
  const about = [
    strength(membersOf(view, unit)),
    unit.played && text.forces.played,
    unit.strays.length > 0 && text.forces.strays(unit.strays.length),
  ];
  return h("span", null, briefName(unit), h("small", null, about.filter(Boolean).join(" · ")));
}

/** @param {Controller} controller @param {Unit} unit @param {Offer[]} offers */
function unitDeeds(controller, unit, offers) {
  const { side } = controller.view.seat;
  const canAim = (!side || side === unit.side) && aims(controller.offersOf(unit)).length > 0;
  return [canAim && h("p.quiet", null, words.tapEnemy), deeds(controller, offers)];
}

/** @param {string} line */
function note(line) {
  const [title] = line.match(/^[^:,]{1,60}:(?= )/) ?? [""];
  return h("li", null, h("b", null, title), line.slice(title.length));
}

/** Those that no meter shows already. @param {View} view @param {ModelView} model */
function stats(view, { stats = {}, meters, lacks }) {
  const shown = Object.entries(stats).filter(
    ([name, value]) =>
      typeof value !== "object" &&
      !lacks.includes(name) &&
      !meters.some(
        (each, index) =>
          !each.counter &&
          (name === "health" ? index === 0 : [each.name, `${each.name}_max`].includes(name)),
      ),
  );
  // Off a grid, how far a model moves is the one stat that every game gives in millimetres.
  const read = (/** @type {string} */ name, /** @type {unknown} */ value) =>
    name === "move" && !view.board.cell ? length(view, Number(value)) : String(value);
  return (
    shown.length > 0 &&
    h(
      "dl.stats",
      null,
      shown.map(([name, value]) =>
        h("div", null, h("dt", null, name.replaceAll("_", " ")), h("dd", null, read(name, value))),
      ),
    )
  );
}

/** @param {Controller} controller @param {Offer[]} offers @param {Offer["kind"]} kind @param {Record<string, any>} [props] */
function offered(controller, offers, kind, props) {
  return offers
    .filter((offer) => offer.kind === kind)
    .map((offer) =>
      button(capital(offer.label), () => controller.take(offer), {
        key: offer.label,
        title: offer.hint || null,
        ...props,
      }),
    );
}

/**
 * The offers that first ask for a model, with this one given. Where heights are true, the eye
 * cannot judge range and sight from the flat board, so those are wanted all the time.
 * @param {Controller} controller @param {ModelView} model @param {Offer["kind"]} wanted
 */
function startingWith(controller, { id }, wanted) {
  if (!controller.view.true_heights) return [];
  return controller.offers
    .filter(({ kind, blanks: [first] }) => kind === wanted && first?.key === "model")
    .filter(({ blanks: [first] }) => first.options.some(({ value }) => value === id))
    .map((offer) =>
      button(capital(offer.label), () => controller.take(offer, id), { key: offer.label }),
    );
}

/** @param {Offer} offer */
function loose({ kind, group }) {
  return kind === "play" && !group;
}

/** What one model may do. @param {Controller} controller @param {Offer[]} offers @param {Content} [more] @param {Content} [early] To go beside its first deed. */
function deeds(controller, offers, more, early) {
  const [first, ...others] = offers.filter(loose).map((offer) => explained(controller, offer));
  return [h("div.buttons.fill", null, first, early, others, more), folded(controller, offers)];
}

/** A drawer for each group of offers. @param {Controller} controller @param {Offer[]} offers */
function folded(controller, offers) {
  const titles = new Set(offers.flatMap(({ group }) => group || []));
  return [...titles].map((title) => {
    const members = offers.filter(({ group }) => group === title);
    return drawer(
      title,
      h(
        "div.buttons.fill",
        null,
        members.map((offer) => explained(controller, offer)),
      ),
    );
  });
}

/** A phone has no tooltips, and a spell is chosen by what it costs and does. @param {Controller} controller @param {Offer} offer */
function explained(controller, offer) {
  const label = h("span", null, capital(offer.label));
  return button([label, offer.hint && h("small", null, offer.hint)], () => controller.take(offer), {
    key: offer.label,
    class: "explained",
  });
}

/** @param {Controller} controller @param {string} [model] */
function misread(controller, model) {
  const { view } = controller;
  const possible = view.seat.may_act && view.camera.state !== "none";
  return (
    possible &&
    button(
      model ? text.prompts.misread : words.locate,
      () => controller.take(locating(view, model)),
      {
        icon: "camera",
      },
    )
  );
}
