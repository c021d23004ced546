import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import type { Orientation } from "../geometry/orientation.js";
import { finite, isFinitePoint, isZero, minus, times, vec, ZERO, type Point, type Vec3 } from "../geometry/vec3.js";
import { toMotion, type Motion } from "../motion/motion.js";
import { clampVelocity } from "../motion/movement.js";
import type { StatePrediction } from "../session/state-prediction.js";
import type { State } from "../session/state.js";
import type { Refusal } from "../wire/enums.js";
import type { Avatar } from "./avatar.js";
import { sendCatchUpMotions, type TimedPosition } from "./catch-up-motions.js";
import { Facing } from "./facing.js";
import type { MotionSender } from "./motion-sender.js";
import { WalkRequests } from "./walk-requests.js";
import { positionOf, type Pose, type RidePoses, type Seat } from "../session/ride-poses.js";

/** The safety margin when a motion is backdated as far as the server accepts. */
const AGE_MARGIN_MS = 100;
/** The server accepts a move that is stamped up to this long before the last pong. */
const PONG_GRACE_MS = 50;

/** The avatar's own movement, which is that of its root while it rides. */
class OwnPose implements Pose {
  position: Vec3 = ZERO;
  velocity: Vec3 = ZERO;

  constructor(private readonly facing: Facing) {}

  get orientation(): Orientation {
    return this.facing.orientation;
  }
}

/** Implements the avatar. On each frame it is moved by the game, follows a motion of the server's, or is held still. */
export class LocalAvatar implements Avatar {
  seat: Seat | undefined;
  isPushed: boolean;
  isHeld = false;
  /** Whether the program was frozen, and no packet has yet shown that its connection and its clock still work. */
  isAfterFreeze = false;
  private readonly facing = new Facing();
  private readonly own = new OwnPose(this.facing);
  private readonly walks: WalkRequests;
  private acceleration: Vec3 = ZERO;
  private placedAt = { worldMs: 0, exactMs: 0 };
  private placedThisFrame = false;
  /** Whether the game's next move is its first since the server placed the avatar. Its step may begin before that. */
  private isFirstMoveAfterServer = false;

  constructor(
    public id: bigint,
    private readonly sender: MotionSender,
    private readonly prediction: StatePrediction,
    private readonly time: FrameClock,
    private readonly events: Events,
    private readonly poses: RidePoses,
  ) {
    this.walks = new WalkRequests(sender);
    this.snapToExtrapolation();
    this.isPushed = this.isOnServerMotion;
  }

  get position(): Vec3 {
    return this.isPassenger ? this.drawnPosition : this.own.position;
  }

  get drawnPosition(): Vec3 {
    return positionOf(this.pose, this.seat);
  }

  get velocity(): Vec3 {
    return this.pose.velocity;
  }

  get orientation(): Orientation {
    return this.pose.orientation;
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
    return this.sender.extrapolation.positionAt(this.time.worldMs);
  }

  get unverified(): Motion[] {
    return this.sender.unverified.map(({ motion }) => motion);
  }

  private get pose(): Pose {
    return this.poses.of(this.id, this.own, this.seat);
  }

  private get isPassenger(): boolean {
    return this.seat !== undefined && !this.seat.inControl;
  }

  /** Whether the current motion is a carrier's, or a walk, teleport or push of the server's that has not ended. */
  private get isOnServerMotion(): boolean {
    const { timeMs, walkMs } = this.sender.extrapolation.motion;
    return this.isPassenger || this.time.worldMs < timeMs + walkMs;
  }

  private get maxBackdateMs(): number {
    const { maxAgeMs } = this.sender.rules;
    return Math.max(Math.floor(maxAgeMs / 2), maxAgeMs - this.time.pingMs - AGE_MARGIN_MS);
  }

  /** The earliest timestamp that the server would accept. A pong or an action makes the path before it final. */
  private get earliestMs(): number {
    const { time } = this;
    const { answeredMs, actedMs } = this.sender.commandSender;
    return Math.max(time.worldMs - this.maxBackdateMs, answeredMs - time.timeModifiedMs - PONG_GRACE_MS, actedMs);
  }

