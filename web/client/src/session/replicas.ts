import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Orientation } from "../geometry/orientation.js";
import type { Solid } from "../geometry/solids.js";
import { groundDistance, vec, type Vec3 } from "../geometry/vec3.js";
import { DrawnPath } from "../motion/drawn-path.js";
import type { Motion } from "../motion/motion.js";
import type { Smoother } from "../motion/smoothers.js";
import { Track } from "../motion/track.js";
import type { MessageRegistry, World } from "../wire/welcome.js";
import { State } from "./state.js";
import { positionOf, readSeat, RidePoses, type Pose, type Seat } from "./ride-poses.js";

/** After a resume: how long the new view may take to send the first of the entities that the old one had. */
export const FIRST_ARRIVAL_MS = 1_000;

/** How long to wait for each further one. A view scans at least every 600 ms, so the rest have left. */
const NEXT_ARRIVAL_MS = 650;
/** Set in the id of each entity that is not a player. */
const NOT_A_PLAYER = 1n << 62n;

/** Another entity, as this frame draws it. */
export interface Replica {
  readonly id: bigint;
  readonly isPlayer: boolean;
  /** A rider is at its seat on the carrier as that is drawn. */
  readonly position: Vec3;
  /** The horizontal velocity of `position`, for animation. */
  readonly velocity: Vec3;
  readonly orientation: Orientation;
  /** The public fields of its state. */
  readonly state: State;
  /** The seat that it has, if it rides. */
  readonly seat: Seat | undefined;
  /** The newest motion from the server. A rider's is that of its root. */
  readonly motion: Motion;
  /** The position extrapolated from that motion, without smoothing. */
  readonly ghost: Vec3;
  /** The box of a solid entity. See {@link Client.solids}. */
  readonly solid?: Solid;
}

class OwnPose implements Pose {
  constructor(
    private readonly path: DrawnPath,
    private readonly time: FrameClock,
  ) {}

  get position(): Vec3 {
    return this.path.positionAt(this.time.worldMs);
  }

  get velocity(): Vec3 {
    return this.path.groundVelocityAt(this.time.worldMs);
  }

  get orientation(): Orientation {
    return this.path.orientationAt(this.time.worldMs);
  }
}

class Entity implements Replica {
  state = State.NONE;
  seat: Seat | undefined;
  readonly ownPose: Pose;

  constructor(
    readonly id: bigint,
    readonly path: DrawnPath,
    private readonly time: FrameClock,
    private readonly poses: RidePoses,
  ) {
    this.ownPose = new OwnPose(path, time);
  }

  private get pose(): Pose {
    return this.poses.of(this.id, this.ownPose, this.seat);
  }

  get isPlayer(): boolean {
    return (this.id & NOT_A_PLAYER) === 0n;
  }

  get position(): Vec3 {
    return positionOf(this.pose, this.seat);
  }

  get velocity(): Vec3 {
    const { x, y } = this.pose.velocity;
    return vec(x, y, 0);
  }

  get orientation(): Orientation {
    return this.pose.orientation;
  }

  get motion(): Motion {
    return this.path.track.motion;
  }

  get ghost(): Vec3 {
    return this.path.track.positionAt(this.time.worldMs);
  }
}

/** The local broadcast list (area of interest): the entities in view, by id and by this connection's handles. */
export class Replicas {
  smoother: Smoother = "linear";
  readonly poses = new RidePoses((id) => this.byId.get(id)?.ownPose);
  private readonly byId = new Map<bigint, Entity>();
  private readonly byHandle = new Map<number, Entity>();
  /** The entities from a lost connection. They are still drawn, so that a quick resume does not make them flicker. */
  private readonly detached = new Map<bigint, Entity>();
  private detachedUntilMs = 0;

  constructor(
    private readonly time: FrameClock,
    private readonly events: Events,
  ) {}

  get all(): ReadonlyMap<bigint, Replica> {
    return this.byId;
  }

  apply(frame: wire.ServerFrame, records: [number, Motion][], world: World, registry: MessageRegistry): void {
    for (const handle of frame.leaves) {
      const entity = this.byHandle.get(handle);
      this.byHandle.delete(handle);
      if (entity) this.forget(entity);
    }
    const arrivals = new Map(frame.arrivals.map(({ handle, id }) => [handle, id]));
    const arrived = new Set<Entity>();
    for (const [handle, motion] of records) {
      const track = new Track(motion, world.movement, world.terrain);
      const id = arrivals.get(handle);
      const known = this.byHandle.get(handle) ?? this.reattach(handle, id);
      if (known) {
        // An entity that arrives again without a state has no seat.
        if (id !== undefined && !frame.states.some((state) => state.handle === handle))
          this.changeSeat(known, undefined);
        known.path.follow(track, this.time.worldMs, this.smoother);
        this.events.emit("moved", known);
      } else if (id !== undefined) {
        const entity = new Entity(id, new DrawnPath(track), this.time, this.poses);
        this.byHandle.set(handle, entity);
        this.byId.set(id, entity);
        arrived.add(entity);
        this.events.emit("appeared", entity);
      }
    }
    for (const received of frame.states) {
      const entity = this.byHandle.get(received.handle);
      if (!entity) continue;
      if (arrived.has(entity)) entity.seat = readSeat(received.seat, undefined);
      else if (!received.partial) this.changeSeat(entity, received.seat);
      const before = entity.state;
      entity.state = before.after(received, registry);
      if (entity.state !== before && !arrived.has(entity)) this.events.emit("stateChanged", entity);
    }
  }

  stopSmoothing(): void {
    for (const { path } of this.byId.values()) path.stopSmoothing();
  }

  /** Invalidates all handles. The entities that have not arrived again within `forMs` will vanish. */
  detach(forMs: number): void {
    for (const entity of this.byHandle.values()) this.detached.set(entity.id, entity);
    this.byHandle.clear();
    this.detachedUntilMs = this.time.now.ms + forMs;
  }

  /** A new view starts without the margin, so an entity beyond its radius will not arrive again. */
  dropDetachedBeyond(radiusOf: (kind: string) => number, centre: Vec3): void {
    for (const entity of this.detached.values()) {
      if (groundDistance(entity.position, centre) > radiusOf(entity.state.kind)) {
        this.detached.delete(entity.id);
        this.forget(entity);
      }
    }
  }

  dropDetachedIfDue(): void {
    if (this.time.now.ms >= this.detachedUntilMs) this.dropDetached();
  }

  dropDetached(): void {
    for (const entity of this.detached.values()) this.forget(entity);
    this.detached.clear();
  }

  private changeSeat(entity: Entity, received: wire.Seat | undefined): void {
    const before = entity.seat;
    entity.seat = readSeat(received, before);
    if (entity.seat !== before) this.events.emit("seatChanged", entity);
  }

  private reattach(handle: number, id?: bigint): Entity | undefined {
    const entity = id === undefined ? undefined : this.detached.get(id);
    if (!entity) return undefined;
    this.detached.delete(entity.id);
    this.byHandle.set(handle, entity);
    this.detachedUntilMs = this.time.now.ms + NEXT_ARRIVAL_MS;
    return entity;
  }

  private forget(entity: Entity): void {
    this.byId.delete(entity.id);
    this.events.emit("vanished", entity);
  }
}
