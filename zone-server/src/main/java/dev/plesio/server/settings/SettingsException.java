package dev.plesio.server.settings;

/** A setting that cannot be used. The message names the key and the cause, for users. */
public final class SettingsException extends Exception {
    private static final long serialVersionUID = 1;

    SettingsException(String message) {
        super(message);
    }

    SettingsException(String message, Throwable cause) {
        super(message, cause);
    }
}
