import { Clock, FrameClock } from "./clock.js";
import { Events } from "./events.js";
import type * as wire from "./gen/plesio/v1/wire_pb.js";
import { Credentials, type Login } from "./login.js";
import type { Addresses } from "./net/addresses.js";
import type { Connection, Received } from "./net/connection.js";
import type { Disconnect } from "./net/disconnect.js";
import { Lifeline, type Owner } from "./net/lifeline.js";
import { webSocket } from "./net/web-socket.js";
import { Lists } from "./play/lists.js";
import { Play, type Parts } from "./play/play.js";
import { Prediction } from "./play/prediction.js";
import { Replicas } from "./play/replicas.js";
import { Surroundings } from "./play/surroundings.js";
import { readRecords, writePosition } from "./wire/motions.js";
import { Catalogue, readWorld } from "./wire/welcome.js";

/** A game that has begun no frame for this long is away, as in a hidden tab, and the session runs frames itself. */
const AWAY_MS = 500;
const TICK_MS = 250;

/** One login, frame by frame. */
export class Session implements Owner, Parts {
  private readonly clock = new Clock();
  readonly time = new FrameClock(this.clock.read());
  readonly events = new Events();
  readonly lists = new Lists(this.events);
  readonly prediction = new Prediction();
  readonly replicas = new Replicas(this.time, this.events);
  readonly lifeline: Lifeline;
  catalogue = new Catalogue();
  surroundings?: Surroundings;
  play?: Play;
  disconnectCause?: Disconnect;
  threshold?: number;
  private readonly login: Credentials;
  private predictAboveMs = 0;
  private gameFrameMs = -Infinity;
  /** How many of the program's freezes the newest frame from the server is known to have been sent after. */
  private freezesOvercome = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(addresses: Addresses, login: Login) {
    this.login = new Credentials(login);
    const network = { transport: login.transport ?? webSocket, clock: this.clock, stirred: () => this.stir() };
    this.lifeline = new Lifeline(network, this.login, this.time, this.events, this);
    this.lifeline.open(addresses);
    this.timer = setTimeout(() => this.stir(), TICK_MS);
  }

  update(): void {
    this.runFrame(false);
    this.gameFrameMs = this.time.now.ms;
    this.events.flush();
  }

  apply(from: Connection, received: Received): void {
    const { frame } = received;
    let records;
    try {
      records = readRecords(frame.motions, received.worldMs);
      if (frame.welcome) this.welcome(from, frame.welcome);
      this.surroundings?.read(frame);
    } catch (error) {
      this.end({ detail: `the server sent something impossible: ${(error as Error).message}` });
      return;
    }
    const { time, surroundings, catalogue } = this;
    if (!surroundings) return;
    time.timeModifiedMs = received.timeModifiedMs;
    time.pingMs = received.pingMs;
    time.advanceWorld();
    if (received.afterFreezes > this.freezesOvercome) {
      this.freezesOvercome = received.afterFreezes;
      // If the clock has stood still too, the server has yet to measure that.
      time.notBefore(received.worldMs);
    }
    if (frame.ping ?? frame.welcome) this.prediction.notePing(received.pingMs, this.predictAboveMs);
    if (frame.entered && this.play) this.play.resume(frame.entered, from, catalogue);
    else if (frame.entered) this.play = new Play(frame.entered, from, catalogue, surroundings, this);
    this.play?.settle(frame);
    this.replicas.apply(frame, records, surroundings.world, catalogue);
    for (const notice of frame.notices) this.play?.read(notice);
  }

  suspend(lastHeardMs: number): void {
    this.play?.interrupt(lastHeardMs);
  }

  end(cause: Disconnect, logsOut = false): void {
    if (this.disconnectCause) return;
    this.disconnectCause = cause;
    clearTimeout(this.timer);
    this.lifeline.close(logsOut);
    this.play?.end();
    this.events.emit("disconnected", cause);
  }

  /** Runs on each tick, and on whatever a socket brings, which a browser does not throttle as it does timers. */
  private stir(): void {
    if (this.disconnectCause) return;
    // A timer that a socket's event has set is throttled to once a second, but a long chain of them to once a minute.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stir(), TICK_MS);
    if (this.clock.read().ms - this.gameFrameMs < AWAY_MS) return;
    this.runFrame(true);
    this.events.flush();
  }

  private runFrame(gameIsAway: boolean): void {
    if (this.disconnectCause) return;
    const { time } = this;
    const now = this.clock.read();
    const wasDazed = now.freezes > this.freezesOvercome;
    if (this.play) {
      this.play.avatar.isDazed = wasDazed;
      this.play.avatar.endFrame(now.ms - time.now.ms);
    }
    time.beginFrame(now);
    this.lifeline.update();
    if (this.surroundings) time.advanceWorld();
    this.carryOn(gameIsAway || wasDazed);
  }

  private carryOn(halts: boolean): void {
    const { play } = this;
    if (!play || this.disconnectCause) return;
    play.sender.threshold = this.threshold;
    // After a freeze, a move might go to a socket that is long dead, or be stamped by a clock that has stood still.
    // Either would make it too old.
    play.avatar.isDazed = this.time.now.freezes > this.freezesOvercome;
    if (halts) play.avatar.halt();
    play.carryOn();
    const detail = play.uplink.overflow;
    if (detail) this.end({ detail });
  }

  private welcome(connection: Connection, welcome: wire.Welcome): void {
    const main = readWorld(welcome);
    this.catalogue = new Catalogue(welcome);
    this.predictAboveMs = welcome.predictAboveMs;
    let place = this.login.spawnAt;
    if (this.play && this.surroundings) {
      this.surroundings.main = main;
      // Should the resume turn out a new start, one who chose where to start asks for the place that it has got to.
      place &&= this.surroundings.isMain ? this.play.avatar.position : undefined;
    } else {
      this.surroundings = new Surroundings(main);
    }
    connection.send({ enter: { position: place && writePosition(place), lastNotice: this.lifeline.lastNotice } });
  }
}
