// A building is drawn within the tiles that it blocks, so it never hides anyone and is painted with the ground.
import type { Area } from "../geometry.js";
import { hashNoise, pick } from "./noise.js";
import { at, box, fill, glow, line, oval, polygon, ring, SHADOW, TURN, type Context2D } from "./shapes.js";
import type { Textures } from "./textures.js";

export interface Stone {
  readonly face: string;
  readonly rim: string;
  readonly top: string;
}

export const GRANITE: Stone = { face: "#787b90", rim: "#d3d3dc", top: "#a9abba" };
export const LIMESTONE: Stone = { face: "#a39b8b", rim: "#f5f0e1", top: "#dcd6c4" };

const TIMBER = "#6d4a36";

export function wall(ctx: Context2D, textures: Textures, plan: Path2D, stone: Stone, height: number): void {
  at(ctx, height * 0.45, height * 0.35, () => fill(ctx, plan, SHADOW));
  fill(ctx, plan, stone.face, textures.bricks);
  at(ctx, 0, 0, () => {
    ctx.clip(plan);
    ctx.translate(0, -height);
    fill(ctx, plan, stone.rim);
    ctx.clip(plan);
    ctx.translate(0, -0.14);
    fill(ctx, plan, stone.top, textures.flags);
  });
}

function pane(ctx: Context2D, x: number, y: number, seed: number): void {
  box(ctx, TIMBER, x - 0.42, y - 0.47, 0.84, 0.94, 0.08);
  box(ctx, seed > 0.4 ? "#ffdf94" : "#9cc9dc", x - 0.32, y - 0.37, 0.64, 0.74, 0.04);
  line(ctx, TIMBER, 0.06, [x, y - 0.4, x, y + 0.4, x, y, x - 0.35, y, x + 0.35, y]);
  box(ctx, "#4f8a48", x - 0.5, y + 0.42, 1, 0.22, 0.1);
  for (const dx of [-0.3, 0, 0.3]) oval(ctx, seed > 0.6 ? "#ff8fa3" : "#fff2b8", x + dx, y + 0.44, 0.09);
}

/** A hipped roof over a timbered front. The roof's colours are its lit and its shaded slope. */
export function house(ctx: Context2D, textures: Textures, plot: Area, [lit, shaded]: readonly [string, string]): void {
  const [w, h] = [plot.right - plot.left, plot.bottom - plot.top];
  const roll = (salt: number) => hashNoise(plot.left, plot.top, salt);
  const eaves = h - Math.min(2.5, h * 0.45);
  at(ctx, plot.left, plot.top, () => {
    polygon(ctx, SHADOW, [w, 0.3, w + 1.3, 1.4, w + 1.3, h + 0.7, 0.9, h + 0.7, 0, h]);
    box(ctx, pick(["#f6e9cd", "#f3dfc0", "#ece6d6"], roll(1)), 0, eaves, w, h - eaves);
    box(ctx, "#9b958f", 0, h - 0.4, w, 0.4);
    const bays = Math.max(2, Math.round(w / 2));
    const door = Math.floor(roll(2) * bays);
    for (let bay = 0; bay <= bays; bay++) box(ctx, TIMBER, (bay * (w - 0.18)) / bays, eaves, 0.18, h - eaves - 0.4);
    for (let bay = 0; bay < bays; bay++) {
      const x = ((bay + 0.5) * w) / bays;
      if (bay !== door) pane(ctx, x, h - 1.35, roll(bay + 5));
      else {
        box(ctx, TIMBER, x - 0.6, h - 1.8, 1.2, 1.8, [0.6, 0.6, 0, 0]);
        box(ctx, pick(["#3f7d8c", "#9a6238", "#5d8a56"], roll(3)), x - 0.48, h - 1.68, 0.96, 1.68, [0.5, 0.5, 0, 0]);
        oval(ctx, "#ffd27a", x + 0.28, h - 0.8, 0.07);
      }
    }
    box(ctx, "#2a1a2a38", 0, eaves, w, 0.5);

    const [left, right, top, bottom] = [-0.3, w + 0.3, -0.3, eaves + 0.1];
    const [ridge, hip] = [eaves * 0.3, Math.min(w * 0.36, eaves * 0.5)];
    box(ctx, lit, left, top, right - left, bottom - top, 0.1);
    polygon(ctx, "#fff3d440", [left, top, right, top, w - hip, ridge, hip, ridge]);
    polygon(ctx, "#fff3d424", [left, top, hip, ridge, left, bottom]);
    polygon(ctx, shaded, [right, top, w - hip, ridge, right, bottom]);
    box(ctx, textures.shingles, left, top, right - left, bottom - top);
    line(ctx, shaded, 0.16, [left, bottom, right, bottom]);
    line(ctx, shaded, 0.13, [left, bottom, hip, ridge, w - hip, ridge, right, bottom]);
    const chimney = hip + roll(4) * (w - 2 * hip - 0.8);
    box(ctx, SHADOW, chimney + 0.3, ridge + 0.5, 0.85, 0.9);
    box(ctx, "#8e8a92", chimney, ridge - 0.1, 0.8, 1.3, 0.05);
    box(ctx, "#cbc7c6", chimney - 0.08, ridge - 0.4, 0.96, 0.55, 0.08);
    box(ctx, "#3a3440", chimney + 0.14, ridge - 0.27, 0.52, 0.26, 0.05);
  });
}

