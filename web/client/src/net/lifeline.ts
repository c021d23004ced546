import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Credentials } from "../login.js";
import type { Addresses } from "./addresses.js";
import { Connection, type Network, type Received } from "./connection.js";
import { Dialler, FIRST_PAUSE_MS } from "./dialler.js";
import { isResumable, readGoodbye, type Disconnect } from "./disconnect.js";

/** A server pings every second and a quarter at the least. This leaves time to resume before a move is too old. */
const SUSPECT_SILENCE_MS = 2_000;
/** More than a stall that play would outlast. */
const LOST_SILENCE_MS = 5_000;
/** For a client that has nowhere else to turn. */
const FINAL_SILENCE_MS = 30_000;
/** A first connection knows no round trip yet. */
const LOGIN_SILENCE_MS = 5_000;
/** A change of connections that takes longer than this is an interruption. */
const SEAMLESS_MS = 1_000;

/** What the client does with its connections. `apply` and `end` may close the lifeline. */
export interface Owner {
  /** A frame, from a connection's welcome on. */
  apply(from: Connection, received: Received): void;
  /** Commands have no connection until the next entry. */
  suspend(lastHeardMs: number): void;
  end(cause: Disconnect): void;
}

const silence = (ms: number): Disconnect => ({ detail: `the server was silent for ${Math.floor(ms / 1000)} s` });

/**
 * Keeps a client connected. It looks for another connection when the present one is lost, has fallen silent, or is
 * asked to move. A present one serves on until the other has been welcomed, and stays open until that has entered, so
 * the world never finds the player without one. Silence and patience count only time in which the program ran.
 */
export class Lifeline {
  /** The highest that the game has been given. */
  lastNotice = 0n;
  /** As the node that has last welcomed the client lists them, less those that are not safe. */
  otherNodes: readonly string[] = [];
  /** The connection that has entered, and is played on. */
  private serving?: Connection;
  /** The one that served until the attempt was welcomed. It is no longer read. */
  private former?: { connection: Connection; sinceMs: number };
  private dialler?: Dialler;
  /** There is one from the first entry on. */
  private ticket?: Uint8Array;
  private relocating = false;
  private closed = false;
  /** The last reason for being without a connection. */
  private outage?: { cause: Disconnect; sinceMs: number };
  /** What a server has last said to a login, which tells more than an address that does not answer. */
  private refusal?: Disconnect;

  constructor(
    private readonly network: Network,
    private readonly login: Credentials,
    private readonly time: FrameClock,
    private readonly events: Events,
    private readonly owner: Owner,
  ) {}

  /** From the loss of a connection until the avatar is played on another. */
  get isInterrupted(): boolean {
    return this.entered && this.outage !== undefined;
  }

  private get entered(): boolean {
    return this.ticket !== undefined;
  }

  open(addresses: Addresses): void {
    this.search(addresses);
    this.dialler?.dialIfDue(this.time.now.ms);
  }

  /** Hands over the frames that have come, and does what is due. */
  update(): void {
    const { ms, awakeMs } = this.time.now;
    if (this.serving) this.read(this.serving);
    if (this.dialler?.attempt) this.read(this.dialler.attempt);
    if (this.former && !this.outage && awakeMs - this.former.sinceMs > SEAMLESS_MS + this.time.pingMs) {
      this.noteOutage({ detail: "the world is slow to take the new connection" });
    }
    const patienceMs = this.entered ? this.login.resumeForMs : this.login.retryForMs;
    if (this.outage && awakeMs - this.outage.sinceMs >= patienceMs) {
      const { cause } = this.outage;
      const story = `${this.entered ? "not resumed" : "not let in"} within ${patienceMs} ms`;
      this.owner.end({ ...cause, detail: `${story}: ${cause.detail}` });
    }
    this.dialler?.dialIfDue(ms);
  }

  close(logsOut: boolean): void {
    this.closed = true;
    // The world takes a logout only from the connection that it knows, which during a change may be either.
    for (const open of [this.serving, this.former?.connection, this.dialler?.attempt]) {
      if (logsOut) open?.send({ logout: true });
      open?.abandon();
    }
    this.serving = this.former = this.dialler = this.outage = undefined;
  }

  private read(from: Connection): void {
    this.drain(from);
    if (!this.isRead(from)) return;
    const silenceMs = this.time.now.awakeMs - from.heard.awakeMs;
    if (from.closure) this.lose(from, { detail: from.closure.detail }, !from.closure.isFault);
    else if (from === this.serving) this.watchServing(from, silenceMs);
    else if (this.dialler) this.watchAttempt(from, this.dialler, silenceMs);
  }

  private isRead(connection: Connection): boolean {
    return connection === this.serving || connection === this.dialler?.attempt;
  }

  private drain(from: Connection): void {
    for (const received of from.waiting.splice(0)) if (this.isRead(from)) this.take(from, received);
  }

