// What the server sends of a campaign: see table/campaign/view.py and web_ui/routes/campaign.py.

interface CampaignList {
  campaigns: { key: string; name: string; games?: number; bands?: string[]; trouble?: string }[];
  current: string | null;
  host: boolean;
}

interface Order {
  label: string;
  hint: string;
  do: string;
  keys: Record<string, unknown>;
  refused: string | null;
}

interface KnownSpell {
  id: string;
  name: string;
  needs: number;
  told: string;
}

interface Member {
  id: string;
  name: string;
  profile: string;
  resting: boolean;
  stats: Record<string, string>;
  notes: string[];
  can_rename: boolean;
  choices: Order[];
}

interface Band {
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
  members: Member[];
  spells: KnownSpell[];
  vault: { name: string; told: string; choices: Order[] }[];
  recruits: Order[];
  levels: Order[];
  choices: Order[];
}

interface PlayedGame {
  told: string;
  showings: { band: string; name: string; treasure: number; earnings: [string, number][] }[];
  tasks: { band: string; what: string; face: number | null; told: string }[];
}

interface CampaignView {
  name: string;
  revision: number;
  can_undo: boolean;
  options: string[];
  gold: number;
  schools: { id: string; picks: number; spells: KnownSpell[] }[];
  bands: Band[];
  games: PlayedGame[];
  after_game: boolean;
  table: [string, string][];
  sides: Record<string, string> | null;
  won_by: string | null;
  host: boolean;
  battles: { turn: string; over: boolean; live: boolean; game: string | null }[];
  playing: boolean;
  table_file: string | null;
  battlefields: { id: string; name: string; own: boolean; about?: string }[];
}
