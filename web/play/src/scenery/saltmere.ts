import type { Point, Terrain } from "@plesio/client";
import { fountain, GRANITE, house, LIMESTONE, tower, wall } from "../art/buildings.js";
import { chance, drift } from "../art/chance.js";
import { blocks, outline } from "../art/outline.js";
import { at, fill, oval, SHADOW, type Paint, type Pen } from "../art/pen.js";
import { bush, crop, pebble, sward, type Tree } from "../art/plants.js";
import type { Textures } from "../art/textures.js";
import { eachSquare, holds, overlaps, widened, type Area } from "../plane.js";
import { isDoor } from "./plain.js";
import type { Scenery } from "./scenery.js";
import { readTiled, type Layer, type TiledMap } from "./tiled.js";
import * as tiles from "./tileset.js";
import { within, type Ramp, type Span } from "./tileset.js";

/** The map's own file is built into the page, so the page follows whoever edits that. */
export async function loadSaltmere(): Promise<Saltmere> {
  const file = await import("../../../../zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx?raw");
  return new Saltmere(await readTiled(file.default));
}

/** Touching tiles of one sort, such as a roof's. */
interface Plot extends Area {
  readonly tile: number;
  readonly isFull: boolean;
}

const roofOf = (tile: number) => tiles.ROOF_COLOURS[(tile - tiles.ROOFS[0]) >> 1];
const cropOf = (tile: number) => tiles.CROPS[(tile - tiles.FIELDS[0]) >> 1];

function edge(pen: Pen, path: Path2D, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(path);
}

/** The demo's map, drawn from the layers that the server ignores. */
export class Saltmere implements Scenery {
  readonly isIndoors = false;
  private readonly ground: Layer;
  private readonly roads: Layer;
  private readonly buildings: Layer;
  private readonly trees: Layer;
  private readonly collision: Layer;
  private readonly plots: Plot[];

  constructor(private readonly map: TiledMap) {
    const layer = (name: string) => map.layers.get(name) ?? (() => 0);
    this.ground = layer("Ground");
    this.roads = layer("Roads and fields");
    this.buildings = layer("Buildings");
    this.trees = layer("Trees");
    this.collision = layer("Collision");
    this.plots = this.findPlots();
  }

  /** Whether the server's map has the same walls as this. */
  fits(terrain: Terrain): boolean {
    const { right, bottom } = this.map.bounds;
    if (terrain.width !== right || terrain.height !== bottom || terrain.tileSize !== 1) return false;
    for (let y = 0; y < bottom; y++) {
      for (let x = 0; x < right; x++) {
        if (terrain.isBlocked(x, y) !== this.collision(x, y) > 0 && !isDoor(terrain, x, y)) return false;
      }
    }
    return true;
  }

  paint(pen: Pen, area: Area, textures: Textures): void {
    const wide = widened(area, 6);
    this.paintLand(pen, wide);
    this.paintRoads(pen, wide, textures);
    eachSquare(widened(area, 2), (x, y) => this.paintSquare(pen, x, y, textures.scale > 14));
    for (const { x, y, size } of this.treesIn(wide)) oval(pen, SHADOW, x + 0.5, y - 0.3, 1.9 * size, 1.15 * size);
    this.paintBuildings(pen, wide, textures);
  }

  treesIn(area: Area): Tree[] {
    const trees: Tree[] = [];
    eachSquare(widened(area, 0), (x, y) => {
      const part = this.trees(x, y) - tiles.FIRST_TREE;
      if (part % 9 !== 4 || !holds(this.map.bounds, { x, y })) return;
      const [species, size] = [Math.floor(part / 9), 0.92 + 0.22 * chance(x, y)];
      trees.push({ x: x + 0.2 + 0.6 * chance(x, y, 1), y: y + 1.2 + 0.5 * chance(x, y, 2), species, size });
    });
    return trees;
  }

  isWater(x: number, y: number): boolean {
    return within(this.ground(x, y), tiles.DEPTHS.span) && this.roads(x, y) === 0 && this.roads(x + 1, y) === 0;
  }

