// What the server sends: see table/game/views/view.py. Lengths are millimetres.

type Point = [number, number];
type Outline = Point[];
type Step = { do: string; [key: string]: any };

interface Meter {
  name: string;
  value: number;
  most: number | null;
  length: boolean;
}

interface Model {
  id: string;
  name: string;
  side: string;
  alive: boolean;
  on_table: boolean;
  at: Point | null;
  z: number;
  angle: number;
  base: number | Point;
  height: number;
  cells: Point;
  portrait: boolean;
  meters: Meter[];
  notes: string[];
  stats?: Record<string, unknown>;
}

interface Terrain {
  id: string;
  name: string;
  kind: string;
  traits: string[];
  at: Point;
  outline: Outline;
  height: number;
  pathways: Record<string, Outline>;
  openings: Point[];
  door?: "closed" | "open" | null;
  drawn?: boolean;
}

interface Drawing {
  route: Point[];
  area: Outline[];
  line: [Point, Point] | null;
  verdict: string | null;
  culprits: string[];
  struck: string[];
  hurt: string[];
  fallen: string[];
}

interface Die {
  sides: number;
  why: string;
  side: string | null;
  face: number | null;
  from_zero?: boolean;
}

interface Ruling {
  number: number;
  do: string;
  ok: boolean;
  text: string;
  refused?: string;
  waiting?: boolean;
  due?: boolean;
  waived?: string[];
  rolls?: Die[];
  upshots?: Record<string, string>;
  step?: Step;
}

interface Choice {
  label: string;
  value: unknown;
}

interface Blank {
  key: string;
  kind: "model" | "models" | "terrain" | "cell" | "point" | "number" | "length" | "pick" | "text";
  prompt: string;
  options: Choice[];
  cells: Point;
  least: number | null;
  most: number | null;
}

interface Offer {
  label: string;
  step: Step;
  blanks: Blank[];
  side: string | null;
  hint: string;
  kind: "play" | "tool" | "correction";
  group?: string;
}

interface Asked {
  text: string;
  dice: Die[];
  can_cancel: boolean;
}

interface Question {
  key: string;
  text: string;
  options: string[];
  side: string | null;
  at: Point | null;
  close_up: boolean;
}

interface Chore {
  key: string;
  text: string;
  model: string | null;
  stands: Point | null;
  belongs: Point | null;
  can_overrule: boolean;
}

interface Glow {
  meaning: string;
  outlines: Outline[];
  side: string | null;
}

interface Turn {
  text: string;
  deploying: boolean;
  round: number;
  side: string | null;
  models: string[];
  shows_reach?: boolean;
  over: boolean;
  winner: string | null;
  campaign: boolean;
}

interface View {
  game: string;
  number: number;
  name: string;
  board: { size: Point; cell: number | null; unit: "in" | "mm"; picture?: string | null };
  /** Where the board's picture is, if not at this table. */
  background?: string | null;
  sides: { id: string; colour: string }[];
  viewer: string | null;
  turn: Turn;
  models: Model[];
  terrain: Terrain[];
  rulings: Ruling[];
  drawing: Drawing;
  glows: Glow[];
  objectives: { id: string; name: string; at: Point; side: string | null }[];
  offers: Offer[];
  secrets: string[];
  asked: Asked | null;
  questions: Question[];
  chores: Chore[];
  can_undo: boolean;
  can_redo: boolean;
  advisory: boolean;
  camera: { state: string; text: string; advice: string[] };
  devices: {
    name: string;
    ok: boolean;
    text: string;
    battery: number | null;
    signal: number | null;
  }[];
  leds: [number, number, string][];
  troubles: string[];
  /** Degrees clockwise by which this screen turns the board. The page sets it. */
  facing?: number;
}

interface LiveView extends View {
  seat: { may_act: boolean; side: string | null; host: boolean };
  picture_shared: boolean;
}

interface Odds {
  text: string;
  refused: string | null;
  struck: string[];
  drawing: Drawing;
  chances: { model: string; outcome: string; chance: number; fraction: string }[];
}

interface Preview {
  odds: Odds | null;
  reach: Outline[];
  sight: Record<string, Outline[]>;
}

// What the pages share.

/** The state of the line to the table. */
type Link = "connecting" | "live" | "stale" | "uninvited";

/** An element as `h` describes it. */
interface Tag {
  name: string;
  props: Record<string, any>;
  children: (Tag | string)[];
}

type Content = Tag | string | number | false | null | undefined | Content[];
