import type { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { maxThreshold } from "../geometry/level.js";
import { turnBetween, type Orientation } from "../geometry/orientation.js";
import type { Terrain } from "../geometry/terrain.js";
import { groundDistance, length, minus, type Vec3 } from "../geometry/vec3.js";
import { isClearWithTolerance } from "../motion/corner-tolerance.js";
import type { Motion } from "../motion/motion.js";
import { atSpeed, climbAllowance, inLevel, type Movement } from "../motion/movement.js";
import { stoppedBySolids } from "../motion/solid-sweep.js";
import { Track } from "../motion/track.js";
import type { CommandSender } from "../net/command-sender.js";
import type { CurrentWorld } from "../session/current-world.js";
import { readMotion, roundedPosition, writeMotion } from "../wire/motions.js";

/** A fast mouse turn exceeds the turn threshold on every frame, and would otherwise flood the server. */
const MIN_TURN_GAP_MS = 50;

/**
 * The sending side of dead reckoning. It extrapolates the last motion as everyone else does, decides when a new one is
 * due, and keeps the moves that are not yet acknowledged.
 */
export class MotionSender {
  extrapolation: Track;
  /** The number of the last correction, which each move echoes. */
  echo: bigint;
  /** The game's threshold, which overrides the server's. */
  threshold?: number;
  unverified: { command: bigint; motion: Motion }[] = [];
  private baseRules: Movement;
  private echoedConstraints = 0n;

  constructor(
    entered: wire.Entered,
    private readonly currentWorld: CurrentWorld,
    readonly commandSender: CommandSender,
    private readonly events: Events,
  ) {
    this.baseRules = currentWorld.world.movement;
    this.extrapolation = new Track(readMotion(entered.motion), this.baseRules, this.terrain);
    this.echo = entered.correction;
  }

  /** The avatar's movement rules, at the maximum speed of its current constraints. */
  get rules(): Movement {
    return inLevel(atSpeed(this.baseRules, this.currentWorld.maxSpeed), this.terrain.level);
  }

  /** The terrain, with the patches of the current constraints. */
  get terrain(): Terrain {
    return this.currentWorld.world.terrain;
  }

  /** Rises whenever a solid comes or goes. */
  get solidsVersion(): number {
    return this.currentWorld.solidsVersion;
  }

  /** Whether the client has yet to acknowledge the newest movement constraints. */
  get hasNewConstraints(): boolean {
    return this.echoedConstraints !== this.currentWorld.constraintsVersion;
  }

  /** Called when a move has echoed the constraints, or a walk was requested, for which the server uses its newest. */
  markConstraintsAcknowledged(): void {
    this.echoedConstraints = this.currentWorld.constraintsVersion;
  }

  /** Adopts the movement rules of the avatar's kind. */
  setRules(baseRules: Movement): void {
    this.baseRules = baseRules;
    this.extrapolation = new Track(this.extrapolation.motion, baseRules, this.extrapolation.terrain);
  }

  /** Extrapolates a motion of the client's. The zone gives that motion the same maximum speed, and stops it at solids too. */
  track(motion: Motion): Track {
    return stoppedBySolids(
      new Track({ ...motion, maxSpeed: this.currentWorld.maxSpeed }, this.baseRules, this.terrain),
    );
  }

  /**
   * Whether a motion is due: the extrapolation is too far off in position or angle, is behind a wall, or is too old.
   */
  isDue(nowMs: number, actual: Vec3, facing: Orientation): boolean {
    const { extrapolation, baseRules } = this;
    const extrapolated = extrapolation.positionAt(nowMs);
    const ageMs = nowMs - extrapolation.motion.timeMs;
    // With a much larger error, the server would refuse the next move as a jump.
    const threshold = Math.min(
      this.threshold ?? baseRules.threshold,
      Math.max(baseRules.threshold, baseRules.allowance / 2),
      maxThreshold(this.terrain.level),
    );
    return (
      length(minus(extrapolated, actual)) > threshold ||
      ageMs >= baseRules.heartbeatMs ||
      !this.isClear(extrapolation, extrapolated, actual) ||
      (baseRules.turnThreshold > 0 &&
        ageMs >= MIN_TURN_GAP_MS &&
        length(turnBetween(extrapolation.orientationAt(nowMs), facing)) > baseRules.turnThreshold)
    );
  }

  /**
   * Whether the server would accept a motion from `actual` after this track, with half the allowance for clock error.
   */
  canStartAt(track: Track, nowMs: number, actual: Vec3): boolean {
    const extrapolated = track.positionAt(nowMs);
    return (
      groundDistance(extrapolated, actual) <= this.rules.allowance / 2 &&
      Math.abs(extrapolated.z - actual.z) <= climbAllowance(this.baseRules) / 2 &&
      this.isClear(track, extrapolated, actual)
    );
  }

  /** Adds a motion to the next packet, and extrapolates from it from now on. */
  add(exact: Motion): void {
    const written = writeMotion(exact);
    this.extrapolation = this.track(readMotion(written));
    written.stopMs = this.extrapolation.motion.stopMs;
    const motion = readMotion(written);
    this.markConstraintsAcknowledged();
    const value = { motion: written, echo: this.echo, footing: this.echoedConstraints };
    this.unverified.push({ command: this.commandSender.add({ case: "move", value }), motion });
    this.events.emit("sent", motion);
  }

  /** Dates the last motion earlier, as the server has done if it was stamped in the future. */
  backdate(ms: number): void {
    const { motion, terrain } = this.extrapolation;
    this.extrapolation = new Track({ ...motion, timeMs: motion.timeMs - ms }, this.baseRules, terrain);
  }

  /** Extrapolates from a motion that the server has made. */
  follow(motion: Motion): void {
    this.extrapolation = new Track(motion, this.baseRules, this.terrain);
  }

  acknowledge(settled: bigint): void {
    this.unverified = this.unverified.filter(({ command }) => command > settled);
  }

  /** Applies a correction. Each move sent so far was accepted before it or is void, and so is its constraints echo. */
  correct(number: bigint, motion: Motion): void {
    this.unverified = [];
    this.echo = number;
    this.echoedConstraints = 0n;
    this.follow(motion);
  }

  /** The server's wall check: the path must be clear with either the track's patches or the current ones. */
  private isClear(track: Track, extrapolated: Vec3, actual: Vec3): boolean {
    const claimed = roundedPosition(actual);
    return (
      isClearWithTolerance(extrapolated, claimed, this.baseRules, track.terrain) ||
      isClearWithTolerance(extrapolated, claimed, this.baseRules, this.terrain.from(extrapolated))
    );
  }
}
