import type { Terrain, World } from "@plesio/client";
import { Plain } from "./plain.js";
import type { Saltmere } from "./saltmere.js";
import type { Scenery } from "./scenery.js";

/** Chooses the scenery for the world that the player is in. It gives the same one for as long as that holds. */
export class Atlas {
  private scenery: Scenery;
  private terrain?: Terrain;
  private name = "";
  private doors = "";

  constructor(private readonly saltmere: Saltmere) {
    this.scenery = saltmere;
  }

  /** Without a world, it is the last one's, or the demo's. */
  of(world?: World): Scenery {
    if (!world || world.terrain === this.terrain) return this.scenery;
    const { terrain } = world;
    const name = JSON.stringify([world.map, world.instance, terrain.width, terrain.height]);
    const doors = JSON.stringify(terrain.patches, ["x", "y", "width", "height"]);
    if (name !== this.name) this.scenery = this.saltmere.fits(terrain) ? this.saltmere : new Plain(world);
    else if (doors !== this.doors && this.scenery !== this.saltmere) this.scenery = new Plain(world);
    [this.terrain, this.name, this.doors] = [terrain, name, doors];
    return this.scenery;
  }
}
