package dev.plesio.bots.lab;

/** A trace or a choice that the lab cannot run. The message is written for users. */
public final class LabException extends RuntimeException {
    private static final long serialVersionUID = 1;

    LabException(String message) {
        super(message);
    }
}
