package dev.plesio.server.core.entity;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.SequenceNumbers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All of an entity's state except its position and motion. It is immutable and crosses borders with the entity, and any
 * later copy makes up for a lost one.
 *
 * @param revision rises with each change, except when sent messages are forgotten
 */
public record GameplayState(
        long revision,
        String name,
        Phase phase,
        EncodedState encodedState,
        Lists lists,
        ConnectionInfo connectionInfo,
        Sent sent,
        Visibility visibility,
        PendingTimers timers,
        Locomotion locomotion,
        TriggerState triggers,
        PersistentRefs refs) {
    private static final int MAX_PENDING_BYTES = 32_000;

    /** Where an entity is in its life. */
    public enum Phase {
        /** The game's join rule has yet to run for this login. */
        JOINING,
        PLAYING,
        REMOVED,
        /** It has not joined, since a rule for that has failed. */
        REJECTED,
        /** It has not joined, since it cannot stand where its save has it. */
        MISPLACED,
        /** Its player has gone and its time to linger is up, but it awaits an answer. It is hidden until then. */
        SETTLING
    }

    /**
     * What a player subscribes to: the remote broadcast list (presence), the global one (channels), and an NPC's
     * inventory.
     */
    public record Lists(
            List<Long> following,
            List<String> channels,
            @Nullable Opened opened) {
        public static final Lists NONE = new Lists(List.of(), List.of(), null);
    }

    /** The NPC whose inventory a player has last opened. The time tells that from an earlier opening that has ended. */
    public record Opened(long npc, ZoneKey tracker, long timeMs) {}

    /**
     * The client messages that the entity's rules have sent, and that may not have arrived yet.
     *
     * @param events the local events of the last two seconds. They are never acknowledged. Instead the next zone and
     *     each snapshot repeat them, so a gateway gets them in order even if it hears from the next zone first.
     * @param pendingMessages the sending end of the reliable stream to the player actor: the messages that it has not
     *     acknowledged. Every report to the tracker carries them all, and the zone repeats its report until they are
     *     acknowledged. This is an immutable list and not a {@code ReliableSender}, so that it is discarded with the
     *     draft of a rule that fails.
     */
    public record Sent(long lastNumber, List<LocalEvent> events, List<PendingClientMessage> pendingMessages) {
        static final Sent NOTHING = new Sent(0, List.of(), List.of());

        private static final long ECHO_MS = 2_000;
        public static final int ECHO_BYTES = 32_000;

        public Sent plus(LocalEvent event) {
            return new Sent(event.clientMessage().number(), appended(events, event), pendingMessages);
        }

        public Sent plus(PendingClientMessage pending) {
            return new Sent(pending.clientMessage().number(), events, appended(pendingMessages, pending));
        }

        private static <T> List<T> appended(List<T> list, T last) {
            if (list.isEmpty()) {
                return List.of(last);
            }
            List<T> longer = new ArrayList<>(list);
            longer.add(last);
            return List.copyOf(longer);
        }

        public Sent withoutOldLocalEvents(long nowMs) {
            int from = events.size();
            for (int bytes = 0; from > 0; from--) {
                LocalEvent earlier = events.get(from - 1);
                bytes += earlier.bytes();
                if (bytes > ECHO_BYTES || earlier.clientMessage().number() <= SequenceNumbers.before(nowMs - ECHO_MS)) {
                    break;
                }
            }
            return from == 0
                    ? this
                    : new Sent(lastNumber, List.copyOf(events.subList(from, events.size())), pendingMessages);
        }
    }

    /** An entity that is new, or has come from its save. */
    public static GameplayState fresh(
            String name,
            Phase phase,
            EncodedState encodedState,
            PendingTimers timers,
            Visibility visibility,
            PersistentRefs refs) {
        return new GameplayState(
                0,
                name,
                phase,
                encodedState,
                Lists.NONE,
                ConnectionInfo.PLAIN,
                Sent.NOTHING,
                visibility,
                timers,
                Locomotion.STILL,
                TriggerState.NONE,
                refs);
    }

    /** Whether it has yet to be let into the world. */
    public boolean joining() {
        return phase != Phase.PLAYING && phase != Phase.SETTLING && phase != Phase.REMOVED;
    }

    /** Whether its zone must remove it. */
    public boolean isRemoved() {
        return phase != Phase.PLAYING && phase != Phase.SETTLING && phase != Phase.JOINING;
    }

    public boolean isSettling() {
        return phase == Phase.SETTLING;
    }

    /** Who sees it: those that its rules have chosen, or nobody while it is {@link Phase#SETTLING}. */
    public Visibility shownTo() {
        return isSettling() ? Visibility.NOBODY : visibility;
    }

    public GameplayState in(Phase newPhase) {
        return copy(revision + 1, newPhase, connectionInfo, sent, timers, triggers, refs);
    }

    /**
     * A new avatar with its connection. Its sequence numbers continue from the player's last avatar, if that is known.
     */
    public GameplayState connected(ConnectionInfo newConnection, @Nullable GameplayState last) {
        Sent none = last == null ? sent : new Sent(last.sent.lastNumber, List.of(), List.of());
        return copy(revision, phase, newConnection, none, timers, triggers, refs);
    }

    /** With a message that its rules are to take before anyone sees it. */
    public GameplayState withLoginMessage(EncodedMessage message) {
        return with(timers.withLoginMessage(message));
    }

    public GameplayState with(PersistentRefs newRefs) {
        return copy(revision, phase, connectionInfo, sent, timers, triggers, newRefs);
    }

    /** Without the pending messages up to this sequence number. */
    public GameplayState acknowledged(long number) {
        List<PendingClientMessage> rest = ReliableReceiver.after(sent.pendingMessages, number);
        return rest.size() == sent.pendingMessages.size()
                ? this
                : with(new Sent(sent.lastNumber, sent.events, List.copyOf(rest)));
    }

    /** The copy for its connection, which gets the messages from the player actor instead. */
    public GameplayState withoutClientMessages() {
        return with(new Sent(sent.lastNumber, List.of(), List.of()));
    }

    public GameplayState withoutOldLocalEvents(long nowMs) {
        Sent recent = sent.withoutOldLocalEvents(nowMs);
        return recent.events.size() == sent.events.size() ? this : with(recent);
    }

    /**
     * Backpressure: whether its rules must wait until the player actor acknowledges its pending messages. Otherwise the
     * avatar could become too large to send.
     */
    public boolean isFull() {
        int bytes = 0;
        for (int i = 0; i < sent.pendingMessages.size(); i++) {
            bytes += sent.pendingMessages.get(i).bytes();
        }
        return bytes >= MAX_PENDING_BYTES;
    }

    public GameplayState with(PendingTimers newTimers) {
        return copy(revision + 1, phase, connectionInfo, sent, newTimers, triggers, refs);
    }

    public Riding riding() {
        return locomotion.riding();
    }

    public GameplayState with(Locomotion newLocomotion) {
        return new GameplayState(
                revision + 1,
                name,
                phase,
                encodedState,
                lists,
                connectionInfo,
                sent,
                visibility,
                timers,
                newLocomotion,
                triggers,
                refs);
    }

    public GameplayState with(TriggerState newTriggers) {
        return copy(revision, phase, connectionInfo, sent, timers, newTriggers, refs);
    }

    private GameplayState with(Sent newSent) {
        return copy(revision, phase, connectionInfo, newSent, timers, triggers, refs);
    }

    /** Replaces the parts that the server changes, and keeps those that only a rule's draft does. */
    private GameplayState copy(
            long revision,
            Phase phase,
            ConnectionInfo connectionInfo,
            Sent sent,
            PendingTimers timers,
            TriggerState triggers,
            PersistentRefs refs) {
        return new GameplayState(
                revision,
                name,
                phase,
                encodedState,
                lists,
                connectionInfo,
                sent,
                visibility,
                timers,
                locomotion,
                triggers,
                refs);
    }
}
