import { ZERO, type Vec3 } from "../geometry/vec3.js";
import { horizonMs } from "../motion/movement.js";
import { toCentimetres, writePosition } from "../wire/motions.js";
import type { Sender } from "./sender.js";

/** The client's half of verified sync: it asks the server for each walk, and moves only by the answers. */
export class Walks {
  /** Whether the avatar goes by the server's motions. */
  isLeading = false;
  readonly awaited = new Set<bigint>();
  /** Those that were asked for before a correction. Their verdicts lead nowhere. */
  readonly overtaken = new Set<bigint>();
  private goal: Vec3 = ZERO;
  private speed = 0;

  constructor(private readonly sender: Sender) {}

  ask(goal: Vec3, speed: number): void {
    if (!(speed >= 0)) throw new RangeError(`cannot walk at ${speed} m/s`);
    if (!this.sender.terrain.contains(goal)) throw new RangeError(`(${goal.x}, ${goal.y}) is outside the world`);
    this.goal = goal;
    this.speed = speed;
    this.isLeading = true;
    this.send();
  }

  /** One motion lasts no longer than a heartbeat allows, and keeps its footing. Then the walk is asked for again. */
  renewIfDue(nowMs: number): void {
    if (!this.isLeading) return;
    const { motion, rules, stopMs } = this.sender.ghost;
    const isUnderWay = this.awaited.size > 0 || (motion.walkMs > 0 && nowMs < stopMs);
    const runsOut =
      this.awaited.size === 0 &&
      motion.walkMs >= horizonMs(rules) &&
      nowMs - motion.timeMs >= rules.heartbeatMs &&
      stopMs >= motion.timeMs + motion.walkMs;
    if (runsOut || (isUnderWay && this.sender.owesFooting)) {
      this.send();
      this.sender.footingTold();
    }
  }

  /** A correction ends the walk, and those that were asked for before it. */
  overtake(): void {
    for (const command of this.awaited) this.overtaken.add(command);
    this.awaited.clear();
    this.isLeading = false;
  }

  /** Gives the avatar back to the game, unless the server has yet to say where a walk takes it. */
  release(): boolean {
    this.isLeading &&= this.awaited.size > 0;
    return !this.isLeading;
  }

  private send(): void {
    const { uplink, echo, rules } = this.sender;
    const speedCmPerS = toCentimetres(Math.min(this.speed, rules.maxSpeed));
    this.awaited.add(uplink.add({ case: "walk", value: { goal: writePosition(this.goal), speedCmPerS, echo } }));
    uplink.flush();
  }
}
