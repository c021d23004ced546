package dev.plesio.client.internal.net;

import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Ring;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.List;

/**
 * The latest minor messages that one connection has sent, received from the server, and received from peers. The server
 * keeps the same three caches, and now and then sends a challenge with a ping: the client must answer with an HMAC of
 * part of a cache. The answer is made on the network thread, so the methods are synchronized.
 */
final class ChallengeCaches {
    /** A challenge covers 32 messages. The rest is room for those sent while the challenge is in flight. */
    private static final int OUTGOING = 256;

    private static final int INCOMING = 32;

    private final Ring<Wire.Delivery> sent = new Ring<>(OUTGOING);
    private final Ring<Wire.Delivery> received = new Ring<>(INCOMING);
    private final Ring<Wire.Delivery> heard = new Ring<>(OUTGOING);
    private MessageRegistry registry = MessageRegistry.EMPTY;
    private byte[] key = {};

    synchronized void sent(Wire.Send send) {
        if (registry.isMinor(send.getRoute())) {
            sent.add(Wire.Delivery.newBuilder()
                    .setRoute(send.getRoute())
                    .setPayload(send.getPayload())
                    .build());
        }
    }

    synchronized void heard(Wire.Delivery delivery) {
        heard.add(delivery);
    }

    /** Puts the answer to a ping's challenge into the pong. Call it before {@link #read} for the same packet. */
    synchronized void answer(Wire.Ping ping, Wire.Pong.Builder pong) {
        if (ping.hasResync()) {
            resync(ping.getResync());
        }
        if (ping.hasChallenge() && key.length > 0) {
            pong.setAnswer(proofOf(ping.getChallenge()));
        }
    }

    /** Records the routes, the HMAC key and the minor messages in a packet from the server. */
    synchronized void read(ServerFrame frame) {
        if (frame.hasWelcome()) {
            registry = new MessageRegistry(frame.getWelcome().getRoutesList(), List.of());
        }
        if (frame.hasEntered()) {
            key = frame.getEntered().getCacheKey().toByteArray();
        }
        for (Wire.Notice notice : frame.getNoticesList()) {
            if (notice.hasDelivery() && registry.isMinor(notice.getDelivery().getRoute())) {
                received.add(notice.getDelivery());
            }
        }
    }

    private void resync(Wire.Resync resync) {
        for (int i = 0; i < resync.getEntriesCount(); i++) {
            ringOf(resync.getCache()).set(resync.getFirst() + i, resync.getEntries(i));
        }
    }

    private Wire.Answer.Builder proofOf(Wire.Challenge challenge) {
        Ring<Wire.Delivery> ring = ringOf(challenge.getCache());
        if (challenge.getFirst() < ring.oldest()) {
            return Wire.Answer.newBuilder().setForgotten(true);
        }
        return Wire.Answer.newBuilder()
                .setDigest(Hmacs.ofCache(
                        key, challenge.getNonce(), ring.range(challenge.getFirst(), challenge.getCount())));
    }

    private Ring<Wire.Delivery> ringOf(Wire.Cache cache) {
        return cache == Wire.Cache.CACHE_SENT ? sent : cache == Wire.Cache.CACHE_HEARD ? heard : received;
    }
}
