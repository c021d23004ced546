import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Uplink } from "../net/uplink.js";
import { writePosition } from "../wire/motions.js";
import type { Catalogue } from "../wire/welcome.js";
import { SentAction, type Action } from "./action.js";
import { Playback } from "./playback.js";
import type { Prediction } from "./prediction.js";
import type { Replica } from "./replicas.js";
import { State } from "./state.js";

const MAX_AIMS = 8;
/** A minor message gets a verdict only if it is refused, so this many of the latest are kept in case. */
const MAX_MINOR = 256;
/** More than can be unsettled, so only actions whose verdicts were lost are ever given up for this. */
const MAX_IMPORTANT = 8_192;

/** One of the game's messages, and how it came. */
export interface Delivery {
  readonly message: State;
  /** The entity that sent it, or zero if the rules did. Its replica may not be there, yet or any more. */
  readonly sender: bigint;
  /** For a global message, its channel; otherwise, and for one to everyone, empty. */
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

/** The game's own messages, both ways, and those that were sent until their verdicts are in. */
export class Messages {
  private readonly important = new Map<bigint, SentAction>();
  private readonly minor = new Map<bigint, SentAction>();
  private closed = false;

  constructor(
    public catalogue: Catalogue,
    private readonly uplink: Uplink,
    private readonly prediction: Prediction,
    private readonly time: FrameClock,
    private readonly events: Events,
  ) {}

  send<D extends DescMessage>(schema: D, fields: MessageInitShape<D>, options: SendOptions): Action<MessageShape<D>> {
    const payload = toBinary(schema, create(schema, fields));
    const route = this.routeFor(schema.typeName, payload, options);
    const nowMs = this.time.worldMs;
    // A copy, since the effect is played again later, and the game may use its own object anew.
    const action = new SentAction(route, fromBinary(schema, payload), !route.important || this.prediction.isOn, nowMs);
    if (this.closed) {
      if (route.important) action.conclude("unknown");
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
    const command = this.uplink.add({ case: "send", value });
    this.uplink.flush();
    if (action.isPredicted) this.events.emit("actionBegun", action);
    if (action.isPredicted && route.important) this.prediction.add(action);
    this.keep(command, action);
    return action;
  }

  deliver({ route, payload, sender, channel, timeMs }: wire.Delivery): void {
    const known = this.catalogue.route(route);
    if (!known) return;
    const playback = new Playback(Number(timeMs), this.time.worldMs, Number(timeMs) + known.durationMs);
    this.events.emit("delivered", { message: new State(known.name, payload), sender, channel, playback });
  }

  decide(verdict: wire.Verdict): void {
    const action = this.important.get(verdict.command) ?? this.minor.get(verdict.command);
    if (!action) return;
    this.forget(verdict.command, action);
    action.decide(verdict, this.catalogue, this.time.worldMs);
    if (!action.isPredicted && action.status === "accepted") this.events.emit("actionBegun", action);
    this.events.emit("verdict", action);
  }

  /** Stops awaiting the verdicts on these commands. */
  giveUp(isLost: (command: bigint) => boolean): void {
    for (const command of this.minor.keys()) if (isLost(command)) this.minor.delete(command);
    for (const [command, action] of this.important) {
      if (!isLost(command)) continue;
      this.forget(command, action);
      action.conclude("unknown");
      this.events.emit("verdict", action);
    }
  }

  close(): void {
    this.closed = true;
    this.giveUp(() => true);
  }

  private routeFor(name: string, payload: Uint8Array, { to, channel, aim = [] }: SendOptions): wire.Route {
    const route = this.catalogue.route(name);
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