  tintAt(metresX: number, metresY: number): string {
    const [x, y] = [Math.floor(metresX), Math.floor(metresY)];
    const [ground, road, building] = [this.ground(x, y), this.roads(x, y), this.buildings(x, y)];
    if (building > 0) return roofOf(building)?.[0] ?? GRANITE.face;
    if (this.trees(x, y) > 0) return "#357a45";
    if (within(road, [tiles.ROAD, tiles.PLANKS])) return road === tiles.ROAD ? "#dcc08a" : "#d6cab2";
    const ramp = [tiles.GRASS, tiles.DEPTHS, tiles.ROCK, tiles.SNOW, tiles.MOOR].find(({ span }) =>
      within(ground, span),
    );
    return cropOf(road)?.[0] ?? ramp?.colours[ground - ramp.span[0]] ?? tiles.SAND;
  }

  placeAt(point: Point): string {
    return this.map.places.findLast((place) => holds(place, point))?.name ?? "The wilds";
  }

  private paintLand(pen: Pen, area: Area): void {
    const shape = (span: Span) => outline(area, (x, y) => within(this.ground(x, y), span));
    const shade = ({ span, colours }: Ramp, last = span[1]) => {
      colours.forEach((colour, level) => {
        const band = shape([span[0] + level, last]);
        if (band) fill(pen, band, colour);
      });
    };
    pen.fillStyle = "#9fc565";
    pen.fillRect(area.left, area.top, area.right - area.left, area.bottom - area.top);
    shade(tiles.GRASS);
    shade(tiles.MOOR);
    const clover = outline(area, (x, y) => drift(x / 3.3, y / 2.4) > 0.66);
    if (clover) fill(pen, clover, "#2f7a4814");
    const [shore, water, mountain] = [shape(tiles.SHORE), shape(tiles.WATER), shape(tiles.MOUNTAIN)];
    if (shore) fill(pen, shore, tiles.SAND);
    if (water) {
      edge(pen, water, "#d9c28c", 0.9);
      fill(pen, water, tiles.SHALLOWS);
      shade(tiles.DEPTHS);
      edge(pen, water, "#f6fffc", 0.2);
    }
    if (mountain) {
      at(pen, 0.5, 0.7, () => fill(pen, mountain, SHADOW));
      fill(pen, mountain, "#4c4c63");
      at(pen, 0, -0.7, () => {
        shade(tiles.ROCK, tiles.MOUNTAIN[1]);
        shade(tiles.SNOW);
      });
    }
  }

  private paintRoads(pen: Pen, area: Area, textures: Textures): void {
    const lay = (span: Span, isSoft: boolean, rim: string, width: number, ...paints: Paint[]) => {
      const shape = outline(area, (x, y) => within(this.roads(x, y), span), isSoft);
      if (!shape) return;
      edge(pen, shape, rim, width);
      fill(pen, shape, ...paints);
    };
    tiles.CROPS.forEach(([soil], index) => {
      const first = tiles.FIELDS[0] + 2 * index;
      lay([first, first + 1], false, "#7c5c3c66", 0.6, soil);
    });
    lay([tiles.ROAD, tiles.ROAD], true, "#b9b56e", 0.6, "#dfc38e");
    const worn = outline(area, (x, y) => this.isMidRoad(x, y) && drift(x / 2.5, y / 2.5) > 0.5);
    if (worn) fill(pen, worn, "#d5b57e88");
    lay([tiles.RUIN_FLOOR, tiles.RUIN_FLOOR], true, "#7f966688", 0.4, "#a5ad90", textures.flags);
    lay(tiles.PAVING, false, "#a99c84", 0.3, "#cbbda3", textures.cobbles);
    lay([tiles.SQUARE, tiles.SQUARE], true, "#b0a085", 0.45, "#e7dbc0", textures.flags);
    lay([tiles.LAWN, tiles.LAWN], false, "#efe6d0", 0.5, "#90bc60");
    const planks = outline(area, (x, y) => this.roads(x, y) === tiles.PLANKS);
    if (!planks) return;
    at(pen, 0.3, 0.6, () => fill(pen, planks, SHADOW));
    edge(pen, planks, "#6a4128", 0.9);
    edge(pen, planks, "#cf9d64", 0.5);
    edge(pen, planks, "#6a4128", 0.16);
    fill(pen, planks, "#b9854f", textures.planks);
  }

