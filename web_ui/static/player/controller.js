// What one player has in hand on their screen, and what they send to the table.

import { faced } from "../board/facing.js";
import { busyStorey } from "../board/storeys.js";
import { address, pause, post, request, Trouble } from "../client.js";
import { modelOf } from "../format.js";
import { Taps } from "../taps.js";
import { actingUnit, unitWith } from "../units.js";
import { Draft } from "./draft.js";
import { tapBoard } from "./tapping.js";

/** @import { Mark } from "./aiming.js" */

/** Each means something only to the prompt that it was tapped on. */
const ANSWERS = ["die", "dice", "tally", "adjust", "answer", "cancel"];
/** Each can change which earlier rulings stand. */
const AMENDING = ["undo", "redo", "overrule", "correct"];
const LONGEST_LAG_MS = 3000;
const PAGE = 100;

/** @typedef {"play" | "forces" | "log" | "table"} Tab */

export class Controller {
  /** @type {Link} */
  link = "live";
  /** @type {Tab} */
  tab = "play";
  /** The model whose card is open. @type {string | null} */
  selected = null;
  /** @type {Draft | null} */
  draft = null;
  /** The ends tapped so far, while the ruler is out. @type {Mark[] | null} */
  ruler = null;
  /** Of the draft, or else of the selected model. @type {Preview | null} */
  preview = null;
  showSight = false;
  /** The ruling that is open to be changed. @type {number | null} */
  correcting = null;
  /** Rulings from before the view's own, once they have been asked for. @type {LoggedRuling[]} */
  earlier = [];
  /** The addresses of the other pages, by name. @type {Record<string, string>} */
  links = {};
  notice = "";
  /** The dice that have been tapped, and are not in the view yet. @type {Step[]} */
  #given = [];
  /** The number of the latest ruling on a step from this page. */
  #answered = 0;
  /** That step, as JSON. */
  #played = "";
  /** Whether the player has chosen the storey that is shown, for the step in hand. */
  #storeyPicked = false;
  #sending = false;
  #linked = false;
  #onView = () => {};
  #aimed = "{}";
  #aiming = Promise.resolve();
  /** Where a finger is dragging the aim. @type {Point | null} */
  #dragged = null;

  /** @param {LiveView} view @param {() => void} draw */
  constructor(view, draw) {
    this.view = { ...view, storey: busyStorey(view) ?? 0 };
    this.draw = draw;
    this.taps = new Taps(draw);
  }

  /** The roll that is waited for, with the dice that are on their way to the table. */
  get asked() {
    const { asked } = this.view;
    const dice = asked?.dice.map((die, index) => {
      const given = this.#given.find(({ slot, slots }) => slot === index || slots?.includes(index));
      return given && die.face == null ? { ...die, face: given.value ?? null, given: true } : die;
    });
    return asked && dice ? { ...asked, dice } : null;
  }

  get model() {
    return modelOf(this.view, this.selected);
  }

  /** The selected model's. */
  get unit() {
    return unitWith(this.view, this.selected);
  }

  /** What this seat may have a unit do now. @param {Unit | undefined} unit */
  offersOf(unit) {
    return unit ? this.offers.filter(({ step }) => actingUnit(this.view, step) === unit) : [];
  }

  /** What this seat may do now. */
  get offers() {
    const { offers, seat } = this.view;
    return offers.filter(({ side }) => seat.may_act && (!side || !seat.side || side === seat.side));
  }

  get rulings() {
    const [first] = this.view.rulings;
    return [...this.earlier.filter(({ number }) => number < first?.number), ...this.view.rulings];
  }

