package dev.plesio.server.cluster.actors;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.zone.ZoneActor;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Inspects the zones and players that run on this node, for the admin port, and starts none. Any thread may use it, and
 * each call blocks.
 */
public record ActorInspector(ShardedActors actors, long allowedPauseMs) {
    /**
     * On top of the pause that a node is allowed. Other nodes wait longer for this one, so they still get the answers
     * of the actors that are not stalled.
     */
    private static final long WAIT_MS = 1_000;

    /**
     * One zone. Entities are immutable, so the zone's thread only copies the list.
     *
     * @param stalled whether it was too far behind to answer
     */
    public record Inspected(ZoneKey key, List<EntityState> ownedEntities, OptionalDouble load, boolean stalled) {}

    public List<Inspected> zones(Predicate<ZoneKey> which) {
        return gather(zoneKeys().stream().filter(which).flatMap(key -> {
            ActorAddress address = new ActorAddress.OfZone(key);
            OptionalDouble load =
                    actors.find(address).map(zone -> zone.loadMeter().read()).orElse(OptionalDouble.empty());
            return inspect(
                    address,
                    (zone, nowMs) -> Optional.of(new Inspected(key, ((ZoneActor) zone).entities(), load, false)),
                    Optional.of(new Inspected(key, List.of(), load, true)));
        }));
    }

    /** The zones that run here, none of which is asked anything. */
    public List<ZoneKey> zoneKeys() {
        return actors.runningHere(ActorAddress.OfZone.class)
                .map(ActorAddress.OfZone::zone)
                .toList();
    }

    /** The same for the ids of players. */
    public List<Long> playerIds() {
        return actors.runningHere(ActorAddress.OfPlayer.class)
                .map(ActorAddress.OfPlayer::id)
                .toList();
    }

    /** Has each of these players that is here run a task, which is given the time. */
    public <T> List<T> players(List<Long> ids, BiFunction<PlayerActor, Long, Optional<T>> task) {
        return gather(ids.stream()
                .flatMap(id -> this.<T>inspect(
                        new ActorAddress.OfPlayer(id),
                        (player, nowMs) -> task.apply((PlayerActor) player, nowMs),
                        Optional.empty())));
    }

    /** Sends a message to any node, at most once, and starts its recipient if need be. It does not block. */
    public void send(ActorAddress to, ToAnyActor message) {
        actors.tell(to, message);
    }

    /** Empty if the actor does not run here. */
    private <T> Stream<CompletableFuture<Optional<T>>> inspect(
            ActorAddress address, ActorAdapter.Inspection<T> inspection, Optional<T> whenLate) {
        return actors.find(address).stream()
                .map(actor -> actor.inspect(inspection)
                        .completeOnTimeout(whenLate, allowedPauseMs + WAIT_MS, TimeUnit.MILLISECONDS));
    }

    /** Starts all inspections before it waits for any. */
    private static <T> List<T> gather(Stream<CompletableFuture<Optional<T>>> inspections) {
        return inspections.toList().stream()
                .flatMap(outcome -> outcome.join().stream())
                .toList();
    }
}
