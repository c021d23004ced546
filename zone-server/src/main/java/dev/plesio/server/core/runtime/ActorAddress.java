package dev.plesio.server.core.runtime;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.persistence.store.Owner;

/** One of the sharded actors, as the sender or the recipient of a message. */
public sealed interface ActorAddress {
    /** The actor of the character or the group that has an inventory. */
    static ActorAddress of(Owner holder) {
        return holder.isCharacter() ? new OfPlayer(holder.id()) : OfGroup.parse(holder.name());
    }

    record OfZone(ZoneKey zone) implements ActorAddress {}

    record OfPlayer(long id) implements ActorAddress {}

    /** The kind is the full name of the group's state, which holds no slash. */
    record OfGroup(String kind, String name) implements ActorAddress {
        /** Reads what {@link #toString} wrote. */
        public static OfGroup parse(String text) {
            int slash = text.indexOf('/');
            return new OfGroup(text.substring(0, slash), text.substring(slash + 1));
        }

        @Override
        public String toString() {
            return kind + "/" + name;
        }

        public Owner owner() {
            return Owner.group(toString());
        }
    }

    record OfChannel(String name) implements ActorAddress {}
}
