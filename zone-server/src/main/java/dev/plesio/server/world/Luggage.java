package dev.plesio.server.world;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.plesio.server.game.GroupState;
import dev.plesio.server.mail.Numbered;
import dev.plesio.server.mail.Outbox;
import dev.plesio.server.mail.Senders;
import java.util.List;
import java.util.Map;

/**
 * The forms in which machines move to another node. Each part of a machine packs a bag of its own. What its peers
 * repeat anyway, and when it next retries, is left behind.
 */
public final class Luggage {
    /** Turns luggage into bytes and back. */
    public interface Codec {
        byte[] encode(Object value);

        Object decode(byte[] bytes);
    }

    /** Append only, as these are numbered by their place. */
    public static final List<Class<?>> TYPES = List.of(
            Zone.Bag.class,
            Player.Bag.class,
            Group.Bag.class,
            Channel.Bag.class,
            Archive.Bag.class,
            Archive.State.class,
            Backlog.Bag.class,
            Courier.Bag.class,
            Queued.class,
            Senders.Bag.class,
            Departed.Bag.class,
            Dossier.Bag.class,
            GroupState.Bag.class,
            Heritage.Bag.class,
            Keeper.Bag.class,
            Keeper.Place.class,
            Lists.Bag.class,
            Logins.Bag.class,
            Mailroom.Bag.class,
            Tenure.Bag.class,
            Vigil.Bag.class,
            Watchers.Watcher.class,
            Doors.Bag.class);

    /** What one outbox holds. */
    record Queued<K, T>(K to, List<T> waiting) {}

    private Luggage() {}

    static <K, T extends Numbered> List<Queued<K, T>> pack(Map<K, Outbox<T>> outboxes) {
        return outboxes.entrySet().stream()
                .map(outbox -> new Queued<>(outbox.getKey(), outbox.getValue().pack()))
                .toList();
    }

    /** For bytes that a predecessor has written from this very type. */
    static <M extends Message> M parse(Parser<M> parser, byte[] bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("luggage holds an unreadable save", e);
        }
    }
}
