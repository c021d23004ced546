import type { Terrain, World } from "@plesio/client";
import { GRANITE, torch, wall, type Stone } from "../art/buildings.js";
import { hashNoise, valueNoise } from "../art/noise.js";
import { blocks, outline } from "../art/outline.js";
import { box, fill, type Context2D } from "../art/shapes.js";
import { pebble, meadow } from "../art/plants.js";
import type { Textures } from "../art/textures.js";
import { eachSquare, widened, type Area } from "../geometry.js";
import type { Scenery } from "./scenery.js";

const BASALT: Stone = { face: "#4b4963", rim: "#77759a", top: "#1d1c2e" };
const MEADOW = ["#96c062", "#8ab85e", "#7faf5a"] as const;
const FLOOR = "#6f6b80";

/** Whether a tile is under a door, which is drawn apart since it changes. */
export const isDoor = ({ patches }: Terrain, x: number, y: number): boolean =>
  patches.some((door) => x >= door.x && y >= door.y && x < door.x + door.width && y < door.y + door.height);

/** Any map, from its walls alone: a meadow, or a dungeon if it is an instance. */
export class GenericScenery implements Scenery {
  readonly isIndoors: boolean;

  constructor(private readonly world: World) {
    this.isIndoors = world.instance !== "";
  }

  paint(ctx: Context2D, area: Area, textures: Textures): void {
    const { tileSize } = this.world.terrain;
    const wide = widened(area, 5);
    const whole = [wide.left, wide.top, wide.right - wide.left, wide.bottom - wide.top] as const;
    if (this.isIndoors) {
      for (const paint of [FLOOR, textures.flags, textures.flags]) box(ctx, paint, ...whole);
      eachSquare(wide, (x, y) => {
        if (hashNoise(x, y) < 0.04) pebble(ctx, x + hashNoise(x, y, 1), y, 0.08);
      });
    } else {
      MEADOW.forEach((colour, level) => {
        const patch = outline(wide, (x, y) => valueNoise(x / 9, y / 9) >= level * 0.32);
        if (patch) fill(ctx, patch, colour);
      });
      if (textures.scale > 14) eachSquare(widened(area, 1), (x, y) => meadow(ctx, x, y, false));
    }
    const [left, top] = [wide.left / tileSize, wide.top / tileSize];
    const tiles = widened({ left, top, right: wide.right / tileSize, bottom: wide.bottom / tileSize }, 0);
    const plan = blocks(tiles, (x, y) => this.isWall(x, y), tileSize);
    wall(ctx, textures, plan, this.isIndoors ? BASALT : GRANITE, Math.min(1.4, tileSize * (this.isIndoors ? 1 : 0.55)));
    if (!this.isIndoors) return;
    eachSquare(tiles, (x, y) => {
      const isFace = this.isWall(x, y) && !this.isWall(x, y + 1);
      if (isFace && x % 5 === 2) torch(ctx, (x + 0.5) * tileSize, (y + 1) * tileSize - 0.6);
    });
  }

  treesIn(): [] {
    return [];
  }

  isWater(): boolean {
    return false;
  }

  tintAt(x: number, y: number): string {
    const isOpen = this.world.terrain.isOpen({ x, y });
    return this.isIndoors ? (isOpen ? FLOOR : BASALT.top) : isOpen ? MEADOW[1] : GRANITE.face;
  }

  placeAt(): string {
    return this.world.map === "main" ? "The world" : `The ${this.world.map}`;
  }

  private isWall(x: number, y: number): boolean {
    return this.world.terrain.isBlocked(x, y) && !isDoor(this.world.terrain, x, y);
  }
}
