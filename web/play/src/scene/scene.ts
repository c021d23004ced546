import { gate } from "../art/buildings.js";
import { hashNoise } from "../art/noise.js";
import { line, contextOf, type Context2D } from "../art/shapes.js";
import type { Game } from "../game/game.js";
import { eachSquare, contains, widened } from "../geometry.js";
import type { Scenery } from "../scenery/scenery.js";
import { Backdrop } from "./backdrop.js";
import { Camera } from "./camera.js";
import { drawEntity, drawMarks } from "./entities.js";
import { drawLabels } from "./labels.js";
import { drawExtrapolation, drawRadius, drawZones } from "./overlays.js";

/** Draws the world, from the ground up. */
export class Scene {
  readonly camera = new Camera();
  private readonly ctx: Context2D;
  private backdrop?: Backdrop;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.ctx = contextOf(canvas, true);
  }

  fitWindow(): void {
    const { camera, canvas } = this;
    [camera.width, camera.height] = [Math.max(1, innerWidth), Math.max(1, innerHeight)];
    camera.density = Math.min(2, devicePixelRatio);
    const [width, height] = [Math.round(camera.width * camera.density), Math.round(camera.height * camera.density)];
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  }

  draw(scenery: Scenery, seconds: number, game?: Game): void {
    const { ctx, camera } = this;
    const backdrop = this.backdropOf(scenery);
    backdrop.draw(ctx, camera);
    camera.useMetres(ctx);
    ctx.lineCap = ctx.lineJoin = "round";
    if (camera.scale > 14) this.drawRipples(scenery, seconds);
    if (game) this.drawFloor(game);

    const near = widened(camera.view, 6);
    const views = game?.views.all.filter(({ body }) => contains(near, body.position)) ?? [];
    const upright = [
      ...scenery.treesIn(near).map((tree) => ({ y: tree.y, draw: () => backdrop.drawTree(ctx, tree) })),
      ...views.map((view) => ({
        y: view.type === "portal" ? -Infinity : view.body.position.y,
        draw: () => drawEntity(ctx, view, seconds),
      })),
    ];
    for (const { draw } of upright.sort((a, b) => a.y - b.y)) draw();

    const [world, avatar] = [game?.client.world, game?.client.avatar];
    if (!game || !world || !avatar) return;
    if (game.settings.showsRadius) drawRadius(ctx, camera, world, avatar.position);
    if (game.settings.showsZones) drawZones(ctx, camera, world, avatar.position);
    if (game.settings.showsExtrapolation) drawExtrapolation(ctx, camera, views, avatar);
    drawLabels(ctx, camera, game, views);
  }

  /** While the camera zooms, the coarser of the two scales is used, since it needs fewer chunks. */
  private backdropOf(scenery: Scenery): Backdrop {
    const { scale, goalScale, density } = this.camera;
    const wanted = goalScale * density;
    const old = this.backdrop;
    if (old?.scenery === scenery && (old.scale === wanted || (old.scale < wanted && scale !== goalScale))) return old;
    return (this.backdrop = new Backdrop(scenery, wanted));
  }

  private drawRipples(scenery: Scenery, seconds: number): void {
    eachSquare(widened(this.camera.view, 1), (x, y) => {
      if (hashNoise(x, y, 11) > 0.07 || !scenery.isWater(x, y)) return;
      const life = (seconds / 3 + hashNoise(x, y, 12)) % 1;
      const [left, row] = [x + life * 0.4, y + 0.5];
      const crest = [left, row, left + 0.22, row - 0.08, left + 0.44, row, left + 0.66, row - 0.08];
      line(this.ctx, `rgb(255 255 255 / ${0.55 * Math.sin(life * Math.PI)})`, 0.08, crest);
    });
  }

  private drawFloor(game: Game): void {
    const terrain = game.client.world?.terrain;
    if (!terrain) return;
    const size = terrain.tileSize;
    for (const { x, y, width, height, blocked } of terrain.patches) {
      gate(
        this.ctx,
        { left: x * size, top: y * size, right: (x + width) * size, bottom: (y + height) * size },
        blocked,
      );
    }
    this.drawSolids(game);
    drawMarks(this.ctx, game);
  }

  private drawSolids(game: Game): void {
    const { ctx } = this;
    const near = widened(this.camera.view, 8);
    ctx.lineWidth = 0.06;
    ctx.strokeStyle = "#3b3a45";
    for (const { solid, position } of game.client.solids.values()) {
      if (!solid || !contains(near, position)) continue;
      const box = [solid.low.x, solid.low.y, solid.high.x - solid.low.x, solid.high.y - solid.low.y] as const;
      ctx.fillStyle = solid.isOpen ? "#9a97a340" : "#9a97a3";
      ctx.fillRect(...box);
      ctx.strokeRect(...box);
    }
  }
}
