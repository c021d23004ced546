import { describe, expect, test, vi } from "vitest";
import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import { delayed } from "../src/index.js";
import { Addresses } from "../src/net/addresses.js";
import { BuySchema, SaySchema } from "./gen/conformance/v1/game_pb.js";
import { FakeLink, Rig, sure } from "./rig.js";
import { admit, ENTERED, T0, WELCOME } from "./fake-server.js";

const URLS = ["ws://a.test/play", "ws://b.test/play"];
const RESUMED = { ...ENTERED, resumed: true };

const goodbye = (reason: wire.Farewell, retryAfterMs = 0) => ({ goodbye: { reason, detail: "no", retryAfterMs } });

function entered(urls = URLS, login = {}): Rig {
  const rig = new Rig(urls, login);
  admit(rig);
  return rig;
}

function playFor(rig: Rig, ms: number, each?: () => void): void {
  for (let played = 0; played < ms; played += 50) {
    each?.();
    rig.frame(50);
  }
}

describe("a login", () => {
  test("tries the other address at once, and a full one only after its time", () => {
    const rig = new Rig(URLS);
    rig.end.receive(goodbye(wire.Farewell.FULL, 7_000));
    rig.end.events.closed("refused");
    playFor(rig, 7_000);
    admit(rig);
    expect(rig.links.map(({ url, openedMs }) => `${url} ${openedMs}`)).toEqual([
      "ws://a.test/play 0",
      "ws://b.test/play 0",
      "ws://a.test/play 7000",
    ]);
    expect(rig.heard).toEqual(["loginDelayed no"]);
    expect(rig.avatar.id).toBe(42n);
  });

  test("that is never let in fails with the server's reason and time", async () => {
    const rig = new Rig(URLS.slice(1), { retryForMs: 3_000 });
    const entry = rig.client.entered();
    rig.end.receive(goodbye(wire.Farewell.FULL, 7_000));
    playFor(rig, 3_000);
    await expect(entry).rejects.toMatchObject({
      message: "cannot log in (FULL): not let in within 3000 ms: no",
      cause: { farewell: "FULL", retryAfterMs: 7_000 },
    });
  });

  test("of a banned account fails with an error that says so", async () => {
    const rig = new Rig(URLS);
    const entry = rig.client.entered();
    rig.end.receive(goodbye(wire.Farewell.BANNED, 0));
    playFor(rig, 100);
    await expect(entry).rejects.toThrow("cannot log in (BANNED): no");
  });

  test("that reaches no server ends after one round", () => {
    const rig = new Rig(URLS);
    rig.end.events.closed("refused");
    rig.end.events.closed("refused again");
    expect(rig.client.disconnectCause).toEqual({ detail: "refused again" });
    expect(vi.getTimerCount()).toBe(0);
  });

  test("that hangs moves on to the next address, or ends if there is none", () => {
    const rig = new Rig(URLS);
    playFor(rig, 5_050);
    expect(rig.links.map((end) => end.isClosed)).toEqual([true, false]);

    const lone = new Rig();
    playFor(lone, 30_050);
    expect(lone.client.disconnectCause?.detail).toBe("the server was silent for 30 s");
  });

  test("tells the login rule its token, version and payload, and where it wants to start", () => {
    const login = { guest: undefined, token: "a.b.c", clientVersion: "2.4", payload: Uint8Array.of(7) };
    const [hello, enter] = entered(URLS, { ...login, spawnAt: { x: 0.29, y: -1 } }).end.sent;
    expect(hello?.hello).toMatchObject({ login: { case: "token", value: "a.b.c" }, clientVersion: "2.4" });
    expect(hello?.hello?.payload).toEqual(login.payload);
    expect(enter?.enter?.position).toMatchObject({ x: 29, y: -100 });
  });
});

