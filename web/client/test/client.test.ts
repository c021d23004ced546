import { create, toBinary } from "@bufbuild/protobuf";
import { beforeEach, describe, expect, test, vi } from "vitest";
import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import { Client, type Login, type Smoother, type Sync } from "../src/index.js";
import { BuySchema, HeroSchema, SaySchema } from "./gen/conformance/v1/game_pb.js";
import { Rig, seeded, sure, type Frame } from "./rig.js";
import { admit, ENTERED, WELCOME } from "./fake-server.js";

const ARRIVAL = { arrivals: [{ id: 11n }], motions: [0, 0, 0b111, 50_000, 50_000, 400] };

let rig: Rig;

function deliver(frame: Frame): void {
  rig.end.receive(frame);
  rig.frame();
}

beforeEach(() => {
  rig = new Rig();
  admit(rig);
});

test("a world-wide state is kept, and only a change of it is an event", () => {
  const heard = vi.fn();
  rig.client.on("worldState", heard);
  expect(rig.client.worldState(SaySchema)).toBeUndefined();
  for (const text of ["rain", "rain", "sun"]) {
    const value = { kind: SaySchema.typeName, fields: toBinary(SaySchema, create(SaySchema, { text })) };
    deliver({ notices: [{ kind: { case: "worldState", value } }] });
  }
  expect(heard).toHaveBeenCalledTimes(2);
  expect(rig.client.worldState(SaySchema)?.text).toBe("sun");
  expect(rig.client.worldState(HeroSchema)).toBeUndefined();
});

describe("a listener", () => {
  test("hears nothing between frames, nor once it has been removed", () => {
    const moved = vi.fn();
    const stop = rig.client.on("moved", moved);
    rig.end.receive(ARRIVAL);
    rig.end.receive(ARRIVAL);
    expect(rig.heard).toEqual([]);
    rig.frame();
    stop();
    deliver(ARRIVAL);
    expect(moved).toHaveBeenCalledExactlyOnceWith(rig.client.replicas.get(11n));
  });

  test("may close the client, whose last event is then the disconnect", async () => {
    const action = rig.client.send(BuySchema, {});
    rig.client.on("appeared", () => rig.client.close());
    deliver({ arrivals: [{ id: 11n }, { handle: 1, id: 12n }], motions: [0, 0, 0, 1, 0, 0] });
    expect(rig.heard).toEqual(["appeared 11", "appeared 12", "vanished 11", "vanished 12", "disconnected"]);
    expect(rig.end.sent.at(-1)?.logout).toBe(true);
    expect((await action.decided).status).toBe("unknown");
    expect(rig.client.send(BuySchema, {}).status).toBe("unknown");
  });

  test("that throws is reported, and costs the others nothing", () => {
    const reports: (() => void)[] = [];
    vi.stubGlobal("queueMicrotask", (report: () => void) => reports.push(report));
    rig.client.on("appeared", () => {
      throw new Error("a bug of the game's");
    });
    rig.client.on("appeared", () => rig.heard.push("next"));
    deliver(ARRIVAL);
    vi.unstubAllGlobals();
    expect(rig.heard).toEqual(["appeared 11", "next"]);
    expect(reports[0]).toThrow("a bug of the game's");
  });
});

test("the smoother and the sync method can be changed in play", () => {
  const late = { motions: [0, 100, 0b11, 50_100, 50_000] };
  deliver(ARRIVAL);
  deliver(late);
  const other = sure(rig.client.replicas.get(11n));
  expect([other.position.x, other.ghost.x]).toEqual([500, 501]);
  rig.client.smoother = "snap";
  deliver(late);
  expect(other.position.x).toBe(501);

  expect(rig.client.send(BuySchema, {}).isPredicted).toBe(false);
  rig.client.sync = "predictive";
  expect(rig.client.send(BuySchema, {}).isPredicted).toBe(true);
});

test("an aimed message tells where the frame draws its targets, and its verdict brings the reply", async () => {
  deliver(ARRIVAL);
  rig.frame(250);
  const action = rig.client.send(BuySchema, { price: 3 }, { aim: [...rig.client.replicas.values()] });
  expect(rig.end.sent.at(-1)?.commands[0]?.kind.value).toMatchObject({ aims: [{ id: 11n, position: { x: 50_100 } }] });

  const reply = { route: 2, payload: toBinary(SaySchema, create(SaySchema, { text: "no" })) };
  const verdict = { command: 1n, refusal: wire.Refusal.BY_RULE, reason: "sold out", reply };
  deliver({ notices: [{ kind: { case: "verdict", value: verdict } }] });
  expect(await action.decided).toMatchObject({ status: "refused", refusal: "BY_RULE", reason: "sold out" });
  expect([action.reply(SaySchema)?.text, action.reply(BuySchema)]).toEqual(["no", undefined]);
});

