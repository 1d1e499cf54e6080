// The last look at the table, and where its file goes.

import { capital } from "../../format.js";
import { h } from "../../dom.js";
import { button, panel } from "../../panels/parts.js";
import { boardSize, field, good, note, warning } from "../fields.js";
import { waitingFiles } from "../importing.js";
import { boardPicture } from "../pictures.js";
import { Surface } from "../surface.js";
import { words } from "../text.js";

/** @import { Guide } from "../guide.js" */

const { play: say } = words;

/** @param {Guide} guide */
export function playStep(guide) {
  const surface = new Surface(guide.draw);
  return () => {
    const { rules, board, terrain, drawn, models, camera, name, file, evening } = guide.draft;
    const known = camera?.lens && evening !== "continue" ? guide.draft.remembered : [];
    const unplaced = evening ? 0 : models.filter(({ id, at }) => !at && !known.includes(id)).length;
    const away = terrain.filter(({ on_board }) => !on_board).map(({ sketch }) => sketch.name);
    const rename = (/** @type {string} */ name) => guide.send("board", { name: name || null });
    return {
      stage: boardPicture(guide, surface, {}, { plain: true }),
      hint: say.hint,
      side: [
        panel(
          say.title,
          "ready",
          h(
            "p",
            null,
            say.summary(
              capital(guide.draft.rulebook?.stock ?? rules),
              boardSize(board),
              terrain.length + drawn.length,
              models.length,
            ),
          ),
          camera?.lens ? good(say.watched) : camera ? warning(say.unfound) : good(say.unwatched),
          waitingFiles(guide.draft).map(warning),
          !models.length && warning(say.noModels),
          unplaced > 0 && warning(say[camera?.lens ? "unplaced" : "toDeploy"](unplaced)),
          !camera?.lens && away.length > 0 && warning(say.away(away.join(", "))),
          guide.draft.warnings.map((line) => warning(`${capital(line)}.`)),
          known.length > 0 && [
            h("p", null, known.length < models.length ? say.someKnown(known.length) : say.allKnown),
            button(say.asPlaced, () => guide.play({ as_placed: true })),
          ],
          note(say.phones),
        ),
        panel(
          say.keeping,
          "file",
          field(say.name, name, rename, { placeholder: say.unnamed, maxlength: 120 }),
          field(say.file, file.path, (path) => path && guide.send("save", { path })),
          note(say.fileHint),
        ),
      ],
    };
  };
}
