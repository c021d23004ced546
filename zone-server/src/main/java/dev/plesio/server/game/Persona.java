package dev.plesio.server.game;

import dev.plesio.game.Visibility;
import dev.plesio.server.mail.Dispatch;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Utterance;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an avatar has besides its place. It is state and not messages, so it crosses borders with the avatar, and
 * any later copy makes up for a lost one.
 *
 * @param revision rises with each change, other than forgetting what has been sent
 */
public record Persona(
        long revision,
        String name,
        Phase phase,
        Sheet sheet,
        Lists lists,
        Line line,
        Sent sent,
        Visibility visibility,
        Agenda agenda,
        Gait gait,
        Senses senses,
        Belongings belongings) {
    private static final int MAX_UNDISPATCHED_BYTES = 32_000;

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
     * @param utterances those of the last moments. The next zone and each snapshot tell them again, so a mirror has
     *     them in order even if it hears from the next zone first.
     * @param dispatches those that the Player has not acknowledged
     */
    public record Sent(long lastNumber, List<Utterance> utterances, List<Dispatch> dispatches) {
        static final Sent NOTHING = new Sent(0, List.of(), List.of());

        private static final long ECHO_MS = 2_000;
        static final int ECHO_BYTES = 32_000;

        Sent plus(Utterance utterance) {
            return new Sent(utterance.letter().number(), appended(utterances, utterance), dispatches);
        }

        Sent plus(Dispatch dispatch) {
            return new Sent(dispatch.letter().number(), utterances, appended(dispatches, dispatch));
        }

        private static <T> List<T> appended(List<T> list, T last) {
            if (list.isEmpty()) {
                return List.of(last);
            }
            List<T> longer = new ArrayList<>(list);
            longer.add(last);
            return List.copyOf(longer);
        }

        Sent withoutOldUtterances(long nowMs) {
            int from = utterances.size();
            for (int bytes = 0; from > 0; from--) {
                Utterance earlier = utterances.get(from - 1);
                bytes += earlier.bytes();
                if (bytes > ECHO_BYTES || earlier.letter().number() <= Letter.numberBefore(nowMs - ECHO_MS)) {
                    break;
                }
            }
            return from == 0
                    ? this
                    : new Sent(lastNumber, List.copyOf(utterances.subList(from, utterances.size())), dispatches);
        }
    }

    /** An entity that is new, or has come from its save. */
    public static Persona fresh(
            String name, Phase phase, Sheet sheet, Agenda agenda, Visibility visibility, Belongings belongings) {
        return new Persona(
                0,
                name,
                phase,
                sheet,
                Lists.NONE,
                Line.PLAIN,
                Sent.NOTHING,
                visibility,
                agenda,
                Gait.STILL,
                Senses.NONE,
                belongings);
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

    public Persona in(Phase newPhase) {
        return new Persona(
                revision + 1, name, newPhase, sheet, lists, line, sent, visibility, agenda, gait, senses, belongings);
    }

    /** A fresh player with its connection. Its letters are numbered after those of its last avatar, if that is known. */
    public Persona connected(Line newLine, @Nullable Persona last) {
        Sent none = last == null ? sent : new Sent(last.sent.lastNumber, List.of(), List.of());
        return new Persona(
                revision, name, phase, sheet, lists, newLine, none, visibility, agenda, gait, senses, belongings);
    }

    /** With a message that its rules are to take before anyone sees it. */
    public Persona greeted(Packed message) {
        return with(agenda.greeted(message));
    }

    public Persona with(Belongings newBelongings) {
        return new Persona(
                revision, name, phase, sheet, lists, line, sent, visibility, agenda, gait, senses, newBelongings);
    }

    /** Without the dispatches up to a number. */
    public Persona dispatched(long number) {
        List<Dispatch> all = sent.dispatches;
        int from = 0;
        while (from < all.size() && all.get(from).letter().number() <= number) {
            from++;
        }
        return from == 0
                ? this
                : with(new Sent(sent.lastNumber, sent.utterances, List.copyOf(all.subList(from, all.size()))));
    }

    /** For its connection, which has no use for the letters. */
    public Persona withoutLetters() {
        return with(new Sent(sent.lastNumber, List.of(), List.of()));
    }

    public Persona withoutOldUtterances(long nowMs) {
        Sent recent = sent.withoutOldUtterances(nowMs);
        return recent.utterances.size() == sent.utterances.size() ? this : with(recent);
    }

    /** Whether no rule may run until the Player has caught up, or the avatar would outgrow a message. */
    public boolean isFull() {
        return undispatchedBytes() >= MAX_UNDISPATCHED_BYTES;
    }

    public int undispatchedBytes() {
        int bytes = 0;
        for (int i = 0; i < sent.dispatches.size(); i++) {
            bytes += sent.dispatches.get(i).bytes();
        }
        return bytes;
    }

    /** For a change elsewhere in its avatar. */
    public Persona revised() {
        return with(agenda);
    }

    Persona with(Agenda newAgenda) {
        return new Persona(
                revision + 1, name, phase, sheet, lists, line, sent, visibility, newAgenda, gait, senses, belongings);
    }

    public Persona with(Senses newSenses) {
        return new Persona(
                revision, name, phase, sheet, lists, line, sent, visibility, agenda, gait, newSenses, belongings);
    }

    private Persona with(Sent newSent) {
        return new Persona(
                revision, name, phase, sheet, lists, line, newSent, visibility, agenda, gait, senses, belongings);
    }
}
