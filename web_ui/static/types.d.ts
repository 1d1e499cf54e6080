// What the server sends. Made by `npm run types` from web_ui/schema.py: do not edit.

type JsonValue = any;

/**
 * One d20 that is rolled after a game, for a fallen member or a treasure.
 */
interface AfterGameRoll {
  band: string;
  member: string | null;
  what: string;
  face: number | null;
  told: string;
}
/**
 * The board's corners on the projector's screen, or advice if they cannot be found.
 */
interface Alignment {
  corners: [number, number][] | null;
  advice: string | null;
}
/**
 * A marker fixed flat on the table.
 */
interface Anchor {
  marker: number;
  size: number;
  at: [number, number];
  angle: number;
}
/**
 * Step 3: the anchors. There is no fit until there is a picture.
 */
interface AnchorsStepView {
  fit: BoardFit | null;
}
/**
 * How well the camera has found the board, as lines to draw over its picture.
 */
interface BoardFit {
  corners: [number, number][] | null;
  anchors: SeenMarker[];
  missing: number[];
  anchored: boolean;
  lines: [number, number][][];
  faults: {
    [k: string]: number;
  };
  advice: string[];
}
/**
 * A printed marker that the camera sees.
 */
interface SeenMarker {
  id: number;
  outline: [number, number][];
}
/**
 * The roll that the table is waiting for.
 */
interface AskedRoll {
  text: string;
  dice: WantedDie[];
  can_cancel: boolean;
}
/**
 * One die of the roll that the table is waiting for.
 */
interface WantedDie {
  sides: number;
  why: string;
  side: string | null;
  model: string | null;
  hidden: boolean;
  from_zero: boolean;
  face: number | null;
}
/**
 * What one warband took from a game.
 */
interface BandResult {
  band: string;
  name: string;
  treasure: number;
  earnings: [string, number][];
}
/**
 * A warband, with whom it can hire and what its levels can buy.
 */
interface BandView {
  id: string;
  name: string;
  school: string;
  gold: number;
  experience: number;
  level: number;
  levels_due: number;
  next_level: number;
  played: number;
  won: number;
  has_wizard: boolean;
  fallen: string[];
  members: MemberView[];
  spells: SpellView[];
  vault: PossessionView[];
  recruits: OrderChoice[];
  levels: OrderChoice[];
  choices: OrderChoice[];
}
/**
 * A member of a warband, with the orders that can be given about it.
 */
interface MemberView {
  id: string;
  name: string;
  profile: string;
  resting: boolean;
  stats: {
    [k: string]: string;
  };
  notes: string[];
  can_rename: boolean;
  choices: OrderChoice[];
}
/**
 * A button on the page: the order that it sends, and why that is refused now, if it is.
 */
interface OrderChoice {
  label: string;
  hint: string;
  do: string;
  keys: {
    [k: string]: JsonValue;
  };
  refused: string | null;
}
/**
 * A spell, with the roll that it needs and what it does.
 */
interface SpellView {
  id: string;
  name: string;
  needs: number;
  told: string;
}
/**
 * Something in a warband's vault, with what can be done with it.
 */
interface PossessionView {
  name: string;
  told: string;
  choices: OrderChoice[];
}
/**
 * The pixels across a miniature's base of this size.
 */
interface BasePixels {
  pixels: number;
  needed: number;
  base: number;
}
/**
 * A saved game that was played from the campaign's table file.
 */
interface BattleSummary {
  turn: string;
  over: boolean;
  live: boolean;
  game: string | null;
}
/**
 * Where the next game can be played: a stock scenario, or the players' `own` table file.
 */
interface Battlefield {
  id: string;
  name: string;
  own: boolean;
  about: string;
}
/**
 * A key of a step that the player has yet to fill in, by tapping or typing.
 */
interface Blank {
  key: string;
  kind: "model" | "models" | "terrain" | "cell" | "point" | "number" | "length" | "pick" | "text";
  prompt: string;
  options: Option[];
  cells: [number, number];
  least: number | null;
  most: number | null;
}
interface Option {
  label: string;
  value: JsonValue;
}
/**
 * A table file's `[board]`: its size, and its grid if it has one.
 */
interface BoardEntry {
  size: [number, number];
  cell: number | null;
  unit: "in" | "mm";
  picture: string | null;
}
/**
 * Step 1: the board, the camera and the game.
 */
interface BoardStepView {
  games: RulesChoice[];
  game: RulesSummary;
  scenario: string | null;
  scenarios: ScenarioChoice[];
  spots: ScenarioSpot[];
  sharpness: BasePixels | null;
}
/**
 * A game that can be picked.
 */
