package dev.plesio.server.core.runtime;

import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.social.ChannelActor;
import dev.plesio.server.core.social.GroupActor;
import dev.plesio.server.core.zone.ZoneActor;
import java.util.List;

/** The encoded {@link Migratable#state} of an actor, which a {@link Migration} passes to its successor. */
public final class ActorSnapshot {
    public interface Codec {
        byte[] encode(Object value);

        Object decode(byte[] bytes);
    }

    /** The state of each kind of actor. The codec finds all other classes by following their fields. */
    public static final List<Class<?>> TYPES =
            List.of(ZoneActor.State.class, PlayerActor.State.class, GroupActor.State.class, ChannelActor.State.class);

    private ActorSnapshot() {}
}
