package dev.plesio.server.core.rules.runtime;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Limits how fast each rule on a node may send to groups and channels. A message to a new name starts an actor, and
 * messages between groups can multiply. The {@code charge} methods throw if the rule is over its rate. Thread-safe.
 */
final class SendRates {
    /**
     * At several times this rate, starting the actors delays the cluster's heartbeats until a node is declared dead.
     */
    private static final int NEW_NAMES_PER_S = 1_000;

    private static final int NEW_NAMES_BURST = 5_000;
    private static final int FAN_OUT_PER_S = 2_000;
    private static final int FAN_OUT_BURST = 10_000;

    /** Long enough for the messages in flight to drain, which ends a chain reaction. */
    private static final long PAUSE_MS = 5_000;

    private static final class FanOut {
        private final TokenBucket bucket;
        private long pausedUntilMs = Long.MIN_VALUE;

        FanOut(long nowMs) {
            bucket = new TokenBucket(FAN_OUT_PER_S, FAN_OUT_BURST, nowMs);
        }

        boolean allows(int count, long nowMs) {
            if (nowMs >= pausedUntilMs && !bucket.take(count, nowMs)) {
                pausedUntilMs = nowMs + PAUSE_MS;
            }
            return nowMs >= pausedUntilMs;
        }
    }

    private final long generationSize;
    private final Map<String, FanOut> fanOuts = new HashMap<>();
    private final Map<String, TokenBucket> newNames = new HashMap<>();

    // The recently used names, in two generations. When the newer set is full, it replaces the older.
    private Set<ActorAddress> newer = new HashSet<>();
    private Set<ActorAddress> older = new HashSet<>();

    SendRates(long generationSize) {
        this.generationSize = generationSize;
    }

    void chargeEntity(String rule, Effects effects, List<PendingClientMessage> pendingMessages, long nowMs) {

        List<ActorAddress> names = namesIn(effects);
        for (PendingClientMessage pending : pendingMessages) {
            if (pending.channel() != null) {
                names.add(new ActorAddress.OfChannel(pending.channel()));
            }
        }
        if (!names.isEmpty()) {
            charge(rule, names, 0, nowMs);
        }
    }

    /** The first message of each run is free: a chain of single messages can go on for ever, but cannot grow. */
    void chargeGroup(String rule, Effects effects, long nowMs) {
        List<ActorAddress> names = namesIn(effects);
        if (!names.isEmpty()) {
            long toGroups = names.stream()
                    .filter(ActorAddress.OfGroup.class::isInstance)
                    .count();
            charge(rule, names, (int) toGroups - 1, nowMs);
        }
    }

    private synchronized void charge(String rule, List<ActorAddress> names, int fanOut, long nowMs) {
        if (fanOut > 0
                && !fanOuts.computeIfAbsent(rule, unused -> new FanOut(nowMs)).allows(fanOut, nowMs)) {
            throw new IllegalStateException("beyond one a run, a group's rule may send " + FAN_OUT_PER_S
                    + " messages a second to groups on each node. This one has sent more, as in a chain reaction.");
        }
        long unknown = names.stream()
                .filter(name -> !newer.contains(name) && !older.contains(name))
                .distinct()
                .count();
        TokenBucket bucket =
                newNames.computeIfAbsent(rule, unused -> new TokenBucket(NEW_NAMES_PER_S, NEW_NAMES_BURST, nowMs));
        if (unknown > 0 && bucket.available(nowMs) < unknown) {
            throw new IllegalStateException("a rule may send to " + NEW_NAMES_PER_S
                    + " new names of groups and channels a second on each node");
        }
        bucket.take((int) unknown, nowMs);
        newer.addAll(names);
        if (newer.size() >= generationSize) {
            older = newer;
            newer = new HashSet<>();
        }
    }

    private static List<ActorAddress> namesIn(Effects effects) {
        List<ActorAddress> names = new ArrayList<>(0);
        for (Envelope sent : effects.envelopes) {
            if (sent.to() instanceof ActorAddress.OfChannel
                    || (sent.to() instanceof ActorAddress.OfGroup
                            && sent.content() instanceof ActorMessage.RuleMessage)) {
                names.add(sent.to());
            }
        }
        return names;
    }
}
