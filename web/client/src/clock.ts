/** A longer gap is a freeze. Even a hidden tab runs more often, since the server sends at least every 1.3 s. */
const FREEZE_MS = 2_000;
/** How much awake time a freeze counts as. Not zero, since a tab without a connection may run only once a minute. */
const FREEZE_AWAKE_MS = 500;
/** If the clock offset grows by up to this much, world time stands still until it is right. Otherwise it steps back. */
const MAX_WAIT_MS = 1_000;

/** One reading of the clock, in milliseconds since the client was created. */
export interface ClockReading {
  readonly ms: number;
  /** `ms` with its fraction. */
  readonly exactMs: number;
  /** `ms` without the freezes, during which the client could not have heard from the server. */
  readonly awakeMs: number;
  /** How many freezes there have been. */
  readonly freezes: number;
}

/** The client's monotonic clock. It detects freezes: times in which the program did not run, as in a closed laptop. */
export class SteadyClock {
  private readonly originMs = performance.now();
  private wallMs = Date.now();
  private last: ClockReading = { ms: 0, exactMs: 0, awakeMs: 0, freezes: 0 };

  read(): ClockReading {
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
  /** It goes back only in {@link setOffset}. */
  worldMs = -Infinity;
  /** The world time of the frame before. */
  worldBeforeMs = -Infinity;
  /** The clock offset: the client's clock minus world time. */
  timeModifiedMs = 0;
  pingMs = 0;
  private before: ClockReading;

  constructor(public now: ClockReading) {
    this.before = now;
  }

  /**
   * The frame's length, but at most the advance of world time. Otherwise a fast clock would make the player too fast.
   */
  get frameSeconds(): number {
    const worldStepMs = this.worldMs - this.worldBeforeMs;
    return (worldStepMs < this.now.ms - this.before.ms ? worldStepMs : this.now.exactMs - this.before.exactMs) / 1000;
  }

  beginFrame(now: ClockReading): void {
    this.before = this.now;
    this.worldBeforeMs = this.worldMs;
    this.now = now;
  }

  /**
   * Takes the server's newest measurements, and returns how far world time has stepped back, which is usually zero.
   *
   * When the client's clock jumps ahead, so does world time, until the server measures the new offset. Waiting for the
   * real time to catch up would freeze the game for as long as the jump. The step stops one round trip short, since the
   * server dates the moves still in flight at their arrival, and the next move must not be earlier.
   */
  setOffset(timeModifiedMs: number, pingMs: number): number {
    const hasJumped = timeModifiedMs - this.timeModifiedMs > MAX_WAIT_MS;
    this.timeModifiedMs = timeModifiedMs;
    this.pingMs = pingMs;
    const stepBackMs = hasJumped ? Math.max(0, this.worldMs - (this.now.ms - timeModifiedMs + pingMs)) : 0;
    this.worldMs -= stepBackMs;
    this.worldBeforeMs -= stepBackMs;
    return stepBackMs;
  }

  /** Brings world time up to this frame. If the offset has grown a little, world time waits for the new estimate. */
  advanceWorld(): void {
    this.notBefore(this.now.ms - this.timeModifiedMs);
  }

  /** Advances world time to a time that is known to have passed. */
  notBefore(pastWorldMs: number): void {
    this.worldMs = Math.max(this.worldMs, pastWorldMs);
  }
}
