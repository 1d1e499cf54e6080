// The page that makes a phone the table's camera. It shows its picture, and whether that will do.

import { h, render } from "../dom.js";
import { icon } from "../icons.js";
import { button, toggle } from "../panels/parts.js";
import { stayAwake } from "../wake_lock.js";
import { Capture } from "./capture.js";
import { Sender } from "./sender.js";
import { words } from "./text.js";

const SHORT_SIDE = 1080;
const TICK_MS = 100;

const part = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));
const video = /** @type {HTMLVideoElement} */ (part("video"));
const capture = new Capture(video, draw);
const sender = new Sender(video);
let awake = true;

function draw() {
  const status = capture.live ? sender.status : null;
  const { text, good, advice } = verdict();
  document.documentElement.dataset.theme = "dark";
  part("main").dataset.good = String(good);
  render(part(".overlay"), status && outline(status));
  render(
    part(".report"),
    h(
      "p.quiet",
      null,
      job(status),
      capture.live && ` · ${words.page.size(video.videoWidth, video.videoHeight)}`,
    ),
    h("p.verdict", { role: "status" }, good !== null && icon(good ? "check" : "alert"), text),
    [...advice, ...(capture.live ? tips(good) : [])].map((line) => h("p", null, line)),
    controls(status),
  );
}

/** @param {CameraStatus | null} status */
function job(status) {
  if (status?.watches_tray) return words.page.tray;
  return status?.place ? words.page.camera(status.place) : words.page.unused;
}

/** @returns {Omit<Framing, "outline">} */
function verdict() {
  if (!capture.live) {
    const waiting = capture.state === "starting" || capture.state === "running";
    return { text: words.capture[capture.state], good: waiting ? null : false, advice: [] };
  }
  if (sender.silent)
    return { text: words.page.silent, good: false, advice: [words.page.silentAdvice] };
  if (sender.refusal) return { text: sender.refusal, good: false, advice: [] };
  return sender.status?.framing ?? { text: words.page.connecting, good: null, advice: [] };
}

/** @param {boolean | null} good */
function tips(good) {
  const { videoWidth, videoHeight } = video;
  return [
    !awake && words.page["wakeLock" in navigator ? "tap" : "sleeps"],
    Math.min(videoWidth, videoHeight) < SHORT_SIDE &&
      !sender.status?.watches_tray &&
      words.page.coarse,
    !good && sender.status?.place && videoHeight > videoWidth && words.page.upright,
  ].filter(Boolean);
}

/** @param {CameraStatus} status */
function outline({ framing: { outline: corners }, watches_tray }) {
  const label = watches_tray ? words.page.floor : words.page.board;
  const { videoWidth: width, videoHeight: height } = video;
  const points = corners.map(([x, y]) => `${x * width},${y * height}`).join(" ");
  return (
    corners.length > 0 &&
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
      h("polygon.edging", { points }),
      h("polygon", { points }),
    )
  );
}

/** @param {CameraStatus | null} status */
function controls(status) {
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const onchange = (event) => capture.open({ lens: event.currentTarget.value });
  const after = (/** @type {HTMLSelectElement} */ select) => {
    if (select.value !== capture.lens) select.value = capture.lens;
  };
  const first = status?.watches_tray ? "watchBoard" : status?.place ? "beFirst" : "takeOver";
  return h(
    "div.controls",
    { key: "controls" },
    capture.state === "denied" &&
      button(words.page.again, () => capture.open(), { class: "primary" }),
    status?.may_be_first && button(words.page[first], () => sender.take("first")),
    status?.may_watch_tray && button(words.page.watchTray, () => sender.take("tray")),
    capture.lenses.some(({ deviceId }) => deviceId !== capture.lens) &&
      h(
        "select.button",
        { "aria-label": words.page.lens, onchange, after },
        capture.lenses.map(({ deviceId, label }) => h("option", { value: deviceId }, label)),
      ),
    capture.canBeSharper &&
      toggle(words.page.sharper, capture.sharper, (sharper) => capture.open({ sharper })),
  );
}

let busy = false;
async function tick() {
  if (busy) return;
  busy = true;
  try {
    await capture.keepRunning();
    if (capture.live) await sender.send();
  } finally {
    busy = false;
    draw();
  }
}

setInterval(tick, TICK_MS);
const ticker = new Worker("/static/camera/ticker.js");
ticker.onmessage = () => document.hidden && tick();
ticker.postMessage(TICK_MS);
stayAwake((held) => (awake = held));
capture.open();
