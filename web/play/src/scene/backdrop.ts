import { offscreenContext, type Context2D } from "../art/shapes.js";
import { treePainter } from "../art/plants.js";
import { texturesAt } from "../art/textures.js";
import { eachSquare, contains, widened, type Area } from "../geometry.js";
import type { Scenery } from "../scenery/scenery.js";
import type { Camera } from "./camera.js";

const CHUNK_PIXELS = 320;

/** A scenery at one scale, painted once in square chunks. It caches those on screen and just beyond. */
export class Backdrop {
  readonly drawTree;
  private readonly textures;
  private readonly chunks = new Map<string, { x: number; y: number; picture: HTMLCanvasElement }>();

  /** @param scale in the device's pixels to the metre */
  constructor(
    readonly scenery: Scenery,
    readonly scale: number,
  ) {
    this.textures = texturesAt(scale);
    this.drawTree = treePainter(scale);
  }

  draw(ctx: Context2D, camera: Camera): void {
    const { origin } = camera;
    const side = (CHUNK_PIXELS * camera.scale * camera.density) / this.scale;
    const [left, top] = [-origin.x / side, -origin.y / side];
    const inSight = { left, top, right: left + ctx.canvas.width / side, bottom: top + ctx.canvas.height / side };
    ctx.resetTransform();
    eachSquare(widened(inSight, 0), (x, y) => {
      const [across, down] = [Math.round(origin.x + x * side), Math.round(origin.y + y * side)];
      ctx.drawImage(this.chunk(x, y), across, down, Math.ceil(side - 1e-6), Math.ceil(side - 1e-6));
    });
    this.prepare(inSight);
  }

  /** Paints one chunk per frame before it comes on screen, so that a walk does not stutter. */
  private prepare(inSight: Area): void {
    const known = this.chunks.size;
    eachSquare(widened(inSight, 0.5), (x, y) => {
      if (this.chunks.size === known) this.chunk(x, y);
    });
    const kept = widened(inSight, 1);
    for (const [key, chunk] of this.chunks) if (!contains(kept, chunk)) this.chunks.delete(key);
  }

  private chunk(x: number, y: number): HTMLCanvasElement {
    const known = this.chunks.get(`${x} ${y}`);
    if (known) return known.picture;
    const ctx = offscreenContext(CHUNK_PIXELS, CHUNK_PIXELS, true);
    const side = CHUNK_PIXELS / this.scale;
    ctx.setTransform(this.scale, 0, 0, this.scale, -x * CHUNK_PIXELS, -y * CHUNK_PIXELS);
    const area = { left: x * side, top: y * side, right: (x + 1) * side, bottom: (y + 1) * side };
    this.scenery.paint(ctx, area, this.textures);
    this.chunks.set(`${x} ${y}`, { x, y, picture: ctx.canvas });
    return ctx.canvas;
  }
}
