// What one player has in hand on their screen, and what each tap does to it.

import { faced } from "../board/facing.js";
import { contains, distance } from "../board/shapes.js";
import { act, address, pause, request, Trouble } from "../client.js";
import { modelOf } from "../format.js";
import { Draft, modelAt, terrainAt } from "./draft.js";

/** A second tap as soon as this is a bounce, even if the first has been answered. */
const DOUBLE_TAP_MS = 350;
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
  /** The ends tapped so far, while the ruler is out. @type {Point[] | null} */
  ruler = null;
  /** Of the draft, or else of the selected model. @type {Preview | null} */
  preview = null;
  showSight = false;
  /** The ruling that is open to be changed. @type {number | null} */
  correcting = null;
  /** Rulings from before the view's own, once they have been asked for. @type {LoggedRuling[]} */
  earlier = [];
  notice = "";
  busy = false;
  #aimed = "{}";
  #aiming = Promise.resolve();

  /** @param {LiveView} view @param {() => void} draw */
  constructor(view, draw) {
    this.view = view;
    this.draw = draw;
  }

  get model() {
    return modelOf(this.view, this.selected);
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
    if (this.earlier.length) this.earlier = this.rulings;
    if (link !== this.link) this.notice = "";
    const acts = (/** @type {View} */ { turn }) => turn.models.some((id) => id === this.selected);
    const turnPassed = acts(this.view) && !acts(view);
    this.view = faced(view);
    this.link = link;
    // A card closes when its model's turn has passed, or the model has left the game.
    if (this.selected && (turnPassed || !this.model)) {
      this.selected = null;
      this.notice = "";
    }
    if (this.draft && !this.draft.renew(view)) this.draft = null;
    this.#changed();
  }

  /** @param {Partial<Pick<Controller, "tab" | "selected" | "draft" | "ruler" | "showSight" | "correcting">>} changes */
  set(changes) {
    Object.assign(this, { notice: "" }, changes);
    this.#changed();
  }

  /** @param {string | null} selected */
  select(selected) {
    this.set({ tab: "play", selected, draft: null, ruler: null });
  }

  /** @param {Offer} offer */
  take(offer) {
    if (offer.blanks.length) this.set({ tab: "play", draft: new Draft(offer), ruler: null });
    else this.send(offer.step);
  }

  /** @param {(draft: Draft) => void} change */
  edit(change) {
    const { draft } = this;
    if (!draft) return;
    change(draft);
    if (draft.isLocating && !draft.blank) this.send(draft.step);
    this.set({ tab: "play" });
  }

  /** One step back: the last answer, then the draft or the ruler, then the card. */
  back() {
    if (this.draft?.values.length) this.edit((draft) => draft.values.pop());
    else if (this.draft || this.ruler) this.set({ draft: null, ruler: null });
    else this.select(null);
  }

  /** @param {Point} point @param {number} slack How far off a finger may be. */
  async tap(point, slack) {
    // What a tap means depends on the model's reach, and a quick finger beats the table's answer.
    if (this.model && !this.draft) await this.#aiming;
    const { view, ruler } = this;
    if (ruler) return this.set({ ruler: ruler.length === 1 ? [...ruler, point] : [point] });
    if (this.draft) return this.edit((draft) => draft.tap(view, point, slack));
    const move = this.#moveTo(point);
    const model = modelAt(view, view.models, point, move ? 0 : slack);
    // A model usually stands right by the door that is to be opened, so the two share the gap.
    const near = model?.at ? Math.min(slack, distance(model.at, point) / 2) : move ? 0 : slack;
    const offer = this.#door(point, near) ?? (model ? this.#against(model) : move);
    if (!offer) return this.select(model && model.id !== this.selected ? model.id : null);
    this.draft = new Draft(offer);
    this.edit((draft) => draft.tap(view, point, slack));
  }

  /** A tap on a foe begins what the selected model can do to it, if that is one thing. @param {ModelView} target */
  #against(target) {
    const { model } = this;
    if (!model || model.side === target.side) return undefined;
    const offers = this.offers.filter(
      ({ kind, step, blanks: [first] }) =>
        kind === "play" &&
        step.model === model.id &&
        first?.kind === "model" &&
        first.options.some(({ value }) => value === target.id),
    );
    return offers.length === 1 ? offers[0] : undefined;
  }

  /** A tap on a door begins to open or close it. @param {Point} point @param {number} slack */
  #door(point, slack) {
    const doors = this.view.terrain.filter(({ door }) => door);
    return terrainAt(doors, point, slack) && this.offers.find(({ step }) => step.do === "door");
  }

  /** With no camera, a tap within the selected or acting model's reach begins its move. @param {Point} point */
  #moveTo(point) {
    const { view, preview } = this;
    const { models, shows_reach } = view.turn;
    const model = this.model ?? (shows_reach && models.length === 1 && modelOf(view, models[0]));
    if (!model || view.camera.state !== "none" || (!this.model && view.asked)) return undefined;
    const lit = view.glows.find(({ meaning }) => meaning === "reach");
    const reach = this.model ? preview?.reach : lit?.outlines;
    if (!view.turn.deploying && !contains(reach ?? [], point)) return undefined;
    return this.offers.find(
      ({ kind, step, blanks }) =>
        kind === "play" &&
        step.model === model.id &&
        blanks.length === 1 &&
        ["cell", "point"].includes(blanks[0].kind),
    );
  }

  /** @param {Step[]} steps */
  send = async (...steps) => {
    if (this.busy || this.link !== "live") return;
    const seen = this.view.number;
    const bounce = pause(DOUBLE_TAP_MS);
    this.busy = true;
    this.set({});
    await this.attempt(async () => {
      for (const step of steps) {
        const { ok, waiting, rolls } = await act(step, seen);
        // A card stays open for the model's next step, unless there is something else to read.
        if (!ok || waiting || rolls) this.selected = null;
      }
      this.set({ draft: null, correcting: null });
    });
    if (this.link === "live") this.#aim();
    await bounce;
    this.busy = false;
    this.#changed();
  };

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

  fetchEarlier() {
    return this.attempt(async () => {
      const shown = this.rulings;
      /** @type {LoggedRuling[]} */
      const all = await request("GET", "/api/log");
      this.earlier = all.slice(-shown.length - PAGE);
    });
  }

  #changed() {
    if (this.view.seat.may_act && this.link === "live" && !this.busy) this.#aim();
    this.draw();
  }

  /** Asks for the odds, or the reach and sight, whenever the question or the game has changed. */
  #aim() {
    const { draft, selected, view } = this;
    const step = draft && !draft.blank && !draft.isLocating && draft.step;
    const aim = step ? { step } : selected && !draft?.isLocating ? { model: selected } : null;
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
