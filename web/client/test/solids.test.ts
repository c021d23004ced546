import { expect, test } from "vitest";
import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import { vec } from "../src/geometry/vec3.js";
import { findWay } from "../src/index.js";
import { straight } from "../src/motion/motion.js";
import { stoppedBySolids } from "../src/motion/solid-sweep.js";
import { Track } from "../src/motion/track.js";
import { ENTERED, START, T0, WELCOME } from "./fake-server.js";
import { Rig, seeded, sure, type Frame } from "./rig.js";

const KINDS = [{ name: "Wall", movement: WELCOME.movement, box: { x: 400, y: 20, z: 300 } }];

/** Turned, it runs along y. */
const wall = (id: number, x: number, y: number, open = false, quarterTurns = 1) => ({
  id: BigInt(id),
  position: { x: Math.round(x * 100), y: Math.round(y * 100) },
  quarterTurns,
  state: { kind: 1 },
  open,
});

function receive(rig: Rig, frame: Frame): void {
  rig.end.receive(frame);
  rig.frame();
}

function enter(first: Frame = { solids: [wall(1, 503, 500)], solidsLoading: wire.Loading.DONE }): Rig {
  const rig = new Rig();
  rig.end.events.opened();
  receive(rig, { timeModifiedMs: BigInt(-T0), welcome: { ...WELCOME, kinds: KINDS } });
  receive(rig, { entered: ENTERED });
  receive(rig, first);
  return rig;
}

const terrainOf = (rig: Rig) => sure(rig.client.world).terrain;

test("a solid blocks from when it appears until it opens or leaves", () => {
  const rig = enter();
  expect(rig.client.solids.get(1n)?.solid).toEqual({ low: vec(502.9, 498), high: vec(503.1, 502, 3), isOpen: false });
  expect(rig.client.replicas.size).toBe(0);
  expect(terrainOf(rig).firstWall(START, vec(510, 500))).toBeCloseTo(0.29);

  receive(rig, { solids: [wall(1, 503, 500, true)] });
  expect(terrainOf(rig).isClear(START, vec(510, 500))).toBe(true);
  receive(rig, { solids: [wall(1, 503, 500)] });
  expect(terrainOf(rig).isOpen(vec(503, 500))).toBe(false);
  receive(rig, { solidLeaves: [1n] });
  expect(terrainOf(rig).isOpen(vec(503, 500))).toBe(true);
  expect(rig.heard).toEqual(["appeared 1", "vanished 1"]);
});

test("the avatar stands until it has the solids nearby, and its moves then say where one stops them", () => {
  const rig = enter({});
  rig.avatar.moveTo(vec(500.3, 500), vec(5, 0));
  expect(rig.avatar.isHeld).toBe(true);
  expect(rig.avatar.position).toEqual(START);

  receive(rig, { solids: [wall(1, 503, 500)], solidsLoading: wire.Loading.FAR });
  rig.frame(100);
  rig.avatar.moveTo(vec(500.5, 500), vec(5, 0));

  const { kind } = sure(rig.end.sent.flatMap((frame) => frame.commands).at(-1));
  expect(kind.case === "move" && kind.value.motion?.stopMs).toBe(476);
});

test("the avatar can leave a box that appears on it, but not through the next", () => {
  const terrain = terrainOf(enter({ solids: [wall(1, 500, 500), wall(2, 500.2, 500)] }));

  expect(terrain.isClear(START, vec(499, 500))).toBe(true);
  expect(terrain.isClear(START, vec(501, 500))).toBe(false);
});

test("a path leads round a thin wall from right beside it", () => {
  const terrain = terrainOf(enter({ solids: [wall(1, 503.5, 500)] }));

  const path = findWay(terrain, vec(503.2, 500), vec(503.8, 500));

  expect(path.length).toBeGreaterThan(2);
  expect(path.slice(1).every((to, index) => terrain.isClear(sure(path[index]), to))).toBe(true);
});

test("after a resume, the solids that were not sent again go once the server has sent all", () => {
  const rig = enter({ solids: [wall(1, 503, 500), wall(2, 505, 500)], solidsLoading: wire.Loading.DONE });
  rig.end.events.closed("lost");
  for (let frame = 0; frame < 5; frame++) rig.frame(100);
  rig.end.events.opened();
  receive(rig, { timeStepMs: 500n, timeModifiedMs: BigInt(-T0), welcome: { ...WELCOME, kinds: KINDS } });
  receive(rig, { entered: { ...ENTERED, resumed: true } });

  receive(rig, { solids: [wall(1, 503, 500)], solidsLoading: wire.Loading.FAR });
  expect(terrainOf(rig).isOpen(vec(505, 500))).toBe(false);
  receive(rig, { solidsLoading: wire.Loading.DONE });
  expect([...rig.client.solids.keys()]).toEqual([1n]);
  expect(terrainOf(rig).isOpen(vec(505, 500))).toBe(true);
});

test("no stopped motion enters a box, straight or curved", () => {
  const random = seeded(1);
  const around = (reach: number) => vec(random(2 * reach) - reach, random(2 * reach) - reach);
  const solids = Array.from({ length: 150 }, (_, id) => wall(id, 480 + random(40), 480 + random(40), false, id % 4));
  const { terrain, movement } = sure(enter({ solids }).client.world);
  let stopped = 0;
  for (let index = 0; index < 20; index++) {
    const motion = { ...straight(0, START, around(4)), acceleration: around(index % 2) };
    const track = stoppedBySolids(new Track(motion, movement, terrain));
    let isClear = true;
    for (let ms = 0; ms < track.stopMs; ms++)
      isClear &&= terrain.isClear(track.positionAt(ms), track.positionAt(ms + 1));
    expect(isClear).toBe(true);
    if (track.motion.stopMs > 0) stopped++;
  }
  expect(stopped).toBeGreaterThan(10);
});
