package dev.plesio.server.world;

/** What a connection is told by its player. */
public sealed interface ToConnection {
    /** The whole state of the session's avatar, so any later one makes up for a lost one. */
    record Status(Avatar avatar, LocalList zones) implements ToConnection {}

    /** The session is over. Also the answer to a logout. */
    record Dismissed(boolean replaced) implements ToConnection {}
}
