import { chance } from "./chance.js";
import { box, sheet } from "./pen.js";

/** The side of the square that repeats, in metres. */
const SIDE = 8;

/** Courses of stones, as light and shade to lay over any colour. */
function courses(scale: number, columns: number, rows: number, round: number, joint: string): CanvasPattern | string {
  const pixels = Math.ceil(SIDE * scale);
  const pen = sheet(pixels, pixels);
  const [width, height, gap] = [SIDE / columns, SIDE / rows, 0.03];
  pen.scale(pixels / SIDE, pixels / SIDE);
  box(pen, joint, 0, 0, SIDE, SIDE);
  for (let row = 0; row < rows; row++) {
    for (let column = -1; column < columns; column++) {
      const x = (column + (row % 2) / 2) * width + gap;
      const stone = [x, row * height + gap, width - 2 * gap, height - 2 * gap, round] as const;
      const tone = chance((column + columns) % columns, row, rows) - 0.5;
      pen.globalCompositeOperation = "destination-out";
      box(pen, "#000", ...stone);
      pen.globalCompositeOperation = "source-over";
      box(pen, tone > 0 ? `rgb(255 250 235 / ${tone * 0.24})` : `rgb(50 35 50 / ${-tone * 0.14})`, ...stone);
    }
  }
  const pattern = pen.createPattern(pen.canvas, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(SIDE / pixels));
  return pattern ?? "transparent";
}

/** For a pen that has so many pixels to the metre. */
export const texturesAt = (scale: number) => ({
  scale,
  cobbles: courses(scale, 12, 16, 0.2, "#4a382820"),
  flags: courses(scale, 6, 8, 0.14, "#33261e20"),
  bricks: courses(scale, 9, 20, 0.06, "#1c1a2c3c"),
  planks: courses(scale, 2, 18, 0.03, "#3a1e0c55"),
  shingles: courses(scale, 14, 18, 0.12, "#38101433"),
});

export type Textures = ReturnType<typeof texturesAt>;
