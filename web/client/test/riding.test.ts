import { expect, test } from "vitest";
import { plus, vec, type Vec3 } from "../src/geometry/vec3.js";
import { straight } from "../src/motion/motion.js";
import { writeMotion } from "../src/wire/motions.js";
import { admit, START, T0 } from "./fake-server.js";
import { Rig, sure } from "./rig.js";

const HORSE = (1n << 62n) | 7n;
const SADDLE = { carrier: HORSE, root: HORSE, name: "saddle", offset: { x: 100, z: 150 } };
const QUARTER_TURN_MRAD = 1571;

/** A motion record for an entity that goes north, and faces that way. */
const northwards = (handle: number, ageMs: number, { x, y }: Vec3) => [
  ...[handle, ageMs, 0b10_0000_1011],
  ...[x * 100, y * 100, 400, QUARTER_TURN_MRAD],
];

function expectAt(position: Vec3, expected: Vec3): void {
  for (const axis of ["x", "y", "z"] as const) expect(position[axis]).toBeCloseTo(expected[axis], 3);
}

function besideHorse() {
  const rig = new Rig();
  admit(rig);
  rig.end.receive({ arrivals: [{ handle: 0, id: HORSE }], motions: northwards(0, 0, START) });
  rig.frame();
  return { rig, horse: sure(rig.client.replicas.get(HORSE)) };
}

test("a rider stays in its seat while its carrier is smoothed, until a whole state has no seat", () => {
  const { rig, horse } = besideHorse();
  const changes: (string | undefined)[] = [];
  rig.client.on("seatChanged", ({ seat }) => changes.push(seat?.name));
  rig.end.receive({
    arrivals: [{ handle: 1, id: 9n }],
    motions: northwards(1, 0, START),
    states: [{ handle: 1, seat: SADDLE }],
  });
  rig.frame(500);
  const rider = sure(rig.client.replicas.get(9n));

  rig.end.receive({ motions: northwards(0, 0, plus(START, vec(1, 0))), states: [{ handle: 1, partial: true }] });
  for (let frame = 0; frame < 20; frame++) {
    rig.frame(16);
    expectAt(rider.position, plus(horse.position, vec(0, 1, 1.5)));
  }
  expect(rider.position.x).toBeCloseTo(START.x + 1, 3);

  rig.end.receive({ states: [{ handle: 1 }] });
  rig.frame();
  expect(changes).toEqual([undefined]);
  expect(rider.position.x).toBe(START.x);
});

test("a passenger is drawn at its seat, and sends no move", () => {
  const { rig, horse } = besideHorse();
  rig.end.receive({ ownSeat: { seat: SADDLE, motion: writeMotion(straight(T0, START)) } });
  rig.frame(1_000);
  rig.avatar.moveTo(vec(490, 490));

  expect(rig.avatar.isPushed).toBe(true);
  expectAt(rig.avatar.position, plus(horse.position, vec(0, 1, 1.5)));
  expect(rig.end.sent.flatMap(({ commands }) => commands)).toEqual([]);

  rig.end.receive({ ownSeat: {}, correction: { number: 1n, motion: writeMotion(straight(T0 + 1_000, START)) } });
  rig.frame(16);
  expect(rig.avatar.isPushed).toBe(false);
  expect(rig.avatar.position).toEqual(START);
});

test("a driver's mount is drawn where the driver's own moves put it", () => {
  const { rig, horse } = besideHorse();
  rig.end.receive({ ownSeat: { seat: { ...SADDLE, inControl: true } } });
  rig.frame(16);
  rig.avatar.face({ yaw: Math.PI });
  rig.avatar.moveTo(plus(START, vec(-0.05, 0)));

  expect(horse.position).toEqual(rig.avatar.position);
  expect(horse.orientation.yaw).toBe(Math.PI);
  expectAt(rig.avatar.drawnPosition, plus(START, vec(-1.05, 0, 1.5)));
});