test("of too many actions whose verdicts never come, the oldest is unknown", () => {
  const actions = Array.from({ length: 8_193 }, () => rig.client.send(BuySchema, {}));
  expect(actions.slice(0, 2).map(({ status }) => status)).toEqual(["unknown", "pending"]);
  rig.frame();
  expect(rig.client.disconnectCause?.detail).toContain("over 4096 commands");
});

const connect = (login: object, urls: string | string[] = "ws://a.test/play") =>
  new Client(urls, { ...(login as Login), transport: () => rig.end });

test.each<[string, () => unknown]>([
  ["an address like ws://", () => connect({ guest: "ada" }, "http://a.test/play")],
  ["no address", () => connect({ guest: "ada" }, [])],
  ["either a guest's name or a token", () => connect({})],
  ["either a guest's name or a token", () => connect({ guest: "ada", token: "a.b.c" })],
  ["at most 64 characters", () => connect({ guest: "ada", clientVersion: "1".repeat(65) })],
  ["at most 4096 bytes", () => connect({ guest: "ada", payload: new Uint8Array(4_097) })],
  ["payload is bytes", () => connect({ guest: "ada", payload: { character: "Ada" } })],
  ["resumeForMs must be zero or more", () => connect({ guest: "ada", resumeForMs: NaN })],
  ["only once the player has entered", () => connect({ guest: "ada" }).send(SaySchema, {})],
  ["position is not finite", () => rig.avatar.moveTo({ x: NaN, y: 0 })],
  ["orientation is not finite", () => rig.avatar.face({ yaw: Infinity })],
  ["outside the world", () => rig.avatar.walkTo({ x: -1, y: 0 })],
  ["cannot walk at -1 m/s", () => rig.avatar.walkTo({ x: 1, y: 0 }, -1)],
  ["takes no conformance.v1.Hero", () => rig.client.send(HeroSchema, {})],
  ["has 11 bytes, and its route allows 8", () => rig.client.send(SaySchema, { text: "too wordy" })],
  ["only a remote message", () => rig.client.send(SaySchema, {}, { to: 11n })],
  ["only a global message", () => rig.client.send(SaySchema, {}, { channel: "trade" })],
  ["one of snap, linear", () => (rig.client.smoother = "spline" as Smoother)],
  ["one of predictive", () => (rig.client.sync = "mesh" as Sync)],
  ["at least 0.02 m", () => (rig.client.threshold = 0)],
])("a misuse of the API throws an error that names it: %s", (cause, mistake) => {
  expect(mistake).toThrow(cause);
});

describe("a server", () => {
  test.each<[string, Frame]>([
    ["a motion record is cut short", { motions: [0, 0, 0b11, 5] }],
    ["no ground has 0 x 0 tiles", { correction: { world: {} } }],
    ["the walls do not fit", { welcome: { ...WELCOME, ground: { ...WELCOME.ground, runs: [0, 2 ** 32 - 1] } } }],
    ["the maximum speed is zero", { welcome: { ...WELCOME, kinds: [{}] } }],
    ["over 20 MiB", { entered: { ticket: new Uint8Array(20 << 20) } }],
  ])("that sends invalid values is disconnected from: %s", (cause, frame) => {
    deliver(frame);
    expect(rig.client.disconnectCause?.detail).toContain(cause);
    expect(rig.end.isClosed).toBe(true);
  });

  test("whose packets are damaged at random never makes the client throw", () => {
    const frame = create(wire.ServerFrameSchema, {
      ...ARRIVAL,
      entered: { ...ENTERED, resumed: true },
      ping: { challenge: { cache: wire.Cache.SENT, count: 3 } },
      footing: { number: 1n, patches: [{ x: 501, y: 499, width: 2, height: 2, blocked: true }] },
      correction: { number: 1n, motion: ENTERED.motion },
      states: [{ kind: 1, partial: true, fields: Uint8Array.of(8, 1) }],
      notices: [{ kind: { case: "delivery", value: { route: 2, payload: Uint8Array.of(10, 1, 65) } } }],
    });
    const random = seeded(1);
    let survivors = 0;
    for (let round = 0; round < 200; round++) {
      const bytes = toBinary(wire.ServerFrameSchema, frame);
      for (let damage = 0; damage < 2; damage++) bytes[Math.floor(random(bytes.length))] = random(256);
      rig = new Rig();
      admit(rig);
      rig.client.on(SaySchema, vi.fn());
      rig.end.events.received(bytes);
      rig.frame(100);
      rig.avatar.moveTo({ x: 500.5, y: 500 });
      for (const other of rig.client.replicas.values()) expect(other.position.x).not.toBeNaN();
      if (!rig.client.disconnectCause) survivors++;
    }
    expect(survivors).toBeGreaterThan(20);
    expect(survivors).toBeLessThan(200);
  });
});
