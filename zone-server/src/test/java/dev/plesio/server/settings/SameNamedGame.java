package dev.plesio.server.settings;

import dev.plesio.game.Game;
import dev.plesio.game.Rules;

/** A game among the server's own classes, as the example game is. It defines nothing. */
public final class SameNamedGame implements Game {
    @Override
    public void define(Rules rules) {}
}
