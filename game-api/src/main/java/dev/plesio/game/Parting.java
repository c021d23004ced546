package dev.plesio.game;

/** How a player's connection has ended. A client can make either happen whenever it likes. */
public enum Parting {
    /** The client has logged out or was thrown out, or its account has logged in as another character. */
    LOGOUT,
    /** The link has broken, or its node has stopped. The client may resume. */
    LOST
}
