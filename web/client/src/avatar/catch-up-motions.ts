// Catch-up motions for a slow frame. The server refuses a motion that starts far from the position extrapolated from
// the previous one, or behind a wall from there. So the path that the avatar must have taken during the frame is sent
// first, as backdated straight motions. docs/reference/wire.md describes the algorithm.
import { findWay } from "../geometry/pathfinder.js";
import type { Terrain } from "../geometry/terrain.js";
import { atHeight, clamp, groundDistance, minus, times, towards, ZERO, type Vec3 } from "../geometry/vec3.js";
import { detourCorner } from "../motion/corner-tolerance.js";
import { straight } from "../motion/motion.js";
import { clampVelocity, maxFall, type Movement } from "../motion/movement.js";
import { rounded, roundedPosition } from "../wire/motions.js";
import type { MotionSender } from "./motion-sender.js";

const MAX_HALVINGS = 6;

/** A position at a world time. */
export interface TimedPosition {
  readonly position: Vec3;
  readonly timeMs: number;
}

interface Leg {
  readonly from: Vec3;
  readonly to: Vec3;
}

const lengthOf = (legs: readonly Leg[]): number => legs.reduce((sum, leg) => sum + groundDistance(leg.from, leg.to), 0);

/**
 * Sends backdated motions from a start towards a goal, and returns the position that they reach.
 * @param startIsGuessed whether this library chose the start, as opposed to a position that the game gave
 */
export function sendCatchUpMotions(
  sender: MotionSender,
  start: TimedPosition,
  goal: TimedPosition,
  startIsGuessed: boolean,
): Vec3 {
  const { rules } = sender;
  const spanMs = goal.timeMs - start.timeMs;
  const from = roundedPosition(start.position);
  const terrain = sender.terrain.from(from);
  const path = pathBetween(from, roundedPosition(goal.position), rules, terrain);
  if (path.length === 0 && startIsGuessed && (terrain.patches.length > 0 || !terrain.solids.isEmpty)) {
    // A door or a solid has closed between the extrapolated position and the game's avatar, which so stops there.
    sendLegs(sender, { ...start, position: from }, [{ from, to: from }], goal.timeMs, from.z);
    return from;
  }
  const allLegs = path.slice(1).map((to, index) => ({ from: path[index] ?? from, to }));
  // A detour or a guessed start is this library's choice and may happen again, so it must not use up the allowance.
  const isLibraryChoice = allLegs.length > 1 || startIsGuessed;
  const reach = (rules.maxSpeed * spanMs) / 1000 + (isLibraryChoice ? 0 : rules.allowance / 2);
  const isTooLong = lengthOf(allLegs) > reach;
  // The game itself moved into a wall, or too fast in a straight line. The server will judge that move.
  if (allLegs.length === 0 || (isTooLong && !isLibraryChoice)) return goal.position;

  const legs = isTooLong ? firstPart(allLegs, reach) : allLegs;
  // A door that has closed on the avatar counts as open only until a motion starts outside it.
  const firstBlocked = legs.findIndex(
    (leg, index) => index > 0 && terrain !== sender.terrain && !sender.terrain.from(leg.from).isClear(leg.from, leg.to),
  );
  if (firstBlocked >= 0) legs.length = firstBlocked;
  let end = isTooLong || firstBlocked >= 0 ? (legs.at(-1)?.to ?? from) : goal.position;
  if (startIsGuessed) {
    const climb = (rules.maxClimb * spanMs) / 1000;
    end = atHeight(end, clamp(goal.position.z, from.z - (maxFall(rules) * spanMs) / 1000, from.z + climb));
  }
  sendLegs(sender, { ...start, position: from }, legs, goal.timeMs, end.z);
  return end;
}

function pathBetween(from: Vec3, to: Vec3, rules: Movement, terrain: Terrain): Vec3[] {
  if (!terrain.isOpen(to) || (!terrain.level && Math.abs(to.z - from.z) > rules.maxHeight)) return [];
  if (terrain.isClear(from, to)) return [from, to];
  const corner = detourCorner(from, to, rules, terrain);
  return corner ? [from, corner, to] : findWay(terrain, from, to);
}

function firstPart(legs: readonly Leg[], distance: number): Leg[] {
  const part: Leg[] = [];
  for (const { from, to } of legs) {
    if (distance <= 0) break;
    const length = groundDistance(from, to);
    part.push({ from, to: length <= distance ? to : towards(from, to, distance / length) });
    distance -= length;
  }
  return part;
}

/** Sends the legs at a constant speed and climb rate, since either may be at its maximum. */
function sendLegs(sender: MotionSender, start: TimedPosition, legs: readonly Leg[], endMs: number, endZ: number): void {
  const distance = lengthOf(legs);
  let walked = 0;
  let last = start;
  legs.forEach(({ from, to }, index) => {
    walked += groundDistance(from, to);
    const share = index === legs.length - 1 ? 1 : walked / distance;
    const next = {
      position: atHeight(to, start.position.z + (endZ - start.position.z) * share),
      timeMs: start.timeMs + Math.floor((endMs - start.timeMs) * share),
    };
    sendLeg(sender, last, next, MAX_HALVINGS);
    last = next;
  });
}

/**
 * Sends one leg. It is halved if one motion would miss its end: it outlasts a heartbeat, or rounding clips a corner.
 */
function sendLeg(sender: MotionSender, from: TimedPosition, to: TimedPosition, halvings: number): void {
  const spanMs = to.timeMs - from.timeMs;
  const velocity =
    spanMs === 0 ? ZERO : clampVelocity(times(minus(to.position, from.position), 1000 / spanMs), sender.rules);
  const motion = rounded(
    straight(from.timeMs, from.position, velocity, sender.extrapolation.orientationAt(from.timeMs)),
  );
  if (halvings === 0 || sender.canStartAt(sender.track(motion), to.timeMs, to.position)) {
    sender.add(motion);
    return;
  }
  const middle = { position: towards(from.position, to.position, 0.5), timeMs: from.timeMs + Math.floor(spanMs / 2) };
  sendLeg(sender, from, middle, halvings - 1);
  sendLeg(sender, middle, to, halvings - 1);
}
