import { create, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { Action } from "./action.js";
import { State } from "./state.js";

export const SYNCS = ["predictive", "verified", "adaptive"] as const;

/** When the player's important actions begin: at once, after their verdicts, or at once only while the ping is high. */
export type Sync = (typeof SYNCS)[number];

/** What a message does to the avatar's state. */
export type Effect<M extends DescMessage, S extends DescMessage> = (
  state: MessageShape<S>,
  message: MessageShape<M>,
) => MessageInitShape<S>;

/** Adaptive sync switches only when the ping is this fraction past the server's threshold, so that it does not flap. */
const HYSTERESIS = 0.15;

/**
 * Client-side prediction of the avatar's state: the server's last state, with the effects of the predicted actions that
 * await a verdict applied in order. A refusal removes its action, which rolls it back and replays the later ones.
 */
export class StatePrediction {
  sync: Sync = "adaptive";
  confirmed = State.NONE;
  private readonly effects = new Map<string, (state: State, message: Message) => State>();
  private readonly unverified = new Set<Action>();
  private predicted?: State;
  private slowLink?: boolean;

  /** Whether an important message that is sent now begins at once. */
  get isOn(): boolean {
    return this.sync === "adaptive" ? this.slowLink === true : this.sync === "predictive";
  }

  get state(): State {
    return (this.predicted ??= [...this.unverified].reduce(
      (state, { message }) => this.effects.get(message.$typeName)?.(state, message) ?? state,
      this.confirmed,
    ));
  }

  registerEffect<M extends DescMessage, S extends DescMessage>(type: M, kind: S, effect: Effect<M, S>): void {
    this.effects.set(type.typeName, (state, message) => {
      const before = state.copyAs(kind);
      if (!before) return state;
      return new State(kind.typeName, toBinary(kind, create(kind, effect(before, message as MessageShape<M>))));
    });
    this.predicted = undefined;
  }

  updatePing(pingMs: number, predictAboveMs: number): void {
    const margin = this.slowLink === undefined ? 0 : this.slowLink ? -HYSTERESIS : HYSTERESIS;
    this.slowLink = pingMs > predictAboveMs * (1 + margin);
  }

  add(action: Action): void {
    this.unverified.add(action);
    this.predicted = undefined;
  }

  remove(action: Action): void {
    if (this.unverified.delete(action)) this.predicted = undefined;
  }

  confirm(state: State): void {
    this.confirmed = state;
    this.predicted = undefined;
  }
}
