package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Holdings;
import java.util.List;

/**
 * State and rules with no position, such as a party. A group begins with empty state at its first message, and ends
 * once it has no state, members or timers. One of a {@linkplain Rules#lasting lasting} kind is saved. Use it only during its rule.
 */
public non-sealed interface Group extends Context, Stateful, Holder {
    /** Names a group, whether or not it has begun. */
    record Key(Class<? extends Message> kind, String name) implements Holder {
        public static final int MAX_NAME_CHARACTERS = 64;

        public Key {
            Texts.checked("a group's name", name, MAX_NAME_CHARACTERS);
        }
    }

    static Key named(Class<? extends Message> kind, String name) {
        return new Key(kind, name);
    }

    String name();

    Key key();

    /** Its valuables, which its members are shown. A transaction of another may have changed them a moment ago. */
    Holdings holdings();

    /** The players whose clients are shown the members, and the fields that are seen by {@code OWNER} or {@code ALL}. */
    List<Long> members();

    /** Adds a member, who stays one while offline. A group has at most 1,024. */
    void add(long player);

    void remove(long player);
}
