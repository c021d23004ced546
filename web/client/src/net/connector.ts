import type { Addresses } from "./addresses.js";
import type { Connection } from "./connection.js";
import type { Disconnect } from "./disconnect.js";

/** The first backoff is random up to this, so that the clients of a lost node do not all reconnect at once. */
export const FIRST_BACKOFF_MS = 250;
const MAX_DOUBLINGS = 4;

/** One search for a connection. It tries the addresses in turn, with an exponential backoff after each round. */
export class Connector {
  /** The connection being tried. There is none during a backoff. */
  attempt?: Connection;
  /** How many attempts have timed out. */
  timeouts = 0;
  private pauses = 0;
  private answered = false;
  // These two cover the current round.
  private failures = 0;
  private retryAfterMs = 0;

  constructor(
    private addresses: Addresses,
    private dueMs: number,
    private readonly connect: (addresses: Addresses) => Connection,
  ) {}

  /** The factor on an attempt's timeout. It grows with each round of timeouts, so that a slow link gets through. */
  get timeoutFactor(): number {
    return 2 ** Math.min(Math.floor(this.timeouts / this.addresses.count), MAX_DOUBLINGS);
  }

  /** Whether the attempt that has just failed was the last of its round. */
  get isRoundOver(): boolean {
    return this.failures === 0;
  }

  /** Whether a server may be there: one has answered, or an attempt has timed out instead of being refused. */
  get mayHaveServer(): boolean {
    return this.answered || this.timeouts > 0;
  }

  connectIfDue(nowMs: number): void {
    if (nowMs >= this.dueMs) this.attempt ??= this.connect(this.addresses);
  }

  /** Closes the failed attempt and schedules the next. `skipsBackoff` keeps the pauses at their minimum. */
  failAttempt(cause: Disconnect, skipsBackoff: boolean, nowMs: number): void {
    this.answered ||= this.attempt?.hasReceived ?? false;
    this.attempt?.abandon();
    this.attempt = undefined;
    this.addresses = this.addresses.next();
    this.retryAfterMs = Math.max(this.retryAfterMs, cause.retryAfterMs ?? 0);
    this.dueMs = nowMs;
    if (++this.failures < this.addresses.count) return;
    this.pauses = skipsBackoff ? 0 : Math.min(this.pauses + 1, MAX_DOUBLINGS);
    this.dueMs += Math.max(this.retryAfterMs, ((FIRST_BACKOFF_MS << this.pauses) * (1 + Math.random())) / 2);
    this.failures = 0;
    this.retryAfterMs = 0;
  }
}
