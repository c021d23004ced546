import { findWay, type Avatar, type Client, type Point, type Terrain } from "@plesio/client";
import { ahead, distance, headingOf } from "../plane.js";
import type { Dials } from "./dials.js";

/** How far short of a wall the avatar stops. */
const BODY_M = 0.35;
const MAX_SEARCH_TILES = 8_000;
const CHEAT_FACTOR = 2.5;
/** In verified sync: how long a held key's walk is, and how soon and how late it is asked for anew. */
const STRIDE_M = 24;
const MIN_ASK_MS = 100;
const MAX_ASK_MS = 1_500;

const QUARTER = Math.PI / 2;

/** The heading nearest to a wish that is free for a step: itself, along a wall, or round a corner. */
function slide(terrain: Terrain, from: Point, wish: number, stepM: number): number | undefined {
  const axes = [Math.floor(wish / QUARTER) * QUARTER, Math.ceil(wish / QUARTER) * QUARTER]
    .filter((axis) => Math.cos(axis - wish) > 0.3)
    .sort((a, b) => Math.abs(a - wish) - Math.abs(b - wish));
  const isFree = (metres: number) => (heading: number) => terrain.isClear(from, ahead(from, heading, metres));
  return [wish, ...axes].find(isFree(stepM + BODY_M)) ?? [wish - 0.9, wish + 0.9].find(isFree(stepM + 3 * BODY_M));
}

/** As far along a heading as the walls allow. */
function reach(terrain: Terrain, from: Point, heading: number, metres: number): Point {
  const free = terrain.firstWall(from, ahead(from, heading, metres)) * metres - BODY_M;
  return ahead(from, heading, Math.max(0, Math.min(metres, free)));
}

/** Moves the avatar along a heading or a way, by predictive or by verified sync. */
export class Walker {
  /** The corners that are still ahead. */
  way: Point[] = [];
  /** The walk that the server was last asked for, while that goes on. */
  private asked?: { goal: Point; heading?: number; atMs: number };

  constructor(
    private readonly client: Client,
    private readonly dials: Dials,
  ) {
    for (const event of ["corrected", "displaced", "worldChanged", "walkRefused"] as const) {
      client.on(event, () => {
        this.stop();
        this.asked = undefined;
      });
    }
  }

  /** Round the walls, or straight towards a place that cannot be reached. */
  goTo(goal: Point): void {
    const [from, terrain] = [this.client.avatar?.position, this.client.world?.terrain];
    if (!from || !terrain) return;
    const way = findWay(terrain, from, goal, MAX_SEARCH_TILES).slice(1);
    this.way = way.length > 0 ? way : [reach(terrain, from, headingOf(from, goal), distance(from, goal))];
  }

  stop(): void {
    this.way = [];
  }

  /** @param wish the heading of the keys or the stick, if they are held */
  frame(wish?: number): void {
    const { avatar, world, frameSeconds } = this.client;
    if (!avatar || !world || avatar.isPushed) return;
    if (wish !== undefined) this.stop();
    const stepM = avatar.maxSpeed * frameSeconds * (this.dials.cheats ? CHEAT_FACTOR : 1);
    const heading = wish === undefined ? undefined : slide(world.terrain, avatar.position, wish, stepM);
    if (this.dials.method === "verified") this.ask(avatar, world.terrain, heading);
    else this.move(avatar, world.terrain, stepM, heading);
  }

  private move(avatar: Avatar, terrain: Terrain, stepM: number, heading?: number): void {
    const here = avatar.position;
    const corner = this.way[0];
    let next: Point = here;
    if (heading !== undefined) next = ahead(here, heading, stepM);
    else if (corner && distance(here, corner) > stepM) next = ahead(here, headingOf(here, corner), stepM);
    else if (corner) [next, this.way] = [{ ...corner, z: here.z }, this.way.slice(1)];
    const isClear = terrain.isClear(here, next);
    if (!isClear) this.stop();
    this.asked = undefined;
    avatar.moveTo(isClear ? next : here);
  }

  private ask(avatar: Avatar, terrain: Terrain, heading?: number): void {
    const { asked } = this;
    const here = avatar.position;
    const atMs = this.client.worldTimeMs;
    const ageMs = atMs - (asked?.atMs ?? -Infinity);
    if (this.way[0] && distance(here, this.way[0]) < 0.1) this.way.shift();
    if (ageMs < MIN_ASK_MS || this.client.isInterrupted) return;
    const goal = heading === undefined ? this.way[0] : reach(terrain, here, heading, STRIDE_M);
    if (!goal) {
      if (asked && distance(here, asked.goal) >= 0.1) avatar.walkTo(here, 0);
      this.asked = undefined;
      return;
    }
    const isSame = heading === undefined ? goal === asked?.goal : Math.cos(heading - (asked?.heading ?? NaN)) > 0.99;
    if (isSame && ageMs < MAX_ASK_MS) return;
    this.asked = { goal, heading, atMs };
    avatar.walkTo(goal);
  }
}
