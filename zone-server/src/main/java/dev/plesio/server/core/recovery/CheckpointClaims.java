package dev.plesio.server.core.recovery;

import dev.plesio.server.core.recovery.CheckpointMessage.Checkpoint;
import dev.plesio.server.core.runtime.Counters;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The actors of this node that are starting, and wait to hear which node has their newest checkpoint. The wait ends
 * with a predecessor's last checkpoint, or once every node has answered or gone, or at a timeout.
 */
final class CheckpointClaims {

    /** Only a node that is silent, and not yet removed, lets this pass. Pekko waits two seconds for an actor to stop. */
    static final long TIMEOUT_MS = 1_800;

    /** It is kept until all have answered, even if the actor has started by then. */
    private record Claim(OwnCheckpoint own, Set<Long> unanswered, long deadlineMs) {}

    private final OutgoingCheckpoints outgoing;
    private final Counters counters;
    private final Map<Long, Claim> byNumber = new LinkedHashMap<>();

    /** The claims whose actors still wait, oldest first. */
    private final Map<Long, Claim> waiting = new LinkedHashMap<>();

    private long lastNumber;

    CheckpointClaims(OutgoingCheckpoints outgoing, Counters counters) {
        this.outgoing = outgoing;
        this.counters = counters;
    }

    /** Returns the message to send to each of these nodes. */
    CheckpointMessage.Claim begin(OwnCheckpoint own, Collection<Long> nodes, long nowMs) {
        Claim claim = new Claim(own, new HashSet<>(nodes), nowMs + TIMEOUT_MS);
        own.claiming = true;
        byNumber.put(++lastNumber, claim);
        waiting.put(lastNumber, claim);
        return new CheckpointMessage.Claim(own.actor, lastNumber);
    }

    void receive(long node, CheckpointMessage.Answer answer) {
        Claim claim = byNumber.get(answer.number());
        if (claim == null) {
            return;
        }
        claim.unanswered.remove(node);
        OwnCheckpoint own = claim.own;
        Checkpoint offered = answer.checkpoint();
        boolean isWhole = offered != null && offered.state() != null;
        if (offered != null) {
            if (own.claiming && offered.isNewerThan(own.found)) {
                own.found = offered;
                own.generation = Math.max(own.generation, offered.generation() + 1);
            } else if (isWhole) {
                counters.count(Counters.Event.BROKEN_MOVES);
            }
            outgoing.supersede(own, node, offered.generation());
        }
        if (isWhole || claim.unanswered.isEmpty()) {
            finish(answer.number());
        }
    }

    /** Stops waiting for nodes other than these. */
    void retain(Set<Long> nodes) {
        for (Map.Entry<Long, Claim> entry : List.copyOf(byNumber.entrySet())) {
            Set<Long> unanswered = entry.getValue().unanswered;
            if (unanswered.retainAll(nodes) && unanswered.isEmpty()) {
                finish(entry.getKey());
            }
        }
    }

    /** Ends the waits that have timed out, and returns whether any others go on. */
    boolean expire(long nowMs) {
        while (!waiting.isEmpty() && waiting.values().iterator().next().deadlineMs <= nowMs) {
            finish(waiting.keySet().iterator().next());
        }
        return !waiting.isEmpty();
    }

    private void finish(long number) {
        byNumber.computeIfPresent(number, (unused, claim) -> claim.unanswered.isEmpty() ? null : claim);
        Claim claim = waiting.remove(number);
        if (claim != null) {
            claim.own.claiming = false;
            claim.own.alert.run();
        }
    }
}
