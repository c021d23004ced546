package dev.plesio.bots;

/** How honest bots move when they follow no trace. */
public enum Behaviour {
    /** A new heading every few seconds, all over the world. */
    WANDER,
    /** The shortest path round the walls to one goal after another. */
    ROUTE,
    /** All within sight of each other. */
    CROWD,
    /** Back and forth across zone borders, and round the corners where four zones meet. */
    BORDER
}
