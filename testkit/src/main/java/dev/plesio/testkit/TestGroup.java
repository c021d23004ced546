package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Holdings;
import java.util.List;

/**
 * A snapshot of a group, taken when the test asked for it. A group that does not exist yet has an empty state and no
 * members.
 */
public final class TestGroup<S extends Message> {
    private final S state;
    private final List<Long> members;

    private final Holdings holdings;

    TestGroup(S state, List<Long> members, Holdings holdings) {
        this.holdings = holdings;
        this.state = state;
        this.members = members;
    }

    /** Its whole state, including the fields that no client sees. */
    public S state() {
        return state;
    }

    public List<Long> members() {
        return members;
    }

    public Holdings holdings() {
        return holdings;
    }
}
