package dev.plesio.server.core.persistence.store;

import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;

/**
 * The owner of a save or an inventory. A zone has no inventory.
 *
 * @param key as in the store's tables, such as {@code character:17} or {@code group:guild/Owls}
 */
public record Owner(String key) {
    private static final String CHARACTER = "character:";
    private static final String GROUP = "group:";
    private static final String ROW = "row:";
    private static final String AREA = "area:";
    private static final String NPC = "npc:";

    public static Owner character(long id) {
        return new Owner(CHARACTER + id);
    }

    /** The name is the group's kind, a slash and its own name. */
    public static Owner group(String name) {
        return new Owner(GROUP + name);
    }

    /** A zone. Its save holds no data, and only fences the writes of what lasts in the world. */
    public static Owner area(ZoneKey zone) {
        return new Owner(AREA + zone);
    }

    public boolean isArea() {
        return key.startsWith(AREA);
    }

    /** An instance's name may have characters that no database stores. The id tells such NPCs apart without them. */
    public static Owner npc(WorldKey world, long id) {
        String name = world.isInstance() ? world.toString().replaceAll("[\\x00\\p{Cs}]", "?") : world.toString();
        return new Owner(NPC + name + "/" + id);
    }

    public boolean isNpc() {
        return key.startsWith(NPC);
    }

    /** An NPC's world. */
    public WorldKey world() {
        return WorldKey.parse(key.substring(NPC.length(), key.lastIndexOf('/')));
    }

    public boolean isCharacter() {
        return key.startsWith(CHARACTER);
    }

    /** A record, which has an inventory and no actor. The table is a {@link TableKey#id}. */
    public static Owner row(String table, String key) {
        return new Owner(ROW + table + "#" + key);
    }

    public boolean isRow() {
        return key.startsWith(ROW);
    }

    /** A record's table. */
    public String table() {
        return key.substring(ROW.length(), key.indexOf('#'));
    }

    /** A record's key within its table. */
    public String rowKey() {
        return key.substring(key.indexOf('#') + 1);
    }

    public boolean isGroup() {
        return key.startsWith(GROUP);
    }

    public String name() {
        return key.substring(key.indexOf(':') + 1);
    }

    /** The id of a character or an NPC. */
    public long id() {
        return Long.parseLong(key, isNpc() ? key.lastIndexOf('/') + 1 : CHARACTER.length(), key.length(), 10);
    }
}
