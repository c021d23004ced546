import { readdirSync, readFileSync } from "node:fs";
import { fromJson, toJson, type JsonObject, type JsonValue } from "@bufbuild/protobuf";
import { describe, expect, test } from "vitest";
import * as wire from "../src/gen/plesio/v1/wire_pb.js";
import type { Action, Smoother, State, Sync, Vec3 } from "../src/index.js";
import { BuySchema, HeroSchema, SaySchema } from "./gen/conformance/v1/game_pb.js";
import { Rig } from "./rig.js";

const FOLDER = new URL("../../../conformance/", import.meta.url);

type Triple = [number, number, number];

interface Step {
  times?: number;
  ms?: number;
  receive?: JsonValue;
  break?: true;
  steer?: { speed: number; yaw?: number; turn?: number };
  moveTo?: Triple;
  walkTo?: Triple;
  speed?: number;
  buy?: JsonValue;
  say?: JsonValue;
  expect?: Record<keyof VectorRunner["observers"], JsonValue>;
}

interface Vector {
  name: string;
  sync?: Sync;
  smoother?: Smoother;
  steps: Step[];
}

const point = ([x, y, z]: Triple): Vec3 => ({ x, y, z });
const numbers = ({ x, y, z }: Vec3): Triple => [x, y, z];

function heroOf(state: State): JsonValue {
  const hero = state.as(HeroSchema);
  return hero ? toJson(HeroSchema, hero) : null;
}

/** Each command by itself, and without the vectors of its motion that are zero. */
function partsOf(frame: wire.ClientFrame): unknown[] {
  if (frame.hello) frame.hello.capabilities = [];
  if (frame.commands.length === 0) return [toJson(wire.ClientFrameSchema, frame)];
  return frame.commands.map((command) => {
    const json = toJson(wire.CommandSchema, command) as { move?: { motion: JsonObject } };
    if (!json.move) return json;
    const motion = Object.entries(json.move.motion).filter(([, value]) => JSON.stringify(value) !== "{}");
    return { ...json, move: { ...json.move, motion: Object.fromEntries(motion) } };
  });
}

/** The same value, but each number matches any within 0.00001 of it. */
function roughly(value: JsonValue): unknown {
  if (typeof value === "number") return expect.closeTo(value, 4.7);
  if (Array.isArray(value)) return value.map(roughly);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, roughly(each)]));
}

class VectorRunner extends Rig {
  private readonly actions: Action[] = [];
  private opened = 0;
  private yaw = 0;

  readonly observers = {
    worldTimeMs: () => this.client.worldTimeMs,
    sent: () => this.links.flatMap((end) => end.sent.splice(0).flatMap(partsOf)),
    events: () => this.heard.splice(0),
    position: () => numbers(this.avatar.position),
    unverified: () => this.avatar.unverified.length,
    state: () => heroOf(this.avatar.state),
    replicas: () =>
      Object.fromEntries(
        [...this.client.replicas.values()].map(({ id, position, velocity, orientation, state }) => [
          String(id),
          {
            position: numbers(position),
            velocity: numbers(velocity),
            orientation: [orientation.roll, orientation.pitch, orientation.yaw],
            state: heroOf(state),
          },
        ]),
      ),
    actions: () =>
      this.actions.map(({ status, isPredicted, playback }) => ({
        status,
        predicted: isPredicted,
        progress: playback?.progressAt(this.client.worldTimeMs) ?? null,
      })),
    lists: () => {
      const { channels, contacts, groups, holdings } = this.client;
      return {
        channels,
        contacts: Object.fromEntries(
          [...contacts.values()].map(({ id, online, position, state }) => [
            String(id),
            { online, position: numbers(position), state: heroOf(state) },
          ]),
        ),
        groups: Object.fromEntries(
          groups.map(({ name, members, state }) => [name, { members: members.map(String), state: heroOf(state) }]),
        ),
        stacks: Object.fromEntries([...holdings.stacks].map(([name, count]) => [name, Number(count)])),
        items: holdings.items.map(({ id }) => String(id)),
      };
    },
  };

  constructor({ sync = "adaptive", smoother = "linear" }: Vector) {
    super();
    this.client.sync = sync;
    this.client.smoother = smoother;
    this.client.predict(BuySchema, HeroSchema, (hero, { price }) => ({ ...hero, gold: hero.gold - price }));
    this.client.on(SaySchema, ({ text }, { sender }) => this.heard.push(`say ${sender} ${text}`));
  }

  play(step: Step): void {
    this.pass(step.ms ?? 0);
    if (step.receive) this.end.receive(fromJson(wire.ServerFrameSchema, step.receive));
    if (step.break) this.end.events.closed("broken");
    this.client.update();
    for (; this.opened < this.links.length; this.opened++) this.end.events.opened();
    if (step.steer) this.steer(step.steer);
    if (step.moveTo) this.avatar.moveTo(point(step.moveTo));
    if (step.walkTo) this.avatar.walkTo(point(step.walkTo), step.speed);
    if (step.buy) this.actions.push(this.client.send(BuySchema, fromJson(BuySchema, step.buy)));
    if (step.say) this.actions.push(this.client.send(SaySchema, fromJson(SaySchema, step.say)));
  }

  private steer({ speed, yaw = this.yaw, turn = 0 }: NonNullable<Step["steer"]>): void {
    const { x, y, z } = this.avatar.position;
    const distance = speed * this.client.frameSeconds;
    this.yaw = yaw + turn * this.client.frameSeconds;
    this.avatar.face({ yaw: this.yaw });
    this.avatar.moveTo({ x: x + Math.cos(this.yaw) * distance, y: y + Math.sin(this.yaw) * distance, z });
  }
}

describe.each(readdirSync(FOLDER).filter((file) => file.endsWith(".json")))("%s", (file) => {
  for (const vector of JSON.parse(readFileSync(new URL(file, FOLDER), "utf8")) as Vector[]) {
    test(vector.name, () => {
      expect.hasAssertions();
      const runner = new VectorRunner(vector);
      vector.steps.forEach((step, index) => {
        for (let time = 0; time < (step.times ?? 1); time++) runner.play(step);
        for (const [what, expected] of Object.entries<JsonValue>(step.expect ?? {})) {
          const observe = runner.observers[what as keyof VectorRunner["observers"]];
          expect(observe(), `step ${index}: ${what}`).toEqual(roughly(expected));
        }
      });
    });
  }
});