  /** @param {LiveView} view @param {Link} link */
  follow(view, link) {
    const amended = view.rulings.some(
      (ruling) => ruling.number > this.view.number && AMENDING.includes(ruling.do),
    );
    if (this.earlier.length) this.earlier = this.rulings;
    if (this.earlier.length && amended) this.fetchEarlier(0);
    if (link === "live" && !this.#linked) this.#fetchLinks();
    if (link !== this.link) this.notice = "";
    // The table may have been started again, from an older copy of the game.
    if (view.number < this.view.number) this.#answered = 0;
    const acts = (/** @type {View} */ { turn }) => turn.models.some((id) => id === this.selected);
    const turnPassed = acts(this.view) && !acts(view);
    const [before, stood] = [this.view, this.model?.storey];
    this.view = { ...faced(view), storey: before.storey };
    this.link = link;
    // A card closes when its model's turn has passed, or the model has left the game.
    if (this.selected && (turnPassed || !this.model)) {
      this.selected = null;
      this.notice = "";
    }
    if (this.draft && !this.draft.renew(view)) this.draft = null;
    if (this.model?.on_table && this.model.storey !== stood) this.#show(this.model.storey);
    // The board follows the game, but not from under a player who has something in hand.
    else if (view.number > before.number && !(this.selected || this.draft || this.ruler)) {
      const rulings = view.rulings.filter(({ number }) => number > before.number);
      this.#show(busyStorey({ ...view, rulings }));
    }
    this.#onView();
    this.#changed();
  }

  /** @param {number} storey */
  pickStorey(storey) {
    this.#show(storey);
    this.#storeyPicked = true;
    this.#changed();
  }

  /** @param {number | undefined} storey */
  #show(storey) {
    if (storey === undefined) return;
    this.view = { ...this.view, storey };
    this.#storeyPicked = false;
  }

