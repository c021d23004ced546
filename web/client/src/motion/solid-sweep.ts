import { groundDistance, groundLength } from "../geometry/vec3.js";
import { Track } from "./track.js";

/** A curve is followed in steps of this length while no solid is in reach. */
const STEP_MS = 32;
/** The most that rounding a position can change it by, and a little more. */
const GAP = 0.02;

/**
 * The track, with a `stopMs` if it would run into a solid. Not everyone knows the same solids, so they stop no track by
 * themselves.
 */
export function stoppedBySolids(track: Track): Track {
  const stopMs = track.terrain.solids.isEmpty ? 0 : hitMs(track);
  return stopMs === 0 ? track : new Track({ ...track.motion, stopMs }, track.rules, track.terrain);
}

function hitMs(track: Track): number {
  const { solids } = track.terrain;
  const { timeMs, position } = track.motion;
  if (track.isStraight) {
    const end = track.positionAt(track.stopMs);
    const hit = solids.firstHit(position, end);
    const speed = groundLength(track.velocityAt(timeMs));
    return hit > 1 ? 0 : 1 + Math.floor(Math.max(0, ((hit * groundDistance(position, end) - GAP) / speed) * 1000));
  }
  // Chords would not do, since a curve may bulge from its chord into a box.
  const reach = (track.rules.maxSpeed * STEP_MS) / 1000 + GAP;
  for (let stepMs = 0; timeMs + stepMs < track.stopMs; stepMs += STEP_MS) {
    let from = track.positionAt(timeMs + stepMs);
    if (!solids.overlaps(from.x - reach, from.y - reach, 2 * reach)) continue;
    for (let ms = stepMs + 1; ms <= stepMs + STEP_MS; ms++) {
      const to = track.positionAt(timeMs + ms);
      if (solids.firstHit(from, to) <= 1) return ms;
      from = to;
    }
  }
  return 0;
}
