package dev.plesio.server.mail;

import dev.plesio.game.Answer;
import dev.plesio.protocol.terrain.Patch;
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

    /** A message, or with an asker a question. */
    public record Note(
            long entity, Packed message, @Nullable Asker asker) implements ForRule {}

    public record Reply(
            long entity,
            long question,
            Answer.Outcome outcome,
            @Nullable Packed message) implements ForRule {}

    /** For a player's client, or for all in a channel. */
    public record ForClient(Letter letter) implements Content {}

    /** How a group looks to a player who is a member, or no longer is. */
    public record GroupNews(Mailbox.OfGroup group, boolean member, Letter letter) implements Content {}

    /** For the zone that holds the patch. */
    public record Repatch(Patch patch) implements Content {}

    /** Where the reply to a question goes. */
    public record Asker(Mailbox mailbox, long entity, long question) {
        public Shipment answer(Answer.Outcome outcome, @Nullable Packed reply) {
            return new Shipment(mailbox, new Reply(entity, question, outcome, reply));
        }
    }

    /** The next of a stream. Its number is made as a {@link Letter}'s is. */
    public static Parcel after(long previous, Content content, long nowMs) {
        return new Parcel(Math.max(previous, Letter.numberBefore(nowMs)) + 1, content);
    }

    @Override
    public int bytes() {
        if (content instanceof Note note) {
            return OVERHEAD_BYTES + note.message.bytes();
        }
        if (content instanceof Reply reply && reply.message != null) {
            return OVERHEAD_BYTES + reply.message.bytes();
        }
        if (content instanceof ForClient mail) {
            return OVERHEAD_BYTES + mail.letter.bytes();
        }
        return OVERHEAD_BYTES + (content instanceof GroupNews news ? news.letter.bytes() : 0);
    }
}
