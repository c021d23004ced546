package dev.plesio.server.core;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToGroup;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migratable;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.social.ChannelActor;
import dev.plesio.server.core.social.GroupActor;
import dev.plesio.server.core.zone.ZoneActor;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Builds the four kinds of actor for one node, real or simulated, each inside the {@link Migration} that runs it. */
public record ActorFactory(
        WorldConfig config, MessageBus bus, Migration.Codec codec, Counters counters, LongSupplier clock) {
    /** The state of each kind of actor. The snapshot codec finds all other classes by following their fields. */
    public static final List<Class<?>> STATES =
            List.of(ZoneActor.State.class, PlayerActor.State.class, GroupActor.State.class, ChannelActor.State.class);

    public Migration<ToZone, ZoneActor> zone(ZoneKey key) {
        return migration(
                new ActorAddress.OfZone(key),
                ZoneActor.State::new,
                (state, nowMs) -> new ZoneActor(state, key, config, bus, counters, nowMs));
    }

    public Migration<ToPlayer, PlayerActor> player(long id) {
        return migration(
                new ActorAddress.OfPlayer(id),
                PlayerActor.State::new,
                (state, nowMs) -> new PlayerActor(state, id, config, bus, counters, nowMs));
    }

    public Migration<ToChannel, ChannelActor> channel(String name) {
        return migration(
                new ActorAddress.OfChannel(name),
                ChannelActor.State::new,
                (state, nowMs) -> new ChannelActor(state, name, bus, counters, nowMs));
    }

    public Migration<ToGroup, GroupActor> group(ActorAddress.OfGroup key) {
        return migration(
                key, GroupActor.State::new, (state, nowMs) -> new GroupActor(state, key, config, bus, counters, nowMs));
    }

    @SuppressWarnings("unchecked") // A snapshot is stored under the address of the actor that made it.
    private <M, S, T extends Migratable<M>> Migration<M, T> migration(
            ActorAddress address, Supplier<S> emptyState, BiFunction<S, Long, T> actor) {
        Migration.Builder<T> builder =
                (state, nowMs) -> actor.apply(state == null ? emptyState.get() : (S) state, nowMs);
        return new Migration<>(address, builder, bus, codec, counters, clock.getAsLong());
    }
}
