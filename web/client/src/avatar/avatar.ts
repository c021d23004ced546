import type { Orientation } from "../geometry/orientation.js";
import type { Point, Vec3 } from "../geometry/vec3.js";
import type { Motion } from "../motion/motion.js";
import type { State } from "../session/state.js";
import type { Seat } from "../session/ride-poses.js";

/**
 * The player's own entity, which this client moves. A move shows at once (client-side prediction), and the server
 * verifies it later. The game gives the avatar's position on every frame. The library sends a motion only when the
 * position that others extrapolate has drifted too far from it (dead reckoning).
 */
export interface Avatar {
  /** The id by which other clients know this entity. */
  readonly id: bigint;
  /** The current position. Start each frame's step from here, since a correction may have changed it. */
  readonly position: Vec3;
  /** Where to draw the avatar. It differs from `position` only for a driver, which is drawn at its seat. */
  readonly drawnPosition: Vec3;
  /**
   * The seat that the avatar has, if it rides. While it is in control, `position`, `maxSpeed`, `moveTo`, `face` and
   * `walkTo` are those of its carrier. A passenger counts as pushed.
   */
  readonly seat: Seat | undefined;
  readonly velocity: Vec3;
  readonly orientation: Orientation;
  /** The maximum ground speed on this frame, in metres per second. The game's rules may change it. */
  readonly maxSpeed: number;
  /** Whether the game's rules are pushing the avatar, or it is a passenger. Until that ends, `moveTo` does nothing. */
  readonly isPushed: boolean;
  /**
   * Whether the avatar must stand still, so that `moveTo` does nothing: the server has been silent for too long, or
   * after a login or a teleport has yet to send the solids nearby.
   */
  readonly isHeld: boolean;
  /** The state fields that the owner may see, including the effects of predicted actions that await a verdict. */
  readonly state: State;
  /** The state that the server last sent, without predictions. */
  readonly confirmedState: State;
  /** The position extrapolated from the last motion, which is where the server and other clients have the avatar. */
  readonly ghost: Vec3;
  /** The moves that the server has not yet acknowledged, oldest first. */
  readonly unverified: readonly Motion[];

  /**
   * Sets the avatar's position for this frame. On a frame without a call, the avatar stands still. Velocity and
   * acceleration are in world axes, and are derived from earlier frames unless given. After a very slow frame, a
   * teleport or a push, the avatar goes only as far as the server would accept.
   * @throws RangeError if a coordinate is NaN or infinite
   */
  moveTo(position: Point, velocity?: Point, acceleration?: Point): void;

  /**
   * Sets the avatar's orientation for this frame. An omitted angle is zero. Call this before `moveTo`.
   * @param angularVelocity in radians per second about the body's axes; derived from the previous frame unless given
   * @throws RangeError if an angle is NaN or infinite
   */
  face(orientation: Partial<Orientation>, angularVelocity?: Point): void;

  /**
   * Asks the server to walk the avatar straight towards a goal, up to the first wall (server-authoritative movement).
   * Nothing changes until the event `led` or `walkRefused`. A later `moveTo` takes control back, but does nothing while
   * an answer is pending.
   * @param speed the default is the maximum, and zero stops the avatar where the server has it
   * @throws RangeError if the goal is outside the world, or the speed is negative
   */
  walkTo(goal: Point, speed?: number): void;
}
