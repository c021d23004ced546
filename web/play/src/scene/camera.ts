import type { Point } from "@plesio/client";
import type { Context2D } from "../art/shapes.js";
import { clamp, distance, type Area } from "../geometry.js";

/** In pixels to the metre. */
const MIN_SCALE = 3;
const MAX_SCALE = 64;
/** A longer distance is a teleport, so the camera cuts instead of panning. */
const MAX_PAN_M = 15;

/** Which part of the world is on the screen. Pixels are those of CSS. */
export class Camera {
  width = 1;
  height = 1;
  /** Device pixels per CSS pixel. More than two cost much and show little. */
  density = 1;
  scale = 0;
  /** The scale that it is easing towards. */
  goalScale = 0;
  private zoom = 1;
  private focus: Point = { x: 0, y: 0 };
  /** Where on the screen the focus is. */
  private centre: Point = { x: 0, y: 0 };

  zoomBy(factor: number): void {
    this.zoom = clamp(this.zoom * factor, 0.3, 1.8);
  }

  /**
   * @param free the size of the top left part of the screen that no panel covers
   * @param radius what must be in sight round the target, in metres
   */
  follow(target: Point, free: { width: number; height: number }, seconds: number, radius?: number): void {
    const usual = clamp(Math.sqrt(this.width * this.height) / 40, 21, 40) * this.zoom;
    const wanted = radius ? Math.min(free.width, free.height) / (2.1 * radius) : usual;
    this.goalScale = clamp(Math.round(wanted * 2) / 2, MIN_SCALE, MAX_SCALE);
    const share = this.scale === 0 || distance(this.focus, target) > MAX_PAN_M ? 1 : 1 - Math.exp(-9 * seconds);
    const ease = (from: number, to: number) => from + (to - from) * share;
    this.focus = { x: ease(this.focus.x, target.x), y: ease(this.focus.y, target.y) };
    this.centre = { x: ease(this.centre.x, free.width / 2), y: ease(this.centre.y, free.height / 2 + 16) };
    this.scale = ease(this.scale, this.goalScale);
    if (Math.abs(this.scale / this.goalScale - 1) < 0.004) this.scale = this.goalScale;
  }

  /** Where the world's origin is, in whole pixels of the device, which keeps the ground sharp. */
  get origin(): Point {
    return {
      x: Math.round((this.centre.x - this.focus.x * this.scale) * this.density),
      y: Math.round((this.centre.y - this.focus.y * this.scale) * this.density),
    };
  }

  get view(): Area {
    const [first, last] = [this.toWorld({ x: 0, y: 0 }), this.toWorld({ x: this.width, y: this.height })];
    return { left: first.x, top: first.y, right: last.x, bottom: last.y };
  }

  toWorld({ x, y }: Point): Point {
    return { x: this.focus.x + (x - this.centre.x) / this.scale, y: this.focus.y + (y - this.centre.y) / this.scale };
  }

  toScreen({ x, y }: Point, heightM = 0): Point {
    const { origin, density, scale } = this;
    return { x: origin.x / density + x * scale, y: origin.y / density + (y - heightM) * scale };
  }

  useMetres(ctx: Context2D): void {
    const { origin, density, scale } = this;
    ctx.setTransform(scale * density, 0, 0, scale * density, origin.x, origin.y);
  }

  usePixels(ctx: Context2D): void {
    ctx.setTransform(this.density, 0, 0, this.density, 0, 0);
  }
}
