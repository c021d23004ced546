import { equals } from "@bufbuild/protobuf";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Vec3 } from "../geometry/vec3.js";
import { readVector } from "../wire/motions.js";
import type { Catalogue } from "../wire/welcome.js";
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
  /** The group's own valuables, such as a guild's bank. */
  readonly holdings: Holdings;
}

/** This client's copy of its remote and global lists, its groups and its holdings. The game's rules decide them. */
export class Lists {
  readonly contacts = new Map<bigint, Contact>();
  channels: readonly string[] = [];
  holdings = readHoldings();
  private toldHoldings?: wire.Holdings;
  private readonly memberships = new Map<string, { told: wire.Group; group: Group }>();

  constructor(private readonly events: Events) {}

  get groups(): Group[] {
    return Array.from(this.memberships.values(), ({ group }) => group);
  }

  /** Empties the remote list and the groups. */
  clear(): void {
    for (const contact of this.contacts.values()) this.events.emit("contactRemoved", contact);
    for (const group of this.groups) this.events.emit("groupRemoved", group);
    this.contacts.clear();
    this.memberships.clear();
  }

  takePresence({ id, removed, online, position, state }: wire.Presence, catalogue: Catalogue): void {
    const known = this.contacts.get(id);
    if (!removed) {
      const contact = { id, online, position: readVector(position), state: State.NONE.after(state, catalogue) };
      this.contacts.set(id, contact);
      this.events.emit("contact", contact);
    } else if (known) {
      this.contacts.delete(id);
      this.events.emit("contactRemoved", known);
    }
  }

  takeGroup(told: wire.Group): void {
    const { kind, name, members } = told;
    const key = `${kind} ${name}`;
    const known = this.memberships.get(key);
    if (told.removed) {
      this.memberships.delete(key);
      if (known) this.events.emit("groupRemoved", known.group);
    } else if (!known || !equals(wire.GroupSchema, known.told, told)) {
      const group = { name, members, state: new State(kind, told.fields), holdings: readHoldings(told.holdings) };
      this.memberships.set(key, { told, group });
      this.events.emit("group", group);
    }
  }

  takeHoldings(told: wire.Holdings): void {
    if (this.toldHoldings && equals(wire.HoldingsSchema, this.toldHoldings, told)) return;
    this.toldHoldings = told;
    this.holdings = readHoldings(told);
    this.events.emit("holdings", this.holdings);
  }
}
