import { LEVEL, turnBetween, type Orientation } from "../geometry/orientation.js";
import { times, ZERO, type Vec3 } from "../geometry/vec3.js";

/** The avatar's orientation and angular velocity, as the game sets them from frame to frame. */
export class Facing {
  orientation = LEVEL;
  angularVelocity: Vec3 = ZERO;
  private atFrameStart = LEVEL;
  private awaitsMove = false;

  turn(orientation: Orientation, frameSeconds: number, angularVelocity?: Vec3): void {
    const turn = turnBetween(this.atFrameStart, orientation);
    this.angularVelocity = angularVelocity ?? (frameSeconds > 0 ? times(turn, 1 / frameSeconds) : this.angularVelocity);
    this.orientation = orientation;
    this.awaitsMove = true;
  }

  reset(orientation: Orientation): void {
    this.orientation = this.atFrameStart = orientation;
    this.angularVelocity = ZERO;
  }

  moved(): void {
    this.awaitsMove = false;
  }

  /** Stops the rotation, unless it was set after this frame's move and so belongs to the next move. */
  endFrame(): void {
    this.atFrameStart = this.orientation;
    if (!this.awaitsMove) this.angularVelocity = ZERO;
  }
}