  private isMidRoad(x: number, y: number): boolean {
    return [-1, 1].every((step) => this.roads(x + step, y) === tiles.ROAD && this.roads(x, y + step) === tiles.ROAD);
  }

  private paintSquare(pen: Pen, x: number, y: number, isClose: boolean): void {
    const [ground, road, building] = [this.ground(x, y), this.roads(x, y), this.buildings(x, y)];
    const isGreen = within(ground, tiles.GRASS.span) || within(ground, tiles.MOOR.span);
    const isHedge = building > tiles.LAMP;
    if (isHedge || (isGreen && building === 0 && this.collision(x, y) > 0 && this.trees(x, y) === 0)) bush(pen, x, y);
    const [field, isInBloom] = [cropOf(road), within(road, tiles.FLOWERS)];
    if (field) crop(pen, x, y, field[1], field[2]);
    if (!isClose || field || this.collision(x, y) > 0) return;
    if (road === tiles.PAVING[0] && drift(x / 4, y / 4) > 0.72) sward(pen, x, y, false);
    else if (road === tiles.LAWN || (isGreen && (road === 0 || isInBloom))) sward(pen, x, y, isInBloom);
    else if (road <= tiles.ROAD && chance(x, y, 5) < 0.12) {
      pebble(pen, x + chance(x, y, 6), y + chance(x, y, 7), 0.06 + 0.08 * chance(x, y, 8));
    }
  }

  private paintBuildings(pen: Pen, area: Area, textures: Textures): void {
    const rampart = outline(area, (x, y) => this.buildings(x, y) === tiles.RAMPART, false);
    if (rampart) wall(pen, textures, rampart, GRANITE, 1.5);
    const ruins = blocks(area, (x, y) => this.buildings(x, y) === tiles.RUIN_WALL);
    wall(pen, textures, ruins, LIMESTONE, 0.55);
    for (const plot of this.plots.filter((each) => overlaps(each, area))) {
      const [x, y, half] = [(plot.left + plot.right) / 2, (plot.top + plot.bottom) / 2, (plot.right - plot.left) / 2];
      const roof = roofOf(plot.tile);
      if (roof && plot.isFull) house(pen, textures, plot, roof);
      else if (this.buildings(Math.floor(x), Math.floor(y)) === tiles.POOL) at(pen, x, y, () => fountain(pen, half));
      else at(pen, x, y, () => tower(pen, textures, half + 1.25, roof));
    }
  }

  /** Houses come first, as towers stand on their corners. */
  private findPlots(): Plot[] {
    const sortOf = (tile: number) => (tile === tiles.TOWER_FLOOR ? tile : roofOf(tile));
    const seen = new Set<number>();
    const plots: Plot[] = [];
    eachSquare(this.map.bounds, (left, top) => {
      const tile = this.buildings(left, top);
      if (tile === 0 || sortOf(tile) === undefined) return;
      const squares: Point[] = [];
      const reach = (x: number, y: number) => {
        const key = y * this.map.bounds.right + x;
        if (seen.has(key) || !holds(this.map.bounds, { x, y }) || sortOf(this.buildings(x, y)) !== sortOf(tile)) return;
        seen.add(key);
        squares.push({ x, y });
      };
      reach(left, top);
      for (const { x, y } of squares) {
        for (const step of [-1, 1]) {
          reach(x + step, y);
          reach(x, y + step);
        }
      }
      if (squares.length === 0) return;
      const [xs, ys] = [squares.map(({ x }) => x), squares.map(({ y }) => y)];
      const plot = { left: Math.min(...xs), top, right: Math.max(...xs) + 1, bottom: Math.max(...ys) + 1 };
      plots.push({ ...plot, tile, isFull: squares.length === (plot.right - plot.left) * (plot.bottom - top) });
    });
    return plots.sort((a, b) => Number(b.isFull) - Number(a.isFull));
  }
}
