import type { ZoomTransform } from "d3-zoom";
import type { Ground, EntitySummary, Zone } from "../api/responses.js";
import { loadColour, nodeColour } from "../cluster/colours.js";
import { count, number, percent, shortName } from "../format.js";
import { areaOf, boundsOf, clip, overlap, type Area } from "./area.js";

export const PLAYER_COLOUR = "#ffffff";
export const NPC_COLOUR = "#ffb454";
export const STALLED_COLOUR = "#ff5d6c";

const SOLID_COLOUR = "#a9b4c6";
const INK = "#0a0e15";
const FONT = "Inter, system-ui, sans-serif";
const MAX_IMAGE_SIDE = 4096;
const MAX_NAMES = 150;

export interface Scene {
  zones: Zone[];
  colourBy: "node" | "load";
  showsEntities: boolean;
  selected?: string;
}

/** Draws one world. Everything but the ground is drawn in the screen's pixels, so that it keeps its size. */
export class MapRenderer {
  private readonly walls: HTMLCanvasElement | undefined;
  private readonly level: HTMLImageElement | undefined;
  private readonly bounds: Area;

  /** @param loaded is called when the picture of a 3D level can be drawn */
  constructor(
    private readonly ctx: CanvasRenderingContext2D,
    ground: Ground,
    private readonly zoneSize: number,
    private readonly viewRadius: number,
    loaded: () => void,
  ) {
    this.level = ground.picture ? Object.assign(new Image(), { onload: loaded, src: ground.picture }) : undefined;
    this.walls = imageOf(ground);
    this.bounds = boundsOf(ground);
  }

  paint(scene: Scene, entities: EntitySummary[], camera: ZoomTransform, view: Area): void {
    const { ctx } = this;
    const zones = scene.zones.filter((zone) => overlap(view, this.groundOf(zone)) > 0);
    const ground = onScreen(this.bounds, camera);
    ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    ctx.fillStyle = INK;
    ctx.fillRect(...onScreen(view, camera));
    ctx.fillStyle = "#242f41";
    ctx.fillRect(...ground);
    if (this.level?.naturalWidth) {
      ctx.globalAlpha = 0.55;
      ctx.drawImage(this.level, ...ground);
    }
    this.tint(zones, scene, camera);
    if (this.walls) {
      ctx.imageSmoothingEnabled = ground[2] < 2 * this.walls.width;
      ctx.drawImage(this.walls, ...ground);
    }
    for (const zone of zones) {
      this.outline(zone, scene, camera);
      this.label(zone, scene, camera, view);
    }
    this.drawBoxes(entities, camera);
    this.dot(entities, camera);
    this.name(entities, scene.selected, camera);
  }

  private tint(zones: Zone[], scene: Scene, camera: ZoomTransform): void {
    const { ctx } = this;
    const fullest = scene.zones.reduce((most, zone) => Math.max(most, zone.players), 1);
    for (const zone of zones) {
      const strength = scene.colourBy === "node" ? 0.2 + 0.35 * Math.sqrt(zone.players / fullest) : 0.55;
      ctx.globalAlpha = scene.showsEntities ? 0.55 * strength : strength;
      ctx.fillStyle = colourOf(zone, scene);
      ctx.fillRect(...onScreen(this.groundOf(zone), camera));
    }
    ctx.globalAlpha = 1;
  }

  private groundOf(zone: Zone): Area {
    return clip(areaOf(zone, this.zoneSize), this.bounds);
  }

  private outline(zone: Zone, scene: Scene, camera: ZoomTransform): void {
    const { ctx } = this;
    const [left, top, width, height] = onScreen(this.groundOf(zone), camera);
    if (Math.min(width, height) < 12) return;
    ctx.globalAlpha = 0.6;
    ctx.lineWidth = 1;
    ctx.strokeStyle = colourOf(zone, scene);
    ctx.strokeRect(left + 1, top + 1, width - 2, height - 2);
    ctx.globalAlpha = 1;
  }

  /** In the middle of what shows of the zone, or in its corner to leave room for entities. */
  private label(zone: Zone, scene: Scene, camera: ZoomTransform, view: Area): void {
    const [left, top, width, height] = onScreen(clip(this.groundOf(zone), view), camera);
    const side = Math.min(width, height);
    if (side < 34) return;
    const byLoad = scene.colourBy === "load";
    const value = zone.stalled ? "stalled" : byLoad ? percent(zone.load) : number(zone.players);
    const players = count(zone.players, "player");
    if (scene.showsEntities) {
      this.ctx.textAlign = "right";
      const text = `Zone ${zone.column}, ${zone.row} · ${byLoad || zone.stalled ? value : players}`;
      if (width >= 150) this.write(text, left + width - 9, top + 15, `500 11px ${FONT}`, colourOf(zone, scene));
      return;
    }
    this.ctx.textAlign = "center";
    const [x, y] = [left + width / 2, top + height / 2];
    const roomy = side >= 76 && !zone.stalled;
    const noun = zone.players === 1 ? "player" : "players";
    this.write(value, x, roomy ? y - 6 : y, `600 ${Math.min(22, Math.round(side / 8) + 6)}px ${FONT}`, "#ffffff");
    if (roomy) this.write(byLoad ? players : noun, x, y + 13, `11px ${FONT}`, "#c9d3e1");
  }

