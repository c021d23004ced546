import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { Avatar } from "./avatar/avatar.js";
import type { ClientEvents } from "./events.js";
import type { Login } from "./login.js";
import { SMOOTHERS, type Smoother } from "./motion/smoothers.js";
import { Addresses } from "./net/addresses.js";
import type { Disconnect } from "./net/disconnect.js";
import type { Action } from "./session/action.js";
import type { Contact, Group, OpenedHoldings } from "./session/lists.js";
import type { Delivery, SendOptions } from "./session/messages.js";
import { SYNCS, type Effect, type Sync } from "./session/state-prediction.js";
import type { Replica } from "./session/replicas.js";
import type { Holdings } from "./session/state.js";
import { Session } from "./session/session.js";
import type { World } from "./wire/welcome.js";

/** Rounding to the wire's centimetres alone shifts a position by up to 1.7 cm. */
const MIN_THRESHOLD = 0.02;

function oneOf<T extends string>(name: string, choices: readonly T[], choice: T): T {
  if (!choices.includes(choice)) throw new RangeError(`${name} is one of ${choices.join(", ")}, not ${choice}`);
  return choice;
}

/** One player's session with a world. It reconnects and resumes by itself when a connection is lost. */
export class Client {
  readonly #session: Session;

  /**
   * Starts to connect and log in, and returns at once.
   * @param urls one or more nodes of a world, such as "ws://127.0.0.1:7777/play", in the order to try them
   * @throws TypeError or RangeError if an address or the login is not valid
   */
  constructor(urls: string | readonly string[], login: Login) {
    this.#session = new Session(Addresses.of(urls).withFallbacks(login.otherNodes ?? []), login);
  }

  /** The player's own entity, once it has entered the world. After a disconnect it remains, standing still. */
  get avatar(): Avatar | undefined {
    return this.#session.inWorld?.avatar;
  }

  /** The world, once the server has described it. Read it on each frame, since doors open and close. */
  get world(): World | undefined {
    const { currentWorld, inWorld } = this.#session;
    return inWorld ? currentWorld?.worldFrom(inWorld.avatar.position) : currentWorld?.world;
  }

  /** The local broadcast list (area of interest): the other entities in view but for the {@link solids}, by id. */
  get replicas(): ReadonlyMap<bigint, Replica> {
    return this.#session.replicas.all;
  }

  /**
   * The solid entities in view, such as walls that players have built, by id. They never move, and may be thousands, so
   * follow them by their events instead of reading them on each frame. Their boxes are part of the world's terrain.
   */
  get solids(): ReadonlyMap<bigint, Replica> {
    return this.#session.solids.all;
  }

  /** The remote broadcast list (presence subscriptions), by id. */
  get contacts(): ReadonlyMap<bigint, Contact> {
    return this.#session.lists.contacts;
  }

  /** The global broadcast list (channel subscriptions). */
  get channels(): readonly string[] {
    return this.#session.lists.channels;
  }

  get groups(): readonly Group[] {
    return this.#session.lists.groups;
  }

  /** The visible fields of a state that the whole world shares. It is undefined until the event `worldState`. */
  worldState<D extends DescMessage>(schema: D): MessageShape<D> | undefined {
    return this.#session.lists.worldStates.get(schema.typeName)?.state.as(schema);
  }

  /** The inventory of the chest, or other NPC, that the game has opened for the player. */
  get opened(): OpenedHoldings | undefined {
    return this.#session.lists.opened;
  }

  /** The character's inventory. It is empty until the event `holdings`. */
  get holdings(): Holdings {
    return this.#session.lists.holdings;
  }

  /**
   * The world time of this frame, or -Infinity until the world is known. It goes back only when the server finds it
   * more than a second ahead, as after a jump of this device's clock.
   */
  get worldTimeMs(): number {
    return this.#session.time.worldMs;
  }

  /** The time since the previous frame, less any time that this device's clock is found to have gained. */
  get frameSeconds(): number {
    return this.#session.time.frameSeconds;
  }

  /** The round trip, as the server measures it. */
  get pingMs(): number {
    return this.#session.time.pingMs;
  }

  /** Whether the connection is lost, and the client is trying to resume. */
  get isInterrupted(): boolean {
    return this.#session.reconnector.isInterrupted;
  }

  /** The addresses of the other nodes, on which the client can resume. The server keeps this list up to date. */
  get otherNodes(): readonly string[] {
    return this.#session.reconnector.otherNodes;
  }

