package dev.plesio.server.core.runtime;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.player.CharacterPersistence;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.player.PlayerLifecycle;
import dev.plesio.server.core.player.PlayerMessaging;
import dev.plesio.server.core.player.ResumeBuffer;
import dev.plesio.server.core.player.SessionArbiter;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.Sequenced;
import dev.plesio.server.core.replication.SubscriberLeases;
import dev.plesio.server.core.rules.runtime.GroupState;
import dev.plesio.server.core.social.ChannelActor;
import dev.plesio.server.core.social.GroupActor;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.TerrainPatches;
import dev.plesio.server.core.zone.ZoneActivation;
import dev.plesio.server.core.zone.ZoneActor;
import dev.plesio.server.core.zone.ZonePersistence;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import java.util.List;
import java.util.Map;

/**
 * The forms in which machines move to another node. Each part of a machine packs a bag of its own. What its peers
 * repeat anyway, and when it next retries, is left behind.
 */
public final class ActorSnapshot {
    /** Turns luggage into bytes and back. */
    public interface Codec {
        byte[] encode(Object value);

        Object decode(byte[] bytes);
    }

    /** Append only, as these are numbered by their place. */
    public static final List<Class<?>> TYPES = List.of(
            ZoneActor.Snapshot.class,
            PlayerActor.Snapshot.class,
            GroupActor.Snapshot.class,
            ChannelActor.Snapshot.class,
            SaveWriter.Snapshot.class,
            SaveWriter.State.class,
            ResumeBuffer.Snapshot.class,
            ReliableEndpoint.Snapshot.class,
            Queued.class,
            ReliableReceiver.Snapshot.class,
            OutgoingHandoffs.Snapshot.class,
            CharacterPersistence.Snapshot.class,
            GroupState.Snapshot.class,
            ZonePersistence.Snapshot.class,
            EntityTracker.Snapshot.class,
            EntityTracker.Location.class,
            PresenceSubscriber.Snapshot.class,
            SessionArbiter.Snapshot.class,
            PlayerMessaging.Snapshot.class,
            PlayerLifecycle.Snapshot.class,
            ZoneActivation.Snapshot.class,
            SubscriberLeases.Subscriber.class,
            TerrainPatches.Snapshot.class);

    /** What one outbox holds. */
    public record Queued<K, T>(K to, List<T> waiting) {}

    private ActorSnapshot() {}

    public static <K, T extends Sequenced> List<Queued<K, T>> pack(Map<K, ReliableSender<T>> outboxes) {
        return outboxes.entrySet().stream()
                .map(sender -> new Queued<>(sender.getKey(), sender.getValue().pack()))
                .toList();
    }

    /** For bytes that a predecessor has written from this very type. */
    public static <M extends Message> M parse(Parser<M> parser, byte[] bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("luggage holds an unreadable save", e);
        }
    }
}