  /** An open one is only outlined. */
  private drawBoxes(entities: EntitySummary[], camera: ZoomTransform): void {
    const { ctx } = this;
    ctx.lineWidth = 1;
    ctx.fillStyle = ctx.strokeStyle = SOLID_COLOUR;
    for (const { box } of entities) {
      if (!box) continue;
      const [left, top, width, height] = onScreen(box, camera);
      if (box.open) ctx.strokeRect(left, top, width, height);
      else ctx.fillRect(left, top, Math.max(1, width), Math.max(1, height));
    }
  }

  private dot(entities: EntitySummary[], camera: ZoomTransform): void {
    const { ctx } = this;
    const radius = radiusAt(camera);
    ctx.lineWidth = 2;
    ctx.strokeStyle = INK;
    for (const players of [false, true]) {
      ctx.fillStyle = players ? PLAYER_COLOUR : NPC_COLOUR;
      for (const entity of entities) {
        if (entity.player !== players || entity.box) continue;
        const [x, y] = camera.apply([entity.x, entity.y]);
        ctx.beginPath();
        if (radius >= 4) {
          // A drop, whose tip is the way that it faces.
          ctx.arc(x, y, radius, entity.yaw + 0.9, entity.yaw - 0.9);
          ctx.lineTo(x + 1.7 * radius * Math.cos(entity.yaw), y + 1.7 * radius * Math.sin(entity.yaw));
          ctx.closePath();
          ctx.stroke();
        } else {
          ctx.arc(x, y, radius, 0, 2 * Math.PI);
        }
        ctx.fill();
      }
    }
  }

  /** Names as many as do not overlap, and rings the selected one. */
  private name(entities: EntitySummary[], selected: string | undefined, camera: ZoomTransform): void {
    const { ctx } = this;
    const radius = radiusAt(camera);
    const chosen = entities.filter((entity) => entity.id === selected);
    for (const entity of chosen) {
      const [x, y] = camera.apply([entity.x, entity.y]);
      this.ring(x, y, radius + 6, 2, []);
      if (entity.player) this.ring(x, y, this.viewRadius * camera.k, 1, [4, 5]);
    }
    const movable = entities.filter((entity) => !entity.box);
    const others = camera.k >= 4 && movable.length <= MAX_NAMES ? movable : [];
    const taken: Area[] = [];
    ctx.textAlign = "center";
    for (const entity of [...chosen, ...others.filter((other) => other.id !== selected)]) {
      const text = (entity.name || shortName(entity.kind)).slice(0, 24);
      const x = camera.applyX(entity.x);
      const y = camera.applyY(entity.y) - radius - (entity.id === selected ? 16 : 10);
      const box = { x0: x - 3.4 * text.length, x1: x + 3.4 * text.length, y0: y - 7, y1: y + 7 };
      if (taken.some((other) => overlap(box, other) > 0)) continue;
      taken.push(box);
      this.write(text, x, y, `11px ${FONT}`, entity.player ? "#e6ecf5" : NPC_COLOUR);
    }
  }

  private ring(x: number, y: number, radius: number, width: number, dashes: number[]): void {
    const { ctx } = this;
    ctx.beginPath();
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
    ctx.lineWidth = width;
    ctx.strokeStyle = "#4fd6a4";
    ctx.setLineDash(dashes);
    ctx.stroke();
    ctx.setLineDash([]);
  }

  private write(text: string, x: number, y: number, font: string, colour: string): void {
    const { ctx } = this;
    ctx.font = font;
    ctx.textBaseline = "middle";
    ctx.lineJoin = "round";
    ctx.lineWidth = 3;
    ctx.strokeStyle = `${INK}99`;
    ctx.strokeText(text, x, y);
    ctx.fillStyle = colour;
    ctx.fillText(text, x, y);
  }
}

const radiusAt = (camera: ZoomTransform) => Math.min(8, 1.8 + 0.45 * camera.k);

function onScreen(area: Area, camera: ZoomTransform): [left: number, top: number, width: number, height: number] {
  return [
    camera.applyX(area.x0),
    camera.applyY(area.y0),
    (area.x1 - area.x0) * camera.k,
    (area.y1 - area.y0) * camera.k,
  ];
}

function colourOf(zone: Zone, { colourBy }: Scene): string {
  if (zone.stalled) return STALLED_COLOUR;
  if (colourBy === "node") return nodeColour(zone.node);
  return zone.load === null ? "#56637a" : loadColour(zone.load);
}

/** The blocked tiles as dark pixels, if there are any. */
function imageOf({ width, height, runs }: Ground): HTMLCanvasElement | undefined {
  if (runs.length < 2) return undefined;
  const step = Math.ceil(Math.max(width, height) / MAX_IMAGE_SIDE);
  const image = new ImageData(Math.ceil(width / step), Math.ceil(height / step));
  const pixels = image.data;
  let tile = 0;
  for (const [index, run] of runs.entries()) {
    const end = tile + run;
    for (; index % 2 === 1 && tile < end; tile++) {
      const pixel = 4 * (Math.floor(tile / width / step) * image.width + Math.floor((tile % width) / step));
      pixels[pixel] = 8;
      pixels[pixel + 1] = 12;
      pixels[pixel + 2] = 20;
      pixels[pixel + 3] = 165;
    }
    tile = end;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
