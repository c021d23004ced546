import type { Point, Terrain } from "@plesio/client";
import { fountain, GRANITE, house, LIMESTONE, tower, wall } from "../art/buildings.js";
import { hashNoise, valueNoise } from "../art/noise.js";
import { blocks, outline } from "../art/outline.js";
import { at, fill, oval, SHADOW, type Paint, type Context2D } from "../art/shapes.js";
import { bush, crop, pebble, meadow, type Tree } from "../art/plants.js";
import type { Textures } from "../art/textures.js";
import { eachSquare, contains, overlaps, widened, type Area } from "../geometry.js";
import { isDoor } from "./generic.js";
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

function edge(ctx: Context2D, path: Path2D, colour: string, width: number): void {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke(path);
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

  paint(ctx: Context2D, area: Area, textures: Textures): void {
    const wide = widened(area, 6);
    this.paintLand(ctx, wide);
    this.paintRoads(ctx, wide, textures);
    eachSquare(widened(area, 2), (x, y) => this.paintSquare(ctx, x, y, textures.scale > 14));
    for (const { x, y, size } of this.treesIn(wide)) oval(ctx, SHADOW, x + 0.5, y - 0.3, 1.9 * size, 1.15 * size);
    this.paintBuildings(ctx, wide, textures);
  }

  treesIn(area: Area): Tree[] {
    const trees: Tree[] = [];
    eachSquare(widened(area, 0), (x, y) => {
      const part = this.trees(x, y) - tiles.FIRST_TREE;
      if (part % 9 !== 4 || !contains(this.map.bounds, { x, y })) return;
      const [species, size] = [Math.floor(part / 9), 0.92 + 0.22 * hashNoise(x, y)];
      trees.push({ x: x + 0.2 + 0.6 * hashNoise(x, y, 1), y: y + 1.2 + 0.5 * hashNoise(x, y, 2), species, size });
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
    return this.map.places.findLast((place) => contains(place, point))?.name ?? "The wilds";
  }

  private paintLand(ctx: Context2D, area: Area): void {
    const shape = (span: Span) => outline(area, (x, y) => within(this.ground(x, y), span));
    const shade = ({ span, colours }: Ramp, last = span[1]) => {
      colours.forEach((colour, level) => {
        const band = shape([span[0] + level, last]);
        if (band) fill(ctx, band, colour);
      });
    };
    ctx.fillStyle = "#9fc565";
    ctx.fillRect(area.left, area.top, area.right - area.left, area.bottom - area.top);
    shade(tiles.GRASS);
    shade(tiles.MOOR);
    const clover = outline(area, (x, y) => valueNoise(x / 3.3, y / 2.4) > 0.66);
    if (clover) fill(ctx, clover, "#2f7a4814");
    const [shore, water, mountain] = [shape(tiles.SHORE), shape(tiles.WATER), shape(tiles.MOUNTAIN)];
    if (shore) fill(ctx, shore, tiles.SAND);
    if (water) {
      edge(ctx, water, "#d9c28c", 0.9);
      fill(ctx, water, tiles.SHALLOWS);
      shade(tiles.DEPTHS);
      edge(ctx, water, "#f6fffc", 0.2);
    }
    if (mountain) {
      at(ctx, 0.5, 0.7, () => fill(ctx, mountain, SHADOW));
      fill(ctx, mountain, "#4c4c63");
      at(ctx, 0, -0.7, () => {
        shade(tiles.ROCK, tiles.MOUNTAIN[1]);
        shade(tiles.SNOW);
      });
    }
  }

  private paintRoads(ctx: Context2D, area: Area, textures: Textures): void {
    const lay = (span: Span, isSoft: boolean, rim: string, width: number, ...paints: Paint[]) => {
      const shape = outline(area, (x, y) => within(this.roads(x, y), span), isSoft);
      if (!shape) return;
      edge(ctx, shape, rim, width);
      fill(ctx, shape, ...paints);
    };
    tiles.CROPS.forEach(([soil], index) => {
      const first = tiles.FIELDS[0] + 2 * index;
      lay([first, first + 1], false, "#7c5c3c66", 0.6, soil);
    });
    lay([tiles.ROAD, tiles.ROAD], true, "#b9b56e", 0.6, "#dfc38e");
    const worn = outline(area, (x, y) => this.isMidRoad(x, y) && valueNoise(x / 2.5, y / 2.5) > 0.5);
    if (worn) fill(ctx, worn, "#d5b57e88");
    lay([tiles.RUIN_FLOOR, tiles.RUIN_FLOOR], true, "#7f966688", 0.4, "#a5ad90", textures.flags);
    lay(tiles.PAVING, false, "#a99c84", 0.3, "#cbbda3", textures.cobbles);
    lay([tiles.SQUARE, tiles.SQUARE], true, "#b0a085", 0.45, "#e7dbc0", textures.flags);
    lay([tiles.LAWN, tiles.LAWN], false, "#efe6d0", 0.5, "#90bc60");
    const planks = outline(area, (x, y) => this.roads(x, y) === tiles.PLANKS);
    if (!planks) return;
    at(ctx, 0.3, 0.6, () => fill(ctx, planks, SHADOW));
    edge(ctx, planks, "#6a4128", 0.9);
    edge(ctx, planks, "#cf9d64", 0.5);
    edge(ctx, planks, "#6a4128", 0.16);
    fill(ctx, planks, "#b9854f", textures.planks);
  }

  private isMidRoad(x: number, y: number): boolean {
    return [-1, 1].every((step) => this.roads(x + step, y) === tiles.ROAD && this.roads(x, y + step) === tiles.ROAD);
  }

  private paintSquare(ctx: Context2D, x: number, y: number, isClose: boolean): void {
    const [ground, road, building] = [this.ground(x, y), this.roads(x, y), this.buildings(x, y)];
    const isGreen = within(ground, tiles.GRASS.span) || within(ground, tiles.MOOR.span);
    const isHedge = building > tiles.LAMP;
    if (isHedge || (isGreen && building === 0 && this.collision(x, y) > 0 && this.trees(x, y) === 0)) bush(ctx, x, y);
    const [field, isInBloom] = [cropOf(road), within(road, tiles.FLOWERS)];
    if (field) crop(ctx, x, y, field[1], field[2]);
    if (!isClose || field || this.collision(x, y) > 0) return;
    if (road === tiles.PAVING[0] && valueNoise(x / 4, y / 4) > 0.72) meadow(ctx, x, y, false);
    else if (road === tiles.LAWN || (isGreen && (road === 0 || isInBloom))) meadow(ctx, x, y, isInBloom);
    else if (road <= tiles.ROAD && hashNoise(x, y, 5) < 0.12) {
      pebble(ctx, x + hashNoise(x, y, 6), y + hashNoise(x, y, 7), 0.06 + 0.08 * hashNoise(x, y, 8));
    }
  }

  private paintBuildings(ctx: Context2D, area: Area, textures: Textures): void {
    const rampart = outline(area, (x, y) => this.buildings(x, y) === tiles.RAMPART, false);
    if (rampart) wall(ctx, textures, rampart, GRANITE, 1.5);
    const ruins = blocks(area, (x, y) => this.buildings(x, y) === tiles.RUIN_WALL);
    wall(ctx, textures, ruins, LIMESTONE, 0.55);
    for (const plot of this.plots.filter((each) => overlaps(each, area))) {
      const [x, y, half] = [(plot.left + plot.right) / 2, (plot.top + plot.bottom) / 2, (plot.right - plot.left) / 2];
      const roof = roofOf(plot.tile);
      if (roof && plot.isFull) house(ctx, textures, plot, roof);
      else if (this.buildings(Math.floor(x), Math.floor(y)) === tiles.POOL) at(ctx, x, y, () => fountain(ctx, half));
      else at(ctx, x, y, () => tower(ctx, textures, half + 1.25, roof));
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
        if (seen.has(key) || !contains(this.map.bounds, { x, y }) || sortOf(this.buildings(x, y)) !== sortOf(tile))
          return;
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
