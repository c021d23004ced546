package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** A map, and a name that tells its instances apart. */
public interface World {
    /** The map that players start on. */
    String MAIN = "main";

    String map();

    /** Empty for the world that all players share. */
    String instanceName();

    default boolean isInstance() {
        return !instanceName().isEmpty();
    }

    /**
     * A copy of this map. It begins when a player enters it, and vanishes with all that is in it once none has been
     * there for half a minute.
     *
     * @param name 1 to 64 characters
     * @throws IllegalArgumentException if the map covers more than 64 zones
     */
    World instance(String name);

    /** Whether the map has open ground there, whatever its doors are doing. A saved position may be older than the map. */
    boolean isOpen(Vec3 position);

    /** All of the map's places with this name or class, in any letter case. */
    List<Place> places(String nameOrClass);

    /**
     * The first of those.
     *
     * @throws IllegalArgumentException if there is none
     */
    default Place place(String nameOrClass) {
        return places(nameOrClass).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the map " + map() + " has no place " + nameOrClass));
    }
}
