import type { Avatar, Client, Motion, Playback, Point, Replica } from "@plesio/client";
import { seedOf } from "../art/chance.js";
import { colourOf, OWN_COLOUR, type Deed, type Pose } from "../art/creatures.js";
import * as kinds from "../gen/arena/v1/state_pb.js";
import type { Flourishes } from "./flourishes.js";

export type Body = Avatar | Replica;
export type Sort = "fighter" | "wolf" | "bolt" | "loot" | "lever" | "portal" | "stranger";

const SORTS = new Map<string, Sort>([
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
export class Figure {
  pose: Pose;
  health?: number;
  /** For a wolf, the most that it was seen to have. */
  fullHealth = 0;
  /** Where it was drawn of late, and where its latest motions began. */
  trail: Timed[] = [];
  motions: Timed[] = [];
  private hurtMs = -Infinity;
  private said?: { text: string; atMs: number };
  private doing?: { deed: Deed; heading?: number; source: { readonly playback?: Playback } };

  constructor(
    readonly body: Body,
    readonly isOwn: boolean,
    private readonly client: Client,
  ) {
    this.pose = { seed: seedOf(String(body.id)), facing: 0, stride: 0, pace: 0, isHurt: false, progress: 0 };
  }

  get sort(): Sort {
    const { body } = this;
    return !("isPlayer" in body) || body.isPlayer ? "fighter" : (SORTS.get(body.state.kind) ?? "stranger");
  }

  get name(): string {
    const { state } = this.body;
    const named = state.as(kinds.FighterSchema) ?? state.as(kinds.WolfSchema);
    if (named) return named.name;
    return this.isOwn ? "You" : this.sort === "stranger" ? (state.kind.split(".").at(-1) ?? "") : "";
  }

  get colour(): string {
    const { state } = this.body;
    if (this.isOwn) return OWN_COLOUR;
    return colourOf(
      this.sort === "stranger" ? state.kind : (state.as(kinds.FighterSchema)?.party ?? ""),
      this.pose.seed,
    );
  }

  get heightM(): number {
    return this.sort === "fighter" ? 2.65 : this.sort === "wolf" && this.name ? 3 : 1.8;
  }

  get speech(): string | undefined {
    return this.said && this.client.worldTimeMs - this.said.atMs < SPEECH_MS ? this.said.text : undefined;
  }

  say(text: string): void {
    this.said = { text, atMs: this.client.worldTimeMs };
  }

  /** The source's playback is read on each frame, so an action that is rolled back stops. */
  play(deed: Deed, source: { readonly playback?: Playback }, heading?: number): void {
    this.doing = { deed, source, heading };
  }

  note({ position }: Motion): void {
    this.motions = this.recent(this.motions, position);
  }

  frame(flourishes: Flourishes, fighterHealth: number): void {
    const { worldTimeMs, frameSeconds } = this.client;
    const { velocity, position } = this.body;
    const speed = Math.hypot(velocity.x, velocity.y);
    const progress = this.doing?.source.playback?.progressAt(worldTimeMs) ?? 1;
    if (progress === 1) this.doing = undefined;
    this.feel(flourishes, fighterHealth);
    const { seed, facing, stride, pace } = this.pose;
    // One who is knocked back does not turn to look.
    const turns = speed > 0.5 && worldTimeMs - this.hurtMs > 3 * FLASH_MS;
    this.pose = {
      seed,
      facing: this.doing?.heading ?? (turns ? Math.atan2(velocity.y, velocity.x) : facing),
      stride: stride + Math.min(speed, 8) * frameSeconds * 2.2,
      pace: pace + (Math.min(1, speed / 3) - pace) * Math.min(1, 14 * frameSeconds),
      isHurt: worldTimeMs - this.hurtMs < FLASH_MS,
      deed: this.doing?.deed,
      progress,
    };
    this.trail = this.recent(this.trail, position);
    this.motions = this.recent(this.motions);
  }

  private feel(flourishes: Flourishes, fighterHealth: number): void {
    const [health, place] = [healthOf(this.body), this.body.position];
    if (health === undefined) return;
    const change = health - (this.health ?? health);
    if (change < 0) {
      this.hurtMs = this.client.worldTimeMs;
      flourishes.add({ place, colour: "#fff3c9" });
      // Blows that land together each have a place for their number.
      const beside = { x: place.x + Math.sin(health * 0.23) * 1.1, y: place.y };
      flourishes.add({ place: beside, colour: this.isOwn ? "#ff8a80" : "#fff3c9", text: `−${-change}` });
    } else if (change > 5) flourishes.add({ place, colour: "#9df5b4", text: `+${change}` });
    this.health = health;
    this.fullHealth = Math.max(health, this.sort === "fighter" ? fighterHealth : this.fullHealth);
  }

  private recent(points: Timed[], latest?: Point): Timed[] {
    const atMs = this.client.worldTimeMs;
    const kept = points.filter((point) => atMs - point.atMs < TRAIL_MS);
    if (latest) kept.push({ x: latest.x, y: latest.y, atMs });
    return kept;
  }
}

/** A figure for the avatar, and one for each replica. */
export class Figures {
  own?: Figure;
  private readonly others = new Map<bigint, Figure>();

  constructor(
    client: Client,
    private readonly flourishes: Flourishes,
  ) {
    client.on("entered", (avatar) => (this.own = new Figure(avatar, true, client)));
    client.on("appeared", (replica) => this.others.set(replica.id, new Figure(replica, false, client)));
    client.on("moved", ({ id, motion }) => this.others.get(id)?.note(motion));
    client.on("sent", (motion) => this.own?.note(motion));
    client.on("led", (motion) => this.own?.note(motion));
    client.on("vanished", ({ id, position }) => {
      const sort = this.others.get(id)?.sort;
      if (sort === "wolf" || sort === "bolt") {
        flourishes.add({ place: position, colour: sort === "wolf" ? "#d5d9e4" : "#b5f0ff" });
      }
      this.others.delete(id);
    });
  }

  /** The player's own comes first. */
  get all(): Figure[] {
    return this.own ? [this.own, ...this.others.values()] : [];
  }

  of(id: bigint): Figure | undefined {
    return id === this.own?.body.id ? this.own : this.others.get(id);
  }

  frame(fighterHealth = 0): void {
    for (const figure of this.all) figure.frame(this.flourishes, fighterHealth);
  }
}
