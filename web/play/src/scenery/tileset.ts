// What the tiles of saltmere-tiles.png stand for, by their numbers in the map, and their colours on this page.

/** The first and the last of some tiles. */
export type Span = readonly [number, number];

export const within = (tile: number, [first, last]: Span): boolean => tile >= first && tile <= last;

/** Tiles that run from one colour to another. Each is painted over those before it. */
export interface Ramp {
  readonly span: Span;
  readonly colours: readonly string[];
}

const ramp = (first: number, ...colours: string[]): Ramp => ({ span: [first, first + colours.length - 1], colours });

export const DEPTHS = ramp(2, "#62c6d0", "#54b7cb", "#48a6c3", "#3e95b9", "#3583ad", "#2d719f", "#276191");
export const GRASS = ramp(11, "#abcb6b", "#9fc565", "#90bc60", "#84b35c", "#78aa59", "#6ba056", "#5e9553", "#528a50");
export const ROCK = ramp(19, "#63637a", "#717086", "#828092", "#94919f", "#a6a2ab", "#b8b3b6", "#cac4c1");
export const SNOW = ramp(26, "#b3c1dc", "#bfcbe3", "#ccd6ea", "#d9e1f0", "#e6ecf7", "#f3f6fc", "#ffffff");
export const MOOR = ramp(33, "#b5bd78", "#a0b06c", "#8ca463");

export const WATER: Span = [2, 9];
export const SHORE: Span = [2, 10];
export const MOUNTAIN: Span = [19, 32];
export const SHALLOWS = "#93dcd9";
export const SAND = "#eedca8";

export const LAWN = 13;
export const ROAD = 36;
export const PAVING: Span = [37, 38];
export const SQUARE = 38;
export const RUIN_FLOOR = 42;
export const PLANKS = 43;
export const FIELDS: Span = [52, 61];
export const FLOWERS: Span = [64, 66];

/** Each has two tiles, from the first of the fields on: the colours of the soil, the stalks and the heads. */
export const CROPS = [
  ["#d2ae58", "#b08a34", "#f7dc7a"],
  ["#93ac52", "#5f8c3c", "#c2dc70"],
  ["#a07a54", "#7c5c3c", "#86b858"],
  ["#8d84a0", "#5f7f58", "#bfa0ec"],
  ["#c8a04c", "#a67c2c", "#f0c85c"],
] as const;

export const POOL = 2;
export const RAMPART = 39;
export const TOWER_FLOOR = 40;
export const RUIN_WALL = 41;
export const ROOFS: Span = [44, 51];
export const LAMP = 52;

/** Each has two tiles, from the first of the roofs on: the colours of the lit and the shaded slope. */
export const ROOF_COLOURS = [
  ["#d9694a", "#a8472f"],
  ["#c65548", "#963832"],
  ["#df914f", "#b0642f"],
  ["#5f82b4", "#3f5c8a"],
] as const;

/** A tree has three by three tiles, and each species follows the last. */
export const FIRST_TREE = 67;
