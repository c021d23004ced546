package dev.plesio.client;

import dev.plesio.protocol.message.Holdings;
import java.util.List;

/**
 * A group that the player is a member of, such as a party, as last heard of.
 *
 * @param name tells the groups of one kind apart
 * @param members the ids of its players
 * @param holdings the group's own valuables, such as a guild's bank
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
