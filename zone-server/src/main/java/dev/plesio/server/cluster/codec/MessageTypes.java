package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.server.cluster.transport.NodeMessage;
import dev.plesio.server.core.entity.CachedMessage;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every type that can be in a message between nodes. Kryo refuses any other. */
public final class MessageTypes {
    /** A type's id follows from its index here. */
    public static final List<Class<?>> ALL = ReachableTypes.from(
            List.of(
                    NodeMessage.FingerprintRequest.class,
                    NodeMessage.FingerprintReply.class,
                    ToPlayer.class,
                    ToZone.class,
                    ToChannel.class,
                    NodeMessage.class),
            MessageTypes::needsNoId);

    /** Common values, each of which is written as one byte. */
    static final Map<Class<?>, Object> DEFAULTS = Stream.of(
                    Vec3.ZERO,
                    Orientation.ZERO,
                    WorldKey.MAIN,
                    MovementConstraints.USUAL,
                    MovementConstraintHistory.USUAL,
                    Visibility.EVERYONE,
                    GameplayState.Lists.NONE,
                    ConnectionInfo.PLAIN,
                    PendingTimers.EMPTY,
                    Locomotion.STILL,
                    Riding.NONE,
                    TriggerState.NONE,
                    PersistentRefs.FIRST,
                    Inventory.EMPTY)
            .collect(Collectors.toMap(Object::getClass, value -> value));

    /** Every release gives the join check this id and the next, so that nodes can tell each other that they differ. */
    private static final int FIRST_ID = 53;

    /** One for each record, shared by all threads. */
    private static final Map<Class<?>, RecordCodec> CODECS = ALL.stream()
            .filter(Class::isRecord)
            .collect(Collectors.toMap(type -> type, type -> new RecordCodec(type, Map.of())));

    private MessageTypes() {}

    public static void register(Kryo kryo) {
        int id = FIRST_ID;
        for (Class<?> type : ALL) {
            kryo.register(type, type.isRecord() ? CODECS.get(type) : kryo.getDefaultSerializer(type), id++);
        }
    }

    /** An {@code Object} is a message for an actor, a cached message is written as its bytes, and the store's reply stays on its node. */
    private static boolean needsNoId(Class<?> type) {
        return type == Object.class || type == CachedMessage.class || type == ToAnyActor.StoreReply.class;
    }
}
