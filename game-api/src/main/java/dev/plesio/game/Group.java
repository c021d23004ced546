package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.List;

/**
 * State and rules with no position, such as a party. A group begins with empty state at its first message, and ends
 * once it has no state, members or timers. Use it only during its rule.
 */
public interface Group extends Context, Stateful {
    /** Names a group, whether or not it has begun. */
    record Key(Class<? extends Message> kind, String name) {
        public static final int MAX_NAME_CHARACTERS = 64;

        public Key {
            if (name.isEmpty() || name.length() > MAX_NAME_CHARACTERS) {
                throw new IllegalArgumentException("a group's name has 1 to " + MAX_NAME_CHARACTERS + " characters");
            }
        }
    }

    static Key named(Class<? extends Message> kind, String name) {
        return new Key(kind, name);
    }

    String name();

    /** The players whose clients are shown the members, and the fields that are seen by {@code OWNER} or {@code ALL}. */
    List<Long> members();

    /** Adds a member, who stays one while offline. A group has at most 1,024. */
    void add(long player);

    void remove(long player);
}
