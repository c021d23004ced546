package dev.plesio.server.core.session.inbound;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.message.Ring;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.runtime.Counters;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detects a client that has tampered with its caches of minor messages. The server keeps its own copy of those caches,
 * and now and then challenges the client for a keyed digest of one. A challenge is part of a ping and its answer part
 * of the pong, so a slow link cannot make an answer look missing.
 */
public final class CacheChallenges {
    private static final int ENTRIES = 32;

    private record PendingChallenge(Wire.Challenge challenge, List<Wire.Delivery> entries) {}

    private final byte[] key = new byte[Hmacs.KEY_BYTES];
    private final int intervalMs;
    private final RandomGenerator random;
    private final Counters counters;
    private final Ring<Wire.Delivery> sent = new Ring<>(ENTRIES);
    private final Ring<ClientMessage> received = new Ring<>(ENTRIES);
    private final Ring<Wire.Delivery> fromPeers = new Ring<>(ENTRIES);
    private @Nullable PendingChallenge pending;
    private Wire.@Nullable Resync resync;
    private long dueMs;
    private int failures;

    public CacheChallenges(int intervalMs, RandomGenerator random, Counters counters, long nowMs) {
        this.intervalMs = intervalMs;
        this.random = random;
        this.counters = counters;
        random.nextBytes(key);
        scheduleNext(nowMs);
    }

    public ByteString key() {
        return ByteString.copyFrom(key);
    }

    public int failures() {
        return failures;
    }

    void onSentByClient(Wire.Send send) {
        sent.add(Wire.Delivery.newBuilder()
                .setRoute(send.getRoute())
                .setPayload(send.getPayload())
                .build());
    }

    public void onSentToClient(ClientMessage clientMessage) {
        if (clientMessage.kind() == ClientMessage.Kind.MINOR) {
            received.add(clientMessage);
        }
    }

    void onPeerMessage(Wire.Delivery delivery) {
        fromPeers.add(delivery.toBuilder().clearChannel().build());
    }

    /**
     * Adds a challenge or a resync to a ping, if one is due. Call it before the messages of the same packet are cached,
     * since the client answers in that order.
     */
    public void addTo(Wire.Ping.Builder ping, long nowMs) {
        if (resync != null) {
            ping.setResync(resync);
            resync = null;
        } else if (nowMs >= dueMs) {
            scheduleNext(nowMs);
            pending = choose();
            if (pending != null) {
                counters.count(Counters.Event.CHALLENGES);
                ping.setChallenge(pending.challenge);
            }
        }
    }

    public void check(Wire.Pong pong) {
        if (pending == null) {
            return;
        }
        Wire.Challenge challenge = pending.challenge;
        // Only the server fills CACHE_RECEIVED, so the client cannot have evicted entries since the challenge.
        boolean evicted = pong.getAnswer().getForgotten() && challenge.getCache() != Wire.Cache.CACHE_RECEIVED;
        if (!evicted
                && !pong.getAnswer().getDigest().equals(Hmacs.ofCache(key, challenge.getNonce(), pending.entries))) {
            failures++;
            counters.count(Counters.Event.CHALLENGES_FAILED);
            resync = Wire.Resync.newBuilder()
                    .setCache(challenge.getCache())
                    .setFirst(challenge.getFirst())
                    .addAllEntries(pending.entries)
                    .build();
        }
        pending = null;
    }

    private @Nullable PendingChallenge choose() {
        PendingChallenge[] choices = Stream.of(
                        challengeFor(Wire.Cache.CACHE_SENT, sent, Function.identity()),
                        challengeFor(Wire.Cache.CACHE_RECEIVED, received, ClientMessage::delivery),
                        challengeFor(Wire.Cache.CACHE_HEARD, fromPeers, Function.identity()))
                .filter(choice -> !choice.entries.isEmpty())
                .toArray(PendingChallenge[]::new);
        return choices.length == 0 ? null : choices[random.nextInt(choices.length)];
    }

    private <T> PendingChallenge challengeFor(Wire.Cache name, Ring<T> cache, Function<T, Wire.Delivery> decode) {
        List<Wire.Delivery> entries =
                cache.range(cache.oldest(), ENTRIES).stream().map(decode).toList();
        Wire.Challenge.Builder challenge = Wire.Challenge.newBuilder()
                .setCache(name)
                .setFirst(cache.oldest())
                .setCount(entries.size())
                .setNonce(random.nextLong());
        return new PendingChallenge(challenge.build(), entries);
    }

    private void scheduleNext(long nowMs) {
        dueMs = nowMs + intervalMs / 2 + random.nextInt(intervalMs);
    }
}
