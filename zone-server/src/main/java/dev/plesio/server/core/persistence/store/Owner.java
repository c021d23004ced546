package dev.plesio.server.core.persistence.store;

/**
 * Whose save or valuables something is. A zone holds no valuables.
 *
 * @param name a character's id in decimal; a group's kind, a slash and its name; or a zone's key
 */
public record Owner(Type type, String name) {
    /** What can own. */
    public enum Type {
        CHARACTER,
        GROUP,
        ZONE
    }

    public static Owner character(long id) {
        return new Owner(Type.CHARACTER, Long.toString(id));
    }
}
