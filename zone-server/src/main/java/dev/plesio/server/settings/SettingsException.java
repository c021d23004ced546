package dev.plesio.server.settings;

/**
 * A setting that cannot be used. The message names the key and the cause, for users. It is unchecked, because it has to
 * pass through the game's own code and the HOCON parser.
 */
public final class SettingsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SettingsException(String message) {
        super(message);
    }

    public SettingsException(String message, Throwable cause) {
        super(message, cause);
    }
}
