import { equals } from "@bufbuild/protobuf";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Vec3 } from "../geometry/vec3.js";
import { readVector } from "../wire/motions.js";
import type { MessageRegistry } from "../wire/welcome.js";
import { readHoldings, State, type Holdings } from "./state.js";

/** A player on the remote list, as of about a second ago. */
export interface Contact {
  readonly id: bigint;
  readonly online: boolean;
  /** Means nothing while the player is offline. */
  readonly position: Vec3;
  readonly state: State;
}

/** A group that the player is a member of, such as a party. */
export interface Group {
  /** Tells apart the groups whose states are of one kind. */
  readonly name: string;
  readonly members: readonly bigint[];
  readonly state: State;
  /** The group's inventory, such as a guild's bank. */
  readonly holdings: Holdings;
}

/** The inventory of an NPC, such as a chest, that the game has opened for this player. */
export interface OpenedHoldings {
  /** The NPC's id. */
  readonly entity: bigint;
  readonly holdings: Holdings;
}

/** The client's copy of its remote and global broadcast lists, its groups, its inventory and the world-wide states. */
export class Lists {
  readonly contacts = new Map<bigint, Contact>();
  channels: readonly string[] = [];
  holdings = readHoldings();
  readonly worldStates = new Map<string, { received: wire.WorldState; state: State }>();
  opened: OpenedHoldings | undefined;
  private lastOpened: wire.Opened | undefined;
  private lastHoldings?: wire.Holdings;
  private readonly memberships = new Map<string, { received: wire.Group; group: Group }>();

  constructor(private readonly events: Events) {}

  get groups(): Group[] {
    return Array.from(this.memberships.values(), ({ group }) => group);
  }

  /** Empties the remote list, the groups and what is open. */
  clear(): void {
    for (const contact of this.contacts.values()) this.events.emit("contactRemoved", contact);
    for (const group of this.groups) this.events.emit("groupRemoved", group);
    this.contacts.clear();
    this.memberships.clear();
    this.applyOpened(undefined);
  }

  applyPresence({ id, removed, online, position, state }: wire.Presence, registry: MessageRegistry): void {
    const known = this.contacts.get(id);
    if (!removed) {
      const contact = { id, online, position: readVector(position), state: State.NONE.after(state, registry) };
      this.contacts.set(id, contact);
      this.events.emit("contact", contact);
    } else if (known) {
      this.contacts.delete(id);
      this.events.emit("contactRemoved", known);
    }
  }

  applyGroup(received: wire.Group): void {
    const { kind, name, members } = received;
    const key = `${kind} ${name}`;
    const known = this.memberships.get(key);
    if (received.removed) {
      this.memberships.delete(key);
      if (known) this.events.emit("groupRemoved", known.group);
    } else if (!known || !equals(wire.GroupSchema, known.received, received)) {
      const group = {
        name,
        members,
        state: new State(kind, received.fields),
        holdings: readHoldings(received.holdings),
      };
      this.memberships.set(key, { received, group });
      this.events.emit("group", group);
    }
  }

  applyWorldState(received: wire.WorldState): void {
    const known = this.worldStates.get(received.kind);
    if (known && equals(wire.WorldStateSchema, known.received, received)) return;
    const state = new State(received.kind, received.fields);
    this.worldStates.set(received.kind, { received, state });
    this.events.emit("worldState", state);
  }

  applyOpened(received: wire.Opened | undefined): void {
    const open = received?.entity ? received : undefined;
    if (open && this.lastOpened ? equals(wire.OpenedSchema, open, this.lastOpened) : open === this.lastOpened) return;
    this.lastOpened = open;
    this.opened = open && { entity: open.entity, holdings: readHoldings(open.holdings) };
    this.events.emit("opened", this.opened);
  }

  applyHoldings(received: wire.Holdings): void {
    if (this.lastHoldings && equals(wire.HoldingsSchema, this.lastHoldings, received)) return;
    this.lastHoldings = received;
    this.holdings = readHoldings(received);
    this.events.emit("holdings", this.holdings);
  }
}
