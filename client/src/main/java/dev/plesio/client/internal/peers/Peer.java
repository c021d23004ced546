package dev.plesio.client.internal.peers;

import dev.plesio.client.Datagrams;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.message.RouteRateLimiter;
import dev.plesio.protocol.v1.Wire;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.TreeSet;

/**
 * Another client that this one exchanges UDP packets with. Each packet carries an HMAC under a key that the server gave
 * to both, and a sequence number against replays.
 */
final class Peer {
    /** The replay window: packets may be reordered by up to this many. */
    private static final int WINDOW = 1_024;

    final long id;
    final RouteRateLimiter rateLimiter = new RouteRateLimiter();

    private final byte[] key;
    private final TreeSet<Long> seen = new TreeSet<>();
    private Wire.Peer info;

    Peer(long id, Wire.Peer info) {
        this.id = id;
        this.key = info.getKey().toByteArray();
        this.info = info;
    }

    /**
     * Takes a newer address and clock offset. Returns false, and changes nothing, if they belong to another session.
     */
    boolean update(Wire.Peer newer) {
        boolean sameSession = newer.getKey().equals(info.getKey());
        info = sameSession ? newer : info;
        return sameSession;
    }

    long toPeerClock(long worldMs) {
        return worldMs + info.getTimeModifiedMs();
    }

    void send(Wire.PeerPacket packet, Datagrams datagrams) {
        byte[] body = packet.toByteArray();
        byte[] signed = ByteBuffer.allocate(body.length + Hmacs.KEY_BYTES)
                .put(body)
                .put(Hmacs.ofPacket(key, body))
                .array();
        datagrams.send(info.getAddress().toByteArray(), info.getPort(), signed);
    }

    /** Whether a packet has this peer's HMAC and is not a replay. */
    boolean admits(byte[] body, byte[] hmac, long number) {
        if (!MessageDigest.isEqual(hmac, Hmacs.ofPacket(key, body))
                || (!seen.isEmpty() && number <= seen.last() - WINDOW)
                || !seen.add(number)) {
            return false;
        }
        seen.headSet(seen.last() - WINDOW, true).clear();
        return true;
    }
}
