// Writes the pages' types from the Python models. With --check, fails if they are out of date.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const FILE = "web_ui/static/types.d.ts";
const HEADING =
  "// What the server sends. Made by `npm run types` from web_ui/schema.py: do not edit.";

const schema = JSON.parse(execFileSync("uv", ["run", "python", "-m", "web_ui.schema"]));
// The generator writes only the types that its root refers to, so the root refers to them all.
const all = Object.keys(schema.$defs).map((name) => [name, { $ref: `#/$defs/${name}` }]);
const module = await compile({ ...schema, properties: Object.fromEntries(all) }, "Root", {
  bannerComment: HEADING,
  maxItems: -1,
  unknownAny: false,
  style: { printWidth: 100 },
});
const types = module
  .replace(/^export interface Root {[^}]*}\n/m, "")
  // Without comments, the file changes only when a key does, and not with a docstring.
  .replaceAll(/^ *\/\*\*[^]*?\*\/\n/gm, "")
  // With no `export`, every script sees the types without importing them.
  .replaceAll(/^export /gm, "");

if (!process.argv.includes("--check")) writeFileSync(FILE, types);
else if (readFileSync(FILE, "utf8") !== types) {
  console.error(`${FILE} is out of date. Run \`npm run types\`.`);
  process.exitCode = 1;
}
