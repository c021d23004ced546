import { select, type Selection } from "d3-selection";
import { zoom, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import type { Ground, EntitySummary, Worlds } from "../api/responses.js";
import { boundsOf, type Area, type Point } from "./area.js";
import { EntityInterpolator } from "./entity-interpolator.js";
import { MapRenderer, type Scene } from "./map-renderer.js";

const MAX_PIXELS_PER_M = 48;
const CLOSE_PIXELS_PER_M = 5;
const PICK_PIXELS = 16;
const FRAME_MS = 30;

/** A canvas that shows one world, and is dragged, pinched and wheeled over it. It draws only when something has changed. */
export class Viewport {
  private readonly zoomer = zoom<HTMLCanvasElement, unknown>().clickDistance(4);
  private readonly surface: Selection<HTMLCanvasElement, unknown, null, undefined>;
  private readonly watcher = new ResizeObserver(() => this.resize());
  private readonly entities = new EntityInterpolator();
  private readonly renderer: MapRenderer;
  private readonly bounds: Area;
  private camera = zoomIdentity;
  private scene: Scene | undefined;
  private size = { width: 1, height: 1 };
  private showsAll = true;
  private frame: number | undefined;
  private paintedMs = -Infinity;

  /** @param settled is told what is in view after each gesture */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    ground: Ground,
    private readonly worlds: Worlds,
    settled: (view: Area) => void,
  ) {
    const ctx = canvas.getContext("2d", { alpha: false });
    if (!ctx) throw new Error("this browser cannot draw on a canvas");
    this.renderer = new MapRenderer(ctx, ground, worlds.zone_size, worlds.view_radius, () => this.redraw());
    this.bounds = boundsOf(ground);
    this.zoomer
      .on("zoom", ({ transform }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
        this.camera = transform;
        this.showsAll = false;
        this.redraw();
      })
      .on("end", () => settled(this.view()));
    this.surface = select(canvas).call(this.zoomer).on("dblclick.zoom", null);
    this.resize();
    this.watcher.observe(canvas);
  }

  close(): void {
    this.watcher.disconnect();
    this.surface.on(".zoom", null);
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.redraw();
  }

  showEntities(entities: EntitySummary[]): void {
    this.entities.replace(entities, performance.now());
    this.redraw();
  }

  showAll(): void {
    const { x0, y0, x1, y1 } = this.bounds;
    this.look({ x: (x0 + x1) / 2, y: (y0 + y1) / 2 }, this.scaleOfAll());
    this.showsAll = true;
  }

  /** Near enough to see who is there. */
  closeIn(point: Point): void {
    const oneZone = Math.min(this.size.width, this.size.height) / this.worlds.zone_size;
    this.look(point, Math.min(MAX_PIXELS_PER_M, Math.max(this.camera.k, oneZone, CLOSE_PIXELS_PER_M)));
  }

  zoomBy(factor: number): void {
    this.zoomer.scaleBy(this.surface, factor);
  }

  /** By so many pixels. */
  pan(right: number, down: number): void {
    this.zoomer.translateBy(this.surface, -right / this.camera.k, -down / this.camera.k);
  }

  pointOf({ offsetX, offsetY }: MouseEvent): Point {
    return { x: this.camera.invertX(offsetX), y: this.camera.invertY(offsetY) };
  }

  entityAt({ x, y }: Point): EntitySummary | undefined {
    let nearest: EntitySummary | undefined;
    let least = PICK_PIXELS / this.camera.k;
    for (const entity of this.entities.at(performance.now())) {
      const distance = Math.hypot(entity.x - x, entity.y - y);
      if (distance < least) [nearest, least] = [entity, distance];
    }
    return nearest;
  }

  private view(): Area {
    const [x0, y0] = this.camera.invert([0, 0]);
    const [x1, y1] = this.camera.invert([this.size.width, this.size.height]);
    return { x0, y0, x1, y1 };
  }

  private scaleOfAll(): number {
    const { x0, y0, x1, y1 } = this.bounds;
    return Math.min(MAX_PIXELS_PER_M, 0.95 * Math.min(this.size.width / (x1 - x0), this.size.height / (y1 - y0)));
  }

  private look({ x, y }: Point, scale: number): void {
    const { width, height } = this.size;
    const camera = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-x, -y);
    this.zoomer.transform(this.surface, camera);
  }

  private resize(): void {
    const { canvas, bounds } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;
    const [x, y] = this.camera.invert([this.size.width / 2, this.size.height / 2]);
    this.size = { width, height };
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const margin = Math.max(width, height) / this.scaleOfAll() / 2;
    this.zoomer.scaleExtent([this.scaleOfAll(), MAX_PIXELS_PER_M]).translateExtent([
      [bounds.x0 - margin, bounds.y0 - margin],
      [bounds.x1 + margin, bounds.y1 + margin],
    ]);
    if (this.showsAll) this.showAll();
    else this.look({ x, y }, this.camera.k);
    // A new size has wiped the canvas.
    this.paint(performance.now());
  }

  private redraw(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      const nowMs = performance.now();
      const isDue = nowMs - this.paintedMs >= FRAME_MS;
      if (isDue) this.paint(nowMs);
      if (!isDue || this.entities.isMoving(nowMs)) this.redraw();
    });
  }

  private paint(nowMs: number): void {
    this.paintedMs = nowMs;
    if (this.scene) this.renderer.paint(this.scene, this.entities.at(nowMs), this.camera, this.view());
  }
}
