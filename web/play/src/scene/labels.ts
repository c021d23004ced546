// Names, health, speech and the numbers that float up. They keep their size at any zoom.
import { box, line, oval, polygon, TURN, type Context2D } from "../art/shapes.js";
import type { VisualEffect } from "../game/effects.js";
import type { EntityView } from "../game/entity-views.js";
import type { Game } from "../game/game.js";
import type { Camera } from "./camera.js";

const FONT = '"Figtree Variable", system-ui, sans-serif';
const MAX_NAME = 20;
const MAX_SPEECH = 44;

function shortened(text: string, most: number): string {
  const characters = Array.from(text);
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Draws centred text. The context's units must be pixels. */
export function write(ctx: Context2D, text: string, x: number, y: number, colour: string, size = 12): void {
  ctx.font = `700 ${size}px ${FONT}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.strokeStyle = "#141c2cd0";
  ctx.lineWidth = 3.2;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y);
}

function bubble(ctx: Context2D, text: string, x: number, y: number): void {
  ctx.font = `600 13px ${FONT}`;
  const width = ctx.measureText(text).width + 20;
  box(ctx, "#14263c40", x - width / 2 + 1, y - 28, width, 26, 11);
  box(ctx, "#fffdf6", x - width / 2, y - 31, width, 26, 11);
  polygon(ctx, "#fffdf6", [x - 6, y - 6, x + 6, y - 6, x, y + 1]);
  ctx.fillStyle = "#232238";
  ctx.fillText(text, x, y - 17.5);
}

function drawEffect(ctx: Context2D, camera: Camera, { place, colour, text, from }: VisualEffect, age: number): void {
  const { x, y } = camera.toScreen(place, text ? 2.4 : 0.7);
  ctx.globalAlpha = Math.min(1, 3 * (1 - age));
  if (from) {
    const [start, end] = [camera.toScreen(from), camera.toScreen(place)];
    line(ctx, colour, 3, [start.x, start.y, end.x, end.y]);
    oval(ctx, colour, start.x, start.y, 5);
  }
  if (text) write(ctx, text, x, y - 22 - 34 * Math.sqrt(age), colour, text.length < 6 ? 20 : 14);
  else {
    const [reach, size] = [camera.scale * 1.4 * Math.sqrt(age), camera.scale * 0.16 * (1 - age)];
    for (let spark = 0; spark < 9; spark++) {
      const [angle, far] = [(spark * TURN) / 9 + place.x, spark % 2 ? reach : reach * 0.65];
      oval(ctx, colour, x + Math.cos(angle) * far, y + Math.sin(angle) * far * 0.8, size);
    }
  }
  ctx.globalAlpha = 1;
}

export function drawLabels(ctx: Context2D, camera: Camera, game: Game, views: readonly EntityView[]): void {
  const isClose = camera.scale > 14;
  const above = ({ body, heightM }: EntityView) => camera.toScreen(body.position, heightM);
  camera.usePixels(ctx);
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  // The player's own comes last, and so on top.
  for (const view of views.filter((each) => isClose || each.isOwn).reverse()) {
    const { x, y } = above(view);
    const { health, fullHealth, name, type } = view;
    const isWounded = health !== undefined && health < fullHealth;
    const isFriend = view.isOwn || game.combat.isAlly(view.body);
    if (isWounded) {
      box(ctx, "#141c2cd0", x - 19, y - 4, 38, 7, 3.5);
      box(ctx, isFriend ? "#6fe08f" : "#ff6b5e", x - 17.5, y - 2.5, (35 * health) / fullHealth, 4, 2);
    }
    const colour = view.isOwn ? "#ffdd8f" : isFriend ? "#9df5b4" : type === "wolf" ? "#ffb0a8" : "#fff";
    if (name) write(ctx, shortened(name, MAX_NAME), x, y - (isWounded ? 13 : 4), colour);
  }
  for (const view of isClose ? views : []) {
    const { x, y } = above(view);
    if (view.speech) bubble(ctx, shortened(view.speech, MAX_SPEECH), x, y - 23);
  }
  for (const [each, age] of game.effects.showing()) drawEffect(ctx, camera, each, age);
}
