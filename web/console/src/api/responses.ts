// The admin routes' responses, as far as the console reads them. docs/reference/routes.md explains each key.

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A 64-bit integer, which is text if a number cannot hold it. */
export type Long = number | string;

export interface Timing {
  sum_ms: number;
  counts: number[];
}

export interface NodeStats {
  address: string;
  status: "starting" | "up" | "draining";
  game: { name: string; version: number };
  admin_url: string;
  started_ms: number;
  time_ms: number;
  zones: number;
  load: number;
  players_connected: number;
  cpu_ms: number;
  heap_bytes: number;
  counters: Record<string, number>;
  timings: Record<"tick" | "latency" | "round_trip", Timing>;
  moves: ZoneMove[];
}

export interface ZoneMove extends Cell {
  time_ms: number;
  world: string;
  load: number;
  from: string;
  to: string;
  reason: "load" | "count" | "neighbours" | "drain";
}

export interface Nodes {
  answered_by: string;
  silent: string[];
  bounds_ms: number[];
  nodes: NodeStats[];
}

export interface Worlds {
  zone_size: number;
  view_radius: number;
  worlds: { world: string; players: number }[];
}

export interface Ground {
  tile_size: number;
  min_x: number;
  min_y: number;
  width: number;
  height: number;
  runs: number[];
  /** A 3D level as seen from above, as the data URL of a PNG. */
  picture?: string;
}

export interface Cell {
  column: number;
  row: number;
}

export interface Zone extends Cell {
  node: string;
  players: number;
  npcs: number;
  load: number | null;
  stalled: boolean;
}

export interface Zones {
  more: boolean;
  zones: Zone[];
}

export interface EntitySummary {
  id: string;
  player: boolean;
  name: string;
  kind: string;
  x: number;
  y: number;
  z: number;
  vx: number;
  vy: number;
  yaw: number;
  /** Only a solid entity has one. */
  box?: { x0: number; y0: number; x1: number; y1: number; open: boolean };
}

export interface Entities {
  total: number;
  entities: EntitySummary[];
}

export interface CharacterName {
  id: string;
  name: string;
}

export interface Entity extends EntitySummary, Cell {
  world: string;
  max_speed: number;
  view_radius: number;
  rides: { rider: string; carrier: string; seat: string; driving: boolean }[];
  state: Json;
  visibility: { exclusive: boolean; players: string[] };
  timers: { type: string; due_ms: number }[];
}

export interface EntityWithNames extends Entity {
  characters: CharacterName[];
}

export interface Character {
  id: string;
  name: string;
  created_ms: number;
  account: string;
  ban: string | null;
  status: "online" | "lingering" | "offline" | "unknown";
}

export interface Characters {
  more: boolean;
  players: Character[];
}

/** One of a client's commands. */
export interface ClientCommand {
  number: number;
  time_ms: number;
  type: string;
  content: Json;
  verdict: "pending" | "accepted" | "refused" | "void";
  refusal: string | null;
  reason: string | null;
}

export interface Lists {
  local: Cell[];
  remote: string[];
  global: string[];
  groups: { kind: string; name: string }[];
}

export interface Connection {
  node: string;
  address: string;
  since_ms: number;
  ping_ms: number;
  offset_ms: number;
  commands: ClientCommand[];
}

export interface Player extends Character {
  entity: Entity | null;
  lists: Lists | null;
  connection: Connection | null;
  characters: CharacterName[];
}

export interface Step {
  from: string | null;
  to: string | null;
  name: string;
  count: Long;
  item: Long | null;
}

export interface Ledger {
  holder: string;
  stacks: Record<string, Long>;
  items: { id: Long; type: string }[];
  transactions: { id: Long; time: string; reason: string; steps: Step[] }[];
  more: boolean;
  characters: CharacterName[];
}

export interface GameData {
  world_states: { kind: string; state: Json }[];
  record_types: string[];
}

export interface RecordPage {
  total: number;
  next: string;
  rows: {
    key: string;
    owner: string | null;
    score: string;
    rank: number;
    data: Json;
    stacks: Record<string, number>;
    items: number;
  }[];
  characters: CharacterName[];
}

export interface Bans {
  more: boolean;
  bans: { account: string; reason: string; time_ms: number; characters: CharacterName[] }[];
}

export interface Deletions {
  more: boolean;
  deletions: { character: string; account: string; time_ms: number; source: string; reason: string }[];
}

export interface Field {
  name: string;
  type: string;
  repeated: boolean;
  values: string[];
}

export interface Command {
  name: string;
  fields: Field[];
}

export interface Outcome {
  key: string;
  command: string;
  body: Json;
  time_ms: number;
  source: string;
  accepted: boolean;
  reason: string | null;
  reply: Json;
  repeated?: boolean;
}

export interface Commands {
  commands: Command[];
  recent: Outcome[];
}
