package dev.plesio.server.core.rules.definition;

/** Thrown at start-up when a game's definition is invalid. The message names the cause. */
public final class DefinitionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DefinitionException(String message) {
        super(message);
    }

    static void require(boolean condition, String fault) {
        if (!condition) {
            throw new DefinitionException(fault);
        }
    }
}
