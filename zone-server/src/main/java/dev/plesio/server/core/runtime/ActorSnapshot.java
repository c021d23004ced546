package dev.plesio.server.core.runtime;

import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.Sequenced;
import dev.plesio.server.core.social.ChannelActor;
import dev.plesio.server.core.social.GroupActor;
import dev.plesio.server.core.zone.ZoneActor;
import java.util.List;
import java.util.Map;

/** The encoded {@link Migratable#state} of an actor, which a {@link Migration} passes to its successor. */
public final class ActorSnapshot {
    public interface Codec {
        byte[] encode(Object value);

        Object decode(byte[] bytes);
    }

    /** The state of each kind of actor. The codec finds all other classes by following their fields. */
    public static final List<Class<?>> TYPES =
            List.of(ZoneActor.State.class, PlayerActor.State.class, GroupActor.State.class, ChannelActor.State.class);

    /** What one outbox holds. */
    public record Queued<K, T>(K to, List<T> waiting) {}

    private ActorSnapshot() {}

    public static <K, T extends Sequenced> List<Queued<K, T>> pack(Map<K, ReliableSender<T>> outboxes) {
        return outboxes.entrySet().stream()
                .map(sender -> new Queued<>(sender.getKey(), sender.getValue().pack()))
                .toList();
    }
}
