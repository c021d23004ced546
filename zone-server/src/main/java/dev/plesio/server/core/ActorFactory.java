package dev.plesio.server.core;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.recovery.CheckpointMessage;
import dev.plesio.server.core.recovery.ReceivedMessages;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.social.ChannelActor;
import dev.plesio.server.core.social.GroupActor;
import dev.plesio.server.core.social.GroupCheckpoint;
import dev.plesio.server.core.zone.ZoneActor;
import dev.plesio.server.core.zone.ZoneCheckpoint;
import java.util.List;
import java.util.function.LongSupplier;

/** Builds the four kinds of actor for one node, real or simulated, each inside the {@link Migration} that runs it. */
public record ActorFactory(
        WorldConfig config, MessageBus bus, CheckpointExchange checkpoints, Counters counters, LongSupplier clock) {
    /** The state of each kind of actor. The snapshot codec finds all other classes by following their fields. */
    public static final List<Class<?>> STATES =
            List.of(ZoneActor.State.class, PlayerActor.State.class, GroupActor.State.class, ChannelActor.State.class);

    /** What else that codec encodes: the records of checkpoints, and the messages that carry them. */
    public static final List<Class<?>> CHECKPOINTS = List.of(
            ZoneCheckpoint.Entry.class,
            GroupCheckpoint.Entry.class,
            ReceivedMessages.Last.class,
            CheckpointMessage.class);

    public Migration<ToZone, ZoneActor> zone(ZoneKey key) {
        return migration(
                new ActorAddress.OfZone(key),
                new ZoneActor.State(),
                (state, gated, nowMs) -> new ZoneActor((ZoneActor.State) state, key, config, gated, counters, nowMs));
    }

    public Migration<ToPlayer, PlayerActor> player(long id) {
        return migration(
                new ActorAddress.OfPlayer(id),
                new PlayerActor.State(),
                (state, gated, nowMs) ->
                        new PlayerActor((PlayerActor.State) state, id, config, gated, counters, nowMs));
    }

    public Migration<ToChannel, ChannelActor> channel(String name) {
        return migration(
                new ActorAddress.OfChannel(name),
                new ChannelActor.State(),
                (state, gated, nowMs) -> new ChannelActor((ChannelActor.State) state, name, gated, counters, nowMs));
    }

    public Migration<ToAnyActor, GroupActor> group(ActorAddress.OfGroup key) {
        return migration(
                key,
                new GroupActor.State(),
                (state, gated, nowMs) -> new GroupActor((GroupActor.State) state, key, config, gated, counters, nowMs));
    }

    private <M, T extends StateMachine<M>> Migration<M, T> migration(
            ActorAddress address, Object emptyState, Migration.Builder<T> builder) {
        return new Migration<>(address, emptyState, builder, bus, checkpoints, counters, clock);
    }
}