/** A round tower, with a pointed roof if that has colours, or else with battlements. */
export function tower(ctx: Context2D, textures: Textures, radius: number, roof?: readonly [string, string]): void {
  const [deck, depth] = [-radius * 0.27, radius * 0.76];
  const round = ctx.createLinearGradient(-radius, 0, radius, 0);
  round.addColorStop(0, "#9a9db0");
  round.addColorStop(1, "#5c5f76");
  oval(ctx, SHADOW, 0.9, 0.6, radius);
  for (const paint of [round, textures.bricks]) oval(ctx, paint, 0, 0, radius);
  for (const x of [-0.45, 0, 0.45])
    box(ctx, "#2b2c40", x * radius - 0.12, radius * (0.68 - (x * x) / 2), 0.24, 0.8, 0.12);
  if (roof) {
    oval(ctx, roof[0], 0, deck, radius + 0.15, depth);
    ctx.beginPath();
    ctx.moveTo(0, -radius * 0.7);
    ctx.ellipse(0, deck, radius + 0.15, depth, 0, -0.9, 1.2);
    ctx.fillStyle = roof[1];
    ctx.fill();
    oval(ctx, textures.shingles, 0, deck, radius + 0.15, depth);
    oval(ctx, "#ffd27a", 0, -radius * 0.7, 0.25);
    return;
  }
  oval(ctx, GRANITE.rim, 0, deck, radius, depth);
  oval(ctx, GRANITE.face, 0, deck, radius - 0.7, depth - 0.6);
  for (const paint of ["#b08a60", textures.planks]) oval(ctx, paint, 0, deck + 0.25, radius - 0.85, depth - 0.85);
  for (let merlon = 0; merlon < 14; merlon++) {
    const [x, y] = [Math.cos((merlon * TURN) / 14) * (radius - 0.4), Math.sin((merlon * TURN) / 14) * (depth - 0.3)];
    box(ctx, "#8b8ea2", x - 0.42, deck + y - 0.4, 0.84, 0.7, 0.08);
    box(ctx, "#e6e6ec", x - 0.42, deck + y - 0.75, 0.84, 0.55, 0.08);
  }
  line(ctx, SHADOW, 0.14, [0, deck + 0.4, 1.4, deck + 1.2]);
  line(ctx, TIMBER, 0.14, [0, deck + 0.4, 0, deck - 2.4]);
  polygon(ctx, "#e2574c", [0.07, deck - 2.4, 1.9, deck - 2.2, 1.4, deck - 1.8, 1.9, deck - 1.3, 0.07, deck - 1.3]);
}

export function fountain(ctx: Context2D, radius: number): void {
  ring(ctx, "#c9805c55", 0.9, 0, 0, radius + 1.6);
  ring(ctx, "#5f82b455", 0.3, 0, 0, radius + 2.6);
  oval(ctx, SHADOW, 0.4, 0.4, radius);
  oval(ctx, LIMESTONE.face, 0, 0, radius);
  oval(ctx, LIMESTONE.rim, 0, -0.35, radius, radius - 0.35);
  oval(ctx, LIMESTONE.face, 0, -0.35, radius - 0.6, radius - 0.9);
  oval(ctx, "#58bfd2", 0, -0.18, radius - 0.65, radius - 1.1);
  for (const share of [0.42, 0.58, 0.72]) ring(ctx, "#ffffff44", 0.08, 0, 0, radius * share, radius * share * 0.8);
  oval(ctx, "#2f8fb066", 0.3, 0.3, 1.3, 0.9);
  box(ctx, LIMESTONE.face, -0.4, -1.2, 0.8, 1.5, 0.3);
  oval(ctx, LIMESTONE.top, 0, -1.1, 1.4, 0.85);
  oval(ctx, "#8fdde6", 0, -1.2, 1.1, 0.58);
  line(ctx, "#f2feff", 0.22, [0, -1.2, 0, -2.3]);
  for (const x of [-0.6, -0.3, 0.3, 0.6]) oval(ctx, "#f2feff", x, -2.4 + x * x * 1.6, 0.13);
}

export function torch(ctx: Context2D, x: number, y: number): void {
  glow(ctx, "#ffa53d", "55", x, y + 0.5, 3.4);
  line(ctx, "#2a1e1c", 0.14, [x, y + 0.4, x, y]);
  oval(ctx, "#ff8a2a", x, y - 0.2, 0.18, 0.28);
  oval(ctx, "#fff0b0", x, y - 0.13, 0.09, 0.15);
}

/** Tiles that the rules have blocked or opened. */
export function gate(ctx: Context2D, { left, top, right, bottom }: Area, isShut: boolean): void {
  box(ctx, "#1a1c2833", left, top, right - left, bottom - top);
  if (!isShut) return;
  const bars = Math.min(64, Math.ceil((right - left) / 0.4));
  for (let bar = 0; bar < bars; bar++) {
    const x = left + ((bar + 0.5) * (right - left)) / bars;
    line(ctx, "#8b93a6", 0.1, [x, top - 0.3, x, bottom - 0.1], "#252836");
  }
  for (const y of [top, bottom - 0.4]) line(ctx, "#8a5a36", 0.16, [left + 0.1, y, right - 0.1, y], "#252836");
}
