package dev.plesio.protocol.terrain;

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

    @Override
    public String toString() {
        return isInstance() ? map + "/" + instance : map;
    }
}
