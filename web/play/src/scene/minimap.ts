import type { Point } from "@plesio/client";
import { OWN_COLOUR } from "../art/creatures.js";
import { line, oval, ring, offscreenContext, type Context2D } from "../art/shapes.js";
import type { Game } from "../game/game.js";
import { clamp, eachSquare } from "../geometry.js";
import type { Scenery } from "../scenery/scenery.js";
import { multiples } from "./overlays.js";

const SAMPLES = 144;
const MAX_SPAN_M = 144;
const DOTS: Partial<Record<string, string>> = { fighter: "#fff", wolf: "#ff5f56", portal: "#c79bff", otherNpc: "#ddd" };

const land = offscreenContext(SAMPLES, SAMPLES);
let painted: { scenery: Scenery; left: number; top: number } | undefined;

function paintLand(scenery: Scenery, left: number, top: number, step: number): void {
  if (painted?.scenery === scenery && painted.left === left && painted.top === top) return;
  painted = { scenery, left, top };
  const image = land.createImageData(SAMPLES, SAMPLES);
  const pixels = new DataView(image.data.buffer);
  const codes = new Map<string, number>();
  eachSquare({ left: 0, top: 0, right: SAMPLES, bottom: SAMPLES }, (x, y) => {
    const tint = scenery.tintAt(left + (x + 0.5) * step, top + (y + 0.5) * step);
    if (!codes.has(tint)) codes.set(tint, parseInt(`${tint.slice(1)}ff`, 16));
    pixels.setUint32(4 * (y * SAMPLES + x), codes.get(tint) ?? 0);
  });
  land.putImageData(image, 0, 0);
}

/** Draws the terrain around the player, the entities in view, and the party's members wherever they are. */
export function drawMinimap(ctx: Context2D, scenery: Scenery, { client, views, combat }: Game): void {
  const { world, avatar } = client;
  if (!world || !avatar) return;
  const { terrain, zoneSize } = world;
  const span = Math.min(MAX_SPAN_M, 1.5 * Math.max(terrain.width, terrain.height) * terrain.tileSize);
  const step = span / SAMPLES;
  const corner = (metres: number) => Math.round((metres - span / 2) / step) * step;
  const [left, top] = [corner(avatar.position.x), corner(avatar.position.y)];
  paintLand(scenery, left, top, step);

  const zoom = ctx.canvas.width / SAMPLES;
  ctx.setTransform(zoom, 0, 0, zoom, 0, 0);
  ctx.drawImage(land.canvas, 0, 0);
  for (const x of multiples(zoneSize, left, left + span).map((metres) => (metres - left) / step)) {
    line(ctx, "#141c2c55", 1, [x, 0, x, SAMPLES]);
  }
  for (const y of multiples(zoneSize, top, top + span).map((metres) => (metres - top) / step)) {
    line(ctx, "#141c2c55", 1, [0, y, SAMPLES, y]);
  }
  ring(ctx, "#ffffff88", 1, SAMPLES / 2, SAMPLES / 2, world.viewRadius / step);
  const dot = (colour: string, { x, y }: Point, radius: number) => {
    const place = [clamp((x - left) / step, 7, SAMPLES - 7), clamp((y - top) / step, 7, SAMPLES - 7)] as const;
    oval(ctx, "#141c2c", ...place, radius + 1.2);
    oval(ctx, colour, ...place, radius);
  };
  for (const { type, body } of views.all) {
    const colour = DOTS[type];
    if (colour) dot(combat.isAlly(body) ? "#6fe08f" : colour, body.position, 2);
  }
  for (const { id, online, position } of client.contacts.values()) {
    if (online && !client.replicas.has(id)) dot("#6fe08f", position, 2.6);
  }
  dot(OWN_COLOUR, avatar.position, 3.6);
}
