package dev.plesio.server.core.entity;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.v1.Wire;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the world is to know of a player's connection. It changes seldom, and travels lazily.
 *
 * @param version rises with each change
 * @param peer how other clients reach this one, if they may
 * @param tamperings how many challenges the client has failed
 * @param silentSinceMs when the client last answered a ping, if it has fallen silent while moving; or else zero
 */
public record ConnectionInfo(long version, @Nullable Peer peer, int tamperings, long silentSinceMs) {
    public static final ConnectionInfo PLAIN = new ConnectionInfo(0, null, 0, 0);

    public boolean isSilent() {
        return silentSinceMs != 0;
    }

    /**
     * A client that takes packets from others.
     *
     * @param secret what its pair keys are made from. No client is told it.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Peer(byte[] address, int port, long timeModifiedMs, byte[] secret) {
        /** A secret belongs to one connection, and so to one address. */
        public static boolean areSame(@Nullable Peer one, @Nullable Peer other) {
            return one == null
                    ? other == null
                    : other != null
                            && one.timeModifiedMs == other.timeModifiedMs
                            && Arrays.equals(one.secret, other.secret);
        }

        /** What another client is told of this one. */
        public Wire.Peer.Builder introduceTo(Peer other) {
            return Wire.Peer.newBuilder()
                    .setAddress(ByteString.copyFrom(address))
                    .setPort(port)
                    .setTimeModifiedMs(timeModifiedMs)
                    .setKey(ByteString.copyFrom(Hmacs.pairKey(secret, other.secret)));
        }
    }
}
