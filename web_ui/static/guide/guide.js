// The page's connection to the guide: edits go out one after another, and each brings a fresh view.

import { address, pause, post, request, Trouble } from "../client.js";
import { Taps } from "../taps.js";
import { sentence } from "./fields.js";
import { words } from "./text.js";

/** @type {StepName[]} */
export const STEPS = ["board", "print", "anchors", "terrain", "models", "devices", "play"];

/** The status of an edit that the player has to agree to. */
export const QUESTION = 409;

const HOME = "/home";
const BEAT_MS = 350;
const LIVELY_MS = 700;
const IDLE_MS = 4000;

export class Guide {
  /** @type {HomeView | null} */
  home = null;
  /** @type {StepName} */
  step = "board";
  notice = "";
  silent = false;
  /** Counts edits, so that a picture that depends on them is fetched again. */
  edits = 0;
  /** @type {DraftView | null} */
  #draft = null;
  /** Whether a game is on the table, while the first page is shown. */
  playing = false;
  /** Tells one start of the program from the next. */
  #run = "";
  /** @type {Promise<unknown>} */
  #polling = Promise.resolve();
  #taps;

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
    this.#taps = new Taps(draw);
    addEventListener("hashchange", () => this.#inTurn(() => this.#look()));
  }

  get isOpen() {
    return this.#draft !== null;
  }

  get busy() {
    return this.#taps.busy;
  }

  get draft() {
    if (!this.#draft) throw new Error("No table is open.");
    return this.#draft;
  }

  async follow() {
    for (;;) {
      if (!this.busy && !document.hidden && !document.querySelector(".surface:active")) {
        await (this.#polling = this.#look());
        this.draw();
      }
      const draft = this.#draft;
      const trying = draft?.trial || draft?.tray?.seen;
      const lively = draft?.camera?.live || draft?.camera_awaited || trying || this.silent;
      const looking = draft?.looking;
      const wait = looking ? BEAT_MS : lively ? LIVELY_MS : IDLE_MS;
      for (let ms = 0; ms < wait && (!ms || this.#draft === draft); ms += BEAT_MS)
        await pause(BEAT_MS);
    }
  }

  /** @param {StepName} step */
  async go(step) {
    const arrive = () => {
      history.pushState(null, "", `#${step}`);
      this.notice = "";
      return this.#look();
    };
    await this.#inTurn(arrive, { more: true });
  }

  /**
   * @param {string} what @param {object} [keys]
   * @param {{ more?: boolean }} [options] `more` is for a button that is meant to be tapped again.
   * @returns {Promise<boolean>} Whether it was taken.
   */
  async send(what, keys = {}, options = {}) {
    const work = async () => {
      const taken = await this.#post(what, keys);
      await this.#look();
      return taken;
    };
    return (await this.#inTurn(work, options)) ?? false;
  }

  /** @param {{ path?: string | null, saved?: string | null, rematch?: boolean }} keys */
  open(keys) {
    return this.#inTurn(async () => {
      const step = keys.saved || keys.rematch ? "anchors" : "board";
      if (await this.#post("open", { ...keys, leave_game: this.playing }))
        history.replaceState(null, "", `${address("/")}#${step}`);
      await this.#look();
    });
  }

  /** @param {{ no_camera?: boolean, as_placed?: boolean }} [keys] */
  play(keys) {
    return this.send("play", keys);
  }

  /**
   * A change to the page alone, as a handler that draws it afterwards.
   * @template {any[]} T @param {(...values: T) => unknown} change
   */
  drawing(change) {
    return (/** @type {T} */ ...values) => {
      change(...values);
      this.draw();
    };
  }

  /** @template T @param {() => Promise<T>} work @param {{ more?: boolean }} [options] */
  #inTurn(work, options) {
    return this.#taps.take(() => this.#polling.then(work), options);
  }

  /** An edit that would lose something is asked about first. @param {string} what @param {object} keys @returns {Promise<boolean>} */
  async #post(what, keys) {
    this.notice = "";
    try {
      await post(`/api/guide/${what}`, keys);
      this.edits++;
      return true;
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      if (error.status !== QUESTION) this.notice = error.message;
      else if (confirm(sentence(error.message))) return this.#post(what, { ...keys, sure: true });
      return false;
    }
  }

  /** @returns {Promise<void>} */
  async #look() {
    const step = STEPS.find((name) => location.hash === `#${name}`) ?? "board";
    try {
      const view = await request("GET", `/api/guide?step=${step}`);
      if (view.playing && location.pathname !== HOME)
        return await new Promise(() => location.replace("/"));
      if (this.silent) this.notice = "";
      const restarted = view.run !== this.#run;
      [this.#run, this.playing, this.silent] = [view.run, view.playing, false];
      if (restarted && view.home && (await this.#reopen(view.home))) return await this.#look();
      [this.home, this.#draft] = view.home ? [view.home, null] : [null, view];
      this.step = step;
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.silent = error.constructor !== Trouble;
      this.notice = this.silent ? words.guide.silent : error.message;
    }
  }

  /** The program saves the open table when it stops, or else when it next starts. @param {HomeView} home */
  #reopen({ tables }) {
    if (!this.#draft) return false;
    const { file, resumed, evening } = this.#draft;
    const path = file.exists || tables.some(({ path }) => path === file.path) ? file.path : null;
    return this.#post("open", { path, saved: resumed, rematch: Boolean(evening && !resumed) });
  }
}
