import { groundDistance, towards, vec, type Point, type Vec3 } from "./vec3.js";

/**
 * Decimal metres are inexact in binary: 0.29 * 100 is just under 29. Adding this before rounding down corrects that.
 */
export const ROUNDING_CM = 1e-6;
const CELL_M = 4;

/** The box of a solid entity, in metres. Like a tile, it includes its lower bounds and excludes its upper ones. */
export interface Solid {
  readonly low: Vec3;
  readonly high: Vec3;
  /** Whether it lets everything pass for now, as an open gate does. */
  readonly isOpen: boolean;
}

const exact = (metres: number): number => metres * 100 + ROUNDING_CM;
const whole = (metres: number): number => Math.round(metres * 100);

function enters(start: number, span: number, min: number, max: number): number {
  if (span === 0) return start >= min && start < max ? -Infinity : Infinity;
  return ((span > 0 ? min : max) - start) / span;
}

/** The fraction of a line at which it enters a box, seen from above. A line through a corner counts. */
function entry({ low, high }: Solid, from: Point, to: Point): number {
  let [first, last] = [0, 1];
  for (const axis of ["x", "y"] as const) {
    const [start, min, max] = [exact(from[axis]), whole(low[axis]), whole(high[axis])];
    const span = exact(to[axis]) - start;
    first = Math.max(first, enters(start, span, min, max));
    last = Math.min(last, -enters(start, -span, min, max));
  }
  return first <= last ? first : Infinity;
}

/** The cells that the rectangle between two corners touches, and any within a centimetre of it. */
function cellsOf(one: Point, other: Point): number[] {
  const range = (a: number, b: number) =>
    [Math.min(a, b) - 0.01, Math.max(a, b) + 0.01].map((m) => Math.floor(m / CELL_M));
  const [left = 0, right = 0] = range(one.x, other.x);
  const [top = 0, bottom = 0] = range(one.y, other.y);
  const keys = [];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) keys.push(row * 2 ** 24 + column);
  }
  return keys;
}

/** The boxes that block: a uniform grid, in which each is listed in every cell that it touches. */
export class Solids {
  constructor(
    private readonly cells = new Map<number, Set<Solid>>(),
    private readonly ignored: readonly Solid[] = [],
  ) {}

  get isEmpty(): boolean {
    return this.cells.size === 0;
  }

  add(solid: Solid): void {
    if (solid.isOpen) return;
    for (const key of cellsOf(solid.low, solid.high))
      this.cells.set(key, (this.cells.get(key) ?? new Set()).add(solid));
  }

  delete(solid: Solid): void {
    for (const key of cellsOf(solid.low, solid.high)) {
      const cell = this.cells.get(key);
      if (cell?.delete(solid) && cell.size === 0) this.cells.delete(key);
    }
  }

  /** The same grid without the boxes that a point is in, so that a mover can leave one that has appeared on it. */
  from(start: Point): Solids {
    const around = this.at(start);
    return around.length === 0 ? this : new Solids(this.cells, [...this.ignored, ...around]);
  }

  at(point: Point): Solid[] {
    return this.isEmpty ? [] : this.near(point, point).filter((solid) => entry(solid, point, point) === 0);
  }

  /** Whether any covers a part of a square. */
  overlaps(x: number, y: number, side: number): boolean {
    return (
      !this.isEmpty &&
      this.near({ x, y }, { x: x + side, y: y + side }).some(
        ({ low, high }) =>
          whole(low.x) < whole(x + side) &&
          whole(x) < whole(high.x) &&
          whole(low.y) < whole(y + side) &&
          whole(y) < whole(high.y),
      )
    );
  }

  /** The fraction of a line at which it first enters a box, or Infinity. It looks no further than `limit`. */
  firstHit(from: Point, to: Point, limit = 1): number {
    const [a, b] = [vec(from.x, from.y), vec(to.x, to.y)];
    const step = Math.min(1, CELL_M / groundDistance(a, b));
    let first = Infinity;
    for (let start = 0; !this.isEmpty && start <= Math.min(1, limit) && start < first; start += step) {
      for (const solid of this.near(towards(a, b, start), towards(a, b, Math.min(1, start + step)))) {
        first = Math.min(first, entry(solid, a, b));
      }
    }
    return first;
  }

  private near(one: Point, other: Point): Solid[] {
    const found = [];
    for (const key of cellsOf(one, other)) {
      for (const solid of this.cells.get(key) ?? []) if (!this.ignored.includes(solid)) found.push(solid);
    }
    return found;
  }
}
