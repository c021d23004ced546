import type { Addresses } from "./addresses.js";
import type { Connection } from "./connection.js";
import type { Disconnect } from "./disconnect.js";

/** The first pause is anything up to this, so that the clients of a lost node do not all come back at once. */
export const FIRST_PAUSE_MS = 250;
const MAX_DOUBLINGS = 4;

/** One search for a connection. It tries the addresses one after the other, and pauses after each round of them. */
export class Dialler {
  /** There is none during a pause. */
  attempt?: Connection;
  /** How many attempts have been given up for their silence. */
  hangs = 0;
  private pauses = 0;
  private answered = false;
  // Of the present round.
  private failures = 0;
  private retryAfterMs = 0;

  constructor(
    private addresses: Addresses,
    private dueMs: number,
    private readonly dial: (addresses: Addresses) => Connection,
  ) {}

  /** How much longer than usual an attempt may be silent. It grows, so that a slow link gets through. */
  get patience(): number {
    return 2 ** Math.min(Math.floor(this.hangs / this.addresses.count), MAX_DOUBLINGS);
  }

  /** Whether the attempt that has just failed was the last of its round. */
  get isRoundOver(): boolean {
    return this.failures === 0;
  }

  /** Whether there is any sign of a server: one has spoken, or may have been about to. */
  get hasHope(): boolean {
    return this.answered || this.hangs > 0;
  }

  dialIfDue(nowMs: number): void {
    if (nowMs >= this.dueMs) this.attempt ??= this.dial(this.addresses);
  }

  /** Closes the attempt, and plans the next. `hurries` keeps the pauses short. */
  moveOn(cause: Disconnect, hurries: boolean, nowMs: number): void {
    this.answered ||= this.attempt?.hasSpoken ?? false;
    this.attempt?.abandon();
    this.attempt = undefined;
    this.addresses = this.addresses.next();
    this.retryAfterMs = Math.max(this.retryAfterMs, cause.retryAfterMs ?? 0);
    this.dueMs = nowMs;
    if (++this.failures < this.addresses.count) return;
    this.pauses = hurries ? 0 : Math.min(this.pauses + 1, MAX_DOUBLINGS);
    this.dueMs += Math.max(this.retryAfterMs, ((FIRST_PAUSE_MS << this.pauses) * (1 + Math.random())) / 2);
    this.failures = 0;
    this.retryAfterMs = 0;
  }
}
