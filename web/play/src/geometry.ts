// Geometry on the ground, in metres.
import type { Point } from "@plesio/client";

export interface Area {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const headingOf = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);

export const ahead = (from: Point, heading: number, metres: number): Point => ({
  x: from.x + Math.cos(heading) * metres,
  y: from.y + Math.sin(heading) * metres,
  z: from.z,
});

/** The area grown by at least the margin on each side, with integer edges. */
export const widened = ({ left, top, right, bottom }: Area, margin: number): Area => ({
  left: Math.floor(left - margin),
  top: Math.floor(top - margin),
  right: Math.ceil(right + margin),
  bottom: Math.ceil(bottom + margin),
});

export const contains = (area: Area, { x, y }: Point): boolean =>
  x >= area.left && x < area.right && y >= area.top && y < area.bottom;

export const overlaps = (a: Area, b: Area): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Visits the unit squares of an area with integer edges, row by row. */
export function eachSquare(area: Area, visit: (x: number, y: number) => void): void {
  for (let y = area.top; y < area.bottom; y++) for (let x = area.left; x < area.right; x++) visit(x, y);
}

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));
