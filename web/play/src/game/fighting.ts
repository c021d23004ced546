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
import { distance, headingOf } from "../plane.js";
import { healthOf, type Body, type Figures } from "./figures.js";
import type { Walker } from "./walker.js";

// The arena's own figures, with a little in hand for a server that has the avatar a threshold away.
const STRIKE_M = 2.25;
const GRAB_M = 1.7;
const LEVER_M = 2.7;
const BOLT_M = 20;
export const BOLT_MANA = 25;

/** How soon each may be done again. */
const REST_MS = { strike: 560, cast: 400, drink: 1_000, pull: 500, grab: 400, emote: 500, chase: 250 };

/** The player's deeds in the arena. In another game, each does nothing. */
export class Fighting {
  /** The foe or the lever that the avatar is making for. */
  target?: Replica;
  private readonly lastMs = new Map<keyof typeof REST_MS, number>();

  constructor(
    private readonly client: Client,
    private readonly walker: Walker,
    private readonly figures: Figures,
  ) {
    client.predict(CastSchema, FighterSchema, (me) => ({ ...me, mana: Math.max(0, me.mana - BOLT_MANA) }));
    client.on("vanished", (replica) => {
      if (replica === this.target) this.giveUp();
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

  isFoe(body: Body): boolean {
    return (healthOf(body) ?? 0) > 0 && !this.isAlly(body);
  }

  /** The foe or the lever that is drawn at a place. */
  pick(place: Point): Replica | undefined {
    const gap = ({ position }: Replica) => distance(place, { x: position.x, y: position.y - 0.8 });
    return [...this.client.replicas.values()]
      .filter((other) => gap(other) < 1.3 && (this.isFoe(other) || other.state.as(LeverSchema)))
      .sort((a, b) => gap(a) - gap(b))[0];
  }

  giveUp(): void {
    if (this.target) this.walker.stop();
    this.target = undefined;
  }

  /** At the target, or else at the nearest wolf, or else at the nearest fighter. With none in reach, it cuts the air. */
  strike(): void {
    if (!this.begin("strike")) return;
    const foe =
      this.nearest(STRIKE_M, (other) => other === this.target && this.isFoe(other)) ??
      this.nearestWolf(STRIKE_M) ??
      this.nearest(STRIKE_M, (other) => this.isFoe(other));
    this.client.send(StrikeSchema, { target: foe?.id }, { aim: foe ? [foe] : [] });
  }

  /** Towards a place, or else at the nearest wolf, or else straight ahead. */
  cast(place?: Point): void {
    const { own } = this.figures;
    if (!own || !this.begin("cast")) return;
    const aim = place ?? this.nearestWolf(BOLT_M)?.position;
    this.client.send(CastSchema, { heading: aim ? headingOf(own.body.position, aim) : own.pose.facing });
  }

  drink(): void {
    if (this.begin("drink")) this.client.send(DrinkSchema, {});
  }

  pull(): void {
    if (this.begin("pull")) this.client.send(PullSchema, {});
  }

  emote(gesture: Gesture): void {
    if (this.begin("emote")) this.client.send(EmoteSchema, { gesture });
  }

  /** Picks up loot, and goes after the target. */
  frame(): void {
    const loot = this.nearest(GRAB_M, ({ state }) => state.as(LootSchema) !== undefined);
    if (loot && this.begin("grab")) this.client.send(GrabSchema, { loot: loot.id }, { aim: [loot] });
    const { target } = this;
    if (!target) return;
    const isLever = target.state.as(LeverSchema) !== undefined;
    if (!this.self?.health || !(isLever || this.isFoe(target))) this.giveUp();
    else if (!this.nearest(STRIKE_M, (other) => other === target)) {
      if (this.begin("chase")) this.walker.goTo(target.position);
    } else if (isLever) {
      this.pull();
      this.giveUp();
    } else {
      this.walker.stop();
      this.strike();
    }
  }

  private begin(deed: keyof typeof REST_MS): boolean {
    const nowMs = this.client.worldTimeMs;
    const isRested = nowMs - (this.lastMs.get(deed) ?? -Infinity) >= REST_MS[deed];
    if (!isRested || !this.self?.health || this.client.isInterrupted) return false;
    this.lastMs.set(deed, nowMs);
    return true;
  }

  private nearestWolf(withinM: number): Replica | undefined {
    return this.nearest(withinM, ({ state }) => state.as(WolfSchema) !== undefined);
  }

  /** Of those in plain sight. */
  private nearest(withinM: number, fits: (other: Replica) => boolean): Replica | undefined {
    const { avatar, world, replicas } = this.client;
    if (!avatar || !world) return undefined;
    const gap = (other: Replica) => distance(avatar.position, other.position);
    return [...replicas.values()]
      .filter((other) => fits(other) && gap(other) <= withinM && world.terrain.isClear(avatar.position, other.position))
      .sort((a, b) => gap(a) - gap(b))[0];
  }
}