  private take(from: Connection, received: Received): void {
    const { welcome, entered, lastNotice, nodes, relocate, goodbye } = received.frame;
    if (welcome && this.serving && from !== this.serving) this.retire(this.serving);
    if (welcome) from.isWelcomed = true;
    // A welcome has no list, and so empties that of the node before.
    if (welcome ?? nodes) this.otherNodes = from.addresses.safeOf(nodes?.urls ?? []);
    if (from.isWelcomed && !this.closed) {
      if (entered) this.adopt(from, entered);
      this.lastNotice = lastNotice || this.lastNotice;
      this.owner.apply(from, received);
    }
    if (relocate && from === this.serving) {
      this.relocating = true;
      this.search(from.addresses.suggesting(relocate.urls));
    }
    if (goodbye && !this.closed) {
      const cause = readGoodbye(goodbye);
      this.lose(from, cause, isResumable(cause));
    }
  }

  /** Its frames have just been read. Another pong would confirm notices that now never will be. */
  private retire(old: Connection): void {
    old.muted = true;
    this.serving = undefined;
    this.former = { connection: old, sinceMs: this.time.now.awakeMs };
    this.owner.suspend(old.heard.ms);
  }

  private adopt(next: Connection, entered: wire.Entered): void {
    this.dropFormer();
    this.serving = next;
    this.dialler = this.outage = undefined;
    this.relocating = false;
    this.ticket = entered.ticket;
    if (!entered.resumed) this.lastNotice = 0n;
  }

  private watchServing(from: Connection, silenceMs: number): void {
    const { pingMs } = this.time;
    if (silenceMs > SUSPECT_SILENCE_MS + pingMs) {
      this.search(this.successorsOf(from));
      const limitMs = this.dialler ? LOST_SILENCE_MS + 2 * pingMs : FINAL_SILENCE_MS;
      if (silenceMs > limitMs) this.lose(from, silence(silenceMs), true);
    } else if (!this.relocating) {
      this.dialler?.attempt?.abandon();
      this.dialler = undefined;
    }
  }

  private watchAttempt(from: Connection, dialler: Dialler, silenceMs: number): void {
    const usualMs = this.entered ? SUSPECT_SILENCE_MS + 4 * this.time.pingMs : LOGIN_SILENCE_MS;
    if (!this.entered && from.addresses.count === 1) {
      if (silenceMs > FINAL_SILENCE_MS) this.owner.end(silence(silenceMs));
    } else if (silenceMs > usualMs * dialler.patience) {
      dialler.hangs++;
      this.lose(from, silence(silenceMs), true);
    }
  }

  /** Whatever an attempt is told, a connection that still serves is kept. */
  private lose(lost: Connection, cause: Disconnect, mendable: boolean): void {
    if (this.serving && lost !== this.serving) this.dialler?.moveOn(cause, true, this.time.now.ms);
    else if (!mendable) this.owner.end(cause);
    else if (lost === this.serving) this.loseServing(lost, cause);
    else if (this.dialler) this.loseAttempt(this.dialler, cause);
  }

  private loseServing(lost: Connection, cause: Disconnect): void {
    lost.abandon();
    this.serving = undefined;
    this.search(this.successorsOf(lost), Math.random() * FIRST_PAUSE_MS);
    if (this.dialler) {
      this.owner.suspend(lost.heard.ms);
      this.noteOutage(cause);
    } else {
      this.owner.end(cause);
    }
  }

  private loseAttempt(dialler: Dialler, cause: Disconnect): void {
    this.dropFormer();
    dialler.moveOn(cause, false, this.time.now.ms);
    if (cause.farewell) this.refusal = cause;
    if (this.entered) {
      this.noteOutage(cause);
    } else if (dialler.isRoundOver) {
      const told = this.refusal ?? cause;
      this.refusal = undefined;
      if (this.login.retryForMs > 0 && dialler.hasHope) this.noteOutage(told);
      else this.owner.end(told);
    }
  }

  private noteOutage(cause: Disconnect): void {
    if (!this.entered) this.events.emit("loginDelayed", cause);
    else if (!this.outage) this.events.emit("interrupted", cause);
    this.outage = { cause, sinceMs: this.outage?.sinceMs ?? this.time.now.awakeMs };
  }

  /** What to try in the place of a connection that has served. */
  private successorsOf({ addresses }: Connection): Addresses {
    return this.otherNodes.length > 0 ? addresses.suggesting(this.otherNodes) : addresses.next();
  }

  /** Begins to look for a connection, unless that has begun, or the login cannot be resumed. */
  private search(addresses: Addresses, pauseMs = 0): void {
    if (this.ticket && (this.ticket.length === 0 || this.login.resumeForMs === 0)) return;
    const hello = this.login.hello(this.ticket);
    this.dialler ??= new Dialler(
      addresses,
      this.time.now.ms + pauseMs,
      (at) => new Connection(this.network, at, hello),
    );
  }

  private dropFormer(): void {
    this.former?.connection.abandon();
    this.former = undefined;
  }
}