  /** Why the connection ended for good, once it has. */
  get disconnectCause(): Disconnect | undefined {
    return this.#session.disconnectCause;
  }

  /** Whether an important message that is sent now would begin before its verdict. */
  get isPredicting(): boolean {
    return this.#session.prediction.isOn;
  }

  /** When important messages begin, from the next one on. The default is "adaptive". */
  get sync(): Sync {
    return this.#session.prediction.sync;
  }

  set sync(method: Sync) {
    this.#session.prediction.sync = oneOf("sync", SYNCS, method);
  }

  /**
   * How replicas converge on a motion that arrives late. It applies from the next motion on. The default is "linear".
   */
  get smoother(): Smoother {
    return this.#session.replicas.smoother;
  }

  set smoother(smoother: Smoother) {
    this.#session.replicas.smoother = oneOf("smoother", SMOOTHERS, smoother);
  }

  /**
   * The dead-reckoning threshold: how far the extrapolated position may drift before a motion is sent, in metres. If it
   * is undefined, the server's applies. It is capped at half of `world.movement.allowance`, or at the server's
   * threshold if that is larger.
   */
  get threshold(): number | undefined {
    return this.#session.threshold;
  }

  set threshold(metres: number | undefined) {
    if (metres !== undefined && !(metres >= MIN_THRESHOLD)) {
      throw new RangeError(`a threshold is at least ${MIN_THRESHOLD} m, not ${metres}`);
    }
    this.#session.threshold = metres;
  }

  /** Waits until the player is in the world. If the login fails, the error's `cause` is the `Disconnect`. */
  entered(): Promise<Avatar> {
    return new Promise((resolve, reject) => {
      const fail = (cause: Disconnect) => {
        const farewell = cause.farewell ? ` (${cause.farewell})` : "";
        reject(new Error(`cannot log in${farewell}: ${cause.detail}`, { cause }));
      };
      if (this.avatar) resolve(this.avatar);
      else if (this.disconnectCause) fail(this.disconnectCause);
      else {
        this.on("entered", resolve);
        this.on("disconnected", fail);
      }
    });
  }

  /**
   * Begins a frame: reads the clock, applies what the server has sent, and calls the listeners. Time then stands still
   * until the next frame. After half a second without a call, the client stops the avatar and runs frames itself.
   */
  update(): void {
    this.#session.update();
  }

  /** Listens to an event, until the function that this returns is called. */
  on<K extends keyof ClientEvents>(event: K, listener: (value: ClientEvents[K]) => void): () => void;
  /** Listens to one type of the game's messages, until the function that this returns is called. */
  on<D extends DescMessage>(schema: D, listener: (message: MessageShape<D>, delivery: Delivery) => void): () => void;
  on(what: keyof ClientEvents | DescMessage, listener: (value: never, delivery: Delivery) => void): () => void {
    const { events } = this.#session;
    if (typeof what === "string") return events.on(what, listener as (value: unknown) => void);
    return events.on("delivered", (delivery) => {
      const message = delivery.message.as(what);
      if (message) listener(message as never, delivery);
    });
  }

  /** Whether the server's game has this type of message. False until the world is known. */
  has(schema: DescMessage): boolean {
    return this.#session.registry.route(schema.typeName) !== undefined;
  }

  /**
   * Sends one of the game's messages. It is queued while the client is interrupted, and dropped after a disconnect.
   * @throws if the player has not entered, the game takes no such message, or it breaks its route's scope or size
   */
  send<D extends DescMessage>(
    schema: D,
    fields: MessageInitShape<D>,
    options: SendOptions = {},
  ): Action<MessageShape<D>> {
    const { inWorld, events } = this.#session;
    if (!inWorld) throw new Error("a message can be sent only once the player has entered the world");
    const action = inWorld.messages.send(schema, fields, options);
    events.flush();
    return action;
  }

  /**
   * Registers the predicted effect of an important message on a state of this kind, so that `avatar.state` shows it
   * before the verdict. The effect is replayed whenever the server's state changes, so it must be a pure function.
   */
  predict<M extends DescMessage, S extends DescMessage>(message: M, kind: S, effect: Effect<M, S>): void {
    this.#session.prediction.registerEffect(message, kind, effect);
  }

  /** Logs out. While the client is interrupted, the server may not hear of it. */
  close(): void {
    this.#session.end({ detail: "closed by the client" }, true);
    this.#session.events.flush();
  }
}
