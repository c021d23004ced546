package dev.plesio.client.internal.net;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import org.jspecify.annotations.Nullable;

/**
 * Why a connection ended. A game sees this as a {@link dev.plesio.client.Disconnect}.
 *
 * @param farewell the server's reason, or null if the link broke or the client closed it
 * @param retryAfterMs how long the server asked the client to wait, or zero
 */
public record DisconnectCause(@Nullable Farewell farewell, String detail, long retryAfterMs) {

    /** A cause that the client found itself. */
    public static DisconnectCause local(String detail) {
        return new DisconnectCause(null, detail, 0);
    }

    static DisconnectCause of(Goodbye goodbye) {
        return new DisconnectCause(
                goodbye.getReason(), goodbye.getDetail(), Integer.toUnsignedLong(goodbye.getRetryAfterMs()));
    }

    DisconnectCause withPrefix(String prefix) {
        return new DisconnectCause(farewell, prefix + ": " + detail, retryAfterMs);
    }

    /** Whether the login is still valid, so that another connection may resume it. */
    boolean isResumable() {
        return farewell == null
                || farewell == Farewell.FAREWELL_TIMED_OUT
                || farewell == Farewell.FAREWELL_UNAVAILABLE
                || farewell == Farewell.FAREWELL_SHUTTING_DOWN
                || farewell == Farewell.FAREWELL_FULL;
    }
}
