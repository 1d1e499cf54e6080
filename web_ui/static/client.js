// Requests to the table.

import { text } from "./text.js";

const token = new URLSearchParams(location.search).get("token");
const TRIES = 3;
const RETRY_MS = 700;
const PATIENCE_MS = 20_000;

/** A path on the table, with this page's token. @param {string} path @param {Record<string, string>} [query] */
export function address(path, query = {}) {
  const search = String(new URLSearchParams({ ...query, ...(token && { token }) }));
  return search ? `${path}?${search}` : path;
}

/** The table's own words for what went wrong. */
export class Trouble extends Error {}

/** No answer came, so the request may or may not have been carried out. */
class Silence extends Trouble {}

/**
 * @param {string} method @param {string} path @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function request(method, path, body, headers = {}) {
  let response, answer;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    response = await fetch(address(path), { method, headers, signal, body: JSON.stringify(body) });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Silence(text.link.silent);
  }
  if (!response.ok) throw new Trouble(answer.detail);
  return answer;
}

/**
 * Plays a step once, however often it has to be sent.
 * @param {Step} step
 * @param {number} seen The number of the view that it was tapped on.
 * @returns {Promise<LoggedRuling>}
 */
export async function act(step, seen) {
  // crypto.randomUUID needs HTTPS, which a home network lacks.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const headers = { "Idempotency-Key": key, "Seen-Number": String(seen) };
  for (let left = TRIES - 1; ; left--) {
    try {
      return await request("POST", "/api/actions", step, headers);
    } catch (error) {
      if (!(error instanceof Silence && left)) throw error;
      await pause(RETRY_MS);
    }
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
