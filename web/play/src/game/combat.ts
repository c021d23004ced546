import type { Client, Point, Replica } from "@plesio/client";
import {
  CastSchema,
  EmoteSchema,
  GrabSchema,
  PullSchema,
  StrikeSchema,
  type Gesture,
} from "../gen/arena/v1/arena_pb.js";
import { FighterSchema, LeverSchema, LootSchema, WolfSchema, type Fighter } from "../gen/arena/v1/state_pb.js";
import { DrinkSchema } from "../gen/arena/v1/valuables_pb.js";
import { distance, headingOf } from "../geometry.js";
import { healthOf, type Body, type EntityViews } from "./entity-views.js";
import type { MovementController } from "./movement-controller.js";

// The arena's ranges, less a margin, since the server's position of the avatar may be off by the threshold.
const STRIKE_M = 2.25;
const GRAB_M = 1.7;
const LEVER_M = 2.7;
const BOLT_M = 20;
export const BOLT_MANA = 25;

/** The cooldown of each action. */
const COOLDOWN_MS = { strike: 560, cast: 400, drink: 1_000, pull: 500, grab: 400, emote: 500, chase: 250 };

/** The player's combat actions in the arena. In another game, they do nothing. */
export class Combat {
  /** The enemy or the lever that the avatar is chasing. */
  target?: Replica;
  private readonly lastMs = new Map<keyof typeof COOLDOWN_MS, number>();

  constructor(
    private readonly client: Client,
    private readonly movement: MovementController,
    private readonly views: EntityViews,
  ) {
    client.predict(CastSchema, FighterSchema, (me) => ({ ...me, mana: Math.max(0, me.mana - BOLT_MANA) }));
    client.on("vanished", (replica) => {
      if (replica === this.target) this.clearTarget();
    });
  }

  get self(): Fighter | undefined {
    return this.client.avatar?.state.as(FighterSchema);
  }

  get isAtLever(): boolean {
    return this.nearest(LEVER_M, ({ state }) => state.as(LeverSchema)?.pulled === false) !== undefined;
  }

  isAlly({ state }: Body): boolean {
    const party = this.self?.party;
    return party !== undefined && party !== "" && state.as(FighterSchema)?.party === party;
  }

  isEnemy(body: Body): boolean {
    return (healthOf(body) ?? 0) > 0 && !this.isAlly(body);
  }

  /** The enemy or the lever that is drawn at a position. */
  pick(place: Point): Replica | undefined {
    const gap = ({ position }: Replica) => distance(place, { x: position.x, y: position.y - 0.8 });
    return [...this.client.replicas.values()]
      .filter((other) => gap(other) < 1.3 && (this.isEnemy(other) || other.state.as(LeverSchema)))
      .sort((a, b) => gap(a) - gap(b))[0];
  }

  clearTarget(): void {
    if (this.target) this.movement.stop();
    this.target = undefined;
  }

  /** Strikes the target, or else the nearest wolf, or else the nearest fighter. With none in range, it misses. */
  strike(): void {
    if (!this.tryStart("strike")) return;
    const enemy =
      this.nearest(STRIKE_M, (other) => other === this.target && this.isEnemy(other)) ??
      this.nearestWolf(STRIKE_M) ??
      this.nearest(STRIKE_M, (other) => this.isEnemy(other));
    this.client.send(StrikeSchema, { target: enemy?.id }, { aim: enemy ? [enemy] : [] });
  }

  /** Casts towards a position, or else at the nearest wolf, or else straight ahead. */
  cast(place?: Point): void {
    const { own } = this.views;
    if (!own || !this.tryStart("cast")) return;
    const aim = place ?? this.nearestWolf(BOLT_M)?.position;
    this.client.send(CastSchema, { heading: aim ? headingOf(own.body.position, aim) : own.pose.facing });
  }

  drink(): void {
    if (this.tryStart("drink")) this.client.send(DrinkSchema, {});
  }

  pull(): void {
    if (this.tryStart("pull")) this.client.send(PullSchema, {});
  }

  emote(gesture: Gesture): void {
    if (this.tryStart("emote")) this.client.send(EmoteSchema, { gesture });
  }

  /** Picks up loot, and goes after the target. */
  frame(): void {
    const loot = this.nearest(GRAB_M, ({ state }) => state.as(LootSchema) !== undefined);
    if (loot && this.tryStart("grab")) this.client.send(GrabSchema, { loot: loot.id }, { aim: [loot] });
    const { target } = this;
    if (!target) return;
    const isLever = target.state.as(LeverSchema) !== undefined;
    if (!this.self?.health || !(isLever || this.isEnemy(target))) this.clearTarget();
    else if (!this.nearest(STRIKE_M, (other) => other === target)) {
      if (this.tryStart("chase")) this.movement.goTo(target.position);
    } else if (isLever) {
      this.pull();
      this.clearTarget();
    } else {
      this.movement.stop();
      this.strike();
    }
  }

  private tryStart(action: keyof typeof COOLDOWN_MS): boolean {
    const nowMs = performance.now();
    const isReady = nowMs - (this.lastMs.get(action) ?? -Infinity) >= COOLDOWN_MS[action];
    if (!isReady || !this.self?.health || this.client.isInterrupted) return false;
    this.lastMs.set(action, nowMs);
    return true;
  }

  private nearestWolf(withinM: number): Replica | undefined {
    return this.nearest(withinM, ({ state }) => state.as(WolfSchema) !== undefined);
  }

  /** The nearest matching entity in line of sight. */
  private nearest(withinM: number, fits: (other: Replica) => boolean): Replica | undefined {
    const { avatar, world, replicas } = this.client;
    if (!avatar || !world) return undefined;
    const gap = (other: Replica) => distance(avatar.position, other.position);
    return [...replicas.values()]
      .filter((other) => fits(other) && gap(other) <= withinM && world.terrain.isClear(avatar.position, other.position))
      .sort((a, b) => gap(a) - gap(b))[0];
  }
}
