package dev.plesio.client;

import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.message.RouteRateLimiter;
import dev.plesio.protocol.v1.Wire;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.TreeSet;

/** Another client that this one shares a key with. It seals packets for it, and opens those from it. */
final class Peer {
    /** Packets may overtake each other by this many. */
    private static final int WINDOW = 1_024;

    final long id;
    final RouteRateLimiter rateLimiter = new RouteRateLimiter();

    private final byte[] key;
    private final TreeSet<Long> seen = new TreeSet<>();
    private Wire.Peer card;

    Peer(long id, Wire.Peer card) {
        this.id = id;
        this.key = card.getKey().toByteArray();
        this.card = card;
    }

    /** Takes newer details, unless they are those of another session. */
    boolean update(Wire.Peer newer) {
        boolean sameSession = newer.getKey().equals(card.getKey());
        card = sameSession ? newer : card;
        return sameSession;
    }

    long toItsClock(long worldMs) {
        return worldMs + card.getTimeModifiedMs();
    }

    void send(Wire.PeerPacket packet, Datagrams datagrams) {
        byte[] body = packet.toByteArray();
        byte[] sealed = ByteBuffer.allocate(body.length + Hmacs.KEY_BYTES)
                .put(body)
                .put(Hmacs.ofPacket(key, body))
                .array();
        datagrams.send(card.getAddress().toByteArray(), card.getPort(), sealed);
    }

    /** Whether a packet is this peer's, and has not come before. */
    boolean admits(byte[] body, byte[] seal, long number) {
        if (!MessageDigest.isEqual(seal, Hmacs.ofPacket(key, body))
                || (!seen.isEmpty() && number <= seen.last() - WINDOW)
                || !seen.add(number)) {
            return false;
        }
        seen.headSet(seen.last() - WINDOW, true).clear();
        return true;
    }
}
