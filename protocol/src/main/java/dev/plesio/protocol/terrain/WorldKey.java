package dev.plesio.protocol.terrain;

import org.jspecify.annotations.Nullable;

/**
 * Names a world.
 *
 * @param instance empty for the one on this map that all players share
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

    // Each message between actors compares these, and a record's own methods are slow until they are fully compiled.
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
