// The dashboard.

import { board } from "../board/board.js";
import { act, Trouble } from "../client.js";
import { h, render } from "../dom.js";
import { follow } from "../feed.js";
import { linkStatus, turnBanner, waiting } from "../panels/banner.js";
import { cameraPanel, lightsPanel } from "../panels/camera.js";
import { force } from "../panels/forces.js";
import { rulingList } from "../panels/log.js";
import { button, panel } from "../panels/parts.js";
import { prompts } from "../panels/prompts.js";
import { text } from "../text.js";

let notice = "";
let draw = () => {};

/** @param {LiveView} view @param {Link} link */
function dashboard(view, link) {
  /** @param {Step[]} steps */
  async function send(...steps) {
    notice = "";
    try {
      for (const step of steps) await act(step, view.number);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      notice = error.message;
    }
    draw();
  }
  return h(
    "main.dashboard",
    { "data-link": link, class: view.board.size[0] > 1.25 * view.board.size[1] && "broad" },
    h(
      "header.top",
      null,
      h("p.game-name", null, view.name),
      turnBanner(view),
      h(
        "div.buttons",
        null,
        linkStatus(link),
        button(text.table.undo, () => send({ do: "undo" }), {
          icon: "undo",
          disabled: !view.can_undo,
        }),
        button(text.table.redo, () => send({ do: "redo" }), {
          icon: "redo",
          disabled: !view.can_redo,
        }),
      ),
    ),
    h(
      "div.column.forces",
      { tabindex: 0 },
      view.sides.map(({ id }) => force(view, id)),
    ),
    h("div.stage", null, board(view)),
    h("div.senses", null, cameraPanel(view, link), lightsPanel(view)),
    h(
      "div.column.desk",
      { tabindex: 0 },

      prompts(view, send),
      notice && h("p.notice", { role: "alert" }, notice),
      panel(text.log.title, "log", rulingList(view, view.rulings)),
    ),
  );
}

follow((view, link) => {
  draw = () => render(document.body, view ? dashboard(view, link) : waiting(text.link[link]));
  draw();
});
