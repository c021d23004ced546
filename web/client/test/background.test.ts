import { beforeEach, describe, expect, test, vi } from "vitest";
import { groundDistance } from "../src/geometry/vec3.js";
import { SaySchema } from "./gen/conformance/v1/game_pb.js";
import { Rig } from "./rig.js";
import { FakeServer, START, T0 } from "./fake-server.js";

let rig: Rig;
let server: FakeServer;

/** One frame of a game whose player holds a key down, and turns now and then. */
function playFrame(): void {
  rig.client.update();
  const { x, y } = rig.avatar.position;
  const step = 6 * rig.client.frameSeconds;
  rig.avatar.moveTo(rig.nowMs % 1_000 < 700 ? { x: x + step, y } : { x, y: y + step });
}

function play(ms: number): void {
  for (let played = 0; played < ms; played += 20) {
    rig.pass(20);
    playFrame();
    server.exchange();
  }
}

/** No frames, and timers that fire only so often. Sockets work as ever. */
function hide(ms: number, timerMs: number, onTimer?: () => void): void {
  for (let hidden = 100; hidden <= ms; hidden += 100) {
    rig.pass(100);
    server.exchange();
    if (hidden % timerMs !== 0) continue;
    vi.runOnlyPendingTimers();
    onTimer?.();
  }
}

/** Nothing runs but the node. */
function freeze(ms: number): void {
  for (let frozen = 0; frozen < ms; frozen += 100) {
    rig.pass(100);
    server.run();
  }
}

function expectPlayToGoOn(): void {
  play(3_000);
  const before = server.position;
  play(1_000);
  expect(server.refusals).toEqual([]);
  expect(groundDistance(before, server.position)).toBeGreaterThan(4);
  expect(groundDistance(rig.avatar.position, server.position)).toBeLessThan(0.26);
}

beforeEach(() => {
  rig = new Rig();
  server = new FakeServer(rig);
  play(1_400);
});

test("the fake server refuses a cheat", () => {
  rig.frame(20);
  rig.avatar.moveTo({ x: START.x + 50, y: START.y });
  server.exchange();
  expect(server.refusals).toEqual(["TOO_FAST"]);
});

describe("a hidden tab", () => {
  test.each([1_000, 60_000])("stops where the others see it and comes back, with timers every %i ms", (timerMs) => {
    const left = rig.avatar.position;
    hide(300_000, timerMs);
    expect(groundDistance(left, server.position)).toBeLessThan(6 * 1.5);
    expect(rig.avatar.position).toEqual(server.position);
    expectPlayToGoOn();
    expect(rig.heard).toEqual([]);
  });

  test("whose game loop runs on a throttled timer is never refused", () => {
    const moves = server.moves;
    hide(60_000, 1_000, playFrame);
    expect(server.moves).toBeGreaterThan(moves + 5);
    expectPlayToGoOn();
  });

  test("hears messages, and resumes a lost connection", () => {
    rig.client.on(SaySchema, () => rig.heard.push("say"));
    hide(2_000, 1_000);
    rig.end.receive({ notices: [{ kind: { case: "delivery", value: { route: 2 } } }] });
    rig.end.events.closed("reset");
    hide(5_000, 1_000);
    expect(rig.heard).toEqual(["say", "interrupted", "resumed whole"]);
    expectPlayToGoOn();
  });
});

describe.each([
  { clock: "runs on", isAsleep: false },
  { clock: "stands still", isAsleep: true },
])("a frozen tab whose clock $clock", ({ isAsleep }) => {
  function freezeAndWake(ms: number): void {
    freeze(ms);
    if (isAsleep) rig.sleptMs += ms;
    // The game's frames may well come before the socket's events.
    for (let frame = 0; frame < 10; frame++) {
      rig.pass(20);
      playFrame();
      server.run();
    }
  }

  test.each([3_000, 15_000])("comes back after %i ms on the same connection", (ms) => {
    freezeAndWake(ms);
    expectPlayToGoOn();
    expect(rig.heard).toEqual([]);
    expect(rig.links).toHaveLength(1);
  });

  test("resumes after the node has dropped it, however long that takes", () => {
    freezeAndWake(600_000);
    for (let frame = 0; frame < 225; frame++) {
      rig.pass(20);
      playFrame();
    }
    expectPlayToGoOn();
    expect(rig.heard.at(-1)).toBe("resumed whole");
    expect(rig.heard).not.toContain("displaced");
  });
});

describe("after its clock has jumped ahead, a client", () => {
  test.each([1_500, 30_000, 3_600_000])("returns to the server's time once that has measured a jump of %i ms", (ms) => {
    rig.sleptMs -= ms;
    hide(3_000, 1_000);
    rig.frame();
    expect(rig.client.worldTimeMs).toBe(T0 + rig.nowMs);
    expectPlayToGoOn();
  });

  test("moves on, even if it has sent an action with the wrong time", () => {
    rig.sleptMs -= 30_000;
    rig.frame();
    rig.client.send(SaySchema, {});
    hide(3_000, 1_000);
    expectPlayToGoOn();
  });
});
