/** A position in metres, or its rate of change. `x` and `y` span the ground, and `z` is height. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A {@link Vec3} as a game may pass it. A missing `z` is zero. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

export const vec = (x: number, y: number, z = 0): Vec3 => ({ x, y, z });

export const ZERO = Object.freeze(vec(0, 0));

export const plus = (a: Vec3, b: Vec3): Vec3 => vec(a.x + b.x, a.y + b.y, a.z + b.z);

export const minus = (a: Vec3, b: Vec3): Vec3 => vec(a.x - b.x, a.y - b.y, a.z - b.z);

export const times = (a: Vec3, factor: number): Vec3 => vec(a.x * factor, a.y * factor, a.z * factor);

export const cross = (a: Vec3, b: Vec3): Vec3 =>
  vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);

/** The point that lies `fraction` of the way from `a` to `b`. */
export const towards = (a: Vec3, b: Vec3, fraction: number): Vec3 =>
  vec(a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction, a.z + (b.z - a.z) * fraction);

export const atHeight = (a: Point, z: number): Vec3 => vec(a.x, a.y, z);

// Not Math.hypot, whose last bit differs between engines, and from the server's.
export const length = (a: Vec3): number => Math.sqrt(a.x * a.x + a.y * a.y + a.z * a.z);

export const groundLength = (a: Point): number => Math.sqrt(a.x * a.x + a.y * a.y);

export const groundDistance = (a: Point, b: Point): number => groundLength(vec(a.x - b.x, a.y - b.y));

export const isZero = (a: Vec3): boolean => a.x === 0 && a.y === 0 && a.z === 0;

export const isFinitePoint = (a: Point): boolean =>
  Number.isFinite(a.x) && Number.isFinite(a.y) && Number.isFinite(a.z ?? 0);

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** Checks and copies a point from the game, which may go on changing its own object. */
export function finite(name: string, given: Point): Vec3 {
  const copy = vec(given.x, given.y, given.z);
  if (!isFinitePoint(copy)) throw new RangeError(`the ${name} is not finite: (${copy.x}, ${copy.y}, ${copy.z})`);
  return copy;
}
