// The wall check between the extrapolated position and the start of the next motion. The extrapolation may be off the
// real path by the threshold, so the straight line can clip a corner that the mover went around. A short detour around
// that one corner therefore counts as clear.
import type { Terrain } from "../geometry/terrain.js";
import { groundDistance, vec, type Vec3 } from "../geometry/vec3.js";
import type { Movement } from "./movement.js";

const MIN_DETOUR = 0.5;

export const isClearWithTolerance = (from: Vec3, to: Vec3, rules: Movement, terrain: Terrain): boolean =>
  terrain.isClear(from, to) || detourCorner(from, to, rules, terrain) !== undefined;

/** The corner of a clear path along the two axes, if that path is only a little longer than the straight line. */
export function detourCorner(from: Vec3, to: Vec3, rules: Movement, terrain: Terrain): Vec3 | undefined {
  const detour = Math.abs(to.x - from.x) + Math.abs(to.y - from.y) - groundDistance(from, to);
  if (detour > Math.max(MIN_DETOUR, 2 * rules.threshold)) return undefined;
  return [vec(from.x, to.y, to.z), vec(to.x, from.y, to.z)].find(
    (turn) => terrain.isClear(from, turn) && terrain.isClear(turn, to),
  );
}
