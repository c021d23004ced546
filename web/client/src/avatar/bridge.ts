// Splits a slow frame. The server refuses a motion that starts far from where the last one had led, or behind a wall
// from there, so the way that the avatar must have gone during the frame is sent first, as straight walks of its own.
import { findWay } from "../geometry/find-way.js";
import type { Terrain } from "../geometry/terrain.js";
import { atHeight, clamp, groundDistance, minus, times, towards, ZERO, type Vec3 } from "../geometry/vec3.js";
import { cornerOfHop } from "../motion/hop.js";
import { straight } from "../motion/motion.js";
import { slowed, type Movement } from "../motion/movement.js";
import { rounded, roundedPosition } from "../wire/motions.js";
import type { Sender } from "./sender.js";

const MAX_HALVINGS = 6;

/** A place at a world time. */
export interface Fix {
  readonly position: Vec3;
  readonly timeMs: number;
}

interface Leg {
  readonly from: Vec3;
  readonly to: Vec3;
}

const lengthOf = (legs: readonly Leg[]): number => legs.reduce((sum, leg) => sum + groundDistance(leg.from, leg.to), 0);

/**
 * Leads the ghost from a start to a goal, and returns how far it got.
 * @param startIsGuessed whether the start is this library's choice, and not a place that the game gave
 */
export function bridge(sender: Sender, start: Fix, goal: Fix, startIsGuessed: boolean): Vec3 {
  const { rules } = sender;
  const spanMs = goal.timeMs - start.timeMs;
  const from = roundedPosition(start.position);
  const terrain = sender.terrain.from(from);
  const way = wayBetween(from, roundedPosition(goal.position), rules, terrain);
  if (way.length === 0 && startIsGuessed && terrain.patches.length > 0) {
    // A door has closed between the ghost and the game's avatar.
    walk(sender, { ...start, position: from }, [{ from, to: from }], goal.timeMs, from.z);
    return from;
  }
  const whole = way.slice(1).map((to, index) => ({ from: way[index] ?? from, to }));
  // A detour or a guessed start is this library's own, and may recur, so it must not spend the allowance.
  const isOwn = whole.length > 1 || startIsGuessed;
  const reach = (rules.maxSpeed * spanMs) / 1000 + (isOwn ? 0 : rules.allowance / 2);
  const isTooLong = lengthOf(whole) > reach;
  // The game went into a wall, or too fast on the straight. That is for the server to judge.
  if (whole.length === 0 || (isTooLong && !isOwn)) return goal.position;

  const legs = isTooLong ? firstPart(whole, reach) : whole;
  // A door that has closed on the avatar is open only until a motion starts outside it.
  const barred = legs.findIndex(
    (leg, index) => index > 0 && terrain !== sender.terrain && !sender.terrain.from(leg.from).isClear(leg.from, leg.to),
  );
  if (barred >= 0) legs.length = barred;
  let end = isTooLong || barred >= 0 ? (legs.at(-1)?.to ?? from) : goal.position;
  if (startIsGuessed) {
    const climb = (rules.maxClimb * spanMs) / 1000;
    end = atHeight(end, clamp(goal.position.z, from.z - climb, from.z + climb));
  }
  walk(sender, { ...start, position: from }, legs, goal.timeMs, end.z);
  return end;
}

function wayBetween(from: Vec3, to: Vec3, rules: Movement, terrain: Terrain): Vec3[] {
  if (!terrain.isOpen(to) || Math.abs(to.z - from.z) > rules.maxHeight) return [];
  if (terrain.isClear(from, to)) return [from, to];
  const corner = cornerOfHop(from, to, rules, terrain);
  return corner ? [from, corner, to] : findWay(terrain, from, to);
}

function firstPart(legs: readonly Leg[], distance: number): Leg[] {
  const part: Leg[] = [];
  for (const { from, to } of legs) {
    if (distance <= 0) break;
    const whole = groundDistance(from, to);
    part.push({ from, to: whole <= distance ? to : towards(from, to, distance / whole) });
    distance -= whole;
  }
  return part;
}

/** Speed and climb are both steady, since either may be at its maximum. */
function walk(sender: Sender, start: Fix, legs: readonly Leg[], endMs: number, endZ: number): void {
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
    stride(sender, last, next, MAX_HALVINGS);
    last = next;
  });
}

/** A leg is halved when one motion would not get there: it outlasts a heartbeat, or rounding clips a corner. */
function stride(sender: Sender, from: Fix, to: Fix, halvings: number): void {
  const spanMs = to.timeMs - from.timeMs;
  const velocity = spanMs === 0 ? ZERO : slowed(times(minus(to.position, from.position), 1000 / spanMs), sender.rules);
  const motion = rounded(straight(from.timeMs, from.position, velocity, sender.ghost.orientationAt(from.timeMs)));
  if (halvings === 0 || sender.canHop(sender.track(motion), to.timeMs, to.position)) {
    sender.add(motion);
    return;
  }
  const middle = { position: towards(from.position, to.position, 0.5), timeMs: from.timeMs + Math.floor(spanMs / 2) };
  stride(sender, from, middle, halvings - 1);
  stride(sender, middle, to, halvings - 1);
}
