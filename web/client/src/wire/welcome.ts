// Decodes the `Welcome` message. Each reader throws a RangeError on invalid values.
import { create } from "@bufbuild/protobuf";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Level } from "../geometry/level.js";
import { Terrain } from "../geometry/terrain.js";
import type { Vec3 } from "../geometry/vec3.js";
import type { Model, Movement } from "../motion/movement.js";

const MAX_TILES = 4096 * 4096;
const MAX_REACH_CM = 1e9;
const MAX_BOX_CM = 1600;

/** The world that the avatar is in, with its rules of movement and visibility. Lengths are in metres. */
export interface World {
  readonly map: string;
  /** Empty for the world on this map that all players share. */
  readonly instance: string;
  readonly terrain: Terrain;
  readonly movement: Movement;
  /** Zones are squares with this side, and one has its corner at the origin. */
  readonly zoneSize: number;
  /** Others come into view at this distance, unless their kind has its own, and leave it `viewMargin` further out. */
  readonly viewRadius: number;
  readonly viewMargin: number;
}

export const readWorld = (welcome: wire.Welcome): World => ({
  map: "main",
  instance: "",
  terrain: readTerrain(welcome.ground),
  movement: readMovement(welcome.movement),
  zoneSize: welcome.zoneSizeCm / 100,
  viewRadius: welcome.viewRadiusCm / 100,
  viewMargin: welcome.viewMarginCm / 100,
});

export function readTerrain(ground = create(wire.GroundSchema)): Terrain {
  const { minX, minY, width, height, tileSizeCm } = ground;
  const reachCm = Math.max(-minX, -minY, minX + width, minY + height) * tileSizeCm;
  if (width * height * tileSizeCm === 0 || reachCm > MAX_REACH_CM) {
    throw new RangeError(`no ground has ${width} x ${height} tiles of ${tileSizeCm} cm from (${minX}, ${minY})`);
  }
  // A trailing open run is redundant.
  const runs = ground.runs.slice(0, ground.runs.length & ~1);
  const tiles = runs.reduce((sum, run) => sum + run, 0);
  if (tiles > width * height || (tiles > 0 && width * height > MAX_TILES)) {
    throw new RangeError(`the walls do not fit ${width} x ${height} tiles, or those are over ${MAX_TILES}`);
  }
  const walls = new Uint8Array(tiles);
  let tile = 0;
  runs.forEach((run, index) => walls.fill(index % 2, tile, (tile += run)));
  return new Terrain({ minX, minY, width, height, tileSizeCm, walls, level: ground.level && readLevel(ground.level) });
}

function readLevel(level: wire.Level): Level {
  if (level.lowCm > level.highCm || level.gravityCmPerS2 === 0 || level.bodyRadiusCm === 0) {
    throw new RangeError("a level has no heights, no gravity or no body");
  }
  return {
    low: level.lowCm / 100,
    high: level.highCm / 100,
    gravity: level.gravityCmPerS2 / 100,
    jumpSpeed: level.jumpSpeedCmPerS / 100,
    bodyRadius: level.bodyRadiusCm / 100,
    bodyHeight: level.bodyHeightCm / 100,
    stepHeight: level.stepCm / 100,
    maxSlopeDegrees: level.maxSlopeDegrees,
  };
}

function readMovement(received = create(wire.MovementSchema)): Movement {
  if (received.maxSpeedCmPerS === 0) throw new RangeError("the maximum speed is zero");
  // A model that this version does not know reads as first order, which every server accepts.
  const isKnown = received.model !== wire.Model.UNSPECIFIED && received.model in wire.Model;
  const maxSpeed = received.maxSpeedCmPerS / 100;
  return {
    model: isKnown ? (wire.Model[received.model].toLowerCase() as Model) : "fpw",
    maxSpeed,
    maxClimb: received.maxClimbCmPerS / 100,
    maxHeight: received.maxHeightCm / 100,
    threshold: received.thresholdCm / 100,
    turnThreshold: received.turnThresholdMrad / 1000,
    heartbeatMs: received.heartbeatMs,
    predictionErrorMs: received.predictionErrorMs,
    smoothingTimeMs: received.smoothingTimeMs,
    allowanceMs: received.allowanceMs,
    allowance: (maxSpeed * received.allowanceMs) / 1000,
    maxAgeMs: received.maxAgeMs,
  };
}

function checkedBox({ x, y, z }: wire.Vector): Vec3 {
  if (Math.min(x, y, z) < 1 || Math.max(x, y, z) > MAX_BOX_CM) throw new RangeError(`no box is ${x} x ${y} x ${z} cm`);
  return { x, y, z };
}

interface Kind {
  readonly name: string;
  readonly movement: Movement;
  /** The width, depth and height of a solid kind's box. */
  readonly boxCm?: Vec3;
}

/** A game's routes, by id and by the full name of their message, and its entity kinds, which are numbered from 1. */
export class MessageRegistry {
  private readonly routes = new Map<number | string, wire.Route>();
  private readonly viewRadii = new Map<string, number>();
  private readonly kinds: Kind[];

  constructor(welcome = create(wire.WelcomeSchema)) {
    for (const route of welcome.routes) this.routes.set(route.id, route).set(route.name, route);
    for (const { name, viewRadiusCm } of welcome.kinds)
      if (viewRadiusCm > 0) this.viewRadii.set(name, viewRadiusCm / 100);
    this.kinds = welcome.kinds.map(({ name, movement, box }) => ({
      name,
      movement: readMovement(movement),
      boxCm: box && checkedBox(box),
    }));
  }

  get hasSolids(): boolean {
    return this.kinds.some((kind) => kind.boxCm);
  }

  /** Undefined for a kind that has the world's. */
  viewRadius(kind: string): number | undefined {
    return this.viewRadii.get(kind);
  }

  route(idOrName: number | string): wire.Route | undefined {
    return this.routes.get(idOrName);
  }

  kind(number: number): Kind | undefined {
    return this.kinds[number - 1];
  }
}