interface RulesChoice {
  id: string;
  about: string;
}
/**
 * What the picked game allows, and its usual board.
 */
interface RulesSummary {
  size: [number, number];
  grid_optional: boolean;
  terrain: boolean;
  options: RuleSwitch[];
}
/**
 * One of a game's options that is either on or off.
 */
interface RuleSwitch {
  key: string;
  about: string;
  on: boolean;
}
/**
 * A scenario that can be picked, and whether it brings terrain and rules of its own.
 */
interface ScenarioChoice {
  id: string;
  name: string;
  about: string;
  terrain: boolean;
  rules: boolean;
}
/**
 * A place that the scenario names, such as where a treasure lies.
 */
interface ScenarioSpot {
  id: string;
  name: string;
  at: [number, number];
}
/**
 * A webcam that is plugged in.
 */
interface CameraChoice {
  source: string;
  name: string;
}
/**
 * What the camera is doing, and any advice on its picture.
 */
interface CameraView {
  state: "none" | "searching" | "watching" | "hand" | "paused" | "ended" | "trouble";
  text: string;
  advice: string[];
}
/**
 * The campaigns on this computer, the latest first.
 */
interface CampaignList {
  campaigns: CampaignSummary[];
  current: string | null;
  host: boolean;
}
/**
 * One campaign in the list. One that cannot be read has only a name and its `trouble`.
 */
interface CampaignSummary {
  key: string;
  name: string;
  games: number;
  bands: string[];
  trouble: string | null;
}
/**
 * A campaign as one visitor sees it.
 */
interface CampaignPage {
  name: string;
  revision: number;
  can_undo: boolean;
  options: string[];
  gold: number;
  schools: SchoolView[];
  bands: BandView[];
  games: PlayedGameView[];
  after_game: boolean;
  table: [string, string][];
  sides: {
    [k: string]: string;
  } | null;
  won_by: string | null;
  host: boolean;
  battles: BattleSummary[];
  playing: boolean;
  table_file: string | null;
  battlefields: Battlefield[];
}
/**
 * A school of magic, and how many of its spells a new wizard picks.
 */
interface SchoolView {
  id: string;
  picks: number;
  spells: SpellView[];
}
/**
 * A game that has been counted, and the rolls that followed it.
 */
interface PlayedGameView {
  told: string;
  winner: string | null;
  showings: BandResult[];
  tasks: AfterGameRoll[];
}
interface Chance {
  model: string;
  outcome: string;
  chance: number;
  fraction: string;
}
/**
 * Something to do by hand, so that the table is as the rules say.
 */
interface Chore {
  key: string;
  text: string;
  model: string | null;
  stands: [number, number] | null;
  belongs: [number, number] | null;
  can_overrule: boolean;
}
/**
 * Whether a light, port or die is working, in words for a player.
 */
interface DeviceStatus {
  name: string;
  kind: "lights" | "dice" | "hub" | "die";
  ok: boolean;
  text: string;
  battery: number | null;
  signal: number | null;
}
/**
 * Step 6: the dice tray, smart dice and lights.
 */
interface DevicesStepView {
  tray: [number, number][] | null;
  die_pixels: PixelCount | null;
  ports: PortChoice[];
  devices: DraftDevice[];
  bluetooth: boolean;
  owners: DieOwner[];
  trial: TrialView | null;
}
/**
 * How many pixels wide a thing is in the camera's picture, and how many it needs.
 */
interface PixelCount {
  pixels: number;
  needed: number;
}
/**
 * A serial port of this computer.
 */
interface PortChoice {
  port: string;
  name: string;
}
/**
 * A light or a port for dice that the draft has.
 */
interface DraftDevice {
  kind: "dice" | "hub" | "adalight" | "ddp";
  where: string;
  leds: number;
}
/**
 * The side that a smart die rolls for.
 */
interface DieOwner {
  die: string;
  side: string | null;
}
/**
 * The devices that are being tried, and their latest throws.
 */
interface TrialView {
  devices: DeviceStatus[];
  throws: Throw[];
}
/**
 * A smart die that has come to rest, with the side that it rolls for.
 */
interface Throw {
  die: string;
  sides: number;
  value: number;
  side: string | null;
}
/**
 * The board, with the margin that its picture shows around it.
 */
interface DraftBoard {
  size: [number, number];
  cell: number | null;
  unit: "in" | "mm";
  picture: string | null;
  margin: number;
}
/**
 * The camera that is in use, and where its lens is once it has found the board.
 */
