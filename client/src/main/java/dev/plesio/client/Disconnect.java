package dev.plesio.client;

import dev.plesio.protocol.v1.Wire.Farewell;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a connection ended. */
public final class Disconnect {
    private final @Nullable Farewell farewell;
    private final String detail;

    Disconnect(@Nullable Farewell farewell, String detail) {
        this.farewell = farewell;
        this.detail = detail;
    }

    /** The server's reason. Empty if the link broke, or this end closed it. */
    public Optional<Farewell> farewell() {
        return Optional.ofNullable(farewell);
    }

    /** The cause in words, for people and logs. */
    public String detail() {
        return detail;
    }

    /** Whether the login outlives a connection that ends so. */
    boolean isResumable() {
        return farewell == null
                || farewell == Farewell.FAREWELL_TIMED_OUT
                || farewell == Farewell.FAREWELL_UNAVAILABLE
                || farewell == Farewell.FAREWELL_SHUTTING_DOWN;
    }

    @Override
    public String toString() {
        return farewell == null ? detail : farewell + ": " + detail;
    }
}
