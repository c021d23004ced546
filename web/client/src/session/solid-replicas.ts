import { create } from "@bufbuild/protobuf";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import { wrapped, type Orientation } from "../geometry/orientation.js";
import type { Solid } from "../geometry/solids.js";
import { vec, ZERO, type Vec3 } from "../geometry/vec3.js";
import { straight, type Motion } from "../motion/motion.js";
import { readVector } from "../wire/motions.js";
import type { MessageRegistry } from "../wire/welcome.js";
import type { CurrentWorld } from "./current-world.js";
import type { Replica } from "./replicas.js";
import { State } from "./state.js";

class SolidEntity implements Replica {
  readonly isPlayer = false;
  readonly velocity = ZERO;
  readonly seat = undefined;
  state = State.NONE;

  constructor(
    readonly id: bigint,
    readonly motion: Motion,
    public solid: Solid,
  ) {}

  get position(): Vec3 {
    return this.motion.position;
  }

  get ghost(): Vec3 {
    return this.motion.position;
  }

  get orientation(): Orientation {
    return this.motion.orientation;
  }
}

function boxOf({ position = create(wire.VectorSchema), quarterTurns, open }: wire.Solid, size: Vec3): Solid {
  const [width, depth] = quarterTurns % 2 === 0 ? [size.x, size.y] : [size.y, size.x];
  const low = vec(position.x - Math.floor(width / 2), position.y - Math.floor(depth / 2), position.z);
  return { low: readVector(low), high: readVector(vec(low.x + width, low.y + depth, low.z + size.z)), isOpen: open };
}

/**
 * The solid entities in view, whose boxes it keeps in the world's terrain. After a resume the old ones stay, and still
 * block, until the server has sent all that it has.
 */
export class SolidReplicas {
  private readonly byId = new Map<bigint, SolidEntity>();
  private stale = new Set<bigint>();
  private worldKey = "main/";

  constructor(private readonly events: Events) {}

  get all(): ReadonlyMap<bigint, Replica> {
    return this.byId;
  }

  /** Applies a packet that the world has read. A solid of a kind without a box is skipped. */
  apply(frame: wire.ServerFrame, timeMs: number, world: CurrentWorld, registry: MessageRegistry): void {
    if (frame.entered) [this.stale, world.isLoadingSolids] = [new Set(this.byId.keys()), registry.hasSolids];
    if (world.key !== this.worldKey) this.clear(world);
    this.worldKey = world.key;
    for (const id of frame.solidLeaves) this.remove(id, world);
    for (const received of frame.solids) this.put(received, timeMs, world, registry);
    const loading = frame.solidsLoading;
    if (loading !== wire.Loading.UNSPECIFIED) world.isLoadingSolids = loading === wire.Loading.NEAR;
    if (loading === wire.Loading.DONE) for (const id of this.stale) this.remove(id, world);
  }

  clear(world: CurrentWorld): void {
    for (const id of this.byId.keys()) this.remove(id, world);
  }

  private put(received: wire.Solid, timeMs: number, world: CurrentWorld, registry: MessageRegistry): void {
    const { id, position, quarterTurns, state } = received;
    const size = state && registry.kind(state.kind)?.boxCm;
    if (!size) return;
    const known = this.byId.get(id);
    const facing = wrapped({ roll: 0, pitch: 0, yaw: ((quarterTurns % 4) * Math.PI) / 2 });
    const solid = boxOf(received, size);
    const entity = known ?? new SolidEntity(id, straight(timeMs, readVector(position), ZERO, facing), solid);
    const before = entity.state;
    world.changeSolid(known?.solid, solid);
    entity.solid = solid;
    entity.state = before.after(state, registry);
    this.byId.set(id, entity);
    this.stale.delete(id);
    if (!known) this.events.emit("appeared", entity);
    else if (entity.state !== before) this.events.emit("stateChanged", entity);
  }

  private remove(id: bigint, world: CurrentWorld): void {
    const entity = this.byId.get(id);
    if (!entity) return;
    this.byId.delete(id);
    this.stale.delete(id);
    world.changeSolid(entity.solid, undefined);
    this.events.emit("vanished", entity);
  }
}
