import { hashNoise, pick } from "./noise.js";
import { box, line, oval, polygon, offscreenContext, SHADOW, TURN, type Context2D } from "./shapes.js";

/** From shade to light. */
type Leaves = readonly [string, string, string, string];

const OAK: Leaves = ["#27603f", "#357a45", "#4f9a4e", "#7dbb5e"];

/** In the order of the demo map's tileset. */
const SPECIES: readonly { leaves: Leaves; isPine?: boolean }[] = [
  { leaves: OAK },
  { leaves: ["#35703f", "#4a8f48", "#69ad52", "#9acd68"] },
  { leaves: ["#17463f", "#1f5a4a", "#2f7658", "#4b9468"], isPine: true },
  { leaves: ["#1c5045", "#286852", "#3b8560", "#5ea472"], isPine: true },
  { leaves: ["#9a4527", "#c4622c", "#e58a36", "#f7b556"] },
  { leaves: ["#94702a", "#bf9632", "#e0bb44", "#f5dc72"] },
  { leaves: ["#b9688c", "#dd8aa8", "#f3aec2", "#ffd9e2"] },
];

export interface Tree {
  readonly x: number;
  readonly y: number;
  readonly species: number;
  readonly size: number;
}

/** The box round a tree whose foot is at the origin. */
const FRAME = { left: -2.4, top: -5.2, width: 4.8, height: 5.5 };

function crown(ctx: Context2D, leaves: Leaves, x: number, y: number, radius: number, seed: number): void {
  leaves.forEach((colour, layer) => {
    const spread = radius * (0.62 - layer * 0.1);
    const [cx, cy] = [x - layer * radius * 0.07, y - layer * radius * 0.12];
    const puffs = layer === 3 ? 5 : 9;
    if (layer < 3) oval(ctx, colour, cx, cy, spread);
    for (let puff = 0; puff < puffs; puff++) {
      const angle = ((puff + hashNoise(puff, layer, seed) * 0.7) * TURN) / puffs;
      const size = radius * (0.38 - layer * 0.07) * (0.8 + 0.35 * hashNoise(puff, layer, seed + 9));
      oval(ctx, colour, cx + Math.cos(angle) * spread, cy + Math.sin(angle) * spread * 0.85, size, size * 0.9);
    }
  });
}

function pine(ctx: Context2D, [dark, shaded, lit, bright]: Leaves): void {
  for (let tier = 0; tier < 4; tier++) {
    const [foot, half] = [-0.7 - tier * 0.9, 1.8 - tier * 0.36];
    const tip = foot - 1.75;
    const hem = [-half, foot - 0.15, -half / 2, foot + 0.1, -half / 4, foot - 0.05, 0.1, foot + 0.2];
    polygon(ctx, shaded, [0, tip, ...hem, half / 2, foot, half * 0.7, foot + 0.05, half, foot - 0.15], dark);
    polygon(ctx, lit, [0, tip, ...hem]);
    polygon(ctx, bright, [0, tip, -half, foot - 0.15, -half * 0.62, foot - 0.2]);
  }
}

/** Draws trees from sprites that it renders once. The scale is in pixels per metre. */
export function treePainter(scale: number): (ctx: Context2D, tree: Tree) => void {
  const pictures = SPECIES.map(({ leaves, isPine }, species) => {
    const ctx = offscreenContext(FRAME.width * scale, FRAME.height * scale);
    ctx.scale(scale, scale);
    ctx.translate(-FRAME.left, -FRAME.top);
    polygon(ctx, "#75503a", [-0.45, 0, -0.25, -0.4, -0.25, -1.6, 0.25, -1.6, 0.25, -0.4, 0.45, 0], "#4a3328");
    box(ctx, "#4a332866", 0.02, -1.6, 0.25, 1.6);
    if (isPine) pine(ctx, leaves);
    else crown(ctx, leaves, 0, -2.45, 2, species);
    return ctx.canvas;
  });
  return (ctx, { x, y, species, size }) => {
    const picture = pictures[species];
    if (!picture) return;
    ctx.drawImage(picture, x + FRAME.left * size, y + FRAME.top * size, FRAME.width * size, FRAME.height * size);
  };
}

export function bush(ctx: Context2D, x: number, y: number): void {
  oval(ctx, SHADOW, x + 0.7, y + 0.8, 0.75, 0.45);
  crown(ctx, OAK, x + 0.5, y + 0.4, 0.72 + 0.15 * hashNoise(x, y), x + y);
}

/** What grows on one square metre of meadow: mostly nothing. */
export function meadow(ctx: Context2D, column: number, row: number, isInBloom: boolean): void {
  const roll = hashNoise(column, row, 1);
  const [x, y] = [column + hashNoise(column, row, 2), row + hashNoise(column, row, 3)];
  if (isInBloom || roll < 0.025) {
    const petals = pick(["#fffdf2", "#ffe27a", "#ffb1c4", "#c9b6ff"], hashNoise(column >> 3, row >> 3, 4));
    for (const [dx, dy] of [
      [0, 0],
      [0.35, 0.2],
      [-0.2, 0.35],
    ] as const) {
      line(ctx, "#3f7a42", 0.04, [x + dx, y + dy, x + dx, y + dy + 0.2]);
      oval(ctx, petals, x + dx, y + dy, 0.1);
      oval(ctx, "#eda73b", x + dx, y + dy, 0.04);
    }
  } else if (roll < 0.3) {
    const blades = [x - 0.17, y - 0.2, x - 0.07, y, x, y - 0.3, x + 0.06, y, x + 0.19, y - 0.18];
    line(ctx, roll < 0.2 ? "#2c64383a" : "#eaffb050", 0.06, blades);
  } else if (roll < 0.308) pebble(ctx, x, y, 0.2);
}

export function pebble(ctx: Context2D, x: number, y: number, radius: number): void {
  oval(ctx, "#3a30302e", x + radius * 0.2, y + radius * 0.3, radius * 1.1, radius * 0.7);
  oval(ctx, "#d8d0c0", x, y, radius, radius * 0.68);
}

/** One square metre of a field. */
export function crop(ctx: Context2D, x: number, y: number, stalk: string, head: string): void {
  box(ctx, "#4a2c1830", x, y + 0.62, 1, 0.3);
  for (let plant = 0; plant < 3; plant++) {
    const [foot, lean] = [x + (plant + 0.5) / 3, (hashNoise(x, y, plant) - 0.4) * 0.25];
    line(ctx, stalk, 0.07, [foot, y + 0.75, foot + lean, y + 0.25]);
    oval(ctx, head, foot + lean, y + 0.2 + lean / 2, 0.1, 0.2);
  }
}