interface DraftCamera {
  source: string;
  live: boolean;
  size: [number, number] | null;
  turns: number;
  ended: boolean;
  height: number | null;
  lens: [number, number, number] | null;
}
/**
 * Where the draft is saved, or will be.
 */
interface DraftFile {
  path: string;
  exists: boolean;
  unsaved: boolean;
  can_undo: boolean;
}
/**
 * A model, with its place if it has one.
 */
interface DraftModel {
  id: string;
  name: string | null;
  side: string;
  base: number | [number, number];
  height: number;
  angle: number;
  cells: [number, number];
  profile: string | null;
  stats: {
    [k: string]: number | number[];
  };
  at: [number, number] | null;
  z: number;
  tab: boolean;
  portrait: string | null;
}
/**
 * What every step shows of the table that is being set up.
 */
interface DraftOverview {
  file: DraftFile;
  evening: ("continue" | "rematch" | "start") | null;
  name: string | null;
  rules: string;
  board: DraftBoard;
  camera: DraftCamera | null;
  cameras: CameraChoice[];
  camera_trouble: string | null;
  sides: SideView[];
  terrain: DraftPiece[];
  drawn: TerrainView[];
  models: DraftModel[];
}
/**
 * A side, and the colour in which it is drawn.
 */
interface SideView {
  id: string;
  colour: string;
}
/**
 * A piece of terrain, with the height of what it stands on.
 */
interface DraftPiece {
  sketch: Sketch;
  floor: number;
  on_board: boolean;
}
/**
 * A piece as the page draws it: all its points are on the board.
 */
interface Sketch {
  id: string | null;
  name: string;
  kind: string;
  height: number;
  at: [number, number];
  angle: number;
  outline: [number, number][];
  pathways: Pathway[];
  openings: Opening[];
  traits: string[];
  tag: number | null;
  door: ("closed" | "open") | null;
  drawn: boolean;
}
/**
 * A ladder, stair or passage that joins places on a piece of terrain.
 */
interface Pathway {
  id: string;
  ends: [number, number][];
}
/**
 * A window or gap in a piece of terrain, which models can see through.
 */
interface Opening {
  at: [number, number];
  width: number;
}
/**
 * A piece of terrain where it stands, with all its points in the board's frame.
 */
interface TerrainView {
  id: string;
  name: string;
  kind: string;
  traits: string[];
  at: [number, number];
  angle: number;
  outline: [number, number][];
  height: number;
  pathways: {
    [k: string]: [number, number][];
  };
  openings: [number, number][];
  door: ("closed" | "open") | null;
  drawn: boolean;
}
/**
 * What a referee would point at while giving a ruling.
 */
interface Drawing {
  route: [number, number][];
  area: [number, number][][];
  line: [[number, number], [number, number]] | null;
  verdict: string | null;
  culprits: string[];
  struck: string[];
  hurt: string[];
  fallen: string[];
}
/**
 * A force that can be picked: the game's own, or one that was saved.
 */
interface ForceChoice {
  id: string;
  name: string;
  saved: boolean;
}
/**
 * Everything that one screen shows of a game at one moment.
 */
interface GameView {
  name: string;
  rules: string;
  board: BoardEntry;
  sides: SideView[];
  turn: Turn;
  models: ModelView[];
  terrain: TerrainView[];
  objectives: Objective[];
  game: string;
  number: number;
  viewer: string | null;
  rulings: LoggedRuling[];
  drawing: Drawing;
  glows: Glow[];
  offers: Offer[];
  secrets: string[];
  asked: AskedRoll | null;
  questions: Question[];
  chores: Chore[];
  can_undo: boolean;
  can_redo: boolean;
  advisory: boolean;
  camera: CameraView;
  devices: DeviceStatus[];
  leds: [number, number, string][];
  troubles: string[];
}
/**
 * Where the game stands.
 */
interface Turn {
  text: string;
  deploying: boolean;
  round: number;
  side: string | null;
  models: string[];
  shows_reach: boolean;
  over: boolean;
  winner: string | null;
  campaign: boolean;
}
/**
 * A model as screens show it, with every key of its `look` ruling, such as `stats`.
 */
interface ModelView {
  z: number;
  meters: Meter[];
  notes: string[];
  id: string;
  name: string;
  side: string;
  alive: boolean;
  on_table: boolean;
  at: [number, number] | null;
  angle: number;
  base: number | [number, number];
  height: number;
  cells: [number, number];
  portrait: boolean;
  [k: string]: any;
}
/**
 * A number on a model's card that is spent or lost: health, mana, steps.
 */
