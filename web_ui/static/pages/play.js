// The page to play on: a dashboard on a wide screen, and one section at a time on a phone.

import { stayAwake } from "../awake.js";
import { isBroad } from "../board/facing.js";
import { h, render } from "../dom.js";
import { follow } from "../feed.js";
import { capital } from "../format.js";
import { linkStatus, turnBanner, waiting } from "../panels/banner.js";
import { cameraPanel, lightsPanel } from "../panels/camera.js";
import { force } from "../panels/forces.js";
import { badge, button, notice, panel } from "../panels/parts.js";
import { preferences } from "../panels/preferences.js";
import { prompts } from "../panels/prompts.js";
import { actions } from "../player/actions.js";
import { latestPanel, logPanel } from "../player/amending.js";
import { Desk } from "../player/desk.js";
import { locating } from "../player/draft.js";
import { Pointing } from "../player/pointing.js";
import { redoButton, refereePanel, screensPanel, undoButton } from "../player/switches.js";
import { tabletop } from "../player/tabletop.js";
import { Sound } from "../sound.js";
import { text } from "../text.js";

const TAB_ICONS = /** @type {const} */ ({
  play: "die",
  forces: "forces",
  log: "log",
  table: "settings",
});

const wide = matchMedia("(min-width: 1000px)");
// One voice in the room is enough: the table's own computer has it.
const sound =
  location.pathname === "/"
    ? new Sound("dashboard", ["refusal", "question", "roll", "speech"])
    : new Sound("player", ["refusal", "question", "roll"]);

/** @type {{ desk: Desk, pointing: Pointing } | null} */
let table = null;

function draw() {
  if (!table) return;
  const { desk, pointing } = table;
  const props = {
    class: isBroad(desk.view) && "broad",
    "data-link": desk.link,
    "aria-busy": desk.busy,
  };

  render(
    document.body,
    wide.matches
      ? h("main.dashboard", props, dashboard(desk, pointing))
      : h("main.phone", props, phone(desk, pointing)),
  );
}

/** @param {Desk} desk @param {Pointing} pointing */
function dashboard(desk, pointing) {
  const { view, link } = desk;
  const open = desk.tab === "table";
  return [
    h(
      "header.top",
      null,
      h("p.game-name", null, view.name, seatMark(view)),
      turnBanner(view),
      h(
        "div.buttons",
        null,
        linkStatus(link),
        pointing.button,
        undoButton(desk),
        redoButton(desk),
        button(text.tabs.table, () => desk.set({ tab: open ? "play" : "table" }), {
          icon: "settings",
          "aria-pressed": open,
        }),
      ),
    ),
    h("div.column.forces", null, forces(desk)),
    tabletop(desk, pointing),
    h("div.senses", null, cameraPanel(view, link), lightsPanel(view)),
    h(
      "div.column.desk",
      { tabindex: 0 },
      notice(desk.notice),
      open ? switches(desk) : [asking(desk), actions(desk), secrets(view), logPanel(desk)],
    ),
  ];
}

/** @param {Desk} desk @param {Pointing} pointing */
function phone(desk, pointing) {
  const { view, link, tab } = desk;
  const inHand = desk.draft || desk.ruler;
  const sections = {
    play: () => [
      !inHand && [asking(desk), (!desk.model || !view.rulings.at(-1)?.ok) && latestPanel(desk)],
      actions(desk),
      secrets(view),
    ],
    forces: () => forces(desk),
    log: () => [view.can_redo && redoButton(desk), logPanel(desk)],
    table: () => [switches(desk), cameraPanel(view, link), lightsPanel(view)],
  };
  const asks = Number(Boolean(view.asked)) + view.questions.length + view.chores.length;

  return [
    h("header.top", null, link === "live" ? [turnBanner(view), seatMark(view)] : linkStatus(link)),
    tab === "play" && tabletop(desk, pointing),
    h("div.column", { key: tab, tabindex: 0 }, notice(desk.notice), sections[tab]()),
    h(
      "nav.tabs",
      { "aria-label": text.tabs.name },
      Object.entries(TAB_ICONS).map(([name, icon]) => {
        const each = /** @type {keyof typeof TAB_ICONS} */ (name);
        const count = each === "play" && asks > 0 && h("span.pill", null, asks);
        return button([text.tabs[each], count], () => desk.set({ tab: each }), {
          icon,
          "aria-current": each === tab,
        });
      }),
      pointing.button,
      undoButton(desk),
    ),
  ];
}

/** @param {LiveView} view */
function seatMark(view) {
  const { side } = view.seat;
  return side && h("span.seat", null, badge(view, side), text.play.seat(capital(side)));
}

/** One's own side comes first. @param {Desk} desk */
function forces(desk) {
  const { view } = desk;
  const own = (/** @type {{ id: string }} */ { id }) => Number(id === view.seat.side);
  const sides = [...view.sides].sort((one, other) => own(other) - own(one));
  return sides.map(({ id }) => force(view, id, (model) => desk.select(model.id)));
}

/** @param {Desk} desk */
function asking(desk) {
  const { view } = desk;
  return prompts(view, view.seat.may_act ? desk.send : undefined, (model) =>
    desk.take(locating(view, model)),
  );
}

/** @param {Desk} desk */
function switches(desk) {
  return [
    refereePanel(desk),
    preferences(desk.view, sound, () => desk.follow(desk.view, desk.link)),
    screensPanel(desk.view),
  ];
}

/** @param {View} view */
function secrets({ secrets }) {
  return (
    secrets.length > 0 &&
    panel(
      text.play.secrets,
      "secrets",
      secrets.map((secret) => h("p", null, secret)),
    )
  );
}

wide.addEventListener("change", draw);
addEventListener("pagehide", () => table?.desk.leave());
addEventListener("keydown", ({ key }) => key === "Escape" && table?.desk.back());

/** @param {LiveView | null} view @param {Link} link */
function show(view, link) {
  sound.hear(view, link);
  if (!view) {
    table = null;
    return render(document.body, waiting(text.link[link]));
  }
  if (table?.desk.view.game !== view.game) {
    const desk = new Desk(view, draw);
    table = { desk, pointing: new Pointing(desk) };
  }
  table.desk.follow(view, link);
}

if (location.pathname === "/") stayAwake();
follow(show, { offers: "true" });
