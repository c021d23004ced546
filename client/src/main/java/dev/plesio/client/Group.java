package dev.plesio.client;

import java.util.List;

/**
 * A group that the player is a member of, such as a party, as last heard of.
 *
 * @param name tells the groups of one kind apart
 * @param members the ids of its players
 */
public record Group(String name, List<Long> members, State state) {
    public Group {
        members = List.copyOf(members);
    }

    /** The full name of its state's message. */
    public String kind() {
        return state.kind();
    }
}
