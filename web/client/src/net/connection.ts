import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import type { Clock, Moment } from "../clock.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Addresses } from "./addresses.js";
import { Caches } from "./caches.js";
import type { Link, Transport } from "./transport.js";

/** The largest frame is the one with the terrain. */
const MAX_FRAME_BYTES = 20 << 20;

/** What all connections of one client share. */
export interface Network {
  readonly transport: Transport;
  readonly clock: Clock;
  /** Something has come, which the next frame will take. */
  readonly stirred: () => void;
}

/** A frame, and what the connection's frames add up to with it. */
export interface Received {
  readonly frame: wire.ServerFrame;
  readonly timeModifiedMs: number;
  readonly pingMs: number;
  /** When it was sent. */
  readonly worldMs: number;
  /** It was certainly sent after this many of the client's freezes. */
  readonly afterFreezes: number;
}

/**
 * One link's time with the server. It answers pings as they come, so that a slow game loop does not spoil the clock,
 * and keeps the frames until they are taken.
 */
export class Connection {
  readonly caches = new Caches();
  readonly waiting: Received[] = [];
  /** When the last frame came, or else when the connection was begun. */
  heard: Moment;
  /** When the last ping was answered, on the client's clock. */
  answeredMs: number;
  hasSpoken = false;
  isWelcomed = false;
  /** `isFault` says that this end gave up over something that another connection would not mend. */
  closure?: { detail: string; isFault: boolean };
  /** From then on, what comes is neither kept nor answered. */
  muted = false;
  private readonly link: Link;
  private greeted = false;
  private sendTimeMs = 0;
  private timeModifiedMs = 0;
  private pingMs = 0;
  private freezesAtPong: number;
  private afterFreezes: number;

  constructor(
    private readonly network: Network,
    readonly addresses: Addresses,
    hello: MessageInitShape<typeof wire.HelloSchema>,
  ) {
    this.heard = network.clock.read();
    this.answeredMs = this.heard.ms;
    this.afterFreezes = this.freezesAtPong = this.heard.freezes;
    this.link = network.transport(addresses.present, {
      opened: () => {
        this.greeted = true;
        this.send({ hello });
      },
      received: (bytes) => {
        if (this.muted || this.closure) return;
        this.receive(bytes);
        network.stirred();
      },
      closed: (detail) => {
        if (this.closure) return;
        this.closure = { detail, isFault: false };
        network.stirred();
      },
    });
  }

  send(frame: MessageInitShape<typeof wire.ClientFrameSchema>): void {
    if (!this.greeted || this.closure) return;
    this.link.send(toBinary(wire.ClientFrameSchema, create(wire.ClientFrameSchema, frame)));
  }

  /** Closes the link from this end. */
  abandon(detail = "closed by the client"): void {
    this.closure ??= { detail, isFault: true };
    this.link.close();
  }

  private receive(bytes: Uint8Array): void {
    const now = this.network.clock.read();
    let frame;
    try {
      if (bytes.length > MAX_FRAME_BYTES) throw new RangeError(`it has over ${MAX_FRAME_BYTES >> 20} MiB`);
      frame = fromBinary(wire.ServerFrameSchema, bytes, { readUnknownFields: false });
    } catch (error) {
      this.abandon(`the server sent something that is not a frame: ${(error as Error).message}`);
      return;
    }
    if (frame.ping) this.answer(frame.ping, now);
    this.caches.read(frame);
    this.heard = now;
    this.hasSpoken = true;
    this.sendTimeMs += Number(frame.timeStepMs);
    this.timeModifiedMs = Number(frame.timeModifiedMs ?? this.timeModifiedMs);
    const { timeModifiedMs, pingMs, afterFreezes } = this;
    this.waiting.push({ frame, timeModifiedMs, pingMs, afterFreezes, worldMs: this.sendTimeMs - timeModifiedMs });
  }

  private answer(ping: wire.Ping, now: Moment): void {
    this.pingMs = ping.roundTripMs;
    // Only one ping is out at a time, so this one was sent after the last pong.
    this.afterFreezes = this.freezesAtPong;
    this.freezesAtPong = now.freezes;
    this.answeredMs = now.ms;
    this.send({ pong: { number: ping.number, clientTimeMs: BigInt(now.ms), answer: this.caches.answer(ping) } });
  }
}
