import type { Sketch } from "../api/answers.js";
import type { Point } from "./area.js";

const MAX_GLIDE_MS = 3000;

/** Anything faster was a teleport. */
const MAX_METRES_PER_MS = 0.04;

/** Entities as they are drawn: each glides from where it was to where the newest answer has it. */
export class Crowd {
  private members: { sketch: Sketch; from: Point }[] = [];
  private sinceMs = -Infinity;
  private glideMs = 1;

  replace(sketches: Sketch[], nowMs: number): void {
    const drawn = new Map(this.at(nowMs).map((sketch) => [sketch.id, sketch]));
    this.glideMs = Math.min(MAX_GLIDE_MS, Math.max(1, nowMs - this.sinceMs));
    this.sinceMs = nowMs;
    const reach = MAX_METRES_PER_MS * Math.max(1000, this.glideMs);
    this.members = sketches.map((sketch) => {
      const from = drawn.get(sketch.id) ?? sketch;
      return { sketch, from: Math.hypot(from.x - sketch.x, from.y - sketch.y) > reach ? sketch : from };
    });
  }

  isMoving(nowMs: number): boolean {
    const moves = ({ sketch, from }: (typeof this.members)[number]) => sketch.x !== from.x || sketch.y !== from.y;
    return nowMs < this.sinceMs + this.glideMs && this.members.some(moves);
  }

  at(nowMs: number): Sketch[] {
    const left = Math.max(0, 1 - (nowMs - this.sinceMs) / this.glideMs);
    return this.members.map(({ sketch, from }) => ({
      ...sketch,
      x: sketch.x + (from.x - sketch.x) * left,
      y: sketch.y + (from.y - sketch.y) * left,
    }));
  }
}
