import { fromBinary, type DescMessage, type MessageShape } from "@bufbuild/protobuf";
import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { mergeState } from "../wire/partial-state.js";
import type { MessageRegistry } from "../wire/welcome.js";

/** An encoded message of the game's: the fields of a state that this client may see, or an item's data. Immutable. */
export class State {
  /**
   * The state of an entity that has none.
   * @internal
   */
  static readonly NONE = new State("", new Uint8Array());
  /** The full name of its message, such as "arena.v1.Fighter", or empty if there is none. */
  readonly kind: string;
  private parsed?: { schema: DescMessage; message: unknown };

  /** @internal */
  constructor(
    kind: string,
    private readonly fields: Uint8Array,
  ) {
    this.kind = kind;
  }

  /** The message, unless it is of another kind. It is parsed once and then shared, so do not change it. */
  as<D extends DescMessage>(schema: D): MessageShape<D> | undefined {
    if (schema.typeName !== this.kind) return undefined;
    if (this.parsed?.schema !== schema) this.parsed = { schema, message: this.copyAs(schema) };
    return this.parsed.message as MessageShape<D> | undefined;
  }

  /** @internal */
  copyAs<D extends DescMessage>(schema: D): MessageShape<D> | undefined {
    try {
      return schema.typeName === this.kind ? fromBinary(schema, this.fields) : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * This state after an update; the same object if nothing has changed. A partial update of another kind is stale.
   * @internal
   */
  after(received: wire.State | undefined, registry: MessageRegistry): State {
    const kind = registry.kind(received?.kind ?? 0)?.name;
    if (received?.partial && kind !== this.kind) return this;
    if (!received || kind === undefined) return State.NONE;
    const fields = received.partial ? mergeState(this.fields, received) : received.fields;
    const isSame = fields.length === this.fields.length && fields.every((byte, at) => byte === this.fields[at]);
    return isSame && kind === this.kind ? this : new State(kind, fields);
  }
}

/** A unique item. Its owner can change, but its data never does. */
export interface Item {
  readonly id: bigint;
  readonly data: State;
}

/** The inventory of a character or a group. */
export interface Holdings {
  /** Counts of stackable things, such as gold, by name. No count is zero. */
  readonly stacks: ReadonlyMap<string, bigint>;
  /** In the order of their ids. */
  readonly items: readonly Item[];
}

export const readHoldings = (received?: wire.Holdings): Holdings => ({
  stacks: new Map(received?.stacks.filter(({ count }) => count !== 0n).map(({ name, count }) => [name, count])),
  items: (received?.items ?? [])
    .map(({ id, type, data }) => ({ id, data: new State(type, data) }))
    .sort((a, b) => Number(a.id - b.id)),
});
