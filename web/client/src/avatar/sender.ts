import type { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { turnBetween, type Orientation } from "../geometry/orientation.js";
import type { Terrain } from "../geometry/terrain.js";
import { groundDistance, length, minus, type Vec3 } from "../geometry/vec3.js";
import { isHopClear } from "../motion/hop.js";
import type { Motion } from "../motion/motion.js";
import { atSpeed, climbAllowance, type Movement } from "../motion/movement.js";
import { Track } from "../motion/track.js";
import type { Uplink } from "../net/uplink.js";
import type { Surroundings } from "../play/surroundings.js";
import { readMotion, roundedPosition, writeMotion } from "../wire/motions.js";

/** A flick of the mouse passes the turn threshold on every frame, which would flood the server. */
const MIN_TURN_GAP_MS = 50;

/** The sender's half of dead reckoning: the ghost that everyone else sees, and the moves that await a verdict. */
export class Sender {
  ghost: Track;
  /** The number of the last correction. */
  echo: bigint;
  /** The game's own choice, in place of the server's. */
  threshold?: number;
  unverified: { command: bigint; motion: Motion }[] = [];
  private usual: Movement;
  private echoedFooting = 0n;

  constructor(
    entered: wire.Entered,
    private readonly surroundings: Surroundings,
    readonly uplink: Uplink,
    private readonly events: Events,
  ) {
    this.usual = surroundings.world.movement;
    this.ghost = new Track(readMotion(entered.motion), this.usual, this.terrain);
    this.echo = entered.correction;
  }

  /** The rules that the avatar moves and sends by, at its footing's speed. */
  get rules(): Movement {
    return atSpeed(this.usual, this.surroundings.maxSpeed);
  }

  /** With the footing's patches. */
  get terrain(): Terrain {
    return this.surroundings.world.terrain;
  }

  /** Whether the server has yet to be told that the client has the newest footing. */
  get owesFooting(): boolean {
    return this.echoedFooting !== this.surroundings.footing;
  }

  /** A move has echoed the footing, or a walk was asked for, which the server makes on its newest. */
  footingTold(): void {
    this.echoedFooting = this.surroundings.footing;
  }

  /** Takes the rules of the avatar's kind. */
  moveBy(usual: Movement): void {
    this.usual = usual;
    this.ghost = new Track(this.ghost.motion, usual, this.ghost.terrain);
  }

  /** Where a motion that the client makes now leads. The zone stamps it with the same speed. */
  track(motion: Motion): Track {
    return new Track({ ...motion, maxSpeed: this.surroundings.maxSpeed }, this.usual, this.terrain);
  }

  /** Whether the ghost has strayed or turned from the truth, a wall has come between them, or a heartbeat is due. */
  isDue(nowMs: number, truth: Vec3, facing: Orientation): boolean {
    const { ghost, usual } = this;
    const led = ghost.positionAt(nowMs);
    const ageMs = nowMs - ghost.motion.timeMs;
    // A ghost that strayed much further would make the next move a jump.
    const threshold = Math.min(this.threshold ?? usual.threshold, Math.max(usual.threshold, usual.allowance / 2));
    return (
      length(minus(led, truth)) > threshold ||
      ageMs >= usual.heartbeatMs ||
      !this.isClear(ghost, led, truth) ||
      (usual.turnThreshold > 0 &&
        ageMs >= MIN_TURN_GAP_MS &&
        length(turnBetween(ghost.orientationAt(nowMs), facing)) > usual.turnThreshold)
    );
  }

  /** Whether a motion may start at `truth` after this track. Half the allowance is left for the clock's error. */
  canHop(track: Track, nowMs: number, truth: Vec3): boolean {
    const led = track.positionAt(nowMs);
    return (
      groundDistance(led, truth) <= this.rules.allowance / 2 &&
      Math.abs(led.z - truth.z) <= climbAllowance(this.usual) / 2 &&
      this.isClear(track, led, truth)
    );
  }

  /** Makes a motion the ghost's, and adds it to the next frame. */
  add(exact: Motion): void {
    const written = writeMotion(exact);
    const motion = readMotion(written);
    this.ghost = this.track(motion);
    this.footingTold();
    const value = { motion: written, echo: this.echo, footing: this.echoedFooting };
    this.unverified.push({ command: this.uplink.add({ case: "move", value }), motion });
    this.events.emit("sent", motion);
  }

  /** Takes a motion that the server has made. */
  follow(motion: Motion): void {
    this.ghost = new Track(motion, this.usual, this.terrain);
  }

  settle(settled: bigint): void {
    this.unverified = this.unverified.filter(({ command }) => command > settled);
  }

  /** Every move sent so far was either accepted before the correction, or is void; and so may its footing be. */
  correct(number: bigint, motion: Motion): void {
    this.unverified = [];
    this.echo = number;
    this.echoedFooting = 0n;
    this.follow(motion);
  }

  /** As the server has it: among the patches of the track, or among those of now. */
  private isClear(track: Track, led: Vec3, truth: Vec3): boolean {
    const claimed = roundedPosition(truth);
    return (
      isHopClear(led, claimed, this.usual, track.terrain) ||
      isHopClear(led, claimed, this.usual, this.terrain.from(led))
    );
  }
}
