// What the guide's server sends: see table/setup/guide. Lengths are millimetres.

type StepName = "board" | "print" | "anchors" | "terrain" | "models" | "devices" | "play";

interface Home {
  games: { path: string; name: string; turn: string; played: string; table: string | null }[];
  tables: { path: string; name: string; rules: string; board: View["board"]; models: number }[];
  trouble: string | null;
}

/** A piece of terrain, with all its points on the board. */
interface Sketch {
  id: string | null;
  name: string;
  kind: string;
  height: number;
  at: Point;
  angle: number;
  outline: Outline;
  pathways: { id: string; ends: Outline }[];
  openings: { at: Point; width: number }[];
  traits: string[];
  tag: number | null;
  door?: "closed" | "open" | null;
  drawn?: boolean;
}

interface Piece {
  sketch: Sketch;
  floor: number;
  on_board: boolean;
}

interface Recruit {
  id: string;
  name: string | null;
  side: string;
  base: number | Point;
  height: number;
  angle: number;
  cells: Point;
  profile: string | null;
  stats: Record<string, number>;
  at: Point | null;
  z: number;
  tab: boolean;
  portrait: string | null;
}

interface Fit {
  corners: Outline | null;
  anchors: { id: number; outline: Outline }[];
  missing: number[];
  anchored: boolean;
  lines: Outline[];
  faults: { glare?: number; blur?: number; size?: number; height?: number };
  advice: string[];
}

/** The table that is being set up. Each step is sent only its own part of the keys after `models`. */
interface Draft {
  file: { path: string; exists: boolean; unsaved: boolean; can_undo: boolean };
  evening: "continue" | "rematch" | "start" | null;
  name: string | null;
  rules: string;
  board: View["board"] & { margin: number };
  camera: {
    source: string;
    live: boolean;
    size: Point | null;
    turns: number;
    ended: boolean;
    height: number | null;
    lens: [number, number, number] | null;
  } | null;
  camera_trouble: string | null;
  cameras: { source: string; name: string }[];
  sides: View["sides"];
  terrain: Piece[];
  drawn: Terrain[];
  models: Recruit[];

  games: { id: string; about: string }[];
  game: {
    size: Point;
    grid_optional: boolean;
    terrain: boolean;
    options: { key: string; about: string; on: boolean }[];
  };
  scenario: string | null;
  scenarios: { id: string; name: string; about: string; terrain: boolean; rules: boolean }[];
  spots?: { id: string; name: string; at: Point }[];
  sharpness: { base: number; pixels: number; needed: number } | null;

  plan: { marker: number; size: number; at: Point }[];

  fit: Fit | null;

  tags: { id: number; outline: Outline; free: boolean }[];
  library: Piece[];
  library_trouble: string | null;

  forces: { id: string; name: string; saved: boolean }[];
  profiles: { id: string; name: string; base: number | Point; height: number }[];
  awaited: string | null;

  tray: Outline | null;
  die_pixels: { pixels: number; needed: number } | null;
  ports: { port: string; name: string }[];
  devices: { kind: "dice" | "hub" | "adalight" | "ddp"; where: string; leds: number }[];
  bluetooth: boolean;
  owners: { die: string; side: string | null }[];
  trial: {
    devices: View["devices"];
    throws: { die: string; sides: number; value: number }[];
  } | null;
}

/** What a step draws: a picture, a line on what to do on it, and the controls beside it. */
interface Spread {
  stage: Content;
  hint?: Content;
  side: Content;
  /** In place of Back and Next, while something is half done. */
  footer?: Content;
}
