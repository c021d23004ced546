package dev.plesio.client;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a connection ended. */
public final class Disconnect {
    private final @Nullable Farewell farewell;
    private final String detail;
    private final long retryAfterMs;

    Disconnect(String detail) {
        this(null, detail, 0);
    }

    Disconnect(Goodbye goodbye) {
        this(goodbye.getReason(), goodbye.getDetail(), Integer.toUnsignedLong(goodbye.getRetryAfterMs()));
    }

    private Disconnect(@Nullable Farewell farewell, String detail, long retryAfterMs) {
        this.farewell = farewell;
        this.detail = detail;
        this.retryAfterMs = retryAfterMs;
    }

    /** The server's reason. Empty if the link broke, or this end closed it. */
    public Optional<Farewell> farewell() {
        return Optional.ofNullable(farewell);
    }

    /** The cause in words, for people and logs. */
    public String detail() {
        return detail;
    }

    /** How long the server has asked to be left alone, if it has. */
    public Optional<Duration> retryAfter() {
        return retryAfterMs == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(retryAfterMs));
    }

    /** The same cause, as the end of a longer story. */
    Disconnect after(String story) {
        return new Disconnect(farewell, story + ": " + detail, retryAfterMs);
    }

    /** Whether the login outlives a connection that ends so. */
    boolean isResumable() {
        return farewell == null
                || farewell == Farewell.FAREWELL_TIMED_OUT
                || farewell == Farewell.FAREWELL_UNAVAILABLE
                || farewell == Farewell.FAREWELL_SHUTTING_DOWN
                || farewell == Farewell.FAREWELL_FULL;
    }

    @Override
    public String toString() {
        return farewell == null ? detail : farewell + ": " + detail;
    }
}
