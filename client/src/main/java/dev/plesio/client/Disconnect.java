package dev.plesio.client;

import dev.plesio.client.internal.net.DisconnectCause;
import dev.plesio.protocol.v1.Wire.Farewell;
import java.time.Duration;
import java.util.Optional;

/**
 * Why a connection ended. Besides the server's goodbye, a broken link and {@link Client#close}, the library ends a
 * connection after 30 s of silence, a packet that it cannot read, 65 MiB of packets waiting for {@link Client#update},
 * or 4,096 unacknowledged commands.
 */
public final class Disconnect {
    private final DisconnectCause cause;

    Disconnect(DisconnectCause cause) {
        this.cause = cause;
    }

    /** The server's reason. Empty if the link broke, or the client closed it. */
    public Optional<Farewell> farewell() {
        return Optional.ofNullable(cause.farewell());
    }

    /** The cause in words, for people and logs. */
    public String detail() {
        return cause.detail();
    }

    /** How long the server asked the client to wait before it connects again, if it did. */
    public Optional<Duration> retryAfter() {
        return cause.retryAfterMs() == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(cause.retryAfterMs()));
    }

    @Override
    public String toString() {
        return cause.farewell() == null ? cause.detail() : cause.farewell() + ": " + cause.detail();
    }
}
