import { expect, test } from "vitest";
import { vec } from "../src/geometry/vec3.js";
import { straight } from "../src/motion/motion.js";
import { Track } from "../src/motion/track.js";
import { ENTERED, START, T0, WELCOME } from "./fake-server.js";
import { Rig, sure } from "./rig.js";

const LEVEL = { lowCm: -20_000, highCm: 50_000, gravityCmPerS2: 981, jumpSpeedCmPerS: 500, bodyRadiusCm: 20 };

function enter(): Rig {
  const rig = new Rig();
  rig.end.events.opened();
  rig.end.receive({
    timeModifiedMs: BigInt(-T0),
    welcome: { ...WELCOME, ground: { ...WELCOME.ground, level: LEVEL } },
  });
  rig.frame();
  rig.end.receive({ entered: ENTERED });
  rig.frame();
  return rig;
}

test("in a level a fall is not limited like a climb, goes below zero, and ends with the motion's stop", () => {
  const { movement, terrain } = sure(enter().client.world);
  const falling = straight(0, START, vec(0, 0, -60), { roll: 0, pitch: 0, yaw: 0 });

  expect(terrain.level).toMatchObject({ low: -200, high: 500, gravity: 9.81, jumpSpeed: 5 });
  expect(new Track(falling, movement, terrain).positionAt(1_000).z).toBeCloseTo(-60);
  expect(new Track(falling, movement, terrain).positionAt(5_000).z).toBe(-200);
  expect(new Track({ ...falling, stopMs: 501 }, movement, terrain).positionAt(5_000).z).toBeCloseTo(-30);
  expect(new Track({ ...falling, velocity: vec(0, 0, 60) }, movement, terrain).positionAt(1_000).z).toBe(
    movement.maxClimb,
  );
});

test("in a level a motion is sent before the error reaches the body's radius", () => {
  const rig = enter();
  let sent = 0;
  rig.client.on("sent", () => sent++);

  rig.avatar.moveTo(vec(START.x + 0.1, START.y), vec(0, 0));
  expect(sent).toBe(0);
  rig.frame();
  rig.avatar.moveTo(vec(START.x + 0.2, START.y), vec(0, 0));
  expect(sent).toBe(1);
});

test("the server walks no avatar in a level", () => {
  expect(() => enter().avatar.walkTo(vec(510, 500), 5)).toThrow("3D level");
});
