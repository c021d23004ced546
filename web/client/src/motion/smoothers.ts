import { atHeight, minus, plus, times, towards, type Vec3 } from "../geometry/vec3.js";
import type { Track } from "./track.js";

export const SMOOTHERS = ["snap", "linear", "quadratic", "cubic", "blend"] as const;

/** How a replica gets from where it is drawn onto the track of a new motion. */
export type Smoother = (typeof SMOOTHERS)[number];

/** Where something is drawn at a world time, and the derivative of that. */
export interface Path {
  positionAt(timeMs: number): Vec3;
  velocityAt(timeMs: number): Vec3;
}

/** A track's velocity, with the climb that `Track.velocityAt` omits. */
export const velocityOf = (track: Track, timeMs: number): Vec3 =>
  atHeight(track.velocityAt(timeMs), (track.positionAt(timeMs + 1).z - track.positionAt(timeMs).z) * 1000);

const sum = (start: Vec3, ...terms: [Vec3, number][]): Vec3 =>
  terms.reduce((total, [term, factor]) => plus(total, times(term, factor)), start);

/** The curve that leaves `drawn` at `startMs`, and meets `wanted` at `endMs`. */
export function curve(
  smoother: Exclude<Smoother, "snap">,
  drawn: Path,
  wanted: Track,
  startMs: number,
  endMs: number,
): Path {
  const from = drawn.positionAt(startMs);
  const fromVelocity = drawn.velocityAt(startMs);
  const goal = wanted.positionAt(endMs);
  const seconds = (endMs - startMs) / 1000;
  const mean = times(minus(goal, from), 1 / seconds);
  /** `u` is the fraction of the time that has passed, and `w` the fraction that is left. */
  type Formula = (u: number, w: number, timeMs: number) => Vec3;
  const timed = (formula: Formula) => (timeMs: number) => {
    const u = (timeMs - startMs) / (endMs - startMs);
    return formula(u, 1 - u, timeMs);
  };
  const path = (position: Formula, velocity: Formula) => ({ positionAt: timed(position), velocityAt: timed(velocity) });

  switch (smoother) {
    case "linear":
      return path(
        (u) => towards(from, goal, u),
        () => mean,
      );
    case "quadratic":
      return path(
        (u, w) => sum(towards(from, goal, u * u), [fromVelocity, seconds * u * w]),
        (u, w) => sum(times(mean, 2 * u), [fromVelocity, w - u]),
      );
    case "cubic": {
      const goalVelocity = velocityOf(wanted, endMs);
      return path(
        (u, w) =>
          sum(
            towards(from, goal, u * u * (3 - 2 * u)),
            [fromVelocity, seconds * u * w * w],
            [goalVelocity, -seconds * u * u * w],
          ),
        (u, w) => sum(times(mean, 6 * u * w), [fromVelocity, w * (1 - 3 * u)], [goalVelocity, u * (3 * u - 2)]),
      );
    }
    case "blend": {
      // The cross-fade, written as an offset from the track, so that it holds for every model and at walls.
      const gap = minus(from, wanted.positionAt(startMs));
      const velocityGap = minus(fromVelocity, velocityOf(wanted, startMs));
      return path(
        (u, w, timeMs) => sum(wanted.positionAt(timeMs), [gap, w], [velocityGap, seconds * u * w * w]),
        (u, w, timeMs) => sum(velocityOf(wanted, timeMs), [gap, -1 / seconds], [velocityGap, w * (1 - 3 * u)]),
      );
    }
  }
}
