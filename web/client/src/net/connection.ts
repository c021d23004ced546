import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import type { SteadyClock, ClockReading } from "../clock.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Addresses } from "./addresses.js";
import { ChallengeCaches } from "./challenge-caches.js";
import type { Link, Transport } from "./transport.js";

/** The largest packet is the one with the terrain. */
const MAX_PACKET_BYTES = 20 << 20;

/** What all connections of one client share. */
export interface Network {
  readonly transport: Transport;
  readonly clock: SteadyClock;
  /** Called when a packet or a close has arrived, which the next frame will process. */
  readonly onActivity: () => void;
}

/** A packet, with the connection's clock values as of that packet. */
export interface Received {
  readonly frame: wire.ServerFrame;
  readonly timeModifiedMs: number;
  readonly pingMs: number;
  /** The world time at which it was sent. */
  readonly worldMs: number;
  /** It was certainly sent after this many of the client's freezes. */
  readonly afterFreezes: number;
}

/**
 * One connection to a node. It answers pings on arrival, so that a slow game loop does not skew the clock offset, and
 * queues the packets until the next frame.
 */
export class Connection {
  readonly caches = new ChallengeCaches();
  readonly waiting: Received[] = [];
  /** When the last packet arrived, or else when the connection was opened. */
  lastReceived: ClockReading;
  /** When the last ping was answered, on the client's clock. */
  answeredMs: number;
  hasReceived = false;
  isWelcomed = false;
  /** `isFault` means that the client closed it over an error that reconnecting would not fix. */
  closure?: { detail: string; isFault: boolean };
  /** While this is set, incoming packets are neither queued nor answered. */
  muted = false;
  private readonly link: Link;
  private isOpen = false;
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
    this.lastReceived = network.clock.read();
    this.answeredMs = this.lastReceived.ms;
    this.afterFreezes = this.freezesAtPong = this.lastReceived.freezes;
    this.link = network.transport(addresses.current, {
      opened: () => {
        this.isOpen = true;
        this.send({ hello });
      },
      received: (bytes) => {
        if (this.muted || this.closure) return;
        this.receive(bytes);
        network.onActivity();
      },
      closed: (detail) => {
        if (this.closure) return;
        this.closure = { detail, isFault: false };
        network.onActivity();
      },
    });
  }

  send(frame: MessageInitShape<typeof wire.ClientFrameSchema>): void {
    if (!this.isOpen || this.closure) return;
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
      if (bytes.length > MAX_PACKET_BYTES) throw new RangeError(`it has over ${MAX_PACKET_BYTES >> 20} MiB`);
      frame = fromBinary(wire.ServerFrameSchema, bytes, { readUnknownFields: false });
    } catch (error) {
      this.abandon(`the server sent something that is not a frame: ${(error as Error).message}`);
      return;
    }
    if (frame.ping) this.answer(frame.ping, now);
    this.caches.read(frame);
    this.lastReceived = now;
    this.hasReceived = true;
    this.sendTimeMs += Number(frame.timeStepMs);
    this.timeModifiedMs = Number(frame.timeModifiedMs ?? this.timeModifiedMs);
    const { timeModifiedMs, pingMs, afterFreezes } = this;
    this.waiting.push({ frame, timeModifiedMs, pingMs, afterFreezes, worldMs: this.sendTimeMs - timeModifiedMs });
  }

  private answer(ping: wire.Ping, now: ClockReading): void {
    this.pingMs = ping.roundTripMs;
    // Only one ping is outstanding at a time, so this one was sent after the last pong.
    this.afterFreezes = this.freezesAtPong;
    this.freezesAtPong = now.freezes;
    this.answeredMs = now.ms;
    this.send({ pong: { number: ping.number, clientTimeMs: BigInt(now.ms), answer: this.caches.answer(ping) } });
  }
}
