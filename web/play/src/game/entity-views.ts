import type { Avatar, Client, Motion, Playback, Point, Replica } from "@plesio/client";
import { seedOf } from "../art/noise.js";
import { colourOf, OWN_COLOUR, type Animation, type Pose } from "../art/creatures.js";
import * as kinds from "../gen/arena/v1/state_pb.js";
import type { Effects } from "./effects.js";

export type Body = Avatar | Replica;
export type EntityType = "fighter" | "wolf" | "bolt" | "loot" | "lever" | "portal" | "otherNpc";

const ENTITY_TYPES = new Map<string, EntityType>([
  [kinds.WolfSchema.typeName, "wolf"],
  [kinds.BoltSchema.typeName, "bolt"],
  [kinds.LootSchema.typeName, "loot"],
  [kinds.LeverSchema.typeName, "lever"],
  [kinds.PortalSchema.typeName, "portal"],
]);

const TRAIL_MS = 1_800;
const SPEECH_MS = 5_000;
const FLASH_MS = 130;

export const healthOf = ({ state }: Pick<Body, "state">): number | undefined =>
  (state.as(kinds.FighterSchema) ?? state.as(kinds.WolfSchema))?.health;

type Timed = Point & { readonly atMs: number };

/** An entity, with what is needed to animate it. */
export class EntityView {
  pose: Pose;
  health?: number;
  /** For a wolf, the highest health seen so far. */
  fullHealth = 0;
  /** Its recent drawn positions, and the start of each recent motion. */
  trail: Timed[] = [];
  motions: Timed[] = [];
  private hurtMs = -Infinity;
  private said?: { text: string; atMs: number };
  private playing?: { animation: Animation; heading?: number; source: { readonly playback?: Playback } };

  constructor(
    readonly body: Body,
    readonly isOwn: boolean,
    private readonly client: Client,
  ) {
    this.pose = { seed: seedOf(String(body.id)), facing: 0, stride: 0, pace: 0, isHurt: false, progress: 0 };
  }

  get type(): EntityType {
    const { body } = this;
    return !("isPlayer" in body) || body.isPlayer ? "fighter" : (ENTITY_TYPES.get(body.state.kind) ?? "otherNpc");
  }

  get name(): string {
    const { state } = this.body;
    const named = state.as(kinds.FighterSchema) ?? state.as(kinds.WolfSchema);
    if (named) return named.name;
    return this.isOwn ? "You" : this.type === "otherNpc" ? (state.kind.split(".").at(-1) ?? "") : "";
  }

  get colour(): string {
    const { state } = this.body;
    if (this.isOwn) return OWN_COLOUR;
    return colourOf(
      this.type === "otherNpc" ? state.kind : (state.as(kinds.FighterSchema)?.party ?? ""),
      this.pose.seed,
    );
  }

  get heightM(): number {
    return this.type === "fighter" ? 2.65 : this.type === "wolf" && this.name ? 3 : 1.8;
  }

  get speech(): string | undefined {
    return this.said && performance.now() - this.said.atMs < SPEECH_MS ? this.said.text : undefined;
  }

  say(text: string): void {
    this.said = { text, atMs: performance.now() };
  }

  /** The source's playback is read on each frame, so an action that is rolled back stops. */
  play(animation: Animation, source: { readonly playback?: Playback }, heading?: number): void {
    this.playing = { animation, source, heading };
  }

  recordMotion({ position }: Motion): void {
    this.motions = this.recent(this.motions, position);
  }

  frame(effects: Effects, fighterHealth: number): void {
    const { worldTimeMs, frameSeconds } = this.client;
    const { velocity, position } = this.body;
    const speed = Math.hypot(velocity.x, velocity.y);
    const progress = this.playing?.source.playback?.progressAt(worldTimeMs) ?? 1;
    if (progress === 1) this.playing = undefined;
    this.showHealthChange(effects, fighterHealth);
    const { seed, facing, stride, pace } = this.pose;
    // An entity that is knocked back keeps its facing.
    const turns = speed > 0.5 && performance.now() - this.hurtMs > 3 * FLASH_MS;
    this.pose = {
      seed,
      facing: this.playing?.heading ?? (turns ? Math.atan2(velocity.y, velocity.x) : facing),
      stride: stride + Math.min(speed, 8) * frameSeconds * 2.2,
      pace: pace + (Math.min(1, speed / 3) - pace) * Math.min(1, 14 * frameSeconds),
      isHurt: performance.now() - this.hurtMs < FLASH_MS,
      animation: this.playing?.animation,
      progress,
    };
    this.trail = this.recent(this.trail, position);
    this.motions = this.recent(this.motions);
  }

  private showHealthChange(effects: Effects, fighterHealth: number): void {
    const [health, place] = [healthOf(this.body), this.body.position];
    if (health === undefined) return;
    const change = health - (this.health ?? health);
    if (change < 0) {
      this.hurtMs = performance.now();
      effects.add({ place, colour: "#fff3c9" });
      // Offsets the number, so that simultaneous hits do not overlap.
      const beside = { x: place.x + Math.sin(health * 0.23) * 1.1, y: place.y };
      effects.add({ place: beside, colour: this.isOwn ? "#ff8a80" : "#fff3c9", text: `−${-change}` });
    } else if (change > 5) effects.add({ place, colour: "#9df5b4", text: `+${change}` });
    this.health = health;
    this.fullHealth = Math.max(health, this.type === "fighter" ? fighterHealth : this.fullHealth);
  }

  private recent(points: Timed[], latest?: Point): Timed[] {
    const atMs = performance.now();
    const kept = points.filter((point) => atMs - point.atMs < TRAIL_MS);
    if (latest) kept.push({ x: latest.x, y: latest.y, atMs });
    return kept;
  }
}

/** A view for the avatar, and one for each replica. */
export class EntityViews {
  own?: EntityView;
  private readonly others = new Map<bigint, EntityView>();

  constructor(
    client: Client,
    private readonly effects: Effects,
  ) {
    client.on("entered", (avatar) => (this.own = new EntityView(avatar, true, client)));
    client.on("appeared", (replica) => {
      if (!replica.solid) this.others.set(replica.id, new EntityView(replica, false, client));
    });
    client.on("moved", ({ id, motion }) => this.others.get(id)?.recordMotion(motion));
    client.on("sent", (motion) => this.own?.recordMotion(motion));
    client.on("led", (motion) => this.own?.recordMotion(motion));
    client.on("vanished", ({ id, position }) => {
      const type = this.others.get(id)?.type;
      if (type === "wolf" || type === "bolt") {
        effects.add({ place: position, colour: type === "wolf" ? "#d5d9e4" : "#b5f0ff" });
      }
      this.others.delete(id);
    });
  }

  /** The player's own comes first. */
  get all(): EntityView[] {
    return this.own ? [this.own, ...this.others.values()] : [];
  }

  of(id: bigint): EntityView | undefined {
    return id === this.own?.body.id ? this.own : this.others.get(id);
  }

  frame(fighterHealth = 0): void {
    for (const view of this.all) view.frame(this.effects, fighterHealth);
  }
}
