// The few shapes that all the art is made of. Light comes from the top left.

export type Pen = CanvasRenderingContext2D;
export type Paint = string | CanvasPattern | CanvasGradient;

export const TURN = 2 * Math.PI;
export const SHADOW = "#14263c42";

export function penOf(canvas: HTMLCanvasElement, isOpaque = false): Pen {
  const pen = canvas.getContext("2d", { alpha: !isOpaque });
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/** A pen on a new canvas, which is not in the document. */
export function sheet(width: number, height: number, isOpaque = false): Pen {
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(width);
  canvas.height = Math.ceil(height);
  const pen = penOf(canvas, isOpaque);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}

function finish(pen: Pen, paint: Paint, ink?: string): void {
  if (ink) {
    pen.strokeStyle = ink;
    pen.lineWidth = 0.11;
    pen.stroke();
  }
  pen.fillStyle = paint;
  pen.fill();
}

function trace(pen: Pen, points: readonly number[]): void {
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at] ?? 0, points[at + 1] ?? 0);
}

export function oval(pen: Pen, paint: Paint, x: number, y: number, rx: number, ry = rx, ink?: string): void {
  pen.beginPath();
  pen.ellipse(x, y, rx, ry, 0, 0, TURN);
  finish(pen, paint, ink);
}

export function ring(pen: Pen, paint: Paint, width: number, x: number, y: number, rx: number, ry = rx): void {
  pen.beginPath();
  pen.ellipse(x, y, rx, ry, 0, 0, TURN);
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.stroke();
}

export function box(pen: Pen, paint: Paint, x: number, y: number, w: number, h: number, round: number | number[] = 0) {
  pen.beginPath();
  pen.roundRect(x, y, w, h, round);
  finish(pen, paint);
}

/** The points are x, y, x, y and so on. With ink, the shape gets an outline. */
export function polygon(pen: Pen, paint: Paint, points: readonly number[], ink?: string): void {
  trace(pen, points);
  pen.closePath();
  finish(pen, paint, ink);
}

export function line(pen: Pen, paint: Paint, width: number, points: readonly number[], ink?: string): void {
  if (ink) line(pen, ink, width + 0.11, points);
  trace(pen, points);
  pen.strokeStyle = paint;
  pen.lineWidth = width;
  pen.stroke();
}

export function fill(pen: Pen, path: Path2D, ...paints: Paint[]): void {
  for (const paint of paints) {
    pen.fillStyle = paint;
    pen.fill(path);
  }
}

/** A soft light. The colour has six hexadecimal digits, and the strength two. */
export function glow(pen: Pen, colour: string, strength: string, x: number, y: number, radius: number): void {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, colour + strength);
  light.addColorStop(1, `${colour}00`);
  oval(pen, light, x, y, radius);
}

/** Draws with the origin at a place, and then puts the pen back as it was. */
export function at(pen: Pen, x: number, y: number, draw: () => void): void {
  pen.save();
  pen.translate(x, y);
  draw();
  pen.restore();
}
