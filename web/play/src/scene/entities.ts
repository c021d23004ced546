import * as art from "../art/creatures.js";
import { at, line, ring, type Context2D } from "../art/shapes.js";
import type { EntityView } from "../game/entity-views.js";
import type { Game } from "../game/game.js";
import { LeverSchema } from "../gen/arena/v1/state_pb.js";

export function drawEntity(ctx: Context2D, view: EntityView, seconds: number): void {
  const { position, state } = view.body;
  const { pose, colour } = view;
  const draw = {
    fighter: () => art.fighter(ctx, pose, colour, view.health === 0),
    wolf: () => art.wolf(ctx, pose, view.name !== ""),
    bolt: () => art.bolt(ctx, pose.facing),
    loot: () => art.loot(ctx, seconds),
    lever: () => art.lever(ctx, state.as(LeverSchema)?.pulled ?? false),
    portal: () => art.portal(ctx, seconds),
    otherNpc: () => art.otherNpc(ctx, pose, colour),
  }[view.type];
  at(ctx, position.x, position.y, draw);
  if (pose.animation === "strike") at(ctx, position.x, position.y, () => art.slash(ctx, pose.facing, pose.progress));
}

/** Draws the markers on the ground: the player's ring, its path and its target. */
export function drawMarks(ctx: Context2D, { client, movement, combat }: Game): void {
  const here = client.avatar?.position;
  if (!here) return;
  ring(ctx, art.OWN_COLOUR, 0.1, here.x, here.y, 0.85, 0.42);
  const [target, goal] = [combat.target?.position, movement.path.at(-1)];
  if (target) ring(ctx, "#ff5f56", 0.12, target.x, target.y, 1.15, 0.55);
  else if (goal) {
    ctx.setLineDash([0.01, 0.5]);
    line(
      ctx,
      "#ffffffaa",
      0.14,
      [here, ...movement.path].reverse().flatMap(({ x, y }) => [x, y]),
    );
    ctx.setLineDash([]);
    ring(ctx, "#fff", 0.1, goal.x, goal.y, 0.5, 0.28);
  }
}
