import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Orientation } from "../geometry/orientation.js";
import { atHeight, groundDistance, type Vec3 } from "../geometry/vec3.js";
import { DrawnPath } from "../motion/drawn-path.js";
import type { Motion } from "../motion/motion.js";
import type { Smoother } from "../motion/smoothers.js";
import { Track } from "../motion/track.js";
import type { Catalogue, World } from "../wire/welcome.js";
import { State } from "./state.js";

/** How long a new view may take to begin bringing back the entities that the old one had. */
export const REBUILD_MS = 1_000;

/** How long it may pause after that: a view scans at least every 600 ms. Any others have gone, and are drawn where they are not. */
const PAUSE_MS = 650;
/** Set in the id of each entity that is not a player. */
const NOT_A_PLAYER = 1n << 62n;

/** Another entity, as this frame draws it. */
export interface Replica {
  readonly id: bigint;
  readonly isPlayer: boolean;
  readonly position: Vec3;
  /** How fast `position` moves over the ground, for animation. */
  readonly velocity: Vec3;
  readonly orientation: Orientation;
  /** The fields that anyone may see. */
  readonly state: State;
  /** The newest from the server. */
  readonly motion: Motion;
  /** Where that motion has the entity, without smoothing. */
  readonly ghost: Vec3;
}

class Entity implements Replica {
  state = State.NONE;

  constructor(
    readonly id: bigint,
    readonly path: DrawnPath,
    private readonly time: FrameClock,
  ) {}

  get isPlayer(): boolean {
    return (this.id & NOT_A_PLAYER) === 0n;
  }

  get position(): Vec3 {
    return this.path.at(this.time.worldMs).positionAt(this.time.worldMs);
  }

  get velocity(): Vec3 {
    return atHeight(this.path.at(this.time.worldMs).velocityAt(this.time.worldMs), 0);
  }

  get orientation(): Orientation {
    return this.path.orientationAt(this.time.worldMs);
  }

  get motion(): Motion {
    return this.path.track.motion;
  }

  get ghost(): Vec3 {
    return this.path.track.positionAt(this.time.worldMs);
  }
}

/** The local list: the entities in view, by the handles that this connection knows them by. */
export class Replicas {
  smoother: Smoother = "linear";
  private readonly byId = new Map<bigint, Entity>();
  private readonly byHandle = new Map<number, Entity>();
  /** Those of a lost connection. They are still drawn, so that a quick resume does not make them flicker. */
  private readonly stranded = new Map<bigint, Entity>();
  private strandedUntilMs = 0;

  constructor(
    private readonly time: FrameClock,
    private readonly events: Events,
  ) {}

  get all(): ReadonlyMap<bigint, Replica> {
    return this.byId;
  }

  apply(frame: wire.ServerFrame, records: [number, Motion][], world: World, catalogue: Catalogue): void {
    for (const handle of frame.leaves) {
      const entity = this.byHandle.get(handle);
      this.byHandle.delete(handle);
      if (entity) this.forget(entity);
    }
    const arrivals = new Map(frame.arrivals.map(({ handle, id }) => [handle, id]));
    const newcomers = new Set<Entity>();
    for (const [handle, motion] of records) {
      const track = new Track(motion, world.movement, world.terrain);
      const id = arrivals.get(handle);
      const known = this.byHandle.get(handle) ?? this.rescue(handle, id);
      if (known) {
        known.path.follow(track, this.time.worldMs, this.smoother);
        this.events.emit("moved", known);
      } else if (id !== undefined) {
        const entity = new Entity(id, new DrawnPath(track), this.time);
        this.byHandle.set(handle, entity);
        this.byId.set(id, entity);
        newcomers.add(entity);
        this.events.emit("appeared", entity);
      }
    }
    for (const told of frame.states) {
      const entity = this.byHandle.get(told.handle);
      if (!entity) continue;
      const before = entity.state;
      entity.state = before.after(told, catalogue);
      if (entity.state !== before && !newcomers.has(entity)) this.events.emit("stateChanged", entity);
    }
  }

  /** The handles mean nothing any more. Those that have not arrived again after this long will vanish. */
  strand(forMs: number): void {
    for (const entity of this.byHandle.values()) this.stranded.set(entity.id, entity);
    this.byHandle.clear();
    this.strandedUntilMs = this.time.now.ms + forMs;
  }

  /** A new view begins without the margin, so whatever is beyond its radius will not arrive again. */
  dropStrandedBeyond(radius: number, centre: Vec3): void {
    for (const entity of this.stranded.values()) {
      if (groundDistance(entity.position, centre) > radius) {
        this.stranded.delete(entity.id);
        this.forget(entity);
      }
    }
  }

  dropStrandedIfDue(): void {
    if (this.time.now.ms >= this.strandedUntilMs) this.dropStranded();
  }

  dropStranded(): void {
    for (const entity of this.stranded.values()) this.forget(entity);
    this.stranded.clear();
  }

  private rescue(handle: number, id?: bigint): Entity | undefined {
    const entity = id === undefined ? undefined : this.stranded.get(id);
    if (!entity) return undefined;
    this.stranded.delete(entity.id);
    this.byHandle.set(handle, entity);
    this.strandedUntilMs = this.time.now.ms + PAUSE_MS;
    return entity;
  }

  private forget(entity: Entity): void {
    this.byId.delete(entity.id);
    this.events.emit("vanished", entity);
  }
}
