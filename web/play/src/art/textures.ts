import { hashNoise } from "./noise.js";
import { box, offscreenContext } from "./shapes.js";

/** The side of the square that repeats, in metres. */
const SIDE = 8;

/** Courses of stones, as light and shade to lay over any colour. */
function courses(scale: number, columns: number, rows: number, round: number, joint: string): CanvasPattern | string {
  const pixels = Math.ceil(SIDE * scale);
  const ctx = offscreenContext(pixels, pixels);
  const [width, height, gap] = [SIDE / columns, SIDE / rows, 0.03];
  ctx.scale(pixels / SIDE, pixels / SIDE);
  box(ctx, joint, 0, 0, SIDE, SIDE);
  for (let row = 0; row < rows; row++) {
    for (let column = -1; column < columns; column++) {
      const x = (column + (row % 2) / 2) * width + gap;
      const stone = [x, row * height + gap, width - 2 * gap, height - 2 * gap, round] as const;
      const tone = hashNoise((column + columns) % columns, row, rows) - 0.5;
      ctx.globalCompositeOperation = "destination-out";
      box(ctx, "#000", ...stone);
      ctx.globalCompositeOperation = "source-over";
      box(ctx, tone > 0 ? `rgb(255 250 235 / ${tone * 0.24})` : `rgb(50 35 50 / ${-tone * 0.14})`, ...stone);
    }
  }
  const pattern = ctx.createPattern(ctx.canvas, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(SIDE / pixels));
  return pattern ?? "transparent";
}

/** The textures for a scale, in pixels per metre. */
export const texturesAt = (scale: number) => ({
  scale,
  cobbles: courses(scale, 12, 16, 0.2, "#4a382820"),
  flags: courses(scale, 6, 8, 0.14, "#33261e20"),
  bricks: courses(scale, 9, 20, 0.06, "#1c1a2c3c"),
  planks: courses(scale, 2, 18, 0.03, "#3a1e0c55"),
  shingles: courses(scale, 14, 18, 0.12, "#38101433"),
});

export type Textures = ReturnType<typeof texturesAt>;
