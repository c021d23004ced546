import type { Avatar } from "./avatar/avatar.js";
import type { Motion } from "./motion/motion.js";
import type { Disconnect } from "./net/disconnect.js";
import type { Action } from "./play/action.js";
import type { Contact, Group } from "./play/lists.js";
import type { Delivery } from "./play/messages.js";
import type { Replica } from "./play/replicas.js";
import type { Holdings } from "./play/state.js";
import type { Refusal } from "./wire/names.js";
import type { World } from "./wire/welcome.js";

/**
 * How much of a login was left when the client came back to it: all; all but some verdicts and messages; or nothing,
 * so that the avatar has entered again from its save.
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
  /** An entity has left the view, or the connection has ended. */
  vanished: Replica;
  /** The avatar has sent a motion. */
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
  /** It is time to show an own message: as it is sent if it is predicted, or else on its verdict. */
  actionBegun: Action;
  /** An important message has its verdict or will get none, or a minor one was refused or replied to. */
  verdict: Action;
  /** Any of the game's messages, whether or not its type has a listener. */
  delivered: Delivery;
  /** A player has come onto the remote list, or there is news of one. */
  contact: Contact;
  contactRemoved: Contact;
  /** The player is in a group, or that has changed. */
  group: Group;
  groupRemoved: Group;
  /** What the character holds: after entering, and on each change. */
  holdings: Holdings;
  /** Plain text from the server's operator to everyone. */
  announcement: string;
  /** The connection is lost. `resumed` or `disconnected` follows. */
  interrupted: Disconnect;
  /** Play goes on over another connection. No `interrupted` comes first if the last one served until then. */
  resumed: Resumption;
  /** The connection has ended for good, or never came about. This is the last event. */
  disconnected: Disconnect;
}

/** Holds events back until the client is in order again, so a listener may call anything, even `close`. */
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
    // The loop also takes what listeners add.
    for (const deliver of this.waiting) deliver();
    this.waiting.length = 0;
    this.flushing = false;
  }
}