  private get isGapTooLong(): boolean {
    return this.placedAt.worldMs < this.earliestMs;
  }

  /**
   * The previous frame's position and time; or, if that is too old to send, the earliest acceptable extrapolated one.
   */
  private get startOfGap(): TimedPosition {
    if (!this.isGapTooLong) return { timeMs: this.placedAt.worldMs, position: this.own.position };
    const timeMs = Math.min(this.earliestMs, this.time.worldMs);
    return { timeMs, position: this.sender.extrapolation.positionAt(timeMs) };
  }

  moveTo(position: Point, velocity?: Point, acceleration?: Point): void {
    const place = finite("position", position);
    const rate = velocity
      ? finite("velocity", velocity)
      : this.rateOfChange(this.own.position, place, this.own.velocity);
    const clamped = clampVelocity(rate, this.sender.rules);
    const change = acceleration
      ? finite("acceleration", acceleration)
      : this.rateOfChange(this.own.velocity, clamped, ZERO);
    this.place(place, clamped, change);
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
    if (!this.placedThisFrame && !this.walks.isActive && frameLengthMs < this.maxBackdateMs) {
      this.place(this.own.position, ZERO, ZERO);
    }
    this.placedThisFrame = false;
    this.facing.endFrame();
  }

  /** Follows the server's motion while that controls the avatar, and acknowledges new movement constraints. */
  finishUpdate(): void {
    if (this.isPushed || this.isAfterFreeze || this.walks.isActive) {
      this.snapToExtrapolation();
      this.own.velocity = this.sender.extrapolation.velocityAt(this.time.worldMs);
      this.isPushed &&= this.isOnServerMotion;
    }
    if (this.isPushed || this.isAfterFreeze) return;
    this.walks.renewIfDue(this.time.worldMs);
    this.acknowledgeConstraints();
  }

  /** Stops the avatar at its extrapolated position, where others see it. Called when the game has missed frames. */
  halt(): void {
    if (this.isHeld || this.isAfterFreeze || this.isPushed || this.walks.isActive) return;
    const { walkMs, velocity, acceleration, angularVelocity } = this.sender.extrapolation.motion;
    this.own.velocity = this.acceleration = ZERO;
    if (walkMs > 0 ? !this.isOnServerMotion : [velocity, acceleration, angularVelocity].every(isZero)) return;
    this.snapToExtrapolation();
    this.send({ timeMs: this.time.worldMs, position: this.own.position });
    this.snapToExtrapolation();
  }

  /** Holds the avatar still, or lets it go. It sends the stop, in case a silent server still receives. */
  setHeld(hold: boolean): void {
    if (
      hold &&
      !this.isHeld &&
      !this.isAfterFreeze &&
      !this.isPushed &&
      !this.walks.isActive &&
      !isZero(this.own.velocity)
    ) {
      const stop = this.isGapTooLong ? { timeMs: this.time.worldMs, position: this.ghost } : this.startOfGap;
      this.own.velocity = this.acceleration = ZERO;
      this.own.position = stop.position;
      this.send(stop);
    }
    this.isHeld = hold;
  }

  /** World time has stepped back by this much. */
  stepBack(ms: number): void {
    const { worldMs } = this.time;
    if (this.placedAt.worldMs > worldMs) this.placedAt.worldMs -= ms;
    if (this.sender.extrapolation.motion.timeMs > worldMs) this.sender.backdate(ms);
  }

  holdStill(): void {
    this.isHeld = true;
    this.isPushed = false;
    this.own.velocity = ZERO;
  }

  /** A passenger is given its carrier's motion, and follows that as it would a push. */
  takeSeat(seat: Seat | undefined, motion: Motion | undefined): void {
    this.seat = seat;
    this.poses.setAvatar(this.id, this.own, seat);
    if (!motion) return;
    this.sender.follow(motion);
    this.snapToExtrapolation();
    this.isPushed = true;
  }

  correct(number: bigint, motion: Motion): void {
    this.sender.correct(number, motion);
    this.walks.cancel();
    this.snapToExtrapolation();
    this.isPushed = this.isOnServerMotion;
  }

