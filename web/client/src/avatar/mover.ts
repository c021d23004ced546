import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import type { Orientation } from "../geometry/orientation.js";
import { finite, isFinitePoint, isZero, minus, times, vec, ZERO, type Point, type Vec3 } from "../geometry/vec3.js";
import { motionOf, type Motion } from "../motion/motion.js";
import { slowed } from "../motion/movement.js";
import type { Prediction } from "../play/prediction.js";
import type { State } from "../play/state.js";
import type { Refusal } from "../wire/names.js";
import type { Avatar } from "./avatar.js";
import { bridge, type Fix } from "./bridge.js";
import { Facing } from "./facing.js";
import type { Sender } from "./sender.js";
import { Walks } from "./walks.js";

/** Kept in hand when a late motion is dated as far back as the server accepts. */
const AGE_RESERVE_MS = 100;
/** The server lets a move be this much older than the last pong. */
const PONG_GRACE_MS = 50;

/** The avatar, and who has it on each frame: the game, the server, or nobody. */
export class Mover implements Avatar {
  position: Vec3 = ZERO;
  velocity: Vec3 = ZERO;
  isPushed: boolean;
  /** The server has been silent for so long that a move would be too old on arrival. */
  isHeld = false;
  /** The program has been frozen, and neither its connection nor its clock is known to be good. */
  isDazed = false;
  private readonly facing = new Facing();
  private readonly walks: Walks;
  private acceleration: Vec3 = ZERO;
  private placedAt = { worldMs: 0, exactMs: 0 };
  private placedThisFrame = false;
  /** The game has not placed the avatar since the server did, so its step may span time that was not its own. */
  private takingOver = false;

  constructor(
    public id: bigint,
    private readonly sender: Sender,
    private readonly prediction: Prediction,
    private readonly time: FrameClock,
    private readonly events: Events,
  ) {
    this.walks = new Walks(sender);
    this.joinGhost();
    this.isPushed = this.isGhostBound;
  }

  get orientation(): Orientation {
    return this.facing.orientation;
  }

  get maxSpeed(): number {
    return this.sender.rules.maxSpeed;
  }

  get state(): State {
    return this.prediction.state;
  }

  get confirmedState(): State {
    return this.prediction.confirmed;
  }

  get ghost(): Vec3 {
    return this.sender.ghost.positionAt(this.time.worldMs);
  }

  get unverified(): Motion[] {
    return this.sender.unverified.map(({ motion }) => motion);
  }

  /** Whether the ghost's motion is one of the server's that has yet to end. */
  private get isGhostBound(): boolean {
    const { timeMs, walkMs } = this.sender.ghost.motion;
    return this.time.worldMs < timeMs + walkMs;
  }

  private get maxBackdateMs(): number {
    const { maxAgeMs } = this.sender.rules;
    return Math.max(Math.floor(maxAgeMs / 2), maxAgeMs - this.time.pingMs - AGE_RESERVE_MS);
  }

  /** The earliest stamp that the server would accept: a pong or an action makes the avatar's path final so far. */
  private get earliestMs(): number {
    const { time } = this;
    const { answeredMs, actedMs } = this.sender.uplink;
    return Math.max(time.worldMs - this.maxBackdateMs, answeredMs - time.timeModifiedMs - PONG_GRACE_MS, actedMs);
  }

  private get isGapTooLong(): boolean {
    return this.placedAt.worldMs < this.earliestMs;
  }

  /** The last frame's place; or, if the server would find that too old, where the ghost had got to in time. */
  private get startOfGap(): Fix {
    if (!this.isGapTooLong) return { timeMs: this.placedAt.worldMs, position: this.position };
    const timeMs = Math.min(this.earliestMs, this.time.worldMs);
    return { timeMs, position: this.sender.ghost.positionAt(timeMs) };
  }

  moveTo(position: Point, velocity?: Point, acceleration?: Point): void {
    const place = finite("position", position);
    const rate = velocity ? finite("velocity", velocity) : this.rateOfChange(this.position, place, this.velocity);
    const legal = slowed(rate, this.sender.rules);
    const gain = acceleration ? finite("acceleration", acceleration) : this.rateOfChange(this.velocity, legal, ZERO);
    this.place(place, legal, gain);
    this.events.flush();
  }

  face({ roll = 0, pitch = 0, yaw = 0 }: Partial<Orientation>, angularVelocity?: Point): void {
    finite("orientation", vec(roll, pitch, yaw));
    const spin = angularVelocity && finite("angular velocity", angularVelocity);
    if (!this.isHeld) this.facing.turn({ roll, pitch, yaw }, this.time.frameSeconds, spin);
  }

  walkTo(goal: Point, speed = Infinity): void {
    this.walks.ask(finite("goal", goal), speed);
  }

  endFrame(frameLengthMs: number): void {
    if (!this.placedThisFrame && !this.walks.isLeading && frameLengthMs < this.maxBackdateMs) {
      this.place(this.position, ZERO, ZERO);
    }
    this.placedThisFrame = false;
    this.facing.endFrame();
  }

  /** Follows the server's motion where that leads the avatar, and answers a new footing. */
  carryOn(): void {
    if (this.isPushed || this.isDazed || this.walks.isLeading) {
      this.joinGhost();
      this.velocity = this.sender.ghost.velocityAt(this.time.worldMs);
      this.isPushed &&= this.isGhostBound;
    }
    if (this.isPushed || this.isDazed) return;
    this.walks.renewIfDue(this.time.worldMs);
    this.echoFooting();
  }

