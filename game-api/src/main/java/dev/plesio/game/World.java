package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** The shared world on a map, or one instance of that map. */
public interface World {
    /** The name of the map on which players start. */
    String MAIN = "main";

    String map();

    /** The instance's name, or empty for the shared world. */
    String instanceName();

    default boolean isInstance() {
        return !instanceName().isEmpty();
    }

    /**
     * A private copy of this map. It is created when a player enters it, and all its zones stay awake together. It is
     * destroyed, with everything in it, 30 to 40 s after the last player leaves.
     *
     * @param name 1 to 64 characters
     * @throws IllegalArgumentException if the map covers more than 64 zones
     */
    World instance(String name);

    /**
     * Whether the map has walkable ground at a position, ignoring doors. Use it to check a saved position, since the
     * map may have changed.
     */
    boolean isOpen(Vec3 position);

    /** All places on the map with this name or class, in any letter case. */
    List<Place> places(String nameOrClass);

    /**
     * The first place with this name or class.
     *
     * @throws IllegalArgumentException if there is none
     */
    default Place place(String nameOrClass) {
        return places(nameOrClass).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the map " + map() + " has no place " + nameOrClass));
    }
}
