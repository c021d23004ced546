/** Longer than a hidden tab goes without running, since the server sends something at least every 1.3 s. */
const FREEZE_MS = 2_000;
/** What a freeze counts for as time awake. Not zero, since a tab without a connection may run only once a minute. */
const FREEZE_AWAKE_MS = 500;

/** One moment, in whole milliseconds since the client was made. */
export interface Moment {
  readonly ms: number;
  /** The same with its fraction. */
  readonly exactMs: number;
  /** Leaves out freezes, in which this end could not have heard the server. */
  readonly awakeMs: number;
  /** How many freezes there have been. */
  readonly freezes: number;
}

/** The client's own monotonic clock. It notices when the program has not run, as in a frozen tab or a closed laptop. */
export class Clock {
  private readonly originMs = performance.now();
  private wallMs = Date.now();
  private last: Moment = { ms: 0, exactMs: 0, awakeMs: 0, freezes: 0 };

  read(): Moment {
    const { last } = this;
    const exactMs = Math.max(last.exactMs, performance.now() - this.originMs);
    const ms = Math.floor(exactMs);
    const wallMs = Date.now();
    // On some systems the monotonic clock stops while the machine sleeps, and only the wall clock shows the gap.
    const froze = Math.max(ms - last.ms, wallMs - this.wallMs) > FREEZE_MS;
    this.wallMs = wallMs;
    const awakeMs = last.awakeMs + (froze ? FREEZE_AWAKE_MS : ms - last.ms);
    return (this.last = { ms, exactMs, awakeMs, freezes: last.freezes + (froze ? 1 : 0) });
  }
}

/** The time of the current frame. It stands still between updates, so a whole frame is drawn at one instant. */
export class FrameClock {
  /** It never goes back. */
  worldMs = -Infinity;
  /** The world time of the frame before. */
  worldBeforeMs = -Infinity;
  /** The client's clock minus world time. */
  timeModifiedMs = 0;
  pingMs = 0;
  private before: Moment;

  constructor(public now: Moment) {
    this.before = now;
  }

  /** Time that world time did not share is left out, or a fast clock would make an honest player too fast. */
  get frameSeconds(): number {
    const worldStepMs = this.worldMs - this.worldBeforeMs;
    return (worldStepMs < this.now.ms - this.before.ms ? worldStepMs : this.now.exactMs - this.before.exactMs) / 1000;
  }

  beginFrame(now: Moment): void {
    this.before = this.now;
    this.worldBeforeMs = this.worldMs;
    this.now = now;
  }

  /** Brings world time up to this frame. When the estimate has moved back, world time waits for it. */
  advanceWorld(): void {
    this.notBefore(this.now.ms - this.timeModifiedMs);
  }

  /** Takes note of a world time that is known to have passed. */
  notBefore(pastWorldMs: number): void {
    this.worldMs = Math.max(this.worldMs, pastWorldMs);
  }
}
