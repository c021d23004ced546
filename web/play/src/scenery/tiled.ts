// Reads as much of a Tiled map as the demo's own needs.
import { clamp, type Area } from "../geometry.js";

/** The number of the tile at a position. Beyond the map's edge, the nearest tile repeats. */
export type Layer = (x: number, y: number) => number;

export interface TiledMap {
  readonly bounds: Area;
  readonly layers: ReadonlyMap<string, Layer>;
  /** Named rectangles, in tiles. */
  readonly places: readonly (Area & { name: string })[];
}

const numberOf = (element: Element, name: string): number => Number(element.getAttribute(name));

async function inflate(base64: string): Promise<Uint32Array> {
  const zipped = new Blob([Uint8Array.from(atob(base64.trim()), (character) => character.charCodeAt(0))]);
  const plain = zipped.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint32Array(await new Response(plain).arrayBuffer());
}

export async function readTiled(text: string): Promise<TiledMap> {
  const map = new DOMParser().parseFromString(text, "text/xml").documentElement;
  const [width, height, pixels] = [numberOf(map, "width"), numberOf(map, "height"), numberOf(map, "tilewidth")];
  const layers = await Promise.all(
    Array.from(map.querySelectorAll("layer"), async (layer): Promise<[string, Layer]> => {
      const tiles = await inflate(layer.querySelector("data")?.textContent ?? "");
      const tileAt: Layer = (x, y) => tiles[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)] ?? 0;
      return [layer.getAttribute("name") ?? "", tileAt];
    }),
  );
  const places = Array.from(map.querySelectorAll("objectgroup[name=Places] object"), (place) => ({
    name: place.getAttribute("name") ?? "",
    left: numberOf(place, "x") / pixels,
    top: numberOf(place, "y") / pixels,
    right: (numberOf(place, "x") + numberOf(place, "width")) / pixels,
    bottom: (numberOf(place, "y") + numberOf(place, "height")) / pixels,
  }));
  return { bounds: { left: 0, top: 0, right: width, bottom: height }, layers: new Map(layers), places };
}
