package dev.plesio.bots.cheat;

/** The ways in which a bot can cheat. */
public enum Cheat {
    /** Runs at full speed and adds a hop to every move, each small enough to pass alone. */
    SPEED,
    /** Jumps far away. */
    TELEPORT,
    /** Takes a short hop through a wall, or out through the edge of the world. */
    WALL,
    /** Stamps its moves ever further ahead, and covers the distance that those stamps would allow. */
    CLOCK,
    /** Stands, and then claims to have set off seconds ago, which would let it blink or strike from afar. */
    BACKDATE
}
