package dev.plesio.server.core.persistence.store;

/**
 * The owner of a save or an inventory. A zone has no inventory.
 *
 * @param name a character's id in decimal; a group's kind, a slash and its name; or a zone's key
 */
public record Owner(Type type, String name) {

    public enum Type {
        CHARACTER,
        GROUP,
        ZONE
    }

    public static Owner character(long id) {
        return new Owner(Type.CHARACTER, Long.toString(id));
    }
}
