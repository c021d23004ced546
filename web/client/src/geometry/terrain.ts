import type { Level } from "./level.js";
import { ROUNDING_CM, Solids } from "./solids.js";
import { isFinitePoint, type Point } from "./vec3.js";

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
  readonly level?: Level | undefined;
}

const covers = (patch: Patch, x: number, y: number): boolean =>
  x >= patch.x && y >= patch.y && x - patch.x < patch.width && y - patch.y < patch.height;

/** The fraction of `span` after which a point leaves the interval [first, first + count). */
const edge = (start: number, span: number, first: number, count: number): number =>
  span === 0 ? Infinity : ((span > 0 ? first + count : first) - start) / span;

/**
 * A rectangle of square tiles, some of which are blocked, as is everything outside it. Tile (x, y) covers [x, x + 1) by
 * [y, y + 1) tile sizes. When a door opens or closes, the world gets a new terrain. The boxes of the solid entities
 * in view block too, at any height, and those come and go in place.
 *
 * The terrain of a 3D {@link Level} is a rectangle of open tiles, in which only doors block.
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
  /** Undefined for a map of tiles. */
  readonly level: Level | undefined;
  /** @internal */
  readonly solids: Solids;
  private readonly flat: boolean;

  /** @internal */
  constructor(
    private readonly ground: Ground,
    patches: readonly Patch[] = [],
    solids = new Solids(),
  ) {
    this.minX = ground.minX;
    this.minY = ground.minY;
    this.width = ground.width;
    this.height = ground.height;
    this.tileSize = ground.tileSizeCm / 100;
    this.patches = patches;
    this.level = ground.level;
    this.solids = solids;
    this.flat = ground.walls.length === 0 && !patches.some((patch) => patch.blocked);
  }

  /**
   * Whether a path must avoid a tile: it is blocked, or a solid covers some of it.
   * @internal
   */
  isObstructed(tileX: number, tileY: number): boolean {
    const size = this.tileSize;
    return this.isBlocked(tileX, tileY) || this.solids.overlaps(tileX * size, tileY * size, size);
  }

  /** Whether the map or a patch blocks a tile. Solids need not fit the tiles, and do not count. */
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
    return this.isOnOpenTile(position) && this.solids.at(position).length === 0;
  }

  /** Whether the straight line between two points touches no blocked tile and no solid. */
  isClear(from: Point, to: Point): boolean {
    return this.firstWall(from, to) === Infinity;
  }

  /** The fraction of the line between two points at which it first enters a blocked tile or a solid, or Infinity. */
  firstWall(from: Point, to: Point): number {
    const tile = this.firstBlockedTile(from, to);
    return tile === 0 ? 0 : Math.min(tile, this.solids.firstHit(from, to, tile));
  }

  /** @internal */
  firstBlockedTile(from: Point, to: Point): number {
    if (!this.isOnOpenTile(from) || !isFinitePoint(to)) return 0;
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
    return JSON.stringify(patches) === JSON.stringify(this.patches)
      ? this
      : new Terrain(this.ground, patches, this.solids);
  }

  /** @internal */
  withSolids(solids: Solids): Terrain {
    // In a level a box has a height, and colliding with it is the engine's work.
    return solids === this.solids || this.level ? this : new Terrain(this.ground, this.patches, solids);
  }

  /**
   * The terrain for a motion that starts here. A door or a solid that has closed on the mover is removed, so that it can
   * leave, though not through walls that the door overlaps. If the map itself blocks the start, the door is opened.
   * @internal
   */
  from(start: Point): Terrain {
    return this.withSolids(this.solids.from(start)).withoutDoorsOn(start);
  }

  private withoutDoorsOn(start: Point): Terrain {
    if (this.patches.length === 0 || this.isOpen(start)) return this;
    const isUnder = (patch: Patch) => covers(patch, this.tileAt(start.x), this.tileAt(start.y));
    const without = this.with(this.patches.filter((patch) => !patch.blocked || !isUnder(patch)));
    if (without.isOpen(start)) return without;
    return this.with(this.patches.map((patch) => (isUnder(patch) ? { ...patch, blocked: false } : patch)));
  }

  private isOnOpenTile(position: Point): boolean {
    return isFinitePoint(position) && !this.isBlocked(this.tileAt(position.x), this.tileAt(position.y));
  }

  private hasTile(x: number, y: number): boolean {
    return x >= this.minX && y >= this.minY && x < this.minX + this.width && y < this.minY + this.height;
  }

  private inTiles(metres: number): number {
    return (metres * 100 + ROUNDING_CM) / this.ground.tileSizeCm;
  }
}
