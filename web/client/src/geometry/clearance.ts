import type { Terrain } from "./terrain.js";
import { clamp, groundDistance, groundLength, minus, times, towards, vec, type Vec3 } from "./vec3.js";

/** Less than half a tile, so that a corridor one tile wide has room. */
const MARGIN_TILES = 0.3;
const TOLERANCE = 1e-9;
const CORNERS = [vec(0, 0), vec(1, 0), vec(0, 1), vec(1, 1)];

const fraction = (value: number): number => clamp(value, 0, 1);

/** Whether a segment is clear, and stays the margin away from each wall, or at least as far as one of its ends is. */
export function hasClearance(terrain: Terrain, from: Vec3, to: Vec3): boolean {
  if (!terrain.isClear(from, to)) return false;
  const left = times(from.x <= to.x ? from : to, 1 / terrain.tileSize);
  const right = times(from.x <= to.x ? to : from, 1 / terrain.tileSize);
  const span = minus(right, left);
  for (let x = Math.floor(left.x - MARGIN_TILES); x <= Math.floor(right.x + MARGIN_TILES); x++) {
    const enterY = span.x === 0 ? left.y : left.y + span.y * fraction((x - MARGIN_TILES - left.x) / span.x);
    const leaveY = span.x === 0 ? right.y : left.y + span.y * fraction((x + 1 + MARGIN_TILES - left.x) / span.x);
    const lastY = Math.floor(Math.max(enterY, leaveY) + MARGIN_TILES);
    for (let y = Math.floor(Math.min(enterY, leaveY) - MARGIN_TILES); y <= lastY; y++) {
      if (terrain.isObstructed(x, y) && grazes(minus(left, vec(x, y)), minus(right, vec(x, y)))) return false;
    }
  }
  return true;
}

/** A segment that misses the unit square is nearest to it at one of its own ends, or at one of the square's corners. */
function grazes(from: Vec3, to: Vec3): boolean {
  const wanted = Math.min(MARGIN_TILES, distanceToSquare(from), distanceToSquare(to));
  return CORNERS.some((corner) => distanceToSegment(corner, from, to) < wanted - TOLERANCE);
}

const distanceToSquare = ({ x, y }: Vec3): number => groundLength(vec(x - fraction(x), y - fraction(y)));

function distanceToSegment(point: Vec3, from: Vec3, to: Vec3): number {
  const span = minus(to, from);
  const squared = span.x * span.x + span.y * span.y;
  const along = squared === 0 ? 0 : fraction(((point.x - from.x) * span.x + (point.y - from.y) * span.y) / squared);
  return groundDistance(towards(from, to, along), point);
}