describe("the list of nodes", () => {
  const opened = (rig: Rig) => rig.links.slice(1).map(({ url }) => url);

  function refuseRound(rig: Rig, addresses: number): void {
    rig.end.events.closed("reset");
    playFor(rig, 300);
    for (let tried = 1; tried < addresses; tried++) {
      rig.end.events.closed("refused");
      rig.frame();
    }
  }

  test("that came last is tried with the game's own addresses, when the connection is lost", () => {
    const rig = entered();
    rig.end.receive({ nodes: { urls: ["ws://gone.test/play"] } });
    rig.end.receive({ nodes: { urls: ["ws://c.test/play", "ws://d.test/play"] } });
    refuseRound(rig, 4);
    expect(opened(rig)).toEqual(["c", "b", "d", "a"].map((host) => `ws://${host}.test/play`));
  });

  test("is tried when the connection falls silent, and forgotten on the next node", () => {
    const rig = entered();
    rig.end.receive({ nodes: { urls: ["ws://c.test/play"] } });
    playFor(rig, 2_500);
    expect(opened(rig)).toEqual(["ws://c.test/play"]);
    admit(rig);
    expect(rig.client.otherNodes).toEqual([]);
  });

  const MIXED = ["ws://plain.test/play", "wss://127.0.0.1/play", "not a URL", "wss://safe.test/play"];

  test("never sends a ticket outside TLS, or to the player's own machine", () => {
    const rig = entered(["wss://a.test/play"]);
    rig.end.receive({ nodes: { urls: MIXED } });
    refuseRound(rig, 2);
    expect(opened(rig)).toEqual(["wss://safe.test/play", "wss://a.test/play"]);
    expect(rig.client.otherNodes).toEqual(["wss://safe.test/play"]);
  });

  test("that is given to a login is filtered by the same rules", () => {
    const rig = new Rig(["wss://a.test/play"], { otherNodes: ["wss://a.test/play", ...MIXED] });
    rig.end.events.closed("refused");
    rig.end.events.closed("refused again");
    expect(opened(rig)).toEqual(["wss://safe.test/play"]);
    expect(rig.client.disconnectCause).toEqual({ detail: "refused again" });
  });
});

describe("a change of nodes", () => {
  test("keeps the old connection until the entry, but reads and answers it only until the welcome", () => {
    const rig = entered();
    const old = rig.end;
    old.receive({ relocate: { urls: ["not a URL", "ws://c.test/play"] } });
    rig.frame();
    expect(rig.end.url).toBe("ws://c.test/play");
    rig.end.events.opened();
    const early = rig.client.send(BuySchema, {});
    old.receive({ lastNotice: 5n, notices: [{ kind: { case: "verdict", value: { command: 1n } } }] });
    rig.end.receive({ timeModifiedMs: BigInt(-T0), welcome: WELCOME });
    rig.frame();
    expect(early.status).toBe("accepted");
    expect(rig.end.sent.at(-1)?.enter?.lastNotice).toBe(5n);

    old.sent.length = 0;
    rig.client.send(BuySchema, {});
    old.receive({ ping: {}, ...goodbye(wire.Farewell.REPLACED) });
    rig.frame(20);
    expect(old.isClosed).toBe(false);

    rig.end.receive({ entered: { ...RESUMED, settled: 1n } });
    rig.frame();
    expect(rig.end.sent.at(-1)?.commands.map(({ number }) => number)).toEqual([2n]);
    expect([old.isClosed, old.sent]).toEqual([true, []]);
    expect(rig.heard).toEqual(["resumed whole"]);
  });

  test("that is refused keeps the active connection", () => {
    const rig = entered();
    rig.end.receive({ relocate: {} });
    rig.frame();
    rig.end.receive(goodbye(wire.Farewell.LOGIN_REFUSED));
    rig.frame();
    expect(rig.links.map((end) => end.isClosed)).toEqual([false, true, false]);
    expect(rig.heard).toEqual([]);
  });

  test("begins after 2 s of silence, and is cancelled if the node sends again", () => {
    const rig = entered();
    playFor(rig, 2_050);
    sure(rig.links[0]).receive({});
    rig.frame();
    expect(rig.links.map((end) => end.isClosed)).toEqual([false, true]);
    expect(rig.heard).toEqual([]);
  });

  test.each([
    "ws://other.test/play",
    "https://other.test/play",
    "wss://localhost/play",
    "wss://127.1/play",
    "wss://0x7f000001/play",
    "wss://0.0.0.0/play",
    "wss://[::1]/play",
    "wss://[::ffff:127.0.0.1]/play",
  ])("from a distant wss:// address does not follow %s", (url) => {
    const moved = Addresses.of("wss://a.test/play").withSuggestions([url, "wss://c.test/play"]);
    expect([moved.current, moved.count]).toEqual(["wss://c.test/play", 2]);
  });
});

