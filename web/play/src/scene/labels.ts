// Names, health, speech and the numbers that float up. They keep their size at any zoom.
import { box, line, oval, polygon, TURN, type Pen } from "../art/pen.js";
import type { Flourish } from "../game/flourishes.js";
import type { Figure } from "../game/figures.js";
import type { Game } from "../game/game.js";
import type { Camera } from "./camera.js";

const FONT = '"Figtree Variable", system-ui, sans-serif';
const MAX_NAME = 20;
const MAX_SPEECH = 44;

function shortened(text: string, most: number): string {
  const characters = Array.from(text);
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Centred on the place, for a pen that counts in pixels. */
export function write(pen: Pen, text: string, x: number, y: number, colour: string, size = 12): void {
  pen.font = `700 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.strokeStyle = "#141c2cd0";
  pen.lineWidth = 3.2;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

function bubble(pen: Pen, text: string, x: number, y: number): void {
  pen.font = `600 13px ${FONT}`;
  const width = pen.measureText(text).width + 20;
  box(pen, "#14263c40", x - width / 2 + 1, y - 28, width, 26, 11);
  box(pen, "#fffdf6", x - width / 2, y - 31, width, 26, 11);
  polygon(pen, "#fffdf6", [x - 6, y - 6, x + 6, y - 6, x, y + 1]);
  pen.fillStyle = "#232238";
  pen.fillText(text, x, y - 17.5);
}

function flourish(pen: Pen, camera: Camera, { place, colour, text, from }: Flourish, age: number): void {
  const { x, y } = camera.toScreen(place, text ? 2.4 : 0.7);
  pen.globalAlpha = Math.min(1, 3 * (1 - age));
  if (from) {
    const [start, end] = [camera.toScreen(from), camera.toScreen(place)];
    line(pen, colour, 3, [start.x, start.y, end.x, end.y]);
    oval(pen, colour, start.x, start.y, 5);
  }
  if (text) write(pen, text, x, y - 22 - 34 * Math.sqrt(age), colour, text.length < 6 ? 20 : 14);
  else {
    const [reach, size] = [camera.scale * 1.4 * Math.sqrt(age), camera.scale * 0.16 * (1 - age)];
    for (let spark = 0; spark < 9; spark++) {
      const [angle, far] = [(spark * TURN) / 9 + place.x, spark % 2 ? reach : reach * 0.65];
      oval(pen, colour, x + Math.cos(angle) * far, y + Math.sin(angle) * far * 0.8, size);
    }
  }
  pen.globalAlpha = 1;
}

export function drawLabels(pen: Pen, camera: Camera, game: Game, figures: readonly Figure[]): void {
  const isClose = camera.scale > 14;
  const above = ({ body, heightM }: Figure) => camera.toScreen(body.position, heightM);
  camera.usePixels(pen);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  // The player's own comes last, and so on top.
  for (const figure of figures.filter((each) => isClose || each.isOwn).reverse()) {
    const { x, y } = above(figure);
    const { health, fullHealth, name, sort } = figure;
    const isWounded = health !== undefined && health < fullHealth;
    const isFriend = figure.isOwn || game.fighting.isAlly(figure.body);
    if (isWounded) {
      box(pen, "#141c2cd0", x - 19, y - 4, 38, 7, 3.5);
      box(pen, isFriend ? "#6fe08f" : "#ff6b5e", x - 17.5, y - 2.5, (35 * health) / fullHealth, 4, 2);
    }
    const colour = figure.isOwn ? "#ffdd8f" : isFriend ? "#9df5b4" : sort === "wolf" ? "#ffb0a8" : "#fff";
    if (name) write(pen, shortened(name, MAX_NAME), x, y - (isWounded ? 13 : 4), colour);
  }
  for (const figure of isClose ? figures : []) {
    const { x, y } = above(figure);
    if (figure.speech) bubble(pen, shortened(figure.speech, MAX_SPEECH), x, y - 23);
  }
  for (const [each, age] of game.flourishes.showing()) flourish(pen, camera, each, age);
}
