package dev.plesio.client;

import dev.plesio.protocol.message.Holdings;
import java.util.List;

/**
 * A group that the player is a member of, such as a party, as the server last described it.
 *
 * @param name unique among the groups of one kind
 * @param members the ids of its players
 * @param holdings the group's own inventory, such as a guild's bank
 */
public record Group(String name, List<Long> members, State state, Holdings holdings) {
    public Group {
        members = List.copyOf(members);
    }

    /** The full name of its state's message. */
    public String kind() {
        return state.kind();
    }
}
