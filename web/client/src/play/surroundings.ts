import type * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Point } from "../geometry/vec3.js";
import { readTerrain, type World } from "../wire/welcome.js";

/** The world that the avatar is in, and the footing that the server last gave it there. */
export class Surroundings {
  /** With the footing's patches. Its movement stays the world's, since that holds for others too. */
  world: World;
  /** The footing's number, which moves echo. */
  footing = 0n;
  /** The footing's speed, or zero for the world's. */
  maxSpeed = 0;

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

  /** The world for a mover at this place, to which a door that has closed on it is open. */
  worldFrom(position: Point): World {
    const terrain = this.world.terrain.from(position);
    return terrain === this.world.terrain ? this.world : { ...this.world, terrain };
  }

  /**
   * Takes what a frame says of either.
   * @throws RangeError if it describes no possible ground
   */
  read({ entered, correction, footing }: wire.ServerFrame): void {
    if (entered) [this.world, this.footing, this.maxSpeed] = [this.main, 0n, 0];
    if (entered?.world) this.enter(entered.world);
    if (entered?.footing) this.take(entered.footing);
    if (correction?.world) this.enter(correction.world);
    if (footing) this.take(footing);
  }

  private enter({ map, instance, ground }: wire.World): void {
    this.world = { ...this.world, map, instance, terrain: readTerrain(ground) };
  }

  private take(told: wire.Footing): void {
    const patches = told.patches.map(({ x, y, width, height, blocked }) => ({ x, y, width, height, blocked }));
    this.footing = told.number;
    this.maxSpeed = told.maxSpeedCmPerS / 100;
    this.world = { ...this.world, terrain: this.world.terrain.with(patches) };
  }
}
