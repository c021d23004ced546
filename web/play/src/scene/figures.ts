import * as art from "../art/creatures.js";
import { at, line, ring, type Pen } from "../art/pen.js";
import type { Figure } from "../game/figures.js";
import type { Game } from "../game/game.js";
import { LeverSchema } from "../gen/arena/v1/state_pb.js";

export function drawFigure(pen: Pen, figure: Figure, seconds: number): void {
  const { position, state } = figure.body;
  const { pose, colour } = figure;
  const draw = {
    fighter: () => art.fighter(pen, pose, colour, figure.health === 0),
    wolf: () => art.wolf(pen, pose, figure.name !== ""),
    bolt: () => art.bolt(pen, pose.facing),
    loot: () => art.loot(pen, seconds),
    lever: () => art.lever(pen, state.as(LeverSchema)?.pulled ?? false),
    portal: () => art.portal(pen, seconds),
    stranger: () => art.stranger(pen, pose, colour),
  }[figure.sort];
  at(pen, position.x, position.y, draw);
  if (pose.deed === "strike") at(pen, position.x, position.y, () => art.slash(pen, pose.facing, pose.progress));
}

/** What is drawn on the ground: who the player is, where it is going, and whom it is after. */
export function drawMarks(pen: Pen, { client, walker, fighting }: Game): void {
  const here = client.avatar?.position;
  if (!here) return;
  ring(pen, art.OWN_COLOUR, 0.1, here.x, here.y, 0.85, 0.42);
  const [target, goal] = [fighting.target?.position, walker.way.at(-1)];
  if (target) ring(pen, "#ff5f56", 0.12, target.x, target.y, 1.15, 0.55);
  else if (goal) {
    pen.setLineDash([0.01, 0.5]);
    line(
      pen,
      "#ffffffaa",
      0.14,
      [here, ...walker.way].reverse().flatMap(({ x, y }) => [x, y]),
    );
    pen.setLineDash([]);
    ring(pen, "#fff", 0.1, goal.x, goal.y, 0.5, 0.28);
  }
}
