import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Credentials } from "../login.js";
import type { Addresses } from "./addresses.js";
import { Connection, type Network, type Received } from "./connection.js";
import { Connector, FIRST_BACKOFF_MS } from "./connector.js";
import { isResumable, readGoodbye, type Disconnect } from "./disconnect.js";

/** After this, the client tries other nodes. A server pings at least every 1.3 s, and a move stays valid for 4 s. */
const SUSPECT_SILENCE_MS = 2_000;
/** After this, the connection counts as lost. Play would not survive a longer stall anyway. */
const LOST_SILENCE_MS = 5_000;
/** The timeout when there is no other connection to try. */
const FINAL_SILENCE_MS = 30_000;
/** The timeout of a login attempt, for which no round trip is known yet. */
const LOGIN_SILENCE_MS = 5_000;
/** A change of connections that takes longer than this is an interruption. */
const SEAMLESS_MS = 1_000;

/** The session's callbacks. `apply` and `end` may close the reconnector. */
export interface SessionCallbacks {
  /** Handles a packet. Called from a connection's welcome on. */
  apply(from: Connection, received: Received): void;
  /** No connection carries commands until the next `entered`. */
  suspend(lastReceivedMs: number): void;
  end(cause: Disconnect): void;
}

const silence = (ms: number): Disconnect => ({ detail: `the server was silent for ${Math.floor(ms / 1000)} s` });

/**
 * Keeps a client connected. It looks for another connection when the active one is lost, falls silent, or is told to
 * relocate. The active connection stays in use until the new one has been welcomed, and stays open until the new one
 * has entered, so that the server never sees the player disconnected. Timeouts count only time in which the program
 * ran.
 */
export class Reconnector {
  /** The highest notice number that has been passed to the game. */
  lastNotice = 0n;
  /** The other nodes, as listed by the node that last welcomed the client, without unsafe addresses. */
  otherNodes: readonly string[] = [];
  /** The connection that has entered the world, and carries the commands. */
  private active?: Connection;
  /** The connection that was active until the new one was welcomed. It is no longer read. */
  private former?: { connection: Connection; sinceMs: number };
  private connector?: Connector;
  /** The resume ticket, from the first `entered` on. */
  private ticket?: Uint8Array;
  private relocating = false;
  private closed = false;
  /** The last reason for being without a connection. */
  private outage?: { cause: Disconnect; sinceMs: number };
  /** A server's last refusal of the login, which is more informative than an address that does not answer. */
  private refusal?: Disconnect;

  constructor(
    private readonly network: Network,
    private readonly login: Credentials,
    private readonly time: FrameClock,
    private readonly events: Events,
    private readonly session: SessionCallbacks,
  ) {}

  /** True from the loss of a connection until the session has resumed on another. */
  get isInterrupted(): boolean {
    return this.entered && this.outage !== undefined;
  }

  private get entered(): boolean {
    return this.ticket !== undefined;
  }

  open(addresses: Addresses): void {
    this.search(addresses);
    this.connector?.connectIfDue(this.time.now.ms);
  }

  /** Passes on the packets that have arrived, checks the timeouts, and starts an attempt if one is due. */
  update(): void {
    const { ms, awakeMs } = this.time.now;
    if (this.active) this.read(this.active);
    if (this.connector?.attempt) this.read(this.connector.attempt);
    if (this.former && !this.outage && awakeMs - this.former.sinceMs > SEAMLESS_MS + this.time.pingMs) {
      this.reportOutage({ detail: "the world is slow to take the new connection" });
    }
    const timeoutMs = this.entered ? this.login.resumeForMs : this.login.retryForMs;
    if (this.outage && awakeMs - this.outage.sinceMs >= timeoutMs) {
      const { cause } = this.outage;
      const summary = `${this.entered ? "not resumed" : "not let in"} within ${timeoutMs} ms`;
      this.session.end({ ...cause, detail: `${summary}: ${cause.detail}` });
    }
    this.connector?.connectIfDue(ms);
  }

  close(logsOut: boolean): void {
    this.closed = true;
    // The server accepts a logout only from the connection that it knows, which during a change may be any of these.
    for (const open of [this.active, this.former?.connection, this.connector?.attempt]) {
      if (logsOut) open?.send({ logout: true });
      open?.abandon();
    }
    this.active = this.former = this.connector = this.outage = undefined;
  }

  private read(from: Connection): void {
    this.drain(from);
    if (!this.isRead(from)) return;
    const silenceMs = this.time.now.awakeMs - from.lastReceived.awakeMs;
    if (from.closure) this.lose(from, { detail: from.closure.detail }, !from.closure.isFault);
    else if (from === this.active) this.checkActive(from, silenceMs);
    else if (this.connector) this.checkAttempt(from, this.connector, silenceMs);
  }

  private isRead(connection: Connection): boolean {
    return connection === this.active || connection === this.connector?.attempt;
  }