  /** Applies the answer to a walk request. Returns false if the command was not a walk. */
  applyWalkAnswer(command: bigint, answer: Motion | Refusal): boolean {
    if (this.walks.cancelled.delete(command)) answer = "OVERTAKEN";
    else if (!this.walks.awaited.delete(command)) return false;
    if (typeof answer === "string") {
      this.events.emit("walkRefused", answer);
      return true;
    }
    this.sender.follow(answer);
    this.snapToExtrapolation();
    this.isPushed = this.isPassenger;
    this.events.emit("led", answer);
    return true;
  }

  /** Ends the walk requests whose verdicts were lost. `motion` is the avatar's current motion on the server. */
  abandonWalks(isLost: (command: bigint) => boolean, motion: Motion): void {
    for (const command of [...this.walks.cancelled, ...this.walks.awaited].filter(isLost))
      this.applyWalkAnswer(command, motion);
  }

  private place(position: Vec3, velocity: Vec3, acceleration: Vec3): void {
    if (this.isHeld || this.isAfterFreeze || this.isPushed || !this.walks.release()) return;
    this.acknowledgeConstraints();
    const { sender } = this;
    const timeMs = this.time.worldMs;
    this.own.velocity = velocity;
    this.acceleration = acceleration;
    // If a ping was answered long after this frame began, the move would be too old, so the next frame sends it.
    if (this.earliestMs <= timeMs && sender.isDue(timeMs, position, this.facing.orientation)) {
      if (!sender.canStartAt(sender.extrapolation, timeMs, position)) {
        position = sendCatchUpMotions(
          sender,
          this.startOfGap,
          { timeMs, position },
          this.isFirstMoveAfterServer || this.isGapTooLong,
        );
      }
      this.send({ timeMs, position });
    }
    this.own.position = position;
    this.placedAt = { worldMs: timeMs, exactMs: this.time.now.exactMs };
    this.placedThisFrame = true;
    this.isFirstMoveAfterServer = false;
    this.facing.moved();
  }

  /** Sends a motion from the previous frame's position, so that this frame's whole step uses the new constraints. */
  private acknowledgeConstraints(): void {
    if (!this.sender.hasNewConstraints || this.earliestMs > this.time.worldMs) return;
    this.own.velocity = this.isGapTooLong ? ZERO : clampVelocity(this.own.velocity, this.sender.rules);
    this.send(this.startOfGap);
  }

  private send({ timeMs, position }: TimedPosition): void {
    const { velocity } = this.own;
    const { acceleration } = this;
    const { orientation } = this.facing;
    const state = { position, velocity, acceleration, orientation, angularVelocity: this.facing.angularVelocity };
    this.sender.add(toMotion(state, timeMs, this.sender.rules.model));
    this.sender.commandSender.flush();
  }

  /** Puts the avatar at the position extrapolated from the current motion. */
  private snapToExtrapolation(): void {
    const { time } = this;
    const { extrapolation } = this.sender;
    const { timeMs, walkMs, velocity, acceleration } = extrapolation.motion;
    time.notBefore(timeMs);
    const restsFromMs = walkMs > 0 || (isZero(velocity) && isZero(acceleration)) ? timeMs + walkMs : time.worldMs;
    const worldMs = Math.min(time.worldMs, Math.max(time.worldBeforeMs, restsFromMs));
    this.placedAt = { worldMs, exactMs: time.now.exactMs };
    this.own.position = extrapolation.positionAt(time.worldMs);
    this.own.velocity = this.acceleration = ZERO;
    this.isFirstMoveAfterServer = true;
    this.facing.reset(extrapolation.orientationAt(time.worldMs));
  }

  private rateOfChange(before: Vec3, after: Vec3, withinOneFrame: Vec3): Vec3 {
    const elapsedMs = this.time.now.exactMs - this.placedAt.exactMs;
    if (elapsedMs === 0) return withinOneFrame;
    const rate = times(minus(after, before), 1000 / elapsedMs);
    return isFinitePoint(rate) ? rate : ZERO;
  }
}
