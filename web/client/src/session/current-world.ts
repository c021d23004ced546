import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { Solids, type Solid } from "../geometry/solids.js";
import type { Point } from "../geometry/vec3.js";
import { readTerrain, type World } from "../wire/welcome.js";

/** The world that the avatar is in, and its movement constraints there (the wire's `Footing`). */
export class CurrentWorld {
  /**
   * Its terrain has the constraints' patches. Its `movement` stays the world's, which also applies to other entities.
   */
  world: World;
  /** The version of the constraints, which moves echo. */
  constraintsVersion = 0n;
  /** The constraints' maximum speed, or zero for the world's. */
  maxSpeed = 0;
  /** Whether solids near the avatar may be missing, so that it must stand still. */
  isLoadingSolids = false;
  /** Rises whenever a solid comes or goes. */
  solidsVersion = 0;
  private readonly solids = new Solids();

  /** A later welcome replaces `main`, and the avatar stays where it is until it has entered again. */
  constructor(public main: World) {
    this.world = main;
  }

  /** Equal for two worlds that are the same. */
  get key(): string {
    return `${this.world.map}/${this.world.instance}`;
  }

  get isMain(): boolean {
    return this.key === "main/";
  }

  /** The world for a mover at this position: a door or a solid that has closed on the mover counts as open. */
  worldFrom(position: Point): World {
    const terrain = this.world.terrain.from(position);
    return terrain === this.world.terrain ? this.world : { ...this.world, terrain };
  }

  /**
   * Applies a packet's world and constraints.
   * @throws RangeError if it describes an invalid ground
   */
  read({ entered, correction, footing }: wire.ServerFrame): void {
    if (entered) [this.world, this.constraintsVersion, this.maxSpeed] = [this.main, 0n, 0];
    if (entered?.world) this.enter(entered.world);
    if (entered?.footing) this.applyConstraints(entered.footing);
    if (correction?.world) this.enter(correction.world);
    if (footing) this.applyConstraints(footing);
    if (entered ?? correction?.world)
      this.world = { ...this.world, terrain: this.world.terrain.withSolids(this.solids) };
  }

  changeSolid(before: Solid | undefined, after: Solid | undefined): void {
    if (before) this.solids.delete(before);
    if (after) this.solids.add(after);
    this.solidsVersion++;
  }

  private enter({ map, instance, ground }: wire.World): void {
    this.world = { ...this.world, map, instance, terrain: readTerrain(ground) };
  }

  private applyConstraints(received: wire.Footing): void {
    const patches = received.patches.map(({ x, y, width, height, blocked }) => ({ x, y, width, height, blocked }));
    this.constraintsVersion = received.number;
    this.maxSpeed = received.maxSpeedCmPerS / 100;
    this.world = { ...this.world, terrain: this.world.terrain.with(patches) };
  }
}
