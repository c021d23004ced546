package dev.plesio.server.core.entity;

import dev.plesio.game.Visibility;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.SequenceNumbers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an avatar has besides its place. It is state and not messages, so it crosses borders with the avatar, and
 * any later copy makes up for a lost one.
 *
 * @param revision rises with each change, other than forgetting what has been sent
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
        /** The game has yet to hear of this login. */
        JOINING,
        PLAYING,
        REMOVED,
        /** It has not joined, since a rule for that has failed. */
        REJECTED,
        /** It has not joined, since it cannot stand where its save has it. */
        MISPLACED,
        /** Its player has gone and its time to linger is up, but it awaits an answer. Nobody sees it. */
        SETTLING
    }

    /** The remote and the global list. */
    public record Lists(List<Long> following, List<String> channels) {
        public static final Lists NONE = new Lists(List.of(), List.of());
    }

    /**
     * Letters that have not surely left.
     *
     * @param events those of the last moments. The next zone and each snapshot tell them again, so a mirror has
     *     them in order even if it hears from the next zone first.
     * @param pendingMessages those that the Player has not acknowledged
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

    /** Whether its zone is not to keep it. */
    public boolean isRemoved() {
        return phase != Phase.PLAYING && phase != Phase.SETTLING && phase != Phase.JOINING;
    }

    public boolean isSettling() {
        return phase == Phase.SETTLING;
    }

    /** Who is shown it, which while it settles is not for its rules to say. */
    public Visibility shownTo() {
        return isSettling() ? Visibility.NOBODY : visibility;
    }

    public GameplayState in(Phase newPhase) {
        return new GameplayState(
                revision + 1,
                name,
                newPhase,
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

    /** A fresh player with its connection. Its letters are numbered after those of its last avatar, if that is known. */
    public GameplayState connected(ConnectionInfo newLine, @Nullable GameplayState last) {
        Sent none = last == null ? sent : new Sent(last.sent.lastNumber, List.of(), List.of());
        return new GameplayState(
                revision,
                name,
                phase,
                encodedState,
                lists,
                newLine,
                none,
                visibility,
                timers,
                locomotion,
                triggers,
                refs);
    }

    /** With a message that its rules are to take before anyone sees it. */
    public GameplayState greeted(EncodedMessage message) {
        return with(timers.greeted(message));
    }

    public GameplayState with(PersistentRefs newRefs) {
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
                newRefs);
    }

    /** Without the dispatches up to a number. */
    public GameplayState acknowledged(long number) {
        List<PendingClientMessage> rest = ReliableReceiver.after(sent.pendingMessages, number);
        return rest.size() == sent.pendingMessages.size()
                ? this
                : with(new Sent(sent.lastNumber, sent.events, List.copyOf(rest)));
    }

    /** For its connection, which has no use for the letters. */
    public GameplayState withoutClientMessages() {
        return with(new Sent(sent.lastNumber, List.of(), List.of()));
    }

    public GameplayState withoutOldLocalEvents(long nowMs) {
        Sent recent = sent.withoutOldLocalEvents(nowMs);
        return recent.events.size() == sent.events.size() ? this : with(recent);
    }

    /** Whether no rule may run until the Player has caught up, or the avatar would outgrow a message. */
    public boolean isFull() {
        return pendingBytes() >= MAX_PENDING_BYTES;
    }

    public int pendingBytes() {
        int bytes = 0;
        for (int i = 0; i < sent.pendingMessages.size(); i++) {
            bytes += sent.pendingMessages.get(i).bytes();
        }
        return bytes;
    }

    /** For a change elsewhere in its avatar. */
    public GameplayState revised() {
        return with(timers);
    }

    public GameplayState with(PendingTimers newAgenda) {
        return new GameplayState(
                revision + 1,
                name,
                phase,
                encodedState,
                lists,
                connectionInfo,
                sent,
                visibility,
                newAgenda,
                locomotion,
                triggers,
                refs);
    }

    public GameplayState with(TriggerState newSenses) {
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
                newSenses,
                refs);
    }

    private GameplayState with(Sent newSent) {
        return new GameplayState(
                revision,
                name,
                phase,
                encodedState,
                lists,
                connectionInfo,
                newSent,
                visibility,
                timers,
                locomotion,
                triggers,
                refs);
    }

    // The earlier interface, until the actors have switched.
    public int undispatchedBytes() {
        return pendingBytes();
    }

    public GameplayState dispatched(long n) {
        return acknowledged(n);
    }
}
