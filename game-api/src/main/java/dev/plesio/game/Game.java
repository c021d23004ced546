package dev.plesio.game;

/**
 * The entry point of a game. The game's jar must name exactly one implementation in
 * {@code META-INF/services/dev.plesio.game.Game}, with a public constructor that has no parameters. The game's name is
 * that class's name in lower case.
 *
 * <p>Bundle the game's libraries in its jar. Classes in the jar take precedence over the server's, except for Plesio's
 * API and client, protobuf, SLF4J, {@code java} and {@code javax}. The game runs with the server's permissions.
 */
@FunctionalInterface
public interface Game {
    /**
     * Declares the game. Each node calls this once, before it starts. Tools such as {@code plesio bots} call it too, so
     * open connections in {@link Manifest#onNodeStart} instead.
     */
    void define(Rules rules);
}