  private drain(from: Connection): void {
    for (const received of from.waiting.splice(0)) if (this.isRead(from)) this.handlePacket(from, received);
  }

  private handlePacket(from: Connection, received: Received): void {
    const { welcome, entered, lastNotice, nodes, relocate, goodbye } = received.frame;
    if (welcome && this.active && from !== this.active) this.retire(this.active);
    if (welcome) from.isWelcomed = true;
    // A welcome carries no node list, and so clears the previous node's.
    if (welcome ?? nodes) this.otherNodes = from.addresses.filterSafe(nodes?.urls ?? []);
    if (from.isWelcomed && !this.closed) {
      if (entered) this.adopt(from, entered);
      this.lastNotice = lastNotice || this.lastNotice;
      this.session.apply(from, received);
    }
    if (relocate && from === this.active) {
      this.relocating = true;
      this.search(from.addresses.withSuggestions(relocate.urls));
    }
    if (goodbye && !this.closed) {
      const cause = readGoodbye(goodbye);
      this.lose(from, cause, isResumable(cause));
    }
  }

  /** Stops reading the old connection. Another pong would acknowledge notices that will never be read. */
  private retire(old: Connection): void {
    old.muted = true;
    this.active = undefined;
    this.former = { connection: old, sinceMs: this.time.now.awakeMs };
    this.session.suspend(old.lastReceived.ms);
  }

  private adopt(next: Connection, entered: wire.Entered): void {
    this.dropFormer();
    this.active = next;
    this.connector = this.outage = undefined;
    this.relocating = false;
    this.ticket = entered.ticket;
    if (!entered.resumed) this.lastNotice = 0n;
  }

  private checkActive(from: Connection, silenceMs: number): void {
    const { pingMs } = this.time;
    if (silenceMs > SUSPECT_SILENCE_MS + pingMs) {
      this.search(this.successorsOf(from));
      const limitMs = this.connector ? LOST_SILENCE_MS + 2 * pingMs : FINAL_SILENCE_MS;
      if (silenceMs > limitMs) this.lose(from, silence(silenceMs), true);
    } else if (!this.relocating) {
      this.connector?.attempt?.abandon();
      this.connector = undefined;
    }
  }

  private checkAttempt(from: Connection, connector: Connector, silenceMs: number): void {
    const usualMs = this.entered ? SUSPECT_SILENCE_MS + 4 * this.time.pingMs : LOGIN_SILENCE_MS;
    if (!this.entered && from.addresses.count === 1) {
      if (silenceMs > FINAL_SILENCE_MS) this.session.end(silence(silenceMs));
    } else if (silenceMs > usualMs * connector.timeoutFactor) {
      connector.timeouts++;
      this.lose(from, silence(silenceMs), true);
    }
  }

  /** Handles a lost connection. A failed attempt never ends an active connection, whatever its cause. */
  private lose(lost: Connection, cause: Disconnect, canResume: boolean): void {
    if (this.active && lost !== this.active) this.connector?.failAttempt(cause, true, this.time.now.ms);
    else if (!canResume) this.session.end(cause);
    else if (lost === this.active) this.loseActive(lost, cause);
    else if (this.connector) this.loseAttempt(this.connector, cause);
  }

  private loseActive(lost: Connection, cause: Disconnect): void {
    lost.abandon();
    this.active = undefined;
    this.search(this.successorsOf(lost), Math.random() * FIRST_BACKOFF_MS);
    if (this.connector) {
      this.session.suspend(lost.lastReceived.ms);
      this.reportOutage(cause);
    } else {
      this.session.end(cause);
    }
  }

  private loseAttempt(connector: Connector, cause: Disconnect): void {
    this.dropFormer();
    connector.failAttempt(cause, false, this.time.now.ms);
    if (cause.farewell) this.refusal = cause;
    if (this.entered) {
      this.reportOutage(cause);
    } else if (connector.isRoundOver) {
      const received = this.refusal ?? cause;
      this.refusal = undefined;
      if (this.login.retryForMs > 0 && connector.mayHaveServer) this.reportOutage(received);
      else this.session.end(received);
    }
  }

  private reportOutage(cause: Disconnect): void {
    if (!this.entered) this.events.emit("loginDelayed", cause);
    else if (!this.outage) this.events.emit("interrupted", cause);
    this.outage = { cause, sinceMs: this.outage?.sinceMs ?? this.time.now.awakeMs };
  }

  /** The addresses to try after a connection that was active. */
  private successorsOf({ addresses }: Connection): Addresses {
    return this.otherNodes.length > 0 ? addresses.withSuggestions(this.otherNodes) : addresses.next();
  }

  /** Starts to look for a connection, unless a search is running or the session cannot be resumed. */
  private search(addresses: Addresses, pauseMs = 0): void {
    if (this.ticket && (this.ticket.length === 0 || this.login.resumeForMs === 0)) return;
    const hello = this.login.hello(this.ticket);
    this.connector ??= new Connector(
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
