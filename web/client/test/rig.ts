import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { onTestFinished, vi } from "vitest";
import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import { Client, type ClientEvents, type Link, type LinkEvents, type Login } from "../src/index.js";

export type Frame = Exclude<MessageInitShape<typeof wire.ServerFrameSchema>, wire.ServerFrame>;

/** The server's end of one link. */
export class FakeLink implements Link {
  readonly sent: wire.ClientFrame[] = [];
  isClosed = false;

  constructor(
    readonly url: string,
    readonly events: LinkEvents,
    readonly openedMs: number,
  ) {}

  send(bytes: Uint8Array): void {
    if (!this.isClosed) this.sent.push(fromBinary(wire.ClientFrameSchema, bytes));
  }

  close(): void {
    this.isClosed = true;
  }

  receive(frame: Frame | wire.ServerFrame): void {
    this.events.received(toBinary(wire.ServerFrameSchema, create(wire.ServerFrameSchema, frame)));
  }
}

/** A client on fake clocks and links. Its timers fire only when a test says so. */
export class Rig {
  readonly links: FakeLink[] = [];
  readonly heard: string[] = [];
  readonly client: Client;
  /** True time, since the client was made. */
  nowMs = 0;
  /** How much of that the monotonic clock has missed. It is negative if that clock has jumped ahead. */
  sleptMs = 0;

  constructor(urls = ["ws://a.test/play"], login: Partial<Omit<Login, "guest" | "token">> = {}) {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] }).clearAllTimers();
    vi.stubGlobal("performance", { now: () => 1234 + this.nowMs - this.sleptMs });
    onTestFinished(() => void vi.useRealTimers());
    this.client = new Client(urls, {
      guest: "ada",
      transport: (url, events) => {
        this.links.push(new FakeLink(url, events, this.nowMs));
        return this.end;
      },
      ...login,
    });
    this.note("appeared", ({ id }) => ` ${id}`);
    this.note("vanished", ({ id }) => ` ${id}`);
    this.note("corrected", (reason) => ` REFUSAL_${reason}`);
    this.note("displaced");
    this.note("worldChanged", ({ map, instance }) => ` ${map}/${instance}`, "world");
    this.note("walkRefused", (reason) => ` REFUSAL_${reason}`);
    this.note("loginDelayed", ({ detail }) => ` ${detail}`);
    this.note("announcement", (text) => ` ${text}`);
    this.note("interrupted");
    this.note("resumed", (how) => ` ${how}`);
    this.note("disconnected", ({ farewell }) => (farewell ? ` FAREWELL_${farewell}` : ""));
  }

  /** The newest link. */
  get end(): FakeLink {
    return sure(this.links.at(-1));
  }

  get avatar() {
    return sure(this.client.avatar);
  }

  /** Lets time pass, in which nothing runs. */
  pass(ms: number): void {
    this.nowMs += ms;
    vi.setSystemTime(Date.now() + ms);
  }

  /** Begins the game's next frame, this much later. */
  frame(ms = 0): void {
    this.pass(ms);
    this.client.update();
  }

  private note<K extends keyof ClientEvents>(
    event: K,
    detail?: (value: ClientEvents[K]) => string,
    name: string = event,
  ) {
    this.client.on(event, (value) => this.heard.push(name + (detail?.(value) ?? "")));
  }
}

export function sure<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("expected a value");
  return value;
}

/** A seeded random generator (Park and Miller's). */
export function seeded(seed: number): (below?: number) => number {
  let state = ((seed + 1) * 1_234_567) % 2_147_483_647;
  return (below = 1) => ((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * below;
}
