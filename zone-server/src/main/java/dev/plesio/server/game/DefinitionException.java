package dev.plesio.server.game;

/** A game is defined wrongly. The message names the cause. */
public final class DefinitionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DefinitionException(String message) {
        super(message);
    }
}
