import { sheet, type Pen } from "../art/pen.js";
import { treePainter } from "../art/plants.js";
import { texturesAt } from "../art/textures.js";
import { eachSquare, holds, widened, type Area } from "../plane.js";
import type { Scenery } from "../scenery/scenery.js";
import type { Camera } from "./camera.js";

const PIECE_PIXELS = 320;

/** A scenery at one scale, painted once in square pieces. It keeps those in sight and just beyond. */
export class Backdrop {
  readonly drawTree;
  private readonly textures;
  private readonly pieces = new Map<string, { x: number; y: number; picture: HTMLCanvasElement }>();

  /** @param scale in the device's pixels to the metre */
  constructor(
    readonly scenery: Scenery,
    readonly scale: number,
  ) {
    this.textures = texturesAt(scale);
    this.drawTree = treePainter(scale);
  }

  draw(pen: Pen, camera: Camera): void {
    const { origin } = camera;
    const side = (PIECE_PIXELS * camera.scale * camera.density) / this.scale;
    const [left, top] = [-origin.x / side, -origin.y / side];
    const inSight = { left, top, right: left + pen.canvas.width / side, bottom: top + pen.canvas.height / side };
    pen.resetTransform();
    eachSquare(widened(inSight, 0), (x, y) => {
      const [across, down] = [Math.round(origin.x + x * side), Math.round(origin.y + y * side)];
      pen.drawImage(this.piece(x, y), across, down, Math.ceil(side - 1e-6), Math.ceil(side - 1e-6));
    });
    this.prepare(inSight);
  }

  /** One piece a frame is painted before it comes into sight, so that a walk does not stutter. */
  private prepare(inSight: Area): void {
    const known = this.pieces.size;
    eachSquare(widened(inSight, 0.5), (x, y) => {
      if (this.pieces.size === known) this.piece(x, y);
    });
    const kept = widened(inSight, 1);
    for (const [key, piece] of this.pieces) if (!holds(kept, piece)) this.pieces.delete(key);
  }

  private piece(x: number, y: number): HTMLCanvasElement {
    const known = this.pieces.get(`${x} ${y}`);
    if (known) return known.picture;
    const pen = sheet(PIECE_PIXELS, PIECE_PIXELS, true);
    const side = PIECE_PIXELS / this.scale;
    pen.setTransform(this.scale, 0, 0, this.scale, -x * PIECE_PIXELS, -y * PIECE_PIXELS);
    const area = { left: x * side, top: y * side, right: (x + 1) * side, bottom: (y + 1) * side };
    this.scenery.paint(pen, area, this.textures);
    this.pieces.set(`${x} ${y}`, { x, y, picture: pen.canvas });
    return pen.canvas;
  }
}
