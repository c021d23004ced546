import type { Orientation } from "../geometry/orientation.js";
import type { Point, Vec3 } from "../geometry/vec3.js";
import type { Motion } from "../motion/motion.js";
import type { State } from "../play/state.js";

/**
 * The entity that this client moves. A move shows at once and is verified later. The game says where the avatar is on
 * every frame, and a motion goes to the server only when the ghost that others extrapolate has strayed from that.
 */
export interface Avatar {
  /** What other clients know it by. */
  readonly id: bigint;
  /** Start each frame's step from here: a correction may have changed it. */
  readonly position: Vec3;
  readonly velocity: Vec3;
  readonly orientation: Orientation;
  /** How fast it may move over the ground on this frame, in metres a second. The rules may change it. */
  readonly maxSpeed: number;
  /** Whether the rules are pushing it. Until that ends, `moveTo` does nothing. */
  readonly isPushed: boolean;
  /** The fields that its owner may see, with the effects of predicted actions that await a verdict. */
  readonly state: State;
  /** The same, as the server last told them. */
  readonly confirmedState: State;
  /** Where its last motion has it now, as the server and the others will. */
  readonly ghost: Vec3;
  /** The moves that were sent and have had no verdict yet, oldest first. */
  readonly unverified: readonly Motion[];

  /**
   * Says where the avatar is on this frame. On a frame without a call, it stands still. The rates are in the world's
   * axes, and are worked out from earlier frames unless they are given. After a very slow frame, a teleport or a push,
   * the avatar gets only as far as is legal.
   * @throws RangeError if a coordinate is NaN or infinite
   */
  moveTo(position: Point, velocity?: Point, acceleration?: Point): void;

  /**
   * Says which way the avatar faces on this frame, where an angle that is left out is zero. Call it before `moveTo`.
   * @param angularVelocity in radians a second about its own axes; worked out from the frame before unless it is given
   * @throws RangeError if an angle is NaN or infinite
   */
  face(orientation: Partial<Orientation>, angularVelocity?: Point): void;

  /**
   * Asks the server to walk the avatar straight towards a place, as far as the first wall. Nothing changes until the
   * event `led` or `walkRefused`. `moveTo` takes over again, but does nothing while an answer is awaited.
   * @param speed the default is the maximum, and zero stops the avatar where the server has it
   * @throws RangeError if the goal is outside the world, or the speed is negative
   */
  walkTo(goal: Point, speed?: number): void;
}
