import { Rotation, turned, type Orientation } from "../geometry/orientation.js";
import type { Terrain } from "../geometry/terrain.js";
import { atHeight, clamp, groundDistance, isZero, towards, vec, ZERO, type Vec3 } from "../geometry/vec3.js";
import { Arc } from "./arc.js";
import type { Motion } from "./motion.js";
import { atSpeed, horizonMs, clampVelocity, inLevel, maxFall, type Movement } from "./movement.js";

const WALL_GAP = 0.01;
/** A parabola is tested against walls as chords of at most this many tiles. */
const CHORD_TILES = 0.5;

/**
 * The extrapolation of a motion: a line, a parabola or an {@link Arc}. It never exceeds the maximum speed. It ends at
 * the first wall, at the end of a walk, or when a heartbeat is overdue.
 */
export class Track {
  /** The movement rules, at this motion's maximum speed. */
  readonly rules: Movement;
  /** The terrain for a motion with this start. See {@link Terrain.from}. */
  readonly terrain: Terrain;
  private readonly velocity: Vec3;
  private readonly acceleration: Vec3;
  private readonly arc?: Arc;
  private readonly durationMs: number;
  private readonly curveS: number;
  private readonly chordS: number;
  private readonly stopS: number;

  constructor(
    readonly motion: Motion,
    baseRules: Movement,
    ground: Terrain,
  ) {
    const { velocity, acceleration, inBodyAxes, walkMs } = motion;
    const inWorld = (rate: Vec3) => (inBodyAxes ? Rotation.of(motion.orientation).apply(rate) : rate);
    this.rules = inLevel(atSpeed(baseRules, motion.maxSpeed), ground.level);
    this.terrain = ground.from(motion.position);
    this.velocity = clampVelocity(inWorld(velocity), this.rules);
    this.acceleration = inWorld(acceleration);
    this.durationMs = Math.min(walkMs > 0 ? walkMs : Infinity, horizonMs(baseRules));
    const durationS = this.durationMs / 1000;
    if (inBodyAxes && !isZero(motion.angularVelocity) && !(isZero(velocity) && isZero(acceleration))) {
      this.arc = new Arc(motion, this.rules, durationS);
    }
    this.curveS = this.arc ? durationS : Math.min(this.secondsToMaxSpeed(), durationS);
    this.chordS = this.arc?.stepS ?? (CHORD_TILES * ground.tileSize) / this.rules.maxSpeed;
    this.stopS = Math.min(this.secondsToStop(), motion.stopMs > 0 ? (motion.stopMs - 1) / 1000 : Infinity);
  }

  /** Whether it moves over the ground at one velocity until it stops. */
  get isStraight(): boolean {
    return this.curveS === 0;
  }

  /** The world time from which the position no longer changes over the ground, and in a level at all. */
  get stopMs(): number {
    return this.motion.timeMs + Math.min(this.durationMs, Math.ceil(this.stopS * 1000));
  }

  /** For a time before the motion's own, this is the motion's start. */
  positionAt(timeMs: number): Vec3 {
    const elapsedS = this.elapsedSecondsAt(timeMs);
    const movingS = Math.min(elapsedS, this.stopS);
    const point = this.pointAt(movingS, this.heightAt(this.terrain.level ? movingS : elapsedS));
    return movingS < this.curveS && !this.arc ? this.keptOutOfWalls(point, movingS) : point;
  }

  /** A wall stops the entity, but not its turning. */
  orientationAt(timeMs: number): Orientation {
    const { orientation, angularVelocity } = this.motion;
    return isZero(angularVelocity) ? orientation : turned(orientation, angularVelocity, this.elapsedSecondsAt(timeMs));
  }

  /** The horizontal velocity. */
  velocityAt(timeMs: number): Vec3 {
    const elapsedS = Math.max(0, timeMs - this.motion.timeMs) / 1000;
    if (elapsedS >= this.stopS) return ZERO;
    if (this.arc) return atHeight(this.arc.velocityAt(elapsedS), 0);
    const { velocity, acceleration } = this;
    const curvedS = Math.min(elapsedS, this.curveS);
    return vec(velocity.x + acceleration.x * curvedS, velocity.y + acceleration.y * curvedS);
  }

  private elapsedSecondsAt(timeMs: number): number {
    return clamp(timeMs - this.motion.timeMs, 0, this.durationMs) / 1000;
  }

  /** The horizontal position, without regard to walls, at a given height. */
  private pointAt(seconds: number, height: number): Vec3 {
    if (this.arc) return atHeight(this.arc.pointAt(seconds), height);
    const { motion, velocity, acceleration } = this;
    const curved = Math.min(seconds, this.curveS);
    const gain = curved * (seconds - curved / 2);
    return vec(
      motion.position.x + velocity.x * seconds + acceleration.x * gain,
      motion.position.y + velocity.y * seconds + acceleration.y * gain,
      height,
    );
  }

  private heightAt(seconds: number): number {
    const reach = this.rules.maxClimb * seconds;
    const rise = (this.velocity.z + (this.acceleration.z * seconds) / 2) * seconds;
    const height =
      this.arc?.pointAt(seconds).z ?? this.motion.position.z + clamp(rise, -maxFall(this.rules) * seconds, reach);
    const { level } = this.terrain;
    return clamp(height, level?.low ?? 0, level?.high ?? this.rules.maxHeight);
  }

  /** Only the chords are known to be clear, and the curve may bulge from its chord into a wall. */
  private keptOutOfWalls(point: Vec3, seconds: number): Vec3 {
    const startS = Math.floor(seconds / this.chordS) * this.chordS;
    const endS = Math.min(startS + this.chordS, this.curveS);
    const fraction = (seconds - startS) / (endS - startS);
    const onChord = towards(this.pointAt(startS, point.z), this.pointAt(endS, point.z), fraction);
    return this.terrain.firstBlockedTile(onChord, point) === Infinity ? point : onChord;
  }

  /** The later root of |V + A·t| = maximum speed. */
  private secondsToMaxSpeed(): number {
    const { velocity: v, acceleration: a } = this;
    const aa = a.x * a.x + a.y * a.y;
    if (aa === 0) return 0;
    const va = v.x * a.x + v.y * a.y;
    const spare = this.rules.maxSpeed * this.rules.maxSpeed - v.x * v.x - v.y * v.y;
    return (Math.sqrt(va * va + aa * Math.max(0, spare)) - va) / aa;
  }

  private secondsToStop(): number {
    const durationS = this.durationMs / 1000;
    if (this.curveS === 0 && this.velocity.x === 0 && this.velocity.y === 0) {
      return this.terrain.level && (this.velocity.z !== 0 || this.acceleration.z !== 0) ? durationS : 0;
    }
    for (let chord = 1, startS = 0, start = this.motion.position; startS < durationS; chord++) {
      const endS = startS < this.curveS ? Math.min(chord * this.chordS, this.curveS) : durationS;
      const end = this.pointAt(endS, 0);
      const wall = this.terrain.firstBlockedTile(start, end);
      if (wall !== Infinity) {
        const distance = groundDistance(start, end);
        return distance === 0 ? startS : startS + (endS - startS) * Math.max(0, wall - WALL_GAP / distance);
      }
      [startS, start] = [endS, end];
    }
    return durationS;
  }
}
