package dev.plesio.server.mail;

import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Purse;
import org.jspecify.annotations.Nullable;

/** Something that a rule has sent, on one leg of its way. */
public record Parcel(long number, Content content) implements Numbered {
    /** Bounds the numbers, and the names of a world or a group. */
    private static final int OVERHEAD_BYTES = 512;

    /** What a parcel can hold. */
    public sealed interface Content {}

    /** What is for a rule. It goes to the keeper of the entity; or to a group, and then names no entity. */
    public sealed interface ForRule extends Content {
        long entity();
    }

    /** A message, or with an asker a question. Its id is the same each time that a crash has it sent again. */
    public record Note(
            long entity, long id, Packed message, @Nullable Asker asker) implements ForRule {}

    public record Reply(
            long entity,
            long question,
            Answer.Outcome outcome,
            @Nullable Packed message) implements ForRule {}

    /** For a player's client, or for all in a channel. */
    public record ForClient(Letter letter) implements Content {}

    /** How a group looks to a player who is a member, or no longer is. */
    public record GroupNews(Mailbox.OfGroup group, boolean member, Letter letter) implements Content {}

    /** For the zone that holds the patch. The rule's name is for the log. */
    public record Repatch(Patch patch, Permanence permanence, String rule) implements Content {
        public Repatch(Patch patch, Permanence permanence) {
            this(patch, permanence, "");
        }
    }

    /** How a patch stands to the zone's save. */
    public enum Permanence {
        PASSING,
        LASTING,
        /** It yields to a saved one on the same tiles. */
        DEFAULT
    }

    /** For the keeper of whoever the rule ran for, to take to the store. What it saves is a {@code Saves.Amendment}. */
    public record Transact(
            Deal deal, @Nullable Packed saving, @Nullable Asker asker) implements Content {}

    /** What a character or a group holds now. */
    public record Stock(long entity, Purse purse) implements ForRule {}

    /** A {@code Saves.Amendment} that a transaction has committed, and that the player's state must take. */
    public record Amend(long entity, long number, Packed amendment) implements ForRule {}

    /** The player's connection has ended. Answered with a {@link Linger} that has the same time. */
    public record Parted(long entity, Parting parting, long timeMs) implements ForRule {}

    /** A length below zero stands for that of a lost connection. */
    public record Linger(long sinceMs, long lengthMs) implements Content {}

    /** The avatar has a connection again, and with a new login the message of the login rule. */
    public record Resumed(long entity, @Nullable Packed greeting) implements ForRule {}

    /** For a Player, whose login must end: a rule that was to let its client in has failed. */
    public record Rejected() implements Content {}

    /** The player is to leave the world, or only everyone's view while it awaits an answer. */
    public record Leave(long entity) implements ForRule {}

    /** For a group, from a member whose new client knows nothing of it. */
    public record Hail(long player) implements Content {}

    /** For a character whose account has logged in as another since this login. */
    public record Supersede(long login) implements Content {}

    /** Where the reply to a question goes. */
    public record Asker(Mailbox mailbox, long entity, long question) {
        public Shipment answer(Answer.Outcome outcome, @Nullable Packed reply) {
            return new Shipment(mailbox, new Reply(entity, question, outcome, reply));
        }
    }

    /** The next of a stream. */
    public static Parcel after(long previous, Content content, long nowMs) {
        return new Parcel(Letter.numberAfter(previous, nowMs), content);
    }

    @Override
    public int bytes() {
        if (content instanceof Note note) {
            return OVERHEAD_BYTES + note.message.bytes();
        }
        if (content instanceof Reply reply && reply.message != null) {
            return OVERHEAD_BYTES + reply.message.bytes();
        }
        if (content instanceof Stock stock) {
            return OVERHEAD_BYTES + stock.purse.bytes();
        }
        if (content instanceof Amend amend) {
            return OVERHEAD_BYTES + amend.amendment.bytes();
        }
        if (content instanceof Resumed resumed && resumed.greeting != null) {
            return OVERHEAD_BYTES + resumed.greeting.bytes();
        }
        if (content instanceof Transact transact) {
            return OVERHEAD_BYTES + transact.deal.bytes() + (transact.saving == null ? 0 : transact.saving.bytes());
        }
        if (content instanceof ForClient mail) {
            return OVERHEAD_BYTES + mail.letter.bytes();
        }
        return OVERHEAD_BYTES + (content instanceof GroupNews news ? news.letter.bytes() : 0);
    }
}
