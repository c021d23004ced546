import TinyQueue from "tinyqueue";
import { hasClearance } from "./clearance.js";
import type { Terrain } from "./terrain.js";
import { finite, groundDistance, vec, type Point, type Vec3 } from "./vec3.js";

/** Integer costs make equally long paths tie exactly. Their ratio is √2 to 16 digits. */
const STRAIGHT = 93_222_358;
const DIAGONAL = 131_836_323;

interface Node {
  readonly x: number;
  readonly y: number;
  readonly cost: number;
  readonly total: number;
  readonly parent?: Node;
}

/**
 * Finds a short path around the walls, including both ends. Its legs are straight and keep a small distance from walls.
 * The result is empty if there is no path, or if the search would visit more than `maxTiles`.
 */
export function findWay(terrain: Terrain, from: Point, to: Point, maxTiles = 20_000): Vec3[] {
  const start = finite("start", from);
  const goal = finite("goal", to);
  if (!terrain.isOpen(start) || !terrain.isOpen(goal)) return [];
  if (hasClearance(terrain, start, goal)) return [start, goal];
  const centres: Vec3[] = [];
  for (let node = search(terrain, start, goal, maxTiles); node; node = node.parent) {
    centres.push(vec((node.x + 0.5) * terrain.tileSize, (node.y + 0.5) * terrain.tileSize, start.z));
  }
  if (centres.length === 0) return [];
  // The first pass turns wherever it loses sight of the route, and the second drops the turns that it did not need.
  return pullStraight(terrain, pullStraight(terrain, [start, ...centres.reverse(), goal]));
}

/** A point's own tile or, if a solid covers a part of that, the nearest free one beside it that is in sight. */
function freeTileBy(terrain: Terrain, point: Vec3): Point {
  const own = vec(terrain.tileAt(point.x), terrain.tileAt(point.y));
  if (!terrain.isObstructed(own.x, own.y)) return own;
  const centreOf = ({ x, y }: Point) => vec((x + 0.5) * terrain.tileSize, (y + 0.5) * terrain.tileSize);
  const free = Array.from({ length: 9 }, (_, index) => vec(own.x + (index % 3) - 1, own.y + Math.floor(index / 3) - 1))
    .filter((tile) => !terrain.isObstructed(tile.x, tile.y) && terrain.isClear(point, centreOf(tile)))
    .sort((a, b) => groundDistance(point, centreOf(a)) - groundDistance(point, centreOf(b)));
  return free[0] ?? own;
}

/** A* in eight directions. A diagonal step needs both tiles beside it open. */
function search(terrain: Terrain, start: Vec3, goal: Vec3, maxTiles: number): Node | undefined {
  const { x: goalX, y: goalY } = freeTileBy(terrain, goal);
  const best = new Map<number, number>();
  const keyOf = (x: number, y: number) => (y - terrain.minY) * terrain.width + x - terrain.minX;
  // Among equal nodes the one furthest along goes first, so that the search does not fan out on open ground.
  const frontier = new TinyQueue<Node>([], (a, b) => a.total - b.total || b.cost - a.cost);
  const offer = (x: number, y: number, cost: number, parent?: Node) => {
    if (cost >= (best.get(keyOf(x, y)) ?? Infinity)) return;
    best.set(keyOf(x, y), cost);
    const dx = Math.abs(goalX - x);
    const dy = Math.abs(goalY - y);
    frontier.push({ x, y, cost, parent, total: cost + Math.min(dx, dy) * DIAGONAL + Math.abs(dx - dy) * STRAIGHT });
  };

  const first = freeTileBy(terrain, start);
  if (!terrain.isObstructed(first.x, first.y)) offer(first.x, first.y, 0);
  for (let visited = 0, node = frontier.pop(); node && visited < maxTiles; node = frontier.pop()) {
    const { x, y, cost } = node;
    if (cost !== best.get(keyOf(x, y))) continue;
    if (x === goalX && y === goalY) return node;
    visited++;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        if (terrain.isObstructed(x + dx, y + dy) || terrain.isObstructed(x + dx, y) || terrain.isObstructed(x, y + dy))
          continue;
        offer(x + dx, y + dy, cost + (dx !== 0 && dy !== 0 ? DIAGONAL : STRAIGHT), node);
      }
    }
  }
  return undefined;
}

/** String pulling. The stride doubles and then halves, because trying each point is quadratic along a corridor. */
function pullStraight(terrain: Terrain, points: readonly Vec3[]): Vec3[] {
  const kept: Vec3[] = [];
  const last = points.length - 1;
  for (let at = 0, from = points[0]; from; from = points[at]) {
    kept.push(from);
    at++;
    for (let stride = 1; stride > 0 && at < last;) {
      const tried = Math.min(at + stride, last);
      const to = points[tried];
      if (to && hasClearance(terrain, from, to)) [at, stride] = [tried, stride * 2];
      else stride >>= 1;
    }
  }
  return kept;
}
