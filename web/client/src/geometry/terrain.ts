import { isFinitePoint, type Point } from "./vec3.js";

/**
 * Decimal metres are inexact in binary: 0.29 * 100 is just under 29. Adding this before rounding down corrects that.
 */
export const ROUNDING_CM = 1e-6;

/** A rectangle of tiles that the rules have blocked or opened, such as a door. Its first tile is (x, y). */
export interface Patch {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly blocked: boolean;
}

export interface Ground {
  readonly minX: number;
  readonly minY: number;
  readonly width: number;
  readonly height: number;
  readonly tileSizeCm: number;
  /** 1 for each blocked tile, row by row, up to the last blocked one. */
  readonly walls: Uint8Array;
}

const covers = (patch: Patch, x: number, y: number): boolean =>
  x >= patch.x && y >= patch.y && x - patch.x < patch.width && y - patch.y < patch.height;

/** The fraction of `span` after which a point leaves the interval [first, first + count). */
const edge = (start: number, span: number, first: number, count: number): number =>
  span === 0 ? Infinity : ((span > 0 ? first + count : first) - start) / span;

/**
 * A rectangle of square tiles, some of which are blocked, as is everything outside it. Tile (x, y) covers [x, x + 1) by
 * [y, y + 1) tile sizes. It is immutable: when a door opens or closes, the world gets a new terrain.
 */
export class Terrain {
  /** The first tile. */
  readonly minX: number;
  readonly minY: number;
  /** In tiles. */
  readonly width: number;
  readonly height: number;
  /** In metres. */
  readonly tileSize: number;
  /** The patches near the avatar. A later one overrides an earlier one. */
  readonly patches: readonly Patch[];
  private readonly flat: boolean;

  /** @internal */
  constructor(
    private readonly ground: Ground,
    patches: readonly Patch[] = [],
  ) {
    this.minX = ground.minX;
    this.minY = ground.minY;
    this.width = ground.width;
    this.height = ground.height;
    this.tileSize = ground.tileSizeCm / 100;
    this.patches = patches;
    this.flat = ground.walls.length === 0 && !patches.some((patch) => patch.blocked);
  }

  isBlocked(tileX: number, tileY: number): boolean {
    if (!this.hasTile(tileX, tileY)) return true;
    for (let index = this.patches.length - 1; index >= 0; index--) {
      const patch = this.patches[index];
      if (patch && covers(patch, tileX, tileY)) return patch.blocked;
    }
    return this.ground.walls[(tileY - this.minY) * this.width + tileX - this.minX] === 1;
  }

  contains(position: Point): boolean {
    return isFinitePoint(position) && this.hasTile(this.tileAt(position.x), this.tileAt(position.y));
  }

  isOpen(position: Point): boolean {
    return isFinitePoint(position) && !this.isBlocked(this.tileAt(position.x), this.tileAt(position.y));
  }

  /** Whether the straight line between two points touches no blocked tile. */
  isClear(from: Point, to: Point): boolean {
    return this.firstWall(from, to) === Infinity;
  }

  /** The fraction of the straight line between two points at which it first enters a blocked tile, or Infinity. */
  firstWall(from: Point, to: Point): number {
    if (!this.isOpen(from) || !isFinitePoint(to)) return 0;
    const startX = this.inTiles(from.x);
    const startY = this.inTiles(from.y);
    const spanX = this.inTiles(to.x) - startX;
    const spanY = this.inTiles(to.y) - startY;
    if (this.flat) {
      if (this.contains(to)) return Infinity;
      return Math.min(edge(startX, spanX, this.minX, this.width), edge(startY, spanY, this.minY, this.height));
    }
    const endX = this.tileAt(to.x);
    const endY = this.tileAt(to.y);
    const stepX = spanX > 0 ? 1 : -1;
    const stepY = spanY > 0 ? 1 : -1;
    for (let x = Math.floor(startX), y = Math.floor(startY); x !== endX || y !== endY;) {
      const crossX = x === endX ? Infinity : edge(startX, spanX, x, 1);
      const crossY = y === endY ? Infinity : edge(startY, spanY, y, 1);
      if (crossX < crossY || (crossX === crossY && !this.isBlocked(x + stepX, y))) x += stepX;
      else y += stepY;
      if (this.isBlocked(x, y)) return Math.min(1, crossX, crossY);
    }
    return Infinity;
  }

  /** The column of an x coordinate, or the row of a y coordinate. */
  tileAt(metres: number): number {
    return Math.floor(this.inTiles(metres));
  }

  /**
   * The same map with these patches, in place of any that this has.
   * @internal
   */
  with(patches: readonly Patch[]): Terrain {
    return JSON.stringify(patches) === JSON.stringify(this.patches) ? this : new Terrain(this.ground, patches);
  }

  /**
   * The terrain for a motion that starts here. A door that has closed on the mover is removed, so that the mover can
   * leave it, though not through walls that the door overlaps. If the map itself blocks the start, the door is opened.
   * @internal
   */
  from(start: Point): Terrain {
    if (this.patches.length === 0 || this.isOpen(start)) return this;
    const isUnder = (patch: Patch) => covers(patch, this.tileAt(start.x), this.tileAt(start.y));
    const without = this.with(this.patches.filter((patch) => !patch.blocked || !isUnder(patch)));
    if (without.isOpen(start)) return without;
    return this.with(this.patches.map((patch) => (isUnder(patch) ? { ...patch, blocked: false } : patch)));
  }

  private hasTile(x: number, y: number): boolean {
    return x >= this.minX && y >= this.minY && x < this.minX + this.width && y < this.minY + this.height;
  }

  private inTiles(metres: number): number {
    return (metres * 100 + ROUNDING_CM) / this.ground.tileSizeCm;
  }
}
