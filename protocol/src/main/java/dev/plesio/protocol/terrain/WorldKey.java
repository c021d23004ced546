package dev.plesio.protocol.terrain;

import org.jspecify.annotations.Nullable;

/**
 * Identifies a world: a map, and an instance of it.
 *
 * @param instance empty for the one world on this map that all players share
 */
public record WorldKey(String map, String instance) {
    public static final WorldKey MAIN = new WorldKey("main", "");

    public boolean isInstance() {
        return !instance.isEmpty();
    }

    /** Reads what {@link #toString} wrote. A map's name has no slash. */
    public static WorldKey parse(String text) {
        int slash = text.indexOf('/');
        return slash < 0 ? new WorldKey(text, "") : new WorldKey(text.substring(0, slash), text.substring(slash + 1));
    }

    // Written out because every actor message compares keys, and a record's own methods are slow until the JIT has
    // fully compiled them.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WorldKey key && map.equals(key.map) && instance.equals(key.instance);
    }

    @Override
    public int hashCode() {
        return 31 * map.hashCode() + instance.hashCode();
    }

    @Override
    public String toString() {
        return isInstance() ? map + "/" + instance : map;
    }
}
