package dev.plesio.server.logs;

import org.slf4j.MDC;

/** The character that a log line is about. Its name is empty where that is not known. */
public record LogContext(long id, String name) {
    private static final String ID = "character";
    private static final String NAME = "character_name";

    /**
     * Runs {@code logging} with the character in SLF4J's diagnostic context (MDC), so that its lines name the
     * character.
     */
    public void in(Runnable logging) {
        MDC.put(ID, Long.toString(id));
        MDC.put(NAME, name);
        try {
            logging.run();
        } finally {
            MDC.remove(ID);
            MDC.remove(NAME);
        }
    }
}
