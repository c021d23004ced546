import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { CommandSender } from "../net/command-sender.js";
import { writePosition } from "../wire/motions.js";
import type { MessageRegistry } from "../wire/welcome.js";
import { SentAction, type Action } from "./action.js";
import { Playback } from "./playback.js";
import type { StatePrediction } from "./state-prediction.js";
import type { Replica } from "./replicas.js";
import { State } from "./state.js";

const MAX_AIMS = 8;
/** A minor message gets a verdict only if it is refused or replied to, so only this many of the latest are tracked. */
const MAX_MINOR = 256;
/** More than can be unacknowledged, so this limit only drops actions whose verdicts were lost. */
const MAX_IMPORTANT = 8_192;

/** One of the game's messages, as it was received. */
export interface Delivery {
  readonly message: State;
  /** The entity that sent it, or zero if the rules did. The sender is not necessarily in view. */
  readonly sender: bigint;
  /** The channel of a global message. Empty for other scopes, and for a message to everyone. */
  readonly channel: string;
  readonly playback: Playback;
}

/** Without `to` or `channel`, a message goes to the whole list that its route names. */
export interface SendOptions {
  /** For a remote message: the one player to get it. */
  to?: bigint;
  /** For a global message: a channel that the player is in. */
  channel?: string;
  /** Up to eight replicas that it is aimed at. The rules can judge it by where this frame draws them. */
  aim?: readonly Replica[];
}

/** Sends and receives the game's messages, and tracks sent actions until their verdicts arrive. */
export class Messages {
  private readonly important = new Map<bigint, SentAction>();
  private readonly minor = new Map<bigint, SentAction>();
  private closed = false;

  constructor(
    public registry: MessageRegistry,
    private readonly commandSender: CommandSender,
    private readonly prediction: StatePrediction,
    private readonly time: FrameClock,
    private readonly events: Events,
  ) {}

  send<D extends DescMessage>(schema: D, fields: MessageInitShape<D>, options: SendOptions): Action<MessageShape<D>> {
    const payload = toBinary(schema, create(schema, fields));
    const route = this.routeFor(schema.typeName, payload, options);
    const nowMs = this.time.worldMs;
    // The message is copied, since its effect is replayed later and the game may reuse its own object.
    const action = new SentAction(route, fromBinary(schema, payload), !route.important || this.prediction.isOn, nowMs);
    if (this.closed) {
      if (route.important) action.setStatus("unknown");
      return action;
    }
    const value = create(wire.SendSchema, {
      route: route.id,
      payload,
      to: options.to,
      channel: options.channel,
      timeMs: BigInt(action.isPredicted ? nowMs : 0),
      // No rule sees a direct message.
      seenMs: BigInt(route.direct ? 0 : nowMs),
      aims: options.aim?.map(({ id, position }) => ({ id, position: writePosition(position) })),
    });
    const command = this.commandSender.add({ case: "send", value });
    this.commandSender.flush();
    if (action.isPredicted) this.events.emit("actionBegun", action);
    if (action.isPredicted && route.important) this.prediction.add(action);
    this.keep(command, action);
    return action;
  }

  deliver({ route, payload, sender, channel, timeMs }: wire.Delivery): void {
    const known = this.registry.route(route);
    if (!known) return;
    const playback = new Playback(Number(timeMs), this.time.worldMs, Number(timeMs) + known.durationMs);
    this.events.emit("delivered", { message: new State(known.name, payload), sender, channel, playback });
  }

  decide(verdict: wire.Verdict): void {
    const action = this.important.get(verdict.command) ?? this.minor.get(verdict.command);
    if (!action) return;
    this.forget(verdict.command, action);
    action.decide(verdict, this.registry, this.time.worldMs);
    if (!action.isPredicted && action.status === "accepted") this.events.emit("actionBegun", action);
    this.events.emit("verdict", action);
  }

  /** Stops awaiting the verdicts on these commands. */
  giveUp(isLost: (command: bigint) => boolean): void {
    for (const command of this.minor.keys()) if (isLost(command)) this.minor.delete(command);
    for (const [command, action] of this.important) {
      if (!isLost(command)) continue;
      this.forget(command, action);
      action.setStatus("unknown");
      this.events.emit("verdict", action);
    }
  }

  close(): void {
    this.closed = true;
    this.giveUp(() => true);
  }

  private routeFor(name: string, payload: Uint8Array, { to, channel, aim = [] }: SendOptions): wire.Route {
    const route = this.registry.route(name);
    if (!route?.fromClient) throw new TypeError(`the server's game takes no ${name} from clients`);
    if (to !== undefined && route.scope !== wire.Scope.REMOTE) {
      throw new TypeError(`only a remote message goes to one player, and ${name} is none`);
    }
    if (channel !== undefined && route.scope !== wire.Scope.GLOBAL) {
      throw new TypeError(`only a global message goes to a channel, and ${name} is none`);
    }
    if (to !== undefined && !(typeof to === "bigint" && to > 0n)) {
      throw new RangeError(`a player's id is a bigint above zero, and ${to} is none`);
    }
    if (aim.length > MAX_AIMS) {
      throw new RangeError(`a message is aimed at ${MAX_AIMS} entities at most, not ${aim.length}`);
    }
    if (payload.length > route.maxBytes) {
      throw new RangeError(`this ${name} has ${payload.length} bytes, and its route allows ${route.maxBytes}`);
    }
    return route;
  }

  private keep(command: bigint, action: SentAction): void {
    const kept = (action.isImportant ? this.important : this.minor).set(command, action);
    if (kept.size <= (action.isImportant ? MAX_IMPORTANT : MAX_MINOR)) return;
    const [oldest] = kept.keys();
    this.giveUp((other) => other === oldest);
  }

  private forget(command: bigint, action: SentAction): void {
    this.important.delete(command);
    this.minor.delete(command);
    this.prediction.remove(action);
  }
}
