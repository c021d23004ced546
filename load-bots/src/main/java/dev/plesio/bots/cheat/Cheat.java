package dev.plesio.bots.cheat;

/** The ways in which a bot can cheat. */
public enum Cheat {
    /** Runs at full speed and adds a jump to every move, each small enough to pass by itself. */
    SPEED,
    /** Jumps far away. */
    TELEPORT,
    /** Makes a short jump through a wall, or over the edge of the world. In a 3D level, also through the floor. */
    WALL,
    /** Timestamps its moves ever further in the future, and covers the distance that those times would allow. */
    CLOCK,
    /** Stands, and then claims to have started running seconds ago, which would let it teleport or strike from afar. */
    BACKDATE,
    /** In a 3D level, hovers, or jumps again in the air. */
    FLY
}
