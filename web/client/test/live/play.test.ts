import { expect, inject, onTestFinished, test } from "vitest";
import { groundDistance } from "../../src/geometry/vec3.js";
import { Client, delayed, webSocket, type Transport } from "../../src/index.js";
import { CastSchema, JoinPartySchema, PartyChatSchema, SaySchema, WhisperSchema } from "../gen/arena/v1/arena_pb.js";
import { FighterSchema } from "../gen/arena/v1/state_pb.js";
import { BuySchema, SwordSchema, Ware } from "../gen/arena/v1/valuables_pb.js";
import { seeded, sure } from "../rig.js";
import { startNode } from "./node.js";
import { eventually, Player } from "./player.js";

/** Waits until the walker's moves are all acknowledged, and the watcher draws it where it has come to rest. */
async function expectSeen(walker: Player, watcher: Player): Promise<void> {
  await eventually(() => {
    const replica = sure(watcher.client.replicas.get(walker.me.id));
    expect(walker.me.unverified).toEqual([]);
    expect(replica.velocity).toEqual({ x: 0, y: 0, z: 0 });
    expect(groundDistance(replica.position, walker.me.position)).toBeLessThan(0.26);
  });
}

async function counter(name: string): Promise<number> {
  const response = await fetch(`${inject("node").admin_url}/api/node`);
  return ((await response.json()) as { counters: Record<string, number> }).counters[name] ?? 0;
}

test("a walker on a slow link with jitter crosses a zone border and is seen, and only a cheat is corrected", async () => {
  const random = seeded(1);
  const slow = delayed(webSocket, () => 50 + random(40));
  const [ada, bo] = await Promise.all([
    Player.join("ada", { x: 126, y: 60 }, slow),
    Player.join("bo", { x: 130, y: 70 }),
  ]);
  await ada.walk(8);
  await expectSeen(ada, bo);
  expect(bo.client.replicas.get(ada.me.id)?.state.as(FighterSchema)?.name).toBe("ada");
  expect(ada.unexpectedEvents).toEqual([]);
  expect(ada.client.isPredicting).toBe(true);

  ada.me.walkTo({ x: 135, y: 62 });
  await eventually(() => expect(groundDistance(ada.me.position, { x: 135, y: 62 })).toBeLessThan(0.05));
  await expectSeen(ada, bo);

  await eventually(() => {
    ada.me.moveTo({ x: 400, y: 400 });
    expect(ada.unexpectedEvents).toContain("corrected TOO_FAST");
  });
});

test("messages of each scope, a rollback, a party and the inventory", async () => {
  const [cy, di] = await Promise.all([Player.join("cy", { x: 300, y: 60 }), Player.join("di", { x: 305, y: 60 })]);
  const talk = new Set<string>();
  for (const schema of [SaySchema, WhisperSchema, PartyChatSchema]) {
    di.client.on(schema, ({ text }, { sender, channel }) => talk.add(`${sender} ${channel} ${text}`));
  }
  await Promise.all([cy, di].map(({ client }) => client.send(JoinPartySchema, { name: "red" }).decided));
  await eventually(() => {
    expect(di.client.channels).toEqual(["party/red"]);
    expect(di.client.groups[0]?.members.toSorted()).toEqual([cy.me.id, di.me.id].toSorted());
    expect(di.client.contacts.get(cy.me.id)).toMatchObject({ online: true, position: { x: 300, y: 60 } });
  });
  await expectSeen(cy, di);

  cy.client.send(SaySchema, { text: "hello" });
  cy.client.send(WhisperSchema, { text: "psst" }, { to: di.me.id });
  cy.client.send(PartyChatSchema, { text: "go" }, { channel: "party/red" });
  const lines = [`${cy.me.id}  hello`, `${cy.me.id}  psst`, `${cy.me.id} party/red go`];
  await eventually(() => expect(talk).toEqual(new Set(lines)));

  cy.client.sync = "predictive";
  cy.client.predict(CastSchema, FighterSchema, (me) => ({ ...me, mana: me.mana - 25 }));
  const mana = () => sure(cy.me.state.as(FighterSchema)).mana;
  const full = mana();
  const cast = cy.client.send(CastSchema, { heading: NaN });
  expect(mana()).toBe(full - 25);
  expect(await cast.decided).toMatchObject({ status: "refused", refusal: "BY_RULE", reason: "aim somewhere" });
  expect(mana()).toBe(full);

  await eventually(() => expect(cy.client.holdings.stacks.get("gold")).toBe(100n));
  cy.client.send(BuySchema, { ware: Ware.SWORD });
  await eventually(() => expect(cy.client.holdings.items[0]?.data.as(SwordSchema)?.madeFor).toBe("cy"));
  expect(cy.client.holdings.stacks.get("gold")).toBe(60n);

  await eventually(async () => expect(await counter("challenges")).toBeGreaterThan(2));
  expect(await counter("challenges_failed")).toBe(0);
});

test("a purchase that is sent as the link breaks takes effect once, and the walk goes on", async () => {
  const [ed, flo] = await Promise.all([Player.join("ed", { x: 60, y: 300 }), Player.join("flo", { x: 60, y: 305 })]);
  await eventually(() => expect(ed.client.holdings.stacks.get("gold")).toBe(100n));
  const before = ed.client.send(BuySchema, { ware: Ware.POTION });
  ed.cut();
  const during = ed.client.send(BuySchema, { ware: Ware.POTION });
  await ed.walk(3);

  expect([(await before.decided).status, (await during.decided).status]).toEqual(["accepted", "accepted"]);
  await eventually(() => expect(ed.client.holdings.stacks.get("gold")).toBe(80n));
  await expectSeen(ed, flo);
  expect([...new Set(ed.heard)]).toEqual(["resumed whole"]);
});

test("a walker that is hidden, and then frozen for longer than a move may be late, is not corrected", async () => {
  const [gus, hal] = await Promise.all([
    Player.join("gus", { x: 300, y: 300 }),
    Player.join("hal", { x: 305, y: 305 }),
  ]);
  await gus.walk(1);
  await expectSeen(gus, hal);

  await gus.walk(1);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4_500);
  gus.client.update();
  await gus.walk(12);
  await expectSeen(gus, hal);
  expect(gus.unexpectedEvents).toEqual([]);
});

test("a login that fails says why", async () => {
  const { play_url } = inject("node");
  await expect(new Client(play_url, { token: "forged" }).entered()).rejects.toMatchObject({
    cause: { farewell: "LOGIN_REFUSED" },
  });
  await expect(new Client(play_url.replace("/play", "/game"), { guest: "ida" }).entered()).rejects.toThrow(
    /404.*meant to be \/play/,
  );
});

test("a client whose node stops moves to the other", async () => {
  const { data, cluster_address, play_url } = inject("node");
  const second = await startNode(data, `cluster.join=${cluster_address}`);
  onTestFinished(() => second.kill());
  const opened: string[] = [];
  const transport: Transport = (url, events) => {
    opened.push(url);
    return webSocket(url, events);
  };
  const [jo, kit] = await Promise.all([
    // With both addresses, a slow login on the new node would fall back to the old one.
    Player.join("jo", { x: 400, y: 200 }, transport, [second.addresses.play_url]),
    Player.join("kit", { x: 405, y: 200 }),
  ]);
  await eventually(() => expect(jo.client.otherNodes).toEqual([play_url]));
  await Promise.all([second.leave(), jo.walk(5)]);

  await expectSeen(jo, kit);
  expect(opened.at(-1)).toBe(play_url);
  expect([...new Set(jo.heard)]).toEqual(["resumed whole"]);
});
