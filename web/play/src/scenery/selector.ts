import type { Terrain, World } from "@plesio/client";
import { GenericScenery } from "./generic.js";
import type { Saltmere } from "./saltmere.js";
import type { Scenery } from "./scenery.js";

/** Chooses the scenery for the player's world, and returns the same object until the world or its doors change. */
export class ScenerySelector {
  private scenery: Scenery;
  private terrain?: Terrain;
  private name = "";
  private doors = "";

  constructor(private readonly saltmere: Saltmere) {
    this.scenery = saltmere;
  }

  /** Without a world, this is the last scenery, or at first the demo's. */
  of(world?: World): Scenery {
    if (!world || world.terrain === this.terrain) return this.scenery;
    const { terrain } = world;
    const name = JSON.stringify([world.map, world.instance, terrain.width, terrain.height]);
    const doors = JSON.stringify(terrain.patches, ["x", "y", "width", "height"]);
    if (name !== this.name) this.scenery = this.saltmere.fits(terrain) ? this.saltmere : new GenericScenery(world);
    else if (doors !== this.doors && this.scenery !== this.saltmere) this.scenery = new GenericScenery(world);
    [this.terrain, this.name, this.doors] = [terrain, name, doors];
    return this.scenery;
  }
}
