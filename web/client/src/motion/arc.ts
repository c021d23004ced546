import { Rotation } from "../geometry/orientation.js";
import { plus, times, towards, type Vec3 } from "../geometry/vec3.js";
import type { Motion } from "./motion.js";
import { clampVelocity, type Movement } from "./movement.js";

const STEP_S = 0.04;
/** Steps grow longer only if a track lasts for over a minute. */
const MAX_STEPS = 1_536;

/**
 * The path of a body whose velocity turns with it. The clamped velocity is integrated by Simpson's rule, and the path
 * is the straight chords between the steps.
 */
export class Arc {
  /** How long each chord lasts. */
  readonly stepS: number;
  private readonly points: Vec3[];

  constructor(
    private readonly motion: Motion,
    private readonly rules: Movement,
    durationS: number,
  ) {
    const stepS = (this.stepS = Math.max(STEP_S, durationS / MAX_STEPS));
    const halfStep = this.turnIn(stepS / 2);
    let body = Rotation.of(motion.orientation);
    let before = this.velocity(body, 0);
    let point = motion.position;
    this.points = [point];
    for (let step = 1; step <= Math.max(1, Math.ceil(durationS / stepS)); step++) {
      const halfway = body.andThen(halfStep);
      body = halfway.andThen(halfStep);
      const middle = this.velocity(halfway, (step - 0.5) * stepS);
      const after = this.velocity(body, step * stepS);
      point = plus(point, times(plus(plus(before, times(middle, 4)), after), stepS / 6));
      this.points.push(point);
      before = after;
    }
  }

  /** Ignores walls and the height limits. */
  pointAt(seconds: number): Vec3 {
    const step = Math.min(Math.floor(seconds / this.stepS), this.points.length - 2);
    const [from = this.motion.position, to = from] = this.points.slice(step, step + 2);
    return towards(from, to, seconds / this.stepS - step);
  }

  velocityAt(seconds: number): Vec3 {
    return this.velocity(Rotation.of(this.motion.orientation).andThen(this.turnIn(seconds)), seconds);
  }

  private turnIn(seconds: number): Rotation {
    return Rotation.about(times(this.motion.angularVelocity, seconds));
  }

  private velocity(body: Rotation, seconds: number): Vec3 {
    return clampVelocity(body.apply(plus(this.motion.velocity, times(this.motion.acceleration, seconds))), this.rules);
  }
}