  /** The game has missed frames, and the ghost has gone on without it. Both stop where the others see the avatar. */
  halt(): void {
    if (this.isHeld || this.isDazed || this.isPushed || this.walks.isLeading) return;
    const { walkMs, velocity, acceleration, angularVelocity } = this.sender.ghost.motion;
    this.velocity = this.acceleration = ZERO;
    if (walkMs > 0 ? !this.isGhostBound : [velocity, acceleration, angularVelocity].every(isZero)) return;
    this.joinGhost();
    this.send({ timeMs: this.time.worldMs, position: this.position });
    this.joinGhost();
  }

  /** Stops the avatar while the server is silent, and tells the server so in case that it still listens. */
  setSilenced(silenced: boolean): void {
    if (
      silenced &&
      !this.isHeld &&
      !this.isDazed &&
      !this.isPushed &&
      !this.walks.isLeading &&
      !isZero(this.velocity)
    ) {
      const stop = this.isGapTooLong ? { timeMs: this.time.worldMs, position: this.ghost } : this.startOfGap;
      this.velocity = this.acceleration = ZERO;
      this.position = stop.position;
      this.send(stop);
    }
    this.isHeld = silenced;
  }

  holdStill(): void {
    this.isHeld = true;
    this.isPushed = false;
    this.velocity = ZERO;
  }

  correct(number: bigint, motion: Motion): void {
    this.sender.correct(number, motion);
    this.walks.overtake();
    this.joinGhost();
    this.isPushed = this.isGhostBound;
  }

  /** Takes the answer to a walk. False if the command was none. */
  lead(command: bigint, answer: Motion | Refusal): boolean {
    if (this.walks.overtaken.delete(command)) answer = "OVERTAKEN";
    else if (!this.walks.awaited.delete(command)) return false;
    if (typeof answer === "string") {
      this.events.emit("walkRefused", answer);
      return true;
    }
    this.sender.follow(answer);
    this.joinGhost();
    this.isPushed = false;
    this.events.emit("led", answer);
    return true;
  }

  /** Whatever became of the walks among these commands, the server has the avatar on this motion. */
  giveUpWalks(isLost: (command: bigint) => boolean, motion: Motion): void {
    for (const command of [...this.walks.overtaken, ...this.walks.awaited].filter(isLost)) this.lead(command, motion);
  }

  private place(position: Vec3, velocity: Vec3, acceleration: Vec3): void {
    if (this.isHeld || this.isDazed || this.isPushed || !this.walks.release()) return;
    this.echoFooting();
    const { sender } = this;
    const timeMs = this.time.worldMs;
    this.velocity = velocity;
    this.acceleration = acceleration;
    // If a ping was answered long after this frame began, the move is left to the next.
    if (this.earliestMs <= timeMs && sender.isDue(timeMs, position, this.orientation)) {
      if (!sender.canHop(sender.ghost, timeMs, position)) {
        position = bridge(sender, this.startOfGap, { timeMs, position }, this.takingOver || this.isGapTooLong);
      }
      this.send({ timeMs, position });
    }
    this.position = position;
    this.placedAt = { worldMs: timeMs, exactMs: this.time.now.exactMs };
    this.placedThisFrame = true;
    this.takingOver = false;
    this.facing.moved();
  }

  /** Starts the ghost afresh from the last frame's truth, so all of this frame's step is on the new footing. */
  private echoFooting(): void {
    if (!this.sender.owesFooting || this.earliestMs > this.time.worldMs) return;
    this.velocity = this.isGapTooLong ? ZERO : slowed(this.velocity, this.sender.rules);
    this.send(this.startOfGap);
  }

  private send({ timeMs, position }: Fix): void {
    const { velocity, acceleration, orientation } = this;
    const truth = { position, velocity, acceleration, orientation, angularVelocity: this.facing.angularVelocity };
    this.sender.add(motionOf(truth, timeMs, this.sender.rules.model));
    this.sender.uplink.flush();
  }

  /** Takes the ghost's word for where the avatar is. */
  private joinGhost(): void {
    const { time } = this;
    const { ghost } = this.sender;
    const { timeMs, walkMs, velocity, acceleration } = ghost.motion;
    time.notBefore(timeMs);
    const restsFromMs = walkMs > 0 || (isZero(velocity) && isZero(acceleration)) ? timeMs + walkMs : time.worldMs;
    const worldMs = Math.min(time.worldMs, Math.max(time.worldBeforeMs, restsFromMs));
    this.placedAt = { worldMs, exactMs: time.now.exactMs };
    this.position = ghost.positionAt(time.worldMs);
    this.velocity = this.acceleration = ZERO;
    this.takingOver = true;
    this.facing.reset(ghost.orientationAt(time.worldMs));
  }

  private rateOfChange(before: Vec3, after: Vec3, withinOneFrame: Vec3): Vec3 {
    const elapsedMs = this.time.now.exactMs - this.placedAt.exactMs;
    if (elapsedMs === 0) return withinOneFrame;
    const rate = times(minus(after, before), 1000 / elapsedMs);
    return isFinitePoint(rate) ? rate : ZERO;
  }
}
