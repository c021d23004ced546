import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import { groundDistance, plus, vec, type Vec3 } from "../src/geometry/vec3.js";
import { findWay, type Terrain } from "../src/index.js";
import { readTerrain } from "../src/wire/welcome.js";
import { Rig, seeded, sure } from "./rig.js";
import { START, WELCOME, FakeServer } from "./fake-server.js";

const MODELS = Object.values(wire.Model)
  .filter((model) => typeof model !== "string")
  .slice(1);

function runsOf(tiles: boolean[]): number[] {
  const runs = [0];
  for (const blocked of tiles) runs.push(blocked === (runs.length % 2 === 0) ? sure(runs.pop()) + 1 : 1);
  return runs;
}

/** A game's physics: steps of a millisecond, along a wall where the way ahead is blocked. */
function slide(terrain: Terrain, start: Vec3, heading: number, ms: number): Vec3 {
  const ahead = vec(Math.cos(heading) * 0.006, Math.sin(heading) * 0.006);
  const steps = [ahead, vec(Math.sign(ahead.x) * 0.006, 0), vec(0, Math.sign(ahead.y) * 0.006)];
  let at = start;
  for (let i = 0; i < ms; i++) at = plus(at, steps.find((step) => terrain.isClear(at, plus(at, step))) ?? vec(0, 0));
  return at;
}

test("an honest mover is never refused, whatever its model, its threshold, its frames and the walls", () => {
  for (let seed = 0; seed < 45; seed++) {
    const random = seeded(seed);
    const whole = (below: number) => Math.floor(random(below));
    const wallShare = whole(4) * 0.08;
    const tileSizeCm = sure([32, 100, 250][whole(3)]);
    const runs = runsOf(Array.from({ length: 900 }, (_, tile) => tile !== 465 && random() < wallShare));
    const movement = {
      ...WELCOME.movement,
      model: sure(MODELS[seed % MODELS.length]),
      turnThresholdMrad: whole(2) * 52,
    };
    const welcome = { ...WELCOME, movement, ground: { width: 30, height: 30, tileSizeCm, runs } };
    const rig = new Rig(undefined, { resumeForMs: 0 });
    const server = new FakeServer(rig, welcome, vec(0.155 * tileSizeCm, 0.155 * tileSizeCm));
    const longestMs = 100 << whole(7);
    const turnPerMs = whole(3) * (random(0.004) - 0.002);
    let heading = 0;
    for (let frame = 0; frame < 150; frame++) {
      if (frame % 30 === 0) rig.client.threshold = [undefined, 0.02, 0.6, 50][whole(4)];
      rig.pass(1 + whole(whole(8) === 0 ? longestMs : 40));
      if (whole(2) === 0) server.exchange();
      rig.frame();
      const ms = Math.floor(rig.client.frameSeconds * 1000);
      heading += (whole(8) === 0 ? random(6) - 3 : 0) + turnPerMs * ms;
      rig.avatar.face({ yaw: heading });
      rig.avatar.moveTo(slide(sure(rig.client.world).terrain, rig.avatar.position, heading, ms));
      server.exchange();
      const gap = groundDistance(server.position, rig.avatar.position);
      if (server.refusals.length > 0 || gap > 0.91) {
        expect.fail(`seed ${seed}, frame ${frame}: ${gap} m apart, and refused as [${server.refusals.join()}]`);
      }
    }
    expect(server.moves).toBeGreaterThan(0);
  }
});

test("the threshold can be changed in play, up to half the allowance, and the extrapolation follows it", () => {
  const rig = new Rig();
  const server = new FakeServer(rig);
  const widestGaps = [0.05, undefined, 50].map((threshold) => {
    rig.client.threshold = threshold;
    let widest = 0;
    for (let frame = 0; frame < 500; frame++) {
      rig.frame(10);
      const angle = rig.nowMs / 1000;
      rig.avatar.moveTo({ x: START.x + 3 * Math.sin(angle), y: START.y + 3 - 3 * Math.cos(angle) });
      server.exchange();
      widest = Math.max(widest, groundDistance(rig.avatar.ghost, rig.avatar.position));
    }
    return widest;
  });
  expect(widestGaps).toEqual([expect.closeTo(0.05, 1), expect.closeTo(0.25, 1), expect.closeTo(0.9, 1)]);
  expect(server.refusals).toEqual([]);
});

test("the avatar copies the game's objects", () => {
  const rig = new Rig();
  new FakeServer(rig);
  const place = { x: 500.1, y: 500 };
  rig.avatar.moveTo(place);
  place.x = 7;
  expect(rig.avatar.position).toEqual({ x: 500.1, y: 500, z: 0 });
});

test("a path goes around walls in clear legs, and none goes into a closed room", () => {
  const rows = ["........", ".####...", ".#..#.#.", ".####.#.", "......#."];
  const runs = runsOf(Array.from(rows.join(""), (tile) => tile === "#"));
  const terrain = readTerrain(create(wire.GroundSchema, { width: 8, height: 5, tileSizeCm: 100, runs }));
  const way = findWay(terrain, { x: 0.5, y: 4.5 }, { x: 7.5, y: 4.5 });

  expect([way[0], way.at(-1)]).toEqual([vec(0.5, 4.5), vec(7.5, 4.5)]);
  expect(way.slice(1).filter((to, leg) => !terrain.isClear(sure(way[leg]), to))).toEqual([]);
  expect(way.length).toBeLessThanOrEqual(5);
  expect(findWay(terrain, { x: 0.5, y: 4.5 }, { x: 2.5, y: 2.5 })).toEqual([]);
  expect(findWay(terrain, { x: 0.5, y: 4.5 }, { x: 7.5, y: 4.5 }, 5)).toEqual([]);
});
