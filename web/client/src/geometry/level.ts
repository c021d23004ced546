/**
 * What a client is told of a 3D level. Its triangles are not sent: the game's engine has them, and moves the avatar. A
 * body is an upright capsule, whose position is that of its feet. Lengths are in metres.
 */
export interface Level {
  /** The least and the greatest height. */
  readonly low: number;
  readonly high: number;
  /** The avatar must fall with at least this acceleration. */
  readonly gravity: number;
  /** The highest upward speed at the start of a jump. */
  readonly jumpSpeed: number;
  readonly bodyRadius: number;
  readonly bodyHeight: number;
  readonly stepHeight: number;
  readonly maxSlopeDegrees: number;
}

/** Nothing in a level falls faster than this, in metres per second. */
export const MAX_FALL_SPEED = 200;

/** The largest dead reckoning threshold. With a larger one, extrapolation would clip corners that a body goes round. */
export const maxThreshold = (level: Level | undefined): number =>
  level ? Math.min(0.3, 0.75 * level.bodyRadius) : Infinity;
