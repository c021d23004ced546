import { LEVEL, Rotation, wrapped, type Orientation } from "../geometry/orientation.js";
import { cross, minus, times, ZERO, type Vec3 } from "../geometry/vec3.js";
import type { Model } from "./movement.js";

/** The server refuses more than these on any axis. */
const MAX_ACCELERATION = 10_000;
const MAX_ANGULAR_VELOCITY = 100;

/** How an entity really moves at one instant. */
export interface Truth {
  readonly position: Vec3;
  readonly velocity: Vec3;
  readonly acceleration: Vec3;
  readonly orientation: Orientation;
  /** In radians a second about the body's own axes. */
  readonly angularVelocity: Vec3;
}

/** A state from which everyone extrapolates until the next one. What its sender's model leaves out is zero. */
export interface Motion extends Truth {
  /** World time. */
  readonly timeMs: number;
  /** Whether velocity and acceleration are along the body's axes, and so turn with it. */
  readonly inBodyAxes: boolean;
  /** If not zero, the server has made this motion, and it ends after this long. */
  readonly walkMs: number;
  /** The speed that it is clamped to, or zero for the world's. */
  readonly maxSpeed: number;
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
});

/** The motion that a sender of this model makes, before rounding. */
export function motionOf(truth: Truth, timeMs: number, model: Model): Motion {
  const secondOrder = model[1] === "v";
  const inBodyAxes = model.endsWith("b");
  const orientation = wrapped(truth.orientation);
  const angularVelocity = model.startsWith("r") ? capped(truth.angularVelocity, MAX_ANGULAR_VELOCITY) : ZERO;
  let velocity = model === "static" ? ZERO : truth.velocity;
  let acceleration = secondOrder ? capped(truth.acceleration, MAX_ACCELERATION) : ZERO;
  if (inBodyAxes) {
    const toBody = Rotation.of(orientation).inverse();
    velocity = toBody.apply(velocity);
    // The turning of the axes already bends the path by ω × V, so only the rest is sent.
    if (secondOrder) {
      acceleration = capped(minus(toBody.apply(acceleration), cross(angularVelocity, velocity)), MAX_ACCELERATION);
    }
  }
  return { ...straight(timeMs, truth.position, velocity, orientation), acceleration, angularVelocity, inBodyAxes };
}

/** A sudden stop or turn on a short frame is a huge rate. */
function capped(rate: Vec3, limit: number): Vec3 {
  const largest = Math.max(Math.abs(rate.x), Math.abs(rate.y), Math.abs(rate.z));
  return largest <= limit ? rate : times(rate, limit / largest);
}
