import { ZERO, type Vec3 } from "../geometry/vec3.js";
import { horizonMs } from "../motion/movement.js";
import { stoppedBySolids } from "../motion/solid-sweep.js";
import { Track } from "../motion/track.js";
import { toCentimetres, writePosition } from "../wire/motions.js";
import type { MotionSender } from "./motion-sender.js";

/** The client side of verified sync (server-authoritative movement): it requests walks, and tracks their answers. */
export class WalkRequests {
  /** Whether the avatar follows the server's motions. */
  isActive = false;
  readonly awaited = new Set<bigint>();
  /** Requests from before a correction. The motions in their verdicts are ignored. */
  readonly cancelled = new Set<bigint>();
  private goal: Vec3 = ZERO;
  private speed = 0;
  private checkedSolids = 0;

  constructor(private readonly sender: MotionSender) {}

  ask(goal: Vec3, speed: number): void {
    if (this.sender.terrain.level) throw new Error("the server walks no avatar in a 3D level; move it with moveTo");
    if (!(speed >= 0)) throw new RangeError(`cannot walk at ${speed} m/s`);
    if (!this.sender.terrain.contains(goal)) throw new RangeError(`(${goal.x}, ${goal.y}) is outside the world`);
    this.goal = goal;
    this.speed = speed;
    this.isActive = true;
    this.send();
  }

  /** Repeats the request if its motion is about to run out or meets a new solid, or if the constraints have changed. */
  renewIfDue(nowMs: number): void {
    if (!this.isActive) return;
    const { motion, rules, stopMs } = this.sender.extrapolation;
    const isUnderWay = this.awaited.size > 0 || (motion.walkMs > 0 && nowMs < stopMs);
    const runsOut =
      this.awaited.size === 0 &&
      motion.walkMs >= horizonMs(rules) &&
      nowMs - motion.timeMs >= rules.heartbeatMs &&
      stopMs >= motion.timeMs + motion.walkMs;
    if (runsOut || (isUnderWay && (this.sender.hasNewConstraints || this.meetsNewSolid()))) {
      this.send();
      this.sender.markConstraintsAcknowledged();
    }
  }

  /** Ends the walk and its pending requests, as a correction does. */
  cancel(): void {
    for (const command of this.awaited) this.cancelled.add(command);
    this.awaited.clear();
    this.isActive = false;
  }

  /** Returns control to the game, unless a request is still pending. Returns whether the game has control. */
  release(): boolean {
    this.isActive &&= this.awaited.size > 0;
    return !this.isActive;
  }

  private meetsNewSolid(): boolean {
    const { extrapolation, solidsVersion, terrain } = this.sender;
    if (this.awaited.size > 0 || solidsVersion === this.checkedSolids) return false;
    this.checkedSolids = solidsVersion;
    return stoppedBySolids(new Track(extrapolation.motion, extrapolation.rules, terrain)).stopMs < extrapolation.stopMs;
  }

  private send(): void {
    const { commandSender, echo, rules } = this.sender;
    const speedCmPerS = toCentimetres(Math.min(this.speed, rules.maxSpeed));
    this.awaited.add(commandSender.add({ case: "walk", value: { goal: writePosition(this.goal), speedCmPerS, echo } }));
    commandSender.flush();
  }
}