interface Meter {
  name: string;
  value: number;
  most: number | null;
  length: boolean;
}
/**
 * A spot that the game is played for, such as a treasure. The camera does not follow it.
 */
interface Objective {
  id: string;
  name: string;
  at: [number, number];
  side: string | null;
}
/**
 * A ruling that has its place in the journal.
 */
interface LoggedRuling {
  do: string;
  ok: boolean;
  text: string;
  refused?: string | null;
  waived?: string[];
  upshots?: {
    [k: string]: string;
  };
  rolls?: Roll[];
  drawing?: Drawing;
  step?: {
    [k: string]: any;
  } | null;
  due?: boolean;
  waiting?: boolean;
  amends?: number | null;
  number: number;
  time: number;
  [k: string]: any;
}
interface Roll {
  sides: number;
  why: string;
  side: string | null;
  model: string | null;
  hidden: boolean;
  from_zero: boolean;
  face: number;
}
/**
 * An area of the board to light, and what that light means.
 */
interface Glow {
  meaning: "zone" | "reach" | "area" | "active" | "warning" | "chore" | "hit" | "fall";
  outlines: [number, number][][];
  side: string | null;
}
/**
 * Something that a player may do now.
 */
interface Offer {
  label: string;
  step: {
    [k: string]: any;
  };
  blanks: Blank[];
  side: string | null;
  hint: string;
  kind: "play" | "tool" | "correction";
  group: string;
}
/**
 * Something that the table asks. The step `answer` takes its key and an option's index.
 */
interface Question {
  key: string;
  text: string;
  options: string[];
  side: string | null;
  at: [number, number] | null;
  close_up: boolean;
}
/**
 * The guide's first page, shown while no table is open.
 */
interface HomeView {
  games: UnfinishedGame[];
  tables: TableSummary[];
  trouble: string | null;
}
/**
 * A saved game that can be continued.
 */
interface UnfinishedGame {
  path: string;
  name: string;
  turn: string;
  played: string;
  table: string | null;
}
/**
 * A table file that can be played on again.
 */
interface TableSummary {
  path: string;
  name: string;
  rules: string;
  board: BoardEntry;
  models: number;
}
/**
 * Step 2: where the anchors go.
 */
interface MarkersStepView {
  plan: Anchor[];
}
/**
 * Step 5: forces and profiles, and the model whose miniature the camera is waiting for.
 */
interface ModelsStepView {
  forces: ForceChoice[];
  library_trouble: string | null;
  profiles: ProfileChoice[];
  awaited: string | null;
}
/**
 * A kind of model that can be added.
 */
interface ProfileChoice {
  id: string;
  name: string;
  base: number | [number, number];
  height: number;
}
interface Odds {
  text: string;
  refused: string | null;
  struck: string[];
  chances: Chance[];
  drawing: Drawing;
}
/**
 * A step's odds, or a model's reach and sight, for the player who asked.
 */
interface Preview {
  odds: Odds | null;
  reach: [number, number][][];
  sight: {
    [k: string]: [number, number][][];
  };
}
/**
 * What a visitor's link entitles them to.
 */
interface Seat {
  may_act: boolean;
  side: string | null;
  host: boolean;
}
/**
 * A marker on the board, and whether a new piece may take it.
 */
interface SeenTag {
  id: number;
  outline: [number, number][];
  free: boolean;
}
/**
 * Step 4: the tags in sight, and the library's pieces.
 */
interface TerrainStepView {
  games: RulesChoice[];
  game: RulesSummary;
  scenario: string | null;
  scenarios: ScenarioChoice[];
  spots: ScenarioSpot[];
  tags: SeenTag[];
  library: DraftPiece[];
  library_trouble: string | null;
}
/**
 * A game's view, with what this visitor's link allows.
 */
interface VisitorView {
  name: string;
  rules: string;
  board: BoardEntry;
  sides: SideView[];
  turn: Turn;
  models: ModelView[];
  terrain: TerrainView[];
  objectives: Objective[];
  game: string;
  number: number;
  viewer: string | null;
  rulings: LoggedRuling[];
  drawing: Drawing;
  glows: Glow[];
  offers: Offer[];
  secrets: string[];
  asked: AskedRoll | null;
  questions: Question[];
  chores: Chore[];
  can_undo: boolean;
  can_redo: boolean;
  advisory: boolean;
  camera: CameraView;
  devices: DeviceStatus[];
  leds: [number, number, string][];
  troubles: string[];
  seat: Seat;
  picture_shared: boolean;
}
