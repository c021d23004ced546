package dev.plesio.server.settings;

/** A setting that cannot be used. The message names the key and the cause, for users. */
public final class SettingsException extends Exception {
    private static final long serialVersionUID = 1;

    public SettingsException(String message) {
        super(message);
    }

    public SettingsException(String message, Throwable cause) {
        super(message, cause);
    }
}
