import { clamp } from "../geometry/vec3.js";

/** The timing of a message with a duration. One that arrives late plays faster, to end on every screen at once. */
export class Playback {
  /** The world time at which it began for its sender. */
  readonly startMs: number;
  /** When this client could begin to show it. */
  readonly shownMs: number;
  readonly endMs: number;

  /** @internal */
  constructor(startMs: number, shownMs: number, endMs: number) {
    this.startMs = startMs;
    this.shownMs = shownMs;
    this.endMs = endMs;
  }

  /** How many times faster than usual it plays. Infinite if it was over before it could be shown. */
  get speed(): number {
    return this.endMs <= this.shownMs ? Infinity : (this.endMs - this.startMs) / (this.endMs - this.shownMs);
  }

  /** How much of it to show at a world time, from 0 to 1. */
  progressAt(worldMs: number): number {
    return this.endMs <= this.shownMs ? 1 : clamp((worldMs - this.shownMs) / (this.endMs - this.shownMs), 0, 1);
  }
}
