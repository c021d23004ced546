import { LEVEL, Rotation, wrapped, type Orientation } from "../geometry/orientation.js";
import { cross, minus, times, ZERO, type Vec3 } from "../geometry/vec3.js";
import type { Model } from "./movement.js";

/** The server refuses more than these on any axis. */
const MAX_ACCELERATION = 10_000;
const MAX_ANGULAR_VELOCITY = 100;

/** How an entity actually moves at one instant. */
export interface KinematicState {
  readonly position: Vec3;
  readonly velocity: Vec3;
  readonly acceleration: Vec3;
  readonly orientation: Orientation;
  /** In radians a second about the body's own axes. */
  readonly angularVelocity: Vec3;
}

/** A dead-reckoning update, from which everyone extrapolates until the next. Parts that its model omits are zero. */
export interface Motion extends KinematicState {
  /** World time. */
  readonly timeMs: number;
  /** Whether velocity and acceleration are along the body's axes, and so turn with it. */
  readonly inBodyAxes: boolean;
  /** If not zero, the server has made this motion, and it ends after this long. */
  readonly walkMs: number;
  /** The speed that it is clamped to, or zero for the world's. */
  readonly maxSpeed: number;
  /** If not zero, it would reach an obstacle after this long, and so stops a millisecond before. */
  readonly stopMs: number;
}

export const straight = (timeMs: number, position: Vec3, velocity: Vec3 = ZERO, orientation = LEVEL): Motion => ({
  timeMs,
  position,
  velocity,
  acceleration: ZERO,
  orientation,
  angularVelocity: ZERO,
  inBodyAxes: false,
  walkMs: 0,
  maxSpeed: 0,
  stopMs: 0,
});

/** The motion that a sender of this model makes, before rounding. */
export function toMotion(state: KinematicState, timeMs: number, model: Model): Motion {
  const secondOrder = model[1] === "v";
  const inBodyAxes = model.endsWith("b");
  const orientation = wrapped(state.orientation);
  const angularVelocity = model.startsWith("r") ? capped(state.angularVelocity, MAX_ANGULAR_VELOCITY) : ZERO;
  let velocity = model === "static" ? ZERO : state.velocity;
  let acceleration = secondOrder ? capped(state.acceleration, MAX_ACCELERATION) : ZERO;
  if (inBodyAxes) {
    const toBody = Rotation.of(orientation).inverse();
    velocity = toBody.apply(velocity);
    // The turning of the axes already bends the path by ω × V, so only the rest is sent.
    if (secondOrder) {
      acceleration = capped(minus(toBody.apply(acceleration), cross(angularVelocity, velocity)), MAX_ACCELERATION);
    }
  }
  return { ...straight(timeMs, state.position, velocity, orientation), acceleration, angularVelocity, inBodyAxes };
}

/** Limits a rate, since a sudden stop or turn within a short frame gives a huge one. */
function capped(rate: Vec3, limit: number): Vec3 {
  const largest = Math.max(Math.abs(rate.x), Math.abs(rate.y), Math.abs(rate.z));
  return largest <= limit ? rate : times(rate, limit / largest);
}
