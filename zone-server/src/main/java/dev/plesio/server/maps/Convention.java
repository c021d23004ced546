package dev.plesio.server.maps;

import java.util.Locale;

/** A way in which a map says that a tile blocks. */
public enum Convention {
    /** A cell of a collision layer is not empty. */
    LAYER,
    /** A tile has the property {@code collides}. */
    PROPERTY,
    /** A tile has a collision shape. */
    SHAPES,
    /** A collision object covers or crosses the cell. */
    OBJECTS,
    /** A character of a Moving AI grid is not open ground. */
    MOVINGAI;

    /** The name that reports use. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
