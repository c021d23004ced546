package dev.plesio.bots.plan;

/** How honest bots move when they follow no trace. */
public enum Behaviour {
    /** A new heading every few seconds, all over the world. */
    WANDER,
    /** The shortest way round the walls to one goal after another. */
    ROUTE,
    /** All within sight of each other. */
    CROWD,
    /** To and fro across zone borders, and round the corners where four zones meet. */
    BORDER
}
