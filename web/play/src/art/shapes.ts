// The few shapes that all the art is made of. Light comes from the top left.

export type Context2D = CanvasRenderingContext2D;
export type Paint = string | CanvasPattern | CanvasGradient;

export const TURN = 2 * Math.PI;
export const SHADOW = "#14263c42";

export function contextOf(canvas: HTMLCanvasElement, isOpaque = false): Context2D {
  const ctx = canvas.getContext("2d", { alpha: !isOpaque });
  if (!ctx) throw new Error("this browser cannot draw on a canvas");
  return ctx;
}

/** The context of a new offscreen canvas. */
export function offscreenContext(width: number, height: number, isOpaque = false): Context2D {
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(width);
  canvas.height = Math.ceil(height);
  const ctx = contextOf(canvas, isOpaque);
  ctx.lineCap = ctx.lineJoin = "round";
  return ctx;
}

function finish(ctx: Context2D, paint: Paint, ink?: string): void {
  if (ink) {
    ctx.strokeStyle = ink;
    ctx.lineWidth = 0.11;
    ctx.stroke();
  }
  ctx.fillStyle = paint;
  ctx.fill();
}

function trace(ctx: Context2D, points: readonly number[]): void {
  ctx.beginPath();
  for (let at = 0; at < points.length; at += 2) ctx.lineTo(points[at] ?? 0, points[at + 1] ?? 0);
}

export function oval(ctx: Context2D, paint: Paint, x: number, y: number, rx: number, ry = rx, ink?: string): void {
  ctx.beginPath();
  ctx.ellipse(x, y, rx, ry, 0, 0, TURN);
  finish(ctx, paint, ink);
}

export function ring(ctx: Context2D, paint: Paint, width: number, x: number, y: number, rx: number, ry = rx): void {
  ctx.beginPath();
  ctx.ellipse(x, y, rx, ry, 0, 0, TURN);
  ctx.strokeStyle = paint;
  ctx.lineWidth = width;
  ctx.stroke();
}

export function box(
  ctx: Context2D,
  paint: Paint,
  x: number,
  y: number,
  w: number,
  h: number,
  round: number | number[] = 0,
) {
  ctx.beginPath();
  ctx.roundRect(x, y, w, h, round);
  finish(ctx, paint);
}

/** The points are x, y, x, y and so on. `ink` is the colour of an outline. */
export function polygon(ctx: Context2D, paint: Paint, points: readonly number[], ink?: string): void {
  trace(ctx, points);
  ctx.closePath();
  finish(ctx, paint, ink);
}

export function line(ctx: Context2D, paint: Paint, width: number, points: readonly number[], ink?: string): void {
  if (ink) line(ctx, ink, width + 0.11, points);
  trace(ctx, points);
  ctx.strokeStyle = paint;
  ctx.lineWidth = width;
  ctx.stroke();
}

export function fill(ctx: Context2D, path: Path2D, ...paints: Paint[]): void {
  for (const paint of paints) {
    ctx.fillStyle = paint;
    ctx.fill(path);
  }
}

/** A soft light. The colour has six hexadecimal digits, and the strength two. */
export function glow(ctx: Context2D, colour: string, strength: string, x: number, y: number, radius: number): void {
  const light = ctx.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, colour + strength);
  light.addColorStop(1, `${colour}00`);
  oval(ctx, light, x, y, radius);
}

/** Draws with the origin at a point, and then restores the context. */
export function at(ctx: Context2D, x: number, y: number, draw: () => void): void {
  ctx.save();
  ctx.translate(x, y);
  draw();
  ctx.restore();
}
