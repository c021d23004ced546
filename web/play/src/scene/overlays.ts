// Debug overlays for the netcode: extrapolated positions, the view radius and zone borders.
import type { Avatar, Point, World } from "@plesio/client";
import { line, oval, ring, TURN, type Context2D } from "../art/shapes.js";
import type { EntityView } from "../game/entity-views.js";
import { clamp } from "../geometry.js";
import type { Camera } from "./camera.js";
import { write } from "./labels.js";

const EXTRAPOLATED = "#6ff5e2";
const MOTION = "#ff8ad0";
const UNVERIFIED = "#ffb340";
const ZONE = "#ffe9a8";
const EDGE = "#141c2c80";

export function drawExtrapolation(ctx: Context2D, camera: Camera, views: readonly EntityView[], avatar: Avatar): void {
  const flat = (points: readonly Point[]) => points.flatMap(({ x, y }) => [x, y]);
  const dot = (colour: string, { x, y }: Point) => {
    oval(ctx, EDGE, x, y, 0.2);
    oval(ctx, colour, x, y, 0.14);
  };
  camera.useMetres(ctx);
  for (const { body, trail, motions, type } of views) {
    if (type !== "fighter" && type !== "wolf" && type !== "otherNpc") continue;
    line(ctx, "#ffffffb0", 0.07, flat(trail));
    for (const motion of motions) dot(MOTION, motion);
    const { x, y } = body.ghost;
    line(ctx, EXTRAPOLATED, 0.07, flat([body.position, body.ghost]));
    oval(ctx, `${EXTRAPOLATED}44`, x, y, 0.6, 0.32);
    ring(ctx, EDGE, 0.17, x, y, 0.6, 0.32);
    ring(ctx, EXTRAPOLATED, 0.09, x, y, 0.6, 0.32);
  }
  for (const { position } of avatar.unverified) dot(UNVERIFIED, position);
}

export function drawRadius(ctx: Context2D, camera: Camera, { viewRadius, viewMargin }: World, centre: Point): void {
  const { x, y } = camera.toScreen(centre);
  const [inner, outer] = [viewRadius * camera.scale, (viewRadius + viewMargin) * camera.scale];
  camera.usePixels(ctx);
  ctx.beginPath();
  ctx.rect(0, 0, camera.width, camera.height);
  ctx.moveTo(x + outer, y);
  ctx.arc(x, y, outer, 0, TURN);
  ctx.fillStyle = "#0d162688";
  ctx.fill("evenodd");
  ring(ctx, EXTRAPOLATED, 2, x, y, inner);
  ctx.setLineDash([3, 7]);
  ring(ctx, "#ffffffaa", 1.5, x, y, outer);
  ctx.setLineDash([]);
  write(ctx, `in view within ${viewRadius} m`, x, y - inner + 16, EXTRAPOLATED, 13);
}

/** The multiples of a step between two values. */
export function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.max(0, Math.floor(to / step) - first + 1) }, (_, index) => (first + index) * step);
}

export function drawZones(ctx: Context2D, camera: Camera, { zoneSize }: World, here: Point): void {
  const { view, width, height } = camera;
  const border = (points: number[]) => {
    line(ctx, "#141c2c55", 6, points);
    ctx.setLineDash([10, 9]);
    line(ctx, ZONE, 2, points);
    ctx.setLineDash([]);
  };
  const name = (x: number, y: number) => `zone ${Math.floor(x / zoneSize)}, ${Math.floor(y / zoneSize)}`;
  const own = camera.toScreen(here);
  camera.usePixels(ctx);
  for (const metres of multiples(zoneSize, view.left, view.right)) {
    const [x, y] = [camera.toScreen({ x: metres, y: 0 }).x, clamp(own.y - 150, 20, height)];
    const row = camera.toWorld({ x, y }).y;
    border([x, 0, x, height]);
    for (const side of [-1, 1]) write(ctx, name(metres + side / 2, row), x + side * 40, y, ZONE);
  }
  for (const metres of multiples(zoneSize, view.top, view.bottom)) {
    const [x, y] = [clamp(own.x - 150, 44, width), camera.toScreen({ x: 0, y: metres }).y];
    const column = camera.toWorld({ x, y }).x;
    border([0, y, width, y]);
    for (const side of [-1, 1]) write(ctx, name(column, metres + side / 2), x, y + side * 14, ZONE);
  }
}
