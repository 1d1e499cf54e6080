// The page's connection to the guide: edits go out one after another, and each brings a fresh view.

import { pause, request, Trouble } from "../client.js";
import { words } from "./text.js";

/** @type {StepName[]} */
export const STEPS = ["board", "print", "anchors", "terrain", "models", "devices", "play"];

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
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
    addEventListener("hashchange", () => this.#inTurn(() => this.#look()));
  }

  get isOpen() {
    return this.#draft !== null;
  }

  get busy() {
    return this.#waiting > 0;
  }

  get draft() {
    if (!this.#draft) throw new Error("No table is open.");
    return this.#draft;
  }

  async follow() {
    for (;;) {
      if (!this.busy && !document.hidden && !document.querySelector(".surface:active")) {
        await (this.#queue = this.#queue.then(() => this.#look()));
        this.draw();
      }
      const draft = this.#draft;
      const lively = draft?.camera?.live || draft?.trial || this.silent;
      for (let ms = 0; ms < IDLE_MS && (!ms || !lively); ms += LIVELY_MS) {
        await pause(LIVELY_MS);
        if (this.#draft !== draft) break;
      }
    }
  }

  /** @param {StepName} step */
  go(step) {
    history.pushState(null, "", `#${step}`);
    this.notice = "";
    return this.#inTurn(() => this.#look());
  }

  /** @param {string} what @param {object} [keys] @returns {Promise<boolean>} Whether it was taken. */
  send(what, keys = {}) {
    return this.#inTurn(async () => {
      this.notice = "";
      try {
        await request("POST", `/api/guide/${what}`, keys);
      } catch (error) {
        if (!(error instanceof Trouble)) throw error;
        this.notice = error.message;
      }
      const taken = !this.notice;
      this.edits++;
      await this.#look();
      return taken;
    });
  }

  /** @param {{ path?: string | null, saved?: string, rematch?: boolean }} keys */
  open(keys) {
    if (this.busy) return;
    history.replaceState(null, "", keys.saved || keys.rematch ? "#anchors" : "#board");
    return this.send("open", keys);
  }

  /** @param {{ no_camera?: boolean }} [keys] */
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

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    this.#waiting++;
    this.draw();
    const done = this.#queue.then(work).finally(() => {
      this.#waiting--;
      this.draw();
    });
    this.#queue = done.catch(() => null);
    return done;
  }

  async #look() {
    const step = STEPS.find((name) => location.hash === `#${name}`) ?? "board";
    try {
      const view = await request("GET", `/api/guide?step=${step}`);
      if (view.playing) return await new Promise(() => location.replace("/"));
      [this.home, this.#draft] = view.home ? [view.home, null] : [null, view];
      this.step = step;
      if (this.silent) this.notice = "";
      this.silent = false;
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.silent = error.constructor !== Trouble;
      this.notice = this.silent ? words.guide.silent : error.message;
    }
  }
}
