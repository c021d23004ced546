import { turnBetween, turned, type Orientation } from "../geometry/orientation.js";
import { groundLength, isZero, minus, type Vec3 } from "../geometry/vec3.js";
import { climbAllowance } from "./movement.js";
import { along, curve, type Path, type Smoother } from "./smoothers.js";
import type { Track } from "./track.js";

/**
 * Where one entity is drawn: on the track of its newest motion, or on a curve that leads there. Times are world times,
 * and none may be earlier than that of the last {@link follow}.
 */
export class DrawnPath {
  /** `turn` is how the drawn orientation differed from the track's at the start. It shrinks at a steady rate. */
  private smoothing?: { path: Path; turn: Vec3; endMs: number };

  constructor(public track: Track) {}

  at(nowMs: number): Path {
    return this.smoothing && nowMs < this.smoothing.endMs ? this.smoothing.path : along(this.track);
  }

  orientationAt(nowMs: number): Orientation {
    const { smoothing, track } = this;
    const onTrack = track.orientationAt(nowMs);
    if (!smoothing || nowMs >= smoothing.endMs || isZero(smoothing.turn)) return onTrack;
    return turned(onTrack, smoothing.turn, (smoothing.endMs - nowMs) / track.rules.smoothingTimeMs);
  }

  /** Takes a motion that became known at `nowMs`. In mid-curve, a new curve starts from what is drawn. */
  follow(next: Track, nowMs: number, smoother: Smoother): void {
    const { motion, rules } = next;
    const isFresh = nowMs - motion.timeMs < rules.predictionErrorMs;
    const endMs = nowMs + rules.smoothingTimeMs;
    // The server's own motions must be in the same place on every screen.
    this.smoothing =
      smoother === "snap" || motion.walkMs > 0 || isFresh || isTeleport(this.track, next)
        ? undefined
        : {
            path: curve(smoother, this.at(nowMs), along(next), nowMs, endMs),
            turn: turnBetween(next.orientationAt(nowMs), this.orientationAt(nowMs)),
            endMs,
          };
    this.track = next;
  }
}

/** The server lets no move start this far from where the last one led. */
function isTeleport(last: Track, { motion, rules }: Track): boolean {
  const hop = minus(motion.position, last.positionAt(motion.timeMs));
  return groundLength(hop) > Math.max(last.rules.allowance, rules.allowance) || Math.abs(hop.z) > climbAllowance(rules);
}
