package dev.plesio.game;

/**
 * A game's rules. Its jar names the class in {@code META-INF/services/dev.plesio.game.Game}, and that class has a
 * public constructor without parameters.
 */
@FunctionalInterface
public interface Game {
    /** Called once on each node, before it starts. */
    void define(Rules rules);
}
