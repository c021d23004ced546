import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import { groundDistance, vec, type Vec3 } from "../src/geometry/vec3.js";
import { isClearWithTolerance } from "../src/motion/corner-tolerance.js";
import { straight, type Motion } from "../src/motion/motion.js";
import { Track } from "../src/motion/track.js";
import { readMotion, writeMotion } from "../src/wire/motions.js";
import { sure, type FakeLink, type Frame, type Rig } from "./rig.js";

/** World time when the client is made: sixty days, which is past 32 bits. */
export const T0 = 60 * 24 * 3_600_000;
export const START = vec(500, 500);

export const WELCOME = {
  ground: { width: 1_000, height: 1_000, tileSizeCm: 100, runs: [] as number[] },
  movement: {
    model: wire.Model.FPW,
    maxSpeedCmPerS: 600,
    maxClimbCmPerS: 2_000,
    maxHeightCm: 10_000,
    thresholdCm: 25,
    heartbeatMs: 5_000,
    predictionErrorMs: 50,
    smoothingTimeMs: 200,
    allowanceMs: 300,
    maxAgeMs: 4_000,
  },
  routes: [
    { id: 1, name: "conformance.v1.Buy", scope: wire.Scope.PRIVATE, important: true, fromClient: true, maxBytes: 8 },
    { id: 2, name: "conformance.v1.Say", scope: wire.Scope.LOCAL, fromClient: true, maxBytes: 8 },
  ],
};

export const ENTERED = { id: 42n, ticket: Uint8Array.of(1), motion: writeMotion(straight(T0, START)) };

/** Scripts the handshake on the newest link. */
export function admit(rig: Rig, entered: Frame["entered"] = ENTERED): void {
  rig.end.events.opened();
  rig.end.receive({ timeStepMs: BigInt(rig.nowMs), timeModifiedMs: BigInt(-T0), welcome: WELCOME });
  rig.frame();
  rig.end.receive({ entered });
  rig.frame();
}

/**
 * A scripted server without latency. It measures the clock, drops a client that answers no ping for 20 s, accepts its
 * resume, and verifies its horizontal movement as docs/reference/movement.md says.
 */
export class FakeServer {
  readonly refusals: string[] = [];
  moves = 0;
  private last: Motion;
  private bucket = 1.8;
  private settled = 0n;
  private entries = 0;
  private link?: { end: FakeLink; sendTimeMs: number; pingedMs?: number; nextPingMs: number; isTimedOut?: true };
  private timeModifiedMs = -T0;
  /** What the socket holds for a program that is not running. */
  private readonly unread: (() => void)[] = [];

  constructor(
    private readonly rig: Rig,
    private readonly welcome = WELCOME,
    start: Vec3 = START,
  ) {
    this.last = straight(T0, start);
    for (let step = 0; step < 3; step++) {
      this.exchange();
      rig.frame();
    }
  }

  /** Where the others see the avatar now. */
  get position(): Vec3 {
    return this.track.positionAt(T0 + this.rig.nowMs);
  }

  private get track(): Track {
    const { movement, terrain } = sure(this.rig.client.world);
    return new Track(this.last, movement, terrain);
  }

  /** The server handles what the client has sent, and the client receives what the server has sent. */
  exchange(): void {
    this.run();
    for (const deliver of this.unread.splice(0)) deliver();
    this.run();
  }

  /** Runs only the server. */
  run(): void {
    const { end, nowMs } = this.rig;
    if (this.link?.end !== end) {
      this.link = { end, sendTimeMs: 0, nextPingMs: nowMs + 1_000 };
      this.unread.push(() => end.events.opened());
    }
    const { link } = this;
    if (link.isTimedOut) return;
    for (const frame of end.sent.splice(0)) this.take(frame);
    if (link.pingedMs === undefined && nowMs >= link.nextPingMs) {
      link.pingedMs = nowMs;
      this.send({ ping: {} });
    } else if (nowMs - (link.pingedMs ?? nowMs) > 20_000) {
      link.isTimedOut = true;
      this.send({ goodbye: { reason: wire.Farewell.TIMED_OUT } });
    }
  }

  private take({ hello, enter, pong, commands }: wire.ClientFrame): void {
    const { nowMs, sleptMs } = this.rig;
    const link = sure(this.link);
    if (hello) {
      this.timeModifiedMs = -T0 - sleptMs;
      this.send({ welcome: this.welcome });
    }
    if (enter) {
      const { settled, last } = this;
      this.send({ entered: { ...ENTERED, settled, motion: writeMotion(last), resumed: this.entries++ > 0 } });
    }
    if (pong) {
      // A slow answer says little about the clock.
      if (nowMs - sure(link.pingedMs) < 250) this.timeModifiedMs = Number(pong.clientTimeMs) - T0 - nowMs;
      link.pingedMs = undefined;
      link.nextPingMs = nowMs + 1_000;
    }
    for (const { number, kind } of commands) {
      this.settled = number;
      if (kind.case === "move") this.verify(readMotion(kind.value.motion), T0 + nowMs);
    }
  }

  private verify(move: Motion, arrivalMs: number): void {
    const { last, track } = this;
    const { maxSpeed, allowance, maxAgeMs } = track.rules;
    const timeMs = Math.min(move.timeMs, arrivalMs);
    const earned = (maxSpeed * (timeMs - last.timeMs)) / 1000;
    const led = track.positionAt(timeMs);
    this.bucket = Math.min(allowance, this.bucket + earned - groundDistance(last.position, move.position));
    if (move.timeMs < last.timeMs) this.refusals.push("TIME_WENT_BACK");
    else if (move.timeMs < arrivalMs - maxAgeMs) this.refusals.push("TOO_OLD");
    else if (this.bucket < -1e-6) this.refusals.push("TOO_FAST");
    else if (groundDistance(led, move.position) > allowance) this.refusals.push("JUMP");
    else if (!isClearWithTolerance(led, move.position, track.rules, track.terrain)) this.refusals.push("THROUGH_WALL");
    this.last = { ...move, timeMs };
    this.moves++;
  }

  private send(fields: Frame): void {
    const link = sure(this.link);
    const { settled, timeModifiedMs } = this;
    const timeStepMs = T0 + this.rig.nowMs + timeModifiedMs - link.sendTimeMs;
    const frame = { ...fields, settled, timeStepMs: BigInt(timeStepMs), timeModifiedMs: BigInt(timeModifiedMs) };
    link.sendTimeMs += timeStepMs;
    this.unread.push(() => link.end.receive(frame));
  }
}