describe("a lost connection", () => {
  test("is one that has been silent for 5 s, and is closed without a logout", () => {
    const rig = entered();
    playFor(rig, 5_000);
    expect(rig.client.isInterrupted).toBe(false);
    rig.frame(1);
    expect(rig.client.isInterrupted).toBe(true);
    expect(rig.links[0]?.isClosed).toBe(true);
    expect(rig.links[0]?.sent.filter(({ logout }) => logout)).toEqual([]);
  });

  test("is tried again after pauses that grow and differ, until the client gives up", () => {
    const rig = entered(URLS.slice(1));
    playFor(rig, 301_000, () => rig.end.events.closed("refused"));
    const pauses = rig.links.slice(1).map((end, before) => end.openedMs - sure(rig.links[before]).openedMs);
    expect(pauses[0]).toBeLessThanOrEqual(300);
    expect(pauses.slice(4).filter((ms) => ms < 2_000 || ms > 4_100)).toEqual([]);
    expect(new Set(pauses.slice(4)).size).toBeGreaterThan(5);
    expect(rig.client.disconnectCause?.detail).toBe("not resumed within 300000 ms: refused");
    expect(rig.heard).toEqual(["interrupted", "disconnected"]);
  });

  test("lets the avatar walk on for as long as its moves would be accepted", () => {
    const rig = entered();
    rig.end.events.closed("reset");
    const walk = () => rig.avatar.moveTo({ x: rig.avatar.position.x + 5 * rig.client.frameSeconds, y: 500 });
    playFor(rig, 5_500, walk);
    expect(rig.avatar.position.x).toBeCloseTo(519.75);
    admit(rig, RESUMED);
    playFor(rig, 1_050, walk);
    expect(rig.avatar.position.x).toBeCloseTo(524.75);
  });

  test("ends the client if it never resumes, or too many commands wait", () => {
    const never = entered(URLS, { resumeForMs: 0 });
    never.end.events.closed("reset");
    never.frame();
    expect(never.heard).toEqual(["disconnected"]);

    const rig = entered();
    rig.end.events.closed("reset");
    rig.frame();
    for (let command = 0; command <= 1_900; command++) rig.client.send(SaySchema, {});
    rig.frame();
    expect(rig.client.disconnectCause?.detail).toContain("over 1900 commands");
  });
});

test("a delayed link keeps the order of packets under jitter, and needs no timer without a delay", () => {
  vi.useFakeTimers();
  const delays = [90, 10, 0, 30, 0];
  const seen: string[] = [];
  let end: FakeLink | undefined;
  const transport = delayed(
    (url, events) => (end = new FakeLink(url, events, 0)),
    () => sure(delays.shift()),
  );
  const link = transport("ws://a.test/play", {
    opened: () => seen.push("opened"),
    received: ({ length }) => seen.push(`${length} bytes`),
    closed: (cause) => seen.push(cause),
  });
  sure(end).events.opened();
  sure(end).receive({});
  link.send(new Uint8Array());
  link.close();
  vi.advanceTimersByTime(29);
  expect([sure(end).sent.length, sure(end).isClosed]).toEqual([1, false]);
  vi.advanceTimersByTime(60);
  expect([seen, sure(end).isClosed]).toEqual([[], true]);
  vi.advanceTimersByTime(1);
  sure(end).events.closed("closed");
  expect(seen).toEqual(["opened", "0 bytes", "closed"]);
  vi.useRealTimers();
});
