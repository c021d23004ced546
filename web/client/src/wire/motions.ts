// Motions in the wire's fixed point: 32-bit centimetres and milliradians.
import { create } from "@bufbuild/protobuf";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import { ROUNDING_CM } from "../geometry/solids.js";
import { clamp, isZero, vec, ZERO, type Vec3 } from "../geometry/vec3.js";
import type { Motion } from "../motion/motion.js";

const CM = 100;
const MRAD = 1000;

const int32 = (value: number): number => clamp(value, -(2 ** 31), 2 ** 31 - 1) | 0;

/** Rounds half to even, as the server does. */
function nearest(value: number): number {
  const up = Math.round(value);
  return int32(up - value === 0.5 && up % 2 !== 0 ? up - 1 : up);
}

const vector = ({ x, y, z }: Vec3, convert: (value: number) => number): wire.Vector =>
  create(wire.VectorSchema, { x: convert(x), y: convert(y), z: convert(z) });

const writeRate = (rate: Vec3, scale: number): wire.Vector | undefined =>
  isZero(rate) ? undefined : vector(rate, (value) => nearest(value * scale));

export const toCentimetres = (metres: number): number => nearest(metres * CM);

/** Rounds down, so that a position stays in its tile. */
export const writePosition = (position: Vec3): wire.Vector =>
  vector(position, (metres) => int32(Math.floor(metres * CM + ROUNDING_CM)));

export const readVector = ({ x, y, z }: Vec3 = ZERO, scale = CM): Vec3 => vec(x / scale, y / scale, z / scale);

export const roundedPosition = (position: Vec3): Vec3 => readVector(writePosition(position));

/** A motion as rounded for the wire. A sender must extrapolate from this one, or the errors add up. */
export const rounded = (motion: Motion): Motion => readMotion(writeMotion(motion));

/** Leaves out `walkMs` and `maxSpeed`, which only the server sets. */
export function writeMotion(motion: Motion): wire.Motion {
  const { roll, pitch, yaw } = motion.orientation;
  return create(wire.MotionSchema, {
    timeMs: BigInt(motion.timeMs),
    position: writePosition(motion.position),
    velocity: writeRate(motion.velocity, CM),
    acceleration: writeRate(motion.acceleration, CM),
    orientation: writeRate(vec(roll, pitch, yaw), MRAD),
    angularVelocity: writeRate(motion.angularVelocity, MRAD),
    inBodyAxes: motion.inBodyAxes,
    stopMs: motion.stopMs,
  });
}

type Fixed = Partial<Record<"position" | "velocity" | "acceleration" | "orientation" | "angularVelocity", Vec3>> &
  Pick<wire.Motion, "inBodyAxes" | "walkMs" | "maxSpeedCmPerS" | "stopMs">;

function fromFixed(timeMs: number, received: Fixed): Motion {
  const { x: roll, y: pitch, z: yaw } = readVector(received.orientation, MRAD);
  return {
    timeMs,
    position: readVector(received.position),
    velocity: readVector(received.velocity),
    acceleration: readVector(received.acceleration),
    orientation: { roll, pitch, yaw },
    angularVelocity: readVector(received.angularVelocity, MRAD),
    inBodyAxes: received.inBodyAxes,
    walkMs: received.walkMs,
    stopMs: received.stopMs,
    maxSpeed: received.maxSpeedCmPerS / CM,
  };
}

export const readMotion = (received = create(wire.MotionSchema)): Motion =>
  fromFixed(Number(received.timeMs), received);

/**
 * Parses the motion records of a packet that was sent at world time `frameTimeMs`, each with its handle.
 * @throws RangeError if the last one is truncated
 */
export function readRecords(numbers: readonly number[], frameTimeMs: number): [number, Motion][] {
  let at = 0;
  const next = (): number => {
    const value = numbers[at++];
    if (value === undefined) throw new RangeError("a motion record is cut short");
    return value;
  };
  const records: [number, Motion][] = [];
  while (at < numbers.length) {
    const [handle, age, mask] = [next(), next(), next()];
    const values: number[] = [];
    for (let bits = mask; bits !== 0; bits >>>= 1) values.push(bits & 1 ? next() : 0);
    const bit = (number: number) => values[number] ?? 0;
    const received = {
      position: vec(bit(0), bit(1), bit(4)),
      velocity: vec(bit(2), bit(3), bit(5)),
      acceleration: vec(bit(6), bit(7), bit(8)),
      orientation: vec(bit(14), bit(13), bit(9)),
      angularVelocity: vec(bit(15), bit(16), bit(10)),
      walkMs: bit(11),
      inBodyAxes: bit(12) !== 0,
      maxSpeedCmPerS: bit(17),
      stopMs: bit(18),
    };
    records.push([handle, fromFixed(frameTimeMs - age, received)]);
  }
  return records;
}
