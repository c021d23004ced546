import { MAX_FALL_SPEED, type Level } from "../geometry/level.js";
import { clamp, groundLength, vec, type Vec3 } from "../geometry/vec3.js";

/**
 * What a sender puts into its motions, named as in IEEE 1278 (DIS): fixed or rotating; rate of position or of velocity;
 * world or body axes.
 */
export type Model = "static" | `${"f" | "r"}${"p" | "v"}${"w" | "b"}`;

/** How entities move, as the server has set it. Lengths are in metres, and angles in radians. */
export interface Movement {
  readonly model: Model;
  /** Horizontal, in metres per second. */
  readonly maxSpeed: number;
  readonly maxClimb: number;
  /** @internal The highest downward speed, if it is not `maxClimb`. */
  readonly maxFall?: number;
  /** On tiles, height runs from zero to this. */
  readonly maxHeight: number;
  /** A sender sends a motion when its extrapolated position is this far from its actual one. */
  readonly threshold: number;
  /** It also sends one when the extrapolated orientation is this far off, unless this is zero. */
  readonly turnThreshold: number;
  /** It sends one at least this often. */
  readonly heartbeatMs: number;
  /** An observer applies a motion that is younger than this directly, and smooths an older one. */
  readonly predictionErrorMs: number;
  readonly smoothingTimeMs: number;
  /** The movement tolerance: how far a mover may get ahead of its maximum speed, as a time and as a distance. */
  readonly allowanceMs: number;
  readonly allowance: number;
  /** A move that is older on arrival is refused. */
  readonly maxAgeMs: number;
}

/** How overdue a heartbeat may be before everyone stops extrapolating. */
const HEARTBEAT_GRACE_MS = 1_000;

/** Extrapolation ends this long after a motion. */
export const horizonMs = (rules: Movement): number => rules.heartbeatMs + HEARTBEAT_GRACE_MS;

export const climbAllowance = (rules: Movement): number => (rules.maxClimb * rules.allowanceMs) / 1000;

/** The rules at another maximum speed; zero changes nothing. The allowance never shrinks, as the threshold does not. */
export function atSpeed(rules: Movement, maxSpeed: number): Movement {
  if (maxSpeed <= 0 || maxSpeed === rules.maxSpeed) return rules;
  return { ...rules, maxSpeed, allowance: Math.max(rules.allowance, (maxSpeed * rules.allowanceMs) / 1000) };
}

/** The rules as they apply in a level, if there is one. */
export const inLevel = (rules: Movement, level: Level | undefined): Movement =>
  level ? { ...rules, maxFall: MAX_FALL_SPEED } : rules;

export const maxFall = (rules: Movement): number => rules.maxFall ?? rules.maxClimb;

/** A velocity, clamped to the maximum speed and climb rate. */
export function clampVelocity(velocity: Vec3, rules: Movement): Vec3 {
  const { maxSpeed, maxClimb } = rules;
  const speed = groundLength(velocity);
  const factor = speed > maxSpeed ? maxSpeed / speed : 1;
  return vec(velocity.x * factor, velocity.y * factor, clamp(velocity.z, -maxFall(rules), maxClimb));
}
