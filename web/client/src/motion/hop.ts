// The short way from where a ghost is to where the mover says it is. The ghost may be a threshold off the true path, so
// the straight line can clip a corner that the mover went round. The way round that one corner then counts as clear.
import type { Terrain } from "../geometry/terrain.js";
import { groundDistance, vec, type Vec3 } from "../geometry/vec3.js";
import type { Movement } from "./movement.js";

const MIN_DETOUR = 0.5;

export const isHopClear = (from: Vec3, to: Vec3, rules: Movement, terrain: Terrain): boolean =>
  terrain.isClear(from, to) || cornerOfHop(from, to, rules, terrain) !== undefined;

/** The turning point of a clear way along the two axes, if that way is little longer than the straight one. */
export function cornerOfHop(from: Vec3, to: Vec3, rules: Movement, terrain: Terrain): Vec3 | undefined {
  const detour = Math.abs(to.x - from.x) + Math.abs(to.y - from.y) - groundDistance(from, to);
  if (detour > Math.max(MIN_DETOUR, 2 * rules.threshold)) return undefined;
  return [vec(from.x, to.y, to.z), vec(to.x, from.y, to.z)].find(
    (turn) => terrain.isClear(from, turn) && terrain.isClear(turn, to),
  );
}
