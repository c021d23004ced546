import type { Point } from "@plesio/client";
import type { Context2D } from "../art/shapes.js";
import type { Tree } from "../art/plants.js";
import type { Textures } from "../art/textures.js";
import type { Area } from "../geometry.js";

/** How a map looks. The server tells only which of its tiles block. */
export interface Scenery {
  readonly isIndoors: boolean;
  /** Paints everything that is static and never covers an entity. It may paint beyond the area. */
  paint(ctx: Context2D, area: Area, textures: Textures): void;
  treesIn(area: Area): Tree[];
  isWater(x: number, y: number): boolean;
  /** The colour of a point on the minimap, with six hexadecimal digits. */
  tintAt(x: number, y: number): string;
  placeAt(point: Point): string;
}
