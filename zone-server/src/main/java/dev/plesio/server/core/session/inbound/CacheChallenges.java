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

    private record Asked(Wire.Challenge challenge, List<Wire.Delivery> entries) {}

    private final byte[] key = new byte[Hmacs.KEY_BYTES];
    private final int intervalMs;
    private final RandomGenerator random;
    private final Counters counters;
    private final Ring<Wire.Delivery> sent = new Ring<>(ENTRIES);
    private final Ring<ClientMessage> received = new Ring<>(ENTRIES);
    private final Ring<Wire.Delivery> heard = new Ring<>(ENTRIES);
    private @Nullable Asked asked;
    private Wire.@Nullable Resync resync;
    private long dueMs;
    private int failures;

    public CacheChallenges(int intervalMs, RandomGenerator random, Counters counters, long nowMs) {
        this.intervalMs = intervalMs;
        this.random = random;
        this.counters = counters;
        random.nextBytes(key);
        postpone(nowMs);
    }

    public ByteString key() {
        return ByteString.copyFrom(key);
    }

    public int failures() {
        return failures;
    }

    void sent(Wire.Send send) {
        sent.add(Wire.Delivery.newBuilder()
                .setRoute(send.getRoute())
                .setPayload(send.getPayload())
                .build());
    }

    public void received(ClientMessage clientMessage) {
        if (clientMessage.kind() == ClientMessage.Kind.MINOR) {
            received.add(clientMessage);
        }
    }

    void heard(Wire.Delivery delivery) {
        heard.add(delivery.toBuilder().clearChannel().build());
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
            postpone(nowMs);
            asked = choose();
            if (asked != null) {
                counters.count(Counters.Event.CHALLENGES);
                ping.setChallenge(asked.challenge);
            }
        }
    }

    public void check(Wire.Pong pong) {
        if (asked == null) {
            return;
        }
        Wire.Challenge challenge = asked.challenge;
        // Only the server fills CACHE_RECEIVED, so the client cannot have evicted entries since the challenge.
        boolean excused = pong.getAnswer().getForgotten() && challenge.getCache() != Wire.Cache.CACHE_RECEIVED;
        if (!excused && !pong.getAnswer().getDigest().equals(Hmacs.ofCache(key, challenge.getNonce(), asked.entries))) {
            failures++;
            counters.count(Counters.Event.CHALLENGES_FAILED);
            resync = Wire.Resync.newBuilder()
                    .setCache(challenge.getCache())
                    .setFirst(challenge.getFirst())
                    .addAllEntries(asked.entries)
                    .build();
        }
        asked = null;
    }

    private @Nullable Asked choose() {
        Asked[] choices = Stream.of(
                        ask(Wire.Cache.CACHE_SENT, sent, Function.identity()),
                        ask(Wire.Cache.CACHE_RECEIVED, received, ClientMessage::delivery),
                        ask(Wire.Cache.CACHE_HEARD, heard, Function.identity()))
                .filter(choice -> !choice.entries.isEmpty())
                .toArray(Asked[]::new);
        return choices.length == 0 ? null : choices[random.nextInt(choices.length)];
    }

    private <T> Asked ask(Wire.Cache name, Ring<T> cache, Function<T, Wire.Delivery> decode) {
        List<Wire.Delivery> entries =
                cache.range(cache.oldest(), ENTRIES).stream().map(decode).toList();
        Wire.Challenge.Builder challenge = Wire.Challenge.newBuilder()
                .setCache(name)
                .setFirst(cache.oldest())
                .setCount(entries.size())
                .setNonce(random.nextLong());
        return new Asked(challenge.build(), entries);
    }

    private void postpone(long nowMs) {
        dueMs = nowMs + intervalMs / 2 + random.nextInt(intervalMs);
    }
}
