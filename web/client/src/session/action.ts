import type { DescMessage, Message, MessageShape } from "@bufbuild/protobuf";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import { refusalOf, type Refusal } from "../wire/enums.js";
import type { MessageRegistry } from "../wire/welcome.js";
import { Playback } from "./playback.js";
import { State } from "./state.js";

/** A message that this client has sent. */
export interface Action<M extends Message = Message> {
  readonly message: M;
  readonly isImportant: boolean;
  /** Whether it began without waiting for a verdict. If it is then refused, the game must undo what it showed. */
  readonly isPredicted: boolean;
  /**
   * A minor message is "accepted" from the start, and stays so unless the server refuses it. An "unknown" action will
   * get no verdict: it took effect once or not at all, and the avatar's state and holdings show which. An action that
   * is refused as "TIMED_OUT" may also have taken effect.
   */
  readonly status: "pending" | "accepted" | "refused" | "unknown";
  /** Resolves once the status is no longer "pending", and never rejects. */
  readonly decided: Promise<Action<M>>;
  /** Undefined until the action begins, and again once it is refused or unknown. */
  readonly playback?: Playback;
  readonly refusal?: Refusal;
  /** What the game's rule gave as its reason for a refusal; otherwise empty. */
  readonly reason: string;
  /** The rule's reply, if it gave one of this type. */
  reply<D extends DescMessage>(schema: D): MessageShape<D> | undefined;
}

export class SentAction<M extends Message = Message> implements Action<M> {
  readonly isImportant: boolean;
  readonly decided: Promise<Action<M>>;
  status: Action["status"] = "pending";
  playback?: Playback;
  refusal?: Refusal;
  reason = "";
  private answer = State.NONE;
  private resolve?: () => void;

  constructor(
    private readonly route: wire.Route,
    readonly message: M,
    readonly isPredicted: boolean,
    nowMs: number,
  ) {
    this.isImportant = route.important;
    this.decided = new Promise((resolve) => {
      this.resolve = () => resolve(this);
    });
    if (isPredicted) this.playback = new Playback(nowMs, nowMs, nowMs + route.durationMs);
    if (!route.important) this.setStatus("accepted");
  }

  reply<D extends DescMessage>(schema: D): MessageShape<D> | undefined {
    return this.answer.as(schema);
  }

  decide({ refusal, reason, reply, timeMs }: wire.Verdict, registry: MessageRegistry, nowMs: number): void {
    this.reason = reason;
    if (reply) this.answer = new State(registry.route(reply.route)?.name ?? "", reply.payload);
    if (refusal !== wire.Refusal.UNSPECIFIED) this.refusal = refusalOf(refusal);
    this.playback ??= new Playback(Number(timeMs), nowMs, Number(timeMs) + this.route.durationMs);
    this.setStatus(this.refusal ? "refused" : "accepted");
  }

  setStatus(status: Action["status"]): void {
    this.status = status;
    if (status !== "accepted") this.playback = undefined;
    this.resolve?.();
  }
}
