package dev.plesio.server.core.entity;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.v1.Wire;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The facts about a player's connection that its zone needs. They change rarely, and are sent without urgency.
 *
 * @param version increases with each change
 * @param peer how other clients reach this one directly, or null if they may not
 * @param tamperings how many cache challenges the client has failed
 * @param silentSinceMs when the client last answered a ping, if it went silent while moving; otherwise zero
 */
public record ConnectionInfo(long version, @Nullable Peer peer, int tamperings, long silentSinceMs) {
    public static final ConnectionInfo PLAIN = new ConnectionInfo(0, null, 0, 0);

    public boolean isSilent() {
        return silentSinceMs != 0;
    }

    /**
     * A client that accepts peer-to-peer packets.
     *
     * @param secret the server derives a key for each pair of peers from it, and never sends it to a client
     */
    @SuppressWarnings("ArrayRecordComponent") // The arrays are never modified.
    public record Peer(byte[] address, int port, long timeModifiedMs, byte[] secret) {
        /** Need not compare addresses, because each connection has its own secret. */
        public static boolean areSame(@Nullable Peer one, @Nullable Peer other) {
            return one == null
                    ? other == null
                    : other != null
                            && one.timeModifiedMs == other.timeModifiedMs
                            && Arrays.equals(one.secret, other.secret);
        }

        /** Returns the address and pair key with which {@code other} can reach this client. */
        public Wire.Peer.Builder introduceTo(Peer other) {
            return Wire.Peer.newBuilder()
                    .setAddress(ByteString.copyFrom(address))
                    .setPort(port)
                    .setTimeModifiedMs(timeModifiedMs)
                    .setKey(ByteString.copyFrom(Hmacs.pairKey(secret, other.secret)));
        }
    }
}
