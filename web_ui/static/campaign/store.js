// What the page knows, and its requests to the table.

import { address, request, Trouble } from "../client.js";

const LETTER_PAPER = /-(US|CA|MX|PH)$/;
const ALL = "/api/campaigns";

export class CampaignStore {
  /** @type {CampaignList | null} */
  list = null;
  /** @type {CampaignPage | null} */
  view = null;
  key = "";
  notice = "";
  busy = false;
  /** Of the after-game. */
  step = 0;
  /** What has been picked in forms, and opened. @type {Record<string, any>} */
  picked = {};

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  /** @param {Record<string, unknown>} picks */
  pick(picks) {
    Object.assign(this.picked, picks);
    this.draw();
  }

  /** One request at a time, so that a double tap hires one thug. @param {() => Promise<unknown>} work */
  async attempt(work) {
    if (this.busy) return false;
    this.busy = true;
    this.draw();
    try {
      await work();
      this.notice = "";
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.notice = error.message;
      await this.refresh();
    } finally {
      this.busy = false;
      this.draw();
    }
    return !this.notice;
  }

  /** Another screen may have changed the campaign. */
  async refresh() {
    const { key, view } = this;
    const fresh = view && (await request("GET", this.path()).catch(() => null));
    if (fresh && key === this.key && view === this.view) this.view = fresh;
    this.draw();
  }

  /** @param {string} [more] */
  path(more) {
    return [ALL, encodeURIComponent(this.key), more].filter(Boolean).join("/");
  }

  /** @param {string} name @param {Record<string, string>} [query] */
  pdf(name, query) {
    const paper = LETTER_PAPER.test(navigator.language) ? "letter" : "a4";
    return address(this.path(`${name}.pdf`), { ...query, paper });
  }

  /** @param {string} key Empty for the list. */
  async load(key) {
    Object.assign(this, { key, view: null, picked: {}, step: 0 });
    history.replaceState(null, "", `#${encodeURIComponent(key)}`);
    this.list = await request("GET", ALL);
    if (key) this.view = await request("GET", this.path());
  }

  /** @param {string} key */
  open(key) {
    return this.attempt(() => this.load(key));
  }

  arrive() {
    const wanted = decodeURIComponent(location.hash.slice(1));
    return this.attempt(async () =>
      this.load(wanted || ((await request("GET", ALL)).current ?? "")),
    );
  }

  /** @param {Record<string, unknown>} keys */
  start(keys) {
    return this.attempt(async () => this.load((await request("POST", ALL, keys)).key));
  }

  /** @param {string} what @param {Record<string, unknown>} [keys] */
  send(what, keys = {}) {
    const headers = { "Seen-Number": String(this.view?.revision) };
    return this.attempt(async () => {
      this.view = await request("POST", this.path(what), keys, headers);
      if (!this.view?.after_game) this.step = 0;
    });
  }

  /** @param {string | null} game @param {boolean} tapping */
  play(game, tapping) {
    return this.attempt(async () => {
      await request("POST", this.path("play"), { game, no_camera: tapping });
      location.assign(address("/"));
    });
  }
}
