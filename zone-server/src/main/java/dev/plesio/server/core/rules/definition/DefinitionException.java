package dev.plesio.server.core.rules.definition;

/** A game is defined wrongly. The message names the cause. */
public final class DefinitionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DefinitionException(String message) {
        super(message);
    }
}
