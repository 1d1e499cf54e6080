// Sends the camera's pictures to the table: one at a time, so always the newest. While nothing
// changes it only says so.

import { address } from "../client.js";
import { recall, remember } from "./memory.js";
import { coarse, differ, jpeg } from "./pictures.js";

/** @import { Coarse } from "./pictures.js" */

const SETTLE_MS = 250;
const UNCHANGED_MS = 500;
/** A picture now and then shows whatever was too slight to count as a change. */
const REFRESH_MS = 5000;
const RETRY_MS = 1000;
const PATIENCE_MS = 10_000;

export class Sender {
  /** Null until the table answers. @type {CameraStatus | null} */
  status = null;
  silent = false;
  /** Why the table would not take the last request. */
  refusal = "";
  /** @type {"unused" | "vacant" | "first" | "tray"} */
  #claim = "vacant";
  #page = recall("page") || crypto.getRandomValues(new Uint32Array(3)).join("-");
  #last = recall("last");
  /** The picture that the table has. @type {{ coarse: Coarse, at: number, still: boolean } | null} */
  #sent = null;
  #answeredAt = -Infinity;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.video = video;
    remember("page", this.#page);
    addEventListener("pagehide", () => navigator.sendBeacon(this.#address("leave")));
    // Another tab of the same phone may have been the camera meanwhile.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.#last) this.#claim = "vacant";
    });
  }

  /** Whichever page has that job now. @param {"first" | "tray"} job */
  take(job) {
    this.#claim = job;
  }

  /** Sends whatever is due. Call it often while the video is live, and wait for it. */
  async send() {
    const at = performance.now();
    const [status, sent] = [this.status, this.#sent];
    if (status?.number) {
      const now = coarse(this.video);
      const still = sent !== null && !differ(now, sent.coarse);
      const due = !still || at - sent.at > (sent.still ? REFRESH_MS : SETTLE_MS);
      if (due || status.wants_picture) {
        this.#sent = { coarse: now, at, still };
        return this.#post(jpeg(this.video), still);
      }
    }
    if (at - this.#answeredAt > (status ? UNCHANGED_MS : RETRY_MS)) return this.#post(null, false);
  }

  /** @param {BodyInit | null} body @param {boolean} still */
  async #post(body, still) {
    const claim = this.#claim;
    const query = { claim, still: String(still), ...(this.#last && { last: this.#last }) };
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), PATIENCE_MS);
    try {
      const { signal } = waiting;
      const response = await fetch(this.#address("picture", query), {
        method: "POST",
        body,
        signal,
      });
      const answer = await response.json();
      [this.status, this.refusal] = response.ok ? [answer, ""] : [null, answer.detail];
      this.silent = false;
    } catch {
      [this.status, this.refusal, this.silent] = [null, "", true];
    }
    clearTimeout(timer);
    this.#answeredAt = performance.now();
    if (this.status && this.#claim === claim) this.#claim = "unused";
    if (this.status?.number) remember("last", (this.#last = String(this.status.number)));
    else this.#sent = null;
  }

  /** @param {string} route @param {Record<string, string>} [query] */
  #address(route, query) {
    return address(`/api/camera/${route}`, { page: this.#page, ...query });
  }
}
