import { SteadyClock, FrameClock } from "../clock.js";
import { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { Credentials, type Login } from "../login.js";
import type { Addresses } from "../net/addresses.js";
import type { Connection, Received } from "../net/connection.js";
import type { Disconnect } from "../net/disconnect.js";
import { Reconnector, type SessionCallbacks } from "../net/reconnector.js";
import { webSocket } from "../net/web-socket.js";
import { Lists } from "./lists.js";
import { InWorldSession, type SessionParts } from "./in-world-session.js";
import { StatePrediction } from "./state-prediction.js";
import { Replicas } from "./replicas.js";
import { SolidReplicas } from "./solid-replicas.js";
import { CurrentWorld } from "./current-world.js";
import { readRecords, writePosition } from "../wire/motions.js";
import { MessageRegistry, readWorld } from "../wire/welcome.js";

/** If the game has not called `update` for this long, as in a hidden tab, the session runs frames by itself. */
const BACKGROUND_AFTER_MS = 500;
const TICK_MS = 250;

/** One login. It runs the frames: reads the clock, applies the server's packets, and updates the avatar. */
export class Session implements SessionCallbacks, SessionParts {
  private readonly clock = new SteadyClock();
  readonly time = new FrameClock(this.clock.read());
  readonly events = new Events();
  readonly lists = new Lists(this.events);
  readonly prediction = new StatePrediction();
  readonly replicas = new Replicas(this.time, this.events);
  readonly solids = new SolidReplicas(this.events);
  readonly reconnector: Reconnector;
  registry = new MessageRegistry();
  currentWorld?: CurrentWorld;
  inWorld?: InWorldSession;
  disconnectCause?: Disconnect;
  threshold?: number;
  private readonly login: Credentials;
  private predictAboveMs = 0;
  private gameFrameMs = -Infinity;
  /** How many of the program's freezes are known to precede the newest packet from the server. */
  private freezesConfirmed = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(addresses: Addresses, login: Login) {
    this.login = new Credentials(login);
    const network = {
      transport: login.transport ?? webSocket,
      clock: this.clock,
      onActivity: () => this.runBackgroundFrame(),
    };
    this.reconnector = new Reconnector(network, this.login, this.time, this.events, this);
    this.reconnector.open(addresses);
    this.timer = setTimeout(() => this.runBackgroundFrame(), TICK_MS);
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
      this.currentWorld?.read(frame);
    } catch (error) {
      this.end({ detail: `the server sent something impossible: ${(error as Error).message}` });
      return;
    }
    const { time, currentWorld, registry } = this;
    if (!currentWorld) return;
    const stepBackMs = time.setOffset(received.timeModifiedMs, received.pingMs);
    if (stepBackMs > 0) this.inWorld?.stepBack(stepBackMs);
    time.advanceWorld();
    if (received.afterFreezes > this.freezesConfirmed) {
      this.freezesConfirmed = received.afterFreezes;
      // If the clock also stopped during the freeze, the server has not yet measured the new offset.
      time.notBefore(received.worldMs);
    }
    if (frame.ping ?? frame.welcome) this.prediction.updatePing(received.pingMs, this.predictAboveMs);
    if (frame.entered && this.inWorld) this.inWorld.resume(frame.entered, from, registry);
    else if (frame.entered) this.inWorld = new InWorldSession(frame.entered, from, registry, currentWorld, this);
    this.inWorld?.applyMoveResults(frame);
    this.solids.apply(frame, received.worldMs, currentWorld, registry);
    this.replicas.apply(frame, records, currentWorld.world, registry);
    for (const notice of frame.notices) this.inWorld?.applyNotice(notice);
  }

  suspend(lastReceivedMs: number): void {
    this.inWorld?.interrupt(lastReceivedMs);
  }

  end(cause: Disconnect, logsOut = false): void {
    if (this.disconnectCause) return;
    this.disconnectCause = cause;
    clearTimeout(this.timer);
    this.reconnector.close(logsOut);
    this.inWorld?.end();
    if (this.currentWorld) this.solids.clear(this.currentWorld);
    this.events.emit("disconnected", cause);
  }

  /** Runs a frame if the game does not. Called by a timer and by socket events, which browsers do not throttle. */
  private runBackgroundFrame(): void {
    if (this.disconnectCause) return;
    // Browsers throttle a timer set by a socket event to once a second, but a long chain of timers to once a minute.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.runBackgroundFrame(), TICK_MS);
    if (this.clock.read().ms - this.gameFrameMs < BACKGROUND_AFTER_MS) return;
    this.runFrame(true);
    this.events.flush();
  }

  private runFrame(isBackground: boolean): void {
    if (this.disconnectCause) return;
    const { time } = this;
    const now = this.clock.read();
    const wasAfterFreeze = now.freezes > this.freezesConfirmed;
    if (this.inWorld) {
      this.inWorld.avatar.isAfterFreeze = wasAfterFreeze;
      this.inWorld.avatar.endFrame(now.ms - time.now.ms);
    }
    time.beginFrame(now);
    this.reconnector.update();
    if (this.currentWorld) time.advanceWorld();
    this.finishUpdate(isBackground || wasAfterFreeze);
  }

  private finishUpdate(halts: boolean): void {
    const { inWorld } = this;
    if (!inWorld || this.disconnectCause) return;
    inWorld.sender.threshold = this.threshold;
    // After a freeze, the socket may be long dead, or the clock may have stopped. Either would make a move too old.
    inWorld.avatar.isAfterFreeze = this.time.now.freezes > this.freezesConfirmed;
    if (halts) inWorld.avatar.halt();
    inWorld.finishUpdate();
    const detail = inWorld.commandSender.overflow;
    if (detail) this.end({ detail });
  }

  private welcome(connection: Connection, welcome: wire.Welcome): void {
    const main = readWorld(welcome);
    this.registry = new MessageRegistry(welcome);
    this.predictAboveMs = welcome.predictAboveMs;
    let place = this.login.spawnAt;
    if (this.inWorld && this.currentWorld) {
      this.currentWorld.main = main;
      // If the resume turns out to be a new start, a client that chose its spawn point asks for its current position.
      place &&= this.currentWorld.isMain ? this.inWorld.avatar.position : undefined;
    } else {
      this.currentWorld = new CurrentWorld(main);
    }
    connection.send({ enter: { position: place && writePosition(place), lastNotice: this.reconnector.lastNotice } });
  }
}
