import type { Avatar } from "./avatar/avatar.js";
import type { Motion } from "./motion/motion.js";
import type { Disconnect } from "./net/disconnect.js";
import type { Action } from "./session/action.js";
import type { Contact, Group, OpenedHoldings } from "./session/lists.js";
import type { Delivery } from "./session/messages.js";
import type { Replica } from "./session/replicas.js";
import type { Holdings, State } from "./session/state.js";
import type { Refusal } from "./wire/enums.js";
import type { World } from "./wire/welcome.js";

/**
 * What a resume has restored. "whole": everything. "noticesLost": everything but some verdicts and messages.
 * "newStart": nothing, so the avatar has entered again from its save.
 */
export type Resumption = "whole" | "noticesLost" | "newStart";

/** What a game can listen to, and what each listener is given. */
export interface ClientEvents {
  /** No address has let the client in, and it will try them again after a pause. */
  loginDelayed: Disconnect;
  /** The player is in the world. This comes once. */
  entered: Avatar;
  appeared: Replica;
  /** An entity in view has a new motion. */
  moved: Replica;
  /** An entity in view has a new public state. */
  stateChanged: Replica;
  /** An entity in view has taken a seat, or left one. */
  seatChanged: Replica;
  /** The avatar has taken a seat, left one, or gained or lost control of its carrier. */
  ownSeatChanged: Avatar;
  /** An entity has left the view, or the connection has ended. */
  vanished: Replica;
  /** The client has sent a motion of the avatar's. */
  sent: Motion;
  /** The server has refused a move, and the avatar is back at its last verified position. */
  corrected: Refusal;
  /** The rules have teleported or pushed the avatar, or a resume has found it elsewhere. */
  displaced: Motion;
  worldChanged: World;
  /** The rules have changed the avatar's maximum speed, or blocked or opened tiles. */
  footingChanged: Avatar;
  /** The server has answered a `walkTo`, and the avatar follows this motion. */
  led: Motion;
  walkRefused: Refusal;
  /**
   * One of the player's own actions should start to play: when it is sent if it is predicted, or else on its verdict.
   */
  actionBegun: Action;
  /** An important message has its verdict or will get none, or a minor one was refused or replied to. */
  verdict: Action;
  /** Any of the game's messages, whether or not its type has a listener. */
  delivered: Delivery;
  /** A player was added to the remote list, or its entry has changed. */
  contact: Contact;
  contactRemoved: Contact;
  /** The player has joined a group, or one of its groups has changed. */
  group: Group;
  groupRemoved: Group;
  /** A world-wide state, such as the weather: after entering, and on each change. */
  worldState: State;
  /** The character's inventory: after entering, and on each change. */
  holdings: Holdings;
  /** The game has opened an NPC's inventory for the player, or that has changed. Undefined when it has closed. */
  opened: OpenedHoldings | undefined;
  /** Plain text from the server's operator to everyone. */
  announcement: string;
  /** The connection is lost. `resumed` or `disconnected` follows. */
  interrupted: Disconnect;
  /** The session continues on another connection. No `interrupted` precedes this if the old one worked until then. */
  resumed: Resumption;
  /** The session has ended for good, or the login has failed. This is the last event. */
  disconnected: Disconnect;
}

/** Queues events until the client's state is consistent, so that a listener may call anything, even `close`. */
export class Events {
  private readonly listeners = new Map<keyof ClientEvents, readonly ((value: never) => void)[]>();
  private readonly waiting: (() => void)[] = [];
  private flushing = false;

  on<K extends keyof ClientEvents>(name: K, listener: (value: ClientEvents[K]) => void): () => void {
    this.listeners.set(name, [...(this.listeners.get(name) ?? []), listener]);
    return () => this.listeners.set(name, this.listeners.get(name)?.filter((other) => other !== listener) ?? []);
  }

  emit<K extends keyof ClientEvents>(name: K, value: ClientEvents[K]): void {
    this.waiting.push(() => {
      for (const listener of this.listeners.get(name) ?? []) {
        try {
          listener(value as never);
        } catch (error) {
          // As with the platform's own events, the error is reported as uncaught and the other listeners still run.
          queueMicrotask(() => {
            throw error;
          });
        }
      }
    });
  }

  flush(): void {
    if (this.flushing) return;
    this.flushing = true;
    // The loop also delivers the events that listeners cause.
    for (const deliver of this.waiting) deliver();
    this.waiting.length = 0;
    this.flushing = false;
  }
}