  /** @param {unknown} id */
  #showStoreyOf(id) {
    const model = modelOf(this.view, id);
    if (model?.on_table) this.#show(model.storey);
  }

  /** @param {Partial<Pick<Controller, "tab" | "selected" | "draft" | "ruler" | "showSight" | "correcting">>} changes */
  set(changes) {
    Object.assign(this, { notice: "" }, changes);
    this.#changed();
  }

  /** @param {string | null} selected */
  select(selected) {
    this.#showStoreyOf(selected);
    this.set({ tab: "play", selected, draft: null, ruler: null });
  }

  /** @param {Offer} offer @param {unknown[]} given The answers to its first blanks. */
  take(offer, ...given) {
    const needsThought = offer.blanks.length || offer.step.do === "concede";
    if (!needsThought) return this.send(offer.step);
    const draft = new Draft(offer);
    this.#storeyPicked = false;
    for (const value of given) draft.fill(value);
    this.set({ tab: "play", draft, ruler: null });
  }

  /** The offer to go to another floor, for a model that may. @param {unknown} model */
  changeOfFloor(model) {
    const { offers, view } = this;
    const offer = offers.find(({ step }) => step.do === "scramble" && step.model === model);
    return view.true_heights ? offer : undefined;
  }

  /** Takes another offer, to the same place and floor. @param {Offer} offer @param {Mark} mark */
  takeInstead(offer, { at, z }) {
    this.draft = new Draft(offer);
    this.edit((draft) => {
      draft.tap(this.view, at, 0);
      draft.takeFloor(this.view, z);
    });
  }

  /** @param {(draft: Draft) => void} change */
  edit(change) {
    const { draft } = this;
    if (!draft) return;
    const actor = draft.step.model;
    change(draft);
    if (draft.step.model !== actor && !draft.isLocating) this.#showStoreyOf(draft.step.model);
    const located = draft.isLocating && !draft.blank;
    // The storey that happens to be shown says nothing of where a lost model is.
    if (located && !this.#storeyPicked) draft.forgetFloors();
    if (located) this.send(draft.step);
    this.set({ tab: "play", draft: located ? null : draft });
  }

  /** One step back: the last answer, then the draft or the ruler, then the card. */
  back() {
    if (this.draft?.values.length) this.edit((draft) => draft.back(this.view));
    else if (this.draft || this.ruler) this.set({ draft: null, ruler: null });
    else this.select(null);
  }

  /** @param {Point} point @param {number} slack How far off a finger may be. */
  async tap(point, slack) {
    // What a tap means depends on the model's reach, and a quick finger beats the table's answer.
    if (this.model && !this.draft) await this.#aiming;
    tapBoard(this, point, slack);
  }

  /** Whether a finger that moves over the board moves the aim, as for a unit's template. */
  get followsFinger() {
    const { draft, view } = this;
    return Boolean(draft?.takesOnePlace && actingUnit(view, draft.offer.step));
  }

  /** The table is asked about one place at a time, and then about the latest. @param {Point} point */
  async drag(point) {
    const busy = this.#dragged;
    this.#dragged = point;
    if (busy) return;
    let asked = null;
    while (asked !== this.#dragged && this.followsFinger) {
      /** @type {Point} */
      const at = (asked = this.#dragged);
      this.edit((draft) => draft.tap(this.view, at, 0));
      await this.#aiming;
    }
    this.#dragged = null;
  }

  /** @param {Step[]} steps */
  send = (...steps) => void this.#queue(steps, false);

  /** @param {Step} dice @param {boolean} more Whether another die like these is wanted. @param {() => void} [then] Once it is answered. */
  give = (dice, more, then) => {
    const sent = this.#queue([dice], more);
    if (!sent) return;
    this.#given.push(dice);
    if (then) sent.then(then).then(this.draw);
    this.draw();
  };

  /** For a tap that sends nothing, but must not count twice. @param {() => void} change */
  change = (change) => void this.taps.take(async () => change());

  /** @param {Step[]} steps @param {boolean} more */
  #queue(steps, more) {
    if (this.link !== "live") return null;
    const { draft, correcting, view } = this;
    const work = async () => {
      this.#sending = true;
      this.set({});
      await this.attempt(async () => {
        let number = 0;
        for (const step of steps) number = await this.#play(step, view.number);
        // A quick player has begun something else by now.
        if (this.draft === draft) this.draft = null;
        if (this.correcting === correcting) this.correcting = null;
        await Promise.race([this.#showing(number), pause(LONGEST_LAG_MS)]);
      });
      this.#given = this.#given.filter((die) => !steps.includes(die));
      this.#sending = false;
      this.#changed();
    };
    return this.taps.take(work, { more });
  }

  /** @param {Step} step @param {number} tappedOn The number of the view. */
  async #play(step, tappedOn) {
    // What this page's own earlier taps have changed is no surprise to its player. But the same
    // step again, from a screen that did not show the first, is only impatience.
    const isFresh = !ANSWERS.includes(step.do) && JSON.stringify(step) !== this.#played;
    const seen = isFresh ? Math.max(tappedOn, this.#answered) : tappedOn;
    const { selected } = this;
    /** @type {LoggedRuling} */
    const ruling = await post("/api/actions", step, seen);
    const { number, ok, refused, waiting, rolls } = ruling;
    if (refused !== "stale") [this.#answered, this.#played] = [number, JSON.stringify(step)];
    // A card stays open for the model's next step, unless there is something else to read.
    // A unit that has gone somewhere makes way for the next, and one that declares is about to go.
    const isDone =
      !ok || (ruling.do !== "declare" && (waiting || rolls || actingUnit(this.view, step)));
    if (isDone && this.selected === selected) this.selected = null;
    return number;
  }

  /** @param {number} number @returns {Promise<void>} */
  #showing(number) {
    return new Promise((resolve) => {
      this.#onView = () => void (this.view.number >= number && resolve());
      this.#onView();
    });
  }

  /** A page that is closed must not leave its aim on the other screens and the lights. */
  leave() {
    if (this.#aimed !== "{}") navigator.sendBeacon(address("/api/aim"), "{}");
  }

  /** Shows what goes wrong with a request. @param {() => Promise<unknown>} work */
  async attempt(work) {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.notice = error.message;
    }
    this.draw();
  }

  #fetchLinks() {
    this.#linked = true;
    request("GET", "/api/links").then(
      (links) => ((this.links = links), this.draw()),
      () => (this.#linked = false),
    );
  }

  fetchEarlier(more = PAGE) {
    return this.attempt(async () => {
      /** @type {LoggedRuling[]} */
      const all = await request("GET", "/api/log");
      this.earlier = all.slice(-this.rulings.length - more);
    });
  }

  #changed() {
    if (this.view.seat.may_act && this.link === "live" && !this.#sending) this.#aim();
    this.draw();
  }

  /** Asks for the odds, or the reach and sight, whenever the question or the game has changed. */
  #aim() {
    const { draft, selected, view } = this;
    const step = draft && !draft.blank && !draft.isLocating && draft.step;
    const aim = step
      ? { step }
      : selected && !draft?.isLocating
        ? { model: selected, sight: this.showSight && !draft }
        : null;
    const aimed = aim ? JSON.stringify([aim, view.number]) : "{}";
    if (aimed === this.#aimed) return;
    this.#aimed = aimed;
    this.preview = null;
    this.#aiming = this.attempt(async () => {
      const preview = await request("POST", "/api/aim", aim ?? {}).catch((error) => {
        if (aimed === this.#aimed) throw error;
      });
      if (aimed === this.#aimed) this.preview = preview;
    });
  }
}
