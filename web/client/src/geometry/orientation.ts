import { cross, length, plus, times, vec, ZERO, type Vec3 } from "./vec3.js";

/**
 * Which way a body faces, in radians. Its x axis points ahead and its z axis up. From the world's axes it turns by the
 * yaw about z, then by the pitch about y, then by the roll about x.
 */
export interface Orientation {
  readonly roll: number;
  /** A positive pitch lowers the nose. */
  readonly pitch: number;
  /** The heading, from x towards y. */
  readonly yaw: number;
}

export const LEVEL: Orientation = Object.freeze({ roll: 0, pitch: 0, yaw: 0 });

const wrap = (angle: number): number =>
  Math.abs(angle) <= Math.PI ? angle : angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));

/** The same orientation, with each angle between −π and π. */
export const wrapped = ({ roll, pitch, yaw }: Orientation): Orientation => ({
  roll: wrap(roll),
  pitch: wrap(pitch),
  yaw: wrap(yaw),
});

/** An orientation after turning steadily about the body's own axes. */
export const turned = (from: Orientation, angularVelocity: Vec3, seconds: number): Orientation =>
  Rotation.of(from)
    .andThen(Rotation.about(times(angularVelocity, seconds)))
    .toOrientation();

/** The shortest turn from one orientation to another: about the vector, in the body's axes, by its length. */
export function turnBetween(from: Orientation, to: Orientation): Vec3 {
  if (from.roll === to.roll && from.pitch === to.pitch && from.yaw === to.yaw) return ZERO;
  return Rotation.of(from).inverse().andThen(Rotation.of(to)).toTurn();
}

/** A unit quaternion. */
export class Rotation {
  private constructor(
    private readonly w: number,
    private readonly x: number,
    private readonly y: number,
    private readonly z: number,
  ) {}

  /** From a body's axes to the world's. */
  static of(orientation: Orientation): Rotation {
    const { roll, pitch, yaw } = wrapped(orientation);
    return Rotation.about(vec(0, 0, yaw))
      .andThen(Rotation.about(vec(0, pitch, 0)))
      .andThen(Rotation.about(vec(roll, 0, 0)));
  }

  /** A rotation about a vector, by its length in radians. */
  static about(turn: Vec3): Rotation {
    const angle = length(turn);
    if (angle === 0) return new Rotation(1, 0, 0, 0);
    const scale = Math.sin(angle / 2) / angle;
    return new Rotation(Math.cos(angle / 2), turn.x * scale, turn.y * scale, turn.z * scale);
  }

  /** This rotation, followed by another about the rotated axes. */
  andThen(next: Rotation): Rotation {
    const { w, x, y, z } = this;
    return new Rotation(
      w * next.w - x * next.x - y * next.y - z * next.z,
      w * next.x + x * next.w + y * next.z - z * next.y,
      w * next.y - x * next.z + y * next.w + z * next.x,
      w * next.z + x * next.y - y * next.x + z * next.w,
    );
  }

  inverse(): Rotation {
    return new Rotation(this.w, -this.x, -this.y, -this.z);
  }

  apply(vector: Vec3): Vec3 {
    const axis = vec(this.x, this.y, this.z);
    const across = times(cross(axis, vector), 2);
    return plus(plus(vector, times(across, this.w)), cross(axis, across));
  }

  /** The shortest vector for which {@link about} gives this rotation. */
  toTurn(): Vec3 {
    const axis = vec(this.x, this.y, this.z);
    const sine = length(axis);
    if (sine === 0) return ZERO;
    return times(axis, ((this.w < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(this.w))) / sine);
  }

  /** Uses half the sum and half the difference of yaw and roll, since one of them is still exact in gimbal lock. */
  toOrientation(): Orientation {
    const { w, x, y, z } = this;
    const halfSum = Math.atan2(z + x, w - y);
    const halfDifference = Math.atan2(z - x, w + y);
    const pitch = 2 * Math.atan2(Math.hypot(w + y, z - x), Math.hypot(w - y, z + x)) - Math.PI / 2;
    return wrapped({ roll: halfSum - halfDifference, pitch, yaw: halfSum + halfDifference });
  }
}
