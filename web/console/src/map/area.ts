import type { Ground, Zone } from "../api/responses.js";

/** Entities are the costliest thing to ask for, so only a view within both of these shows them. */
const MAX_ZONES_IN_VIEW = 9;
const MAX_ENTITIES_IN_VIEW = 2000;

/** In metres. */
export interface Point {
  x: number;
  y: number;
}

/** A rectangle of the world, in metres. */
export interface Area {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export function boundsOf({ min_x, min_y, width, height, tile_size: tile }: Ground): Area {
  return { x0: min_x * tile, y0: min_y * tile, x1: (min_x + width) * tile, y1: (min_y + height) * tile };
}

export function areaOf({ column, row }: Zone, size: number): Area {
  return { x0: column * size, y0: row * size, x1: (column + 1) * size, y1: (row + 1) * size };
}

export const contains = (area: Area, { x, y }: Point): boolean =>
  x >= area.x0 && x < area.x1 && y >= area.y0 && y < area.y1;

export const clip = (a: Area, b: Area): Area => ({
  x0: Math.max(a.x0, b.x0),
  y0: Math.max(a.y0, b.y0),
  x1: Math.min(a.x1, b.x1),
  y1: Math.min(a.y1, b.y1),
});

/** The square metres that both have. */
export function overlap(a: Area, b: Area): number {
  const { x0, y0, x1, y1 } = clip(a, b);
  return Math.max(0, x1 - x0) * Math.max(0, y1 - y0);
}

/** The polling interval for a view's entities, or undefined if the view is too wide or too crowded to poll. */
export function entityPauseMs(view: Area, zones: Zone[], zoneSize: number): number | undefined {
  if (overlap(view, view) > MAX_ZONES_IN_VIEW * zoneSize ** 2) return undefined;
  let expected = 0;
  let searched = 0;
  for (const zone of zones) {
    const share = overlap(view, areaOf(zone, zoneSize)) / zoneSize ** 2;
    expected += share * (zone.players + zone.npcs);
    // A node looks at every entity of a zone that the view touches.
    if (share > 0) searched += zone.players + zone.npcs;
  }
  return expected > MAX_ENTITIES_IN_VIEW ? undefined : Math.max(1000, searched);
}

/** Formats the query parameter `area`, in whole metres. */
export const formatArea = ({ x0, y0, x1, y1 }: Area): string =>
  [Math.floor(x0), Math.floor(y0), Math.ceil(x1), Math.ceil(y1)].join();
