import { findWay, type Avatar, type Client, type Point, type Terrain } from "@plesio/client";
import { ahead, distance, headingOf } from "../geometry.js";
import type { SyncSettings } from "./sync-settings.js";

/** How far short of a wall the avatar stops. */
const BODY_M = 0.35;
const MAX_SEARCH_TILES = 8_000;
const CHEAT_FACTOR = 2.5;
/** In verified sync: the length of the walk that a held key requests, and the least and most time between requests. */
const STRIDE_M = 24;
const MIN_REQUEST_MS = 100;
const MAX_REQUEST_MS = 1_500;

const QUARTER = Math.PI / 2;

/** The free heading nearest to the wanted one: that heading itself, along a wall, or around a corner. */
function slide(terrain: Terrain, from: Point, wantedHeading: number, stepM: number): number | undefined {
  const axes = [Math.floor(wantedHeading / QUARTER) * QUARTER, Math.ceil(wantedHeading / QUARTER) * QUARTER]
    .filter((axis) => Math.cos(axis - wantedHeading) > 0.3)
    .sort((a, b) => Math.abs(a - wantedHeading) - Math.abs(b - wantedHeading));
  const isFree = (metres: number) => (heading: number) => terrain.isClear(from, ahead(from, heading, metres));
  return (
    [wantedHeading, ...axes].find(isFree(stepM + BODY_M)) ??
    [wantedHeading - 0.9, wantedHeading + 0.9].find(isFree(stepM + 3 * BODY_M))
  );
}

/** As far along a heading as the walls allow. */
function reach(terrain: Terrain, from: Point, heading: number, metres: number): Point {
  const free = terrain.firstWall(from, ahead(from, heading, metres)) * metres - BODY_M;
  return ahead(from, heading, Math.max(0, Math.min(metres, free)));
}

/** Moves the avatar along a heading or a path, by predictive pull or by verified sync. */
export class MovementController {
  /** The waypoints that are still ahead. */
  path: Point[] = [];
  /** The walk that the server was last asked for, while that goes on. */
  private requested?: { goal: Point; heading?: number; atMs: number };

  constructor(
    private readonly client: Client,
    private readonly settings: SyncSettings,
  ) {
    for (const event of ["corrected", "displaced", "worldChanged", "walkRefused"] as const) {
      client.on(event, () => {
        this.stop();
        this.requested = undefined;
      });
    }
  }

  /** Finds a path around the walls, or heads straight for a goal that cannot be reached. */
  goTo(goal: Point): void {
    const [from, terrain] = [this.client.avatar?.position, this.client.world?.terrain];
    if (!from || !terrain) return;
    const path = findWay(terrain, from, goal, MAX_SEARCH_TILES).slice(1);
    this.path = path.length > 0 ? path : [reach(terrain, from, headingOf(from, goal), distance(from, goal))];
  }

  stop(): void {
    this.path = [];
  }

  /** @param wantedHeading the heading of the keys or the stick, if they are held */
  frame(wantedHeading?: number): void {
    const { avatar, world, frameSeconds } = this.client;
    if (!avatar || !world || avatar.isPushed) return;
    if (wantedHeading !== undefined) this.stop();
    const stepM = avatar.maxSpeed * frameSeconds * (this.settings.cheats ? CHEAT_FACTOR : 1);
    const heading =
      wantedHeading === undefined ? undefined : slide(world.terrain, avatar.position, wantedHeading, stepM);
    if (this.settings.method === "verified") this.requestWalk(avatar, world.terrain, heading);
    else this.move(avatar, world.terrain, stepM, heading);
  }

  private move(avatar: Avatar, terrain: Terrain, stepM: number, heading?: number): void {
    const here = avatar.position;
    const corner = this.path[0];
    let next: Point = here;
    if (heading !== undefined) next = ahead(here, heading, stepM);
    else if (corner && distance(here, corner) > stepM) next = ahead(here, headingOf(here, corner), stepM);
    else if (corner) [next, this.path] = [{ ...corner, z: here.z }, this.path.slice(1)];
    const isClear = terrain.isClear(here, next);
    if (!isClear) this.stop();
    this.requested = undefined;
    avatar.moveTo(isClear ? next : here);
  }

  private requestWalk(avatar: Avatar, terrain: Terrain, heading?: number): void {
    const { requested } = this;
    const here = avatar.position;
    const atMs = performance.now();
    const ageMs = atMs - (requested?.atMs ?? -Infinity);
    if (this.path[0] && distance(here, this.path[0]) < 0.1) this.path.shift();
    if (ageMs < MIN_REQUEST_MS || this.client.isInterrupted) return;
    const goal = heading === undefined ? this.path[0] : reach(terrain, here, heading, STRIDE_M);
    if (!goal) {
      if (requested && distance(here, requested.goal) >= 0.1) avatar.walkTo(here, 0);
      this.requested = undefined;
      return;
    }
    const isSame =
      heading === undefined ? goal === requested?.goal : Math.cos(heading - (requested?.heading ?? NaN)) > 0.99;
    if (isSame && ageMs < MAX_REQUEST_MS) return;
    this.requested = { goal, heading, atMs };
    avatar.walkTo(goal);
  }
}
