// What the netcode does out of sight.
import type { Avatar, Point, World } from "@plesio/client";
import { line, oval, ring, TURN, type Pen } from "../art/pen.js";
import type { Figure } from "../game/figures.js";
import { clamp } from "../plane.js";
import type { Camera } from "./camera.js";
import { write } from "./labels.js";

const GHOST = "#6ff5e2";
const MOTION = "#ff8ad0";
const UNVERIFIED = "#ffb340";
const ZONE = "#ffe9a8";
const EDGE = "#141c2c80";

export function drawGhosts(pen: Pen, camera: Camera, figures: readonly Figure[], avatar: Avatar): void {
  const flat = (points: readonly Point[]) => points.flatMap(({ x, y }) => [x, y]);
  const dot = (colour: string, { x, y }: Point) => {
    oval(pen, EDGE, x, y, 0.2);
    oval(pen, colour, x, y, 0.14);
  };
  camera.useMetres(pen);
  for (const { body, trail, motions, sort } of figures) {
    if (sort !== "fighter" && sort !== "wolf" && sort !== "stranger") continue;
    line(pen, "#ffffffb0", 0.07, flat(trail));
    for (const motion of motions) dot(MOTION, motion);
    const { x, y } = body.ghost;
    line(pen, GHOST, 0.07, flat([body.position, body.ghost]));
    oval(pen, `${GHOST}44`, x, y, 0.6, 0.32);
    ring(pen, EDGE, 0.17, x, y, 0.6, 0.32);
    ring(pen, GHOST, 0.09, x, y, 0.6, 0.32);
  }
  for (const { position } of avatar.unverified) dot(UNVERIFIED, position);
}

export function drawRadius(pen: Pen, camera: Camera, { viewRadius, viewMargin }: World, centre: Point): void {
  const { x, y } = camera.toScreen(centre);
  const [inner, outer] = [viewRadius * camera.scale, (viewRadius + viewMargin) * camera.scale];
  camera.usePixels(pen);
  pen.beginPath();
  pen.rect(0, 0, camera.width, camera.height);
  pen.moveTo(x + outer, y);
  pen.arc(x, y, outer, 0, TURN);
  pen.fillStyle = "#0d162688";
  pen.fill("evenodd");
  ring(pen, GHOST, 2, x, y, inner);
  pen.setLineDash([3, 7]);
  ring(pen, "#ffffffaa", 1.5, x, y, outer);
  pen.setLineDash([]);
  write(pen, `in view within ${viewRadius} m`, x, y - inner + 16, GHOST, 13);
}

/** The multiples of a step between two values. */
export function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.max(0, Math.floor(to / step) - first + 1) }, (_, index) => (first + index) * step);
}

export function drawZones(pen: Pen, camera: Camera, { zoneSize }: World, here: Point): void {
  const { view, width, height } = camera;
  const border = (points: number[]) => {
    line(pen, "#141c2c55", 6, points);
    pen.setLineDash([10, 9]);
    line(pen, ZONE, 2, points);
    pen.setLineDash([]);
  };
  const name = (x: number, y: number) => `zone ${Math.floor(x / zoneSize)}, ${Math.floor(y / zoneSize)}`;
  const own = camera.toScreen(here);
  camera.usePixels(pen);
  for (const metres of multiples(zoneSize, view.left, view.right)) {
    const [x, y] = [camera.toScreen({ x: metres, y: 0 }).x, clamp(own.y - 150, 20, height)];
    const row = camera.toWorld({ x, y }).y;
    border([x, 0, x, height]);
    for (const side of [-1, 1]) write(pen, name(metres + side / 2, row), x + side * 40, y, ZONE);
  }
  for (const metres of multiples(zoneSize, view.top, view.bottom)) {
    const [x, y] = [clamp(own.x - 150, 44, width), camera.toScreen({ x: 0, y: metres }).y];
    const column = camera.toWorld({ x, y }).x;
    border([0, y, width, y]);
    for (const side of [-1, 1]) write(pen, name(column, metres + side / 2), x, y + side * 14, ZONE);
  }
}
