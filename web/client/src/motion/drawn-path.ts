import { turnBetween, turned, type Orientation } from "../geometry/orientation.js";
import { atHeight, groundLength, isZero, minus, type Vec3 } from "../geometry/vec3.js";
import { climbAllowance } from "./movement.js";
import { curve, velocityOf, type Path, type Smoother } from "./smoothers.js";
import type { Track } from "./track.js";

/**
 * Where one entity is drawn: on the track of its newest motion, or on a smoothing curve that converges on that track.
 * Times are world times, and none may be earlier than that of the last {@link follow}.
 */
export class DrawnPath implements Path {
  /** `turn` is how the drawn orientation differed from the track's at the start. It shrinks at a steady rate. */
  private smoothing?: { path: Path; turn: Vec3; endMs: number };

  constructor(public track: Track) {}

  positionAt(nowMs: number): Vec3 {
    const { smoothing } = this;
    return smoothing && nowMs < smoothing.endMs ? smoothing.path.positionAt(nowMs) : this.track.positionAt(nowMs);
  }

  velocityAt(nowMs: number): Vec3 {
    const { smoothing } = this;
    return smoothing && nowMs < smoothing.endMs ? smoothing.path.velocityAt(nowMs) : velocityOf(this.track, nowMs);
  }

  /** The horizontal part of {@link velocityAt}. On the track, that saves the two positions that give the climb. */
  groundVelocityAt(nowMs: number): Vec3 {
    const { smoothing } = this;
    return smoothing && nowMs < smoothing.endMs ? atHeight(this.velocityAt(nowMs), 0) : this.track.velocityAt(nowMs);
  }

  orientationAt(nowMs: number): Orientation {
    const { smoothing, track } = this;
    const onTrack = track.orientationAt(nowMs);
    if (!smoothing || nowMs >= smoothing.endMs || isZero(smoothing.turn)) return onTrack;
    return turned(onTrack, smoothing.turn, (smoothing.endMs - nowMs) / track.rules.smoothingTimeMs);
  }

  stopSmoothing(): void {
    this.smoothing = undefined;
  }

  /** Applies a motion that arrived at `nowMs`. During a curve, the new curve starts from the drawn position. */
  follow(next: Track, nowMs: number, smoother: Smoother): void {
    const { motion, rules } = next;
    const isFresh = nowMs - motion.timeMs < rules.predictionErrorMs;
    const endMs = nowMs + rules.smoothingTimeMs;
    // The server's own motions must be in the same place on every screen.
    this.smoothing =
      smoother === "snap" || motion.walkMs > 0 || isFresh || isTeleport(this.track, next)
        ? undefined
        : {
            path: curve(smoother, this, next, nowMs, endMs),
            turn: turnBetween(next.orientationAt(nowMs), this.orientationAt(nowMs)),
            endMs,
          };
    this.track = next;
  }
}

/** The server accepts no move that starts this far from the position extrapolated from the previous one. */
function isTeleport(last: Track, { motion, rules }: Track): boolean {
  const gap = minus(motion.position, last.positionAt(motion.timeMs));
  return groundLength(gap) > Math.max(last.rules.allowance, rules.allowance) || Math.abs(gap.z) > climbAllowance(rules);
}
