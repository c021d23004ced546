package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Holdings;
import java.util.List;

/** A group, as the server had it when the test asked. One that has not begun has empty state and no members. */
public final class TestGroup<S extends Message> {
    private final S state;
    private final List<Long> members;

    private final Holdings holdings;

    TestGroup(S state, List<Long> members, Holdings holdings) {
        this.holdings = holdings;
        this.state = state;
        this.members = members;
    }

    /** The whole state, with the fields that no client sees. */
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
