import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { Rotation, type Orientation } from "../geometry/orientation.js";
import { plus, vec, type Vec3 } from "../geometry/vec3.js";

/** Where an entity rides on another. The library draws it there, so a game needs this only for animations. */
export interface Seat {
  readonly carrier: bigint;
  /** As the carrier's kind declares it. */
  readonly name: string;
  /** The carrier, or that one's carrier and so on: the first that rides nothing. */
  readonly root: bigint;
  /** From the root's position to the seat, along the root's axes. */
  readonly offset: Vec3;
  /** Whether the rider's client moves the root. Otherwise the rider is a passenger. */
  readonly inControl: boolean;
}

/** An entity's own movement on this frame, without any seat. */
export interface Pose {
  readonly position: Vec3;
  readonly velocity: Vec3;
  readonly orientation: Orientation;
}

/** Returns `known` itself if the seat is the same. */
export function readSeat(received: wire.Seat | undefined, known: Seat | undefined): Seat | undefined {
  if (!received) return undefined;
  const { carrier, name, root, inControl } = received;
  const { x = 0, y = 0, z = 0 } = received.offset ?? {};
  const seat = { carrier, name, root, inControl, offset: vec(x / 100, y / 100, z / 100) };
  return known && keyOf(known) === keyOf(seat) ? known : seat;
}

const keyOf = ({ carrier, name, root, offset, inControl }: Seat): string =>
  [carrier, root, offset.x, offset.y, offset.z, inControl, name].join();

export const positionOf = (pose: Pose, seat: Seat | undefined): Vec3 =>
  seat ? plus(pose.position, Rotation.of(pose.orientation).apply(seat.offset)) : pose.position;

/**
 * Decides whose movement each entity is drawn by. A rider takes that of its root, so the two never part, however late or
 * smoothed their motions are. A root that this client controls takes the avatar's predicted movement.
 */
export class RidePoses {
  private avatar?: Pose;
  /** The entity whose movement this client predicts: its avatar, or the root that it controls. */
  private predicted = 0n;

  constructor(private readonly inView: (id: bigint) => Pose | undefined) {}

  setAvatar(id: bigint, pose: Pose, seat: Seat | undefined): void {
    this.avatar = pose;
    this.predicted = seat?.inControl ? seat.root : id;
  }

  /** A rider whose root is not in view keeps its own movement, which is a copy of the root's. */
  of(id: bigint, own: Pose, seat: Seat | undefined): Pose {
    const root = seat ? seat.root : id;
    if (root === this.predicted) return this.avatar ?? own;
    return (seat && this.inView(root)) ?? own;
  }
}
