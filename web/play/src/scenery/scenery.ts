import type { Point } from "@plesio/client";
import type { Pen } from "../art/pen.js";
import type { Tree } from "../art/plants.js";
import type { Textures } from "../art/textures.js";
import type { Area } from "../plane.js";

/** How a map looks. The server tells only which of its tiles block. */
export interface Scenery {
  readonly isIndoors: boolean;
  /** Paints all that is still and hides nobody. It may paint beyond the area. */
  paint(pen: Pen, area: Area, textures: Textures): void;
  treesIn(area: Area): Tree[];
  isWater(x: number, y: number): boolean;
  /** The colour of a point on a small map, with six hexadecimal digits. */
  tintAt(x: number, y: number): string;
  placeAt(point: Point): string;
}
