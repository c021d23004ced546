package dev.plesio.server.cluster.actors;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.zone.ZoneActor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * Inspects the zones and players that run on this node, for the admin port, and starts none. Any thread may use it, and
 * each call blocks.
 */
public final class ActorInspector {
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

    private final Supplier<Optional<ShardedWorld>> world;
    private final long waitMs;

    public ActorInspector(Supplier<Optional<ShardedWorld>> world, long allowedPauseMs) {
        this.world = world;
        this.waitMs = allowedPauseMs + WAIT_MS;
    }

    /** With {@code timed}, their load is measured for a while. */
    public List<Inspected> zones(Predicate<ZoneKey> which, boolean timed) {
        List<CompletableFuture<Optional<Inspected>>> answers = new ArrayList<>();
        world.get().map(ShardedWorld::zonesHere).orElse(Map.of()).forEach((id, ref) -> {
            ZoneKey key = ZoneKey.parse(id);
            if (which.test(key)) {
                answers.add(inspect(
                        ref,
                        (zone, loadMeter, nowMs) -> Optional.of(new Inspected(
                                key,
                                ((ZoneActor) zone).entities(),
                                timed ? loadMeter.read(nowMs) : OptionalDouble.empty(),
                                false)),
                        Optional.of(new Inspected(key, List.of(), OptionalDouble.empty(), true))));
            }
        });
        return answers.stream().flatMap(inspected -> inspected.join().stream()).toList();
    }

    /** The zones that run here, none of which is asked anything. */
    public List<ZoneKey> zoneKeys() {
        return world.get().map(ShardedWorld::zonesHere).orElse(Map.of()).keySet().stream()
                .map(ZoneKey::parse)
                .toList();
    }

    /** The same for the ids of players. */
    public List<String> playerIds() {
        return List.copyOf(
                world.get().map(ShardedWorld::playersHere).orElse(Map.of()).keySet());
    }

    /** Has each of these players that is here run a task, which is given the time. */
    public <T> List<T> players(List<Long> ids, BiFunction<PlayerActor, Long, Optional<T>> task) {
        Map<String, ActorRef<Object>> here =
                world.get().map(ShardedWorld::playersHere).orElse(Map.of());
        List<CompletableFuture<Optional<T>>> outcomes = ids.stream()
                .flatMap(id -> Stream.ofNullable(here.get(id.toString())))
                .map(ref -> this.<T>inspect(
                        ref, (player, loadMeter, nowMs) -> task.apply((PlayerActor) player, nowMs), Optional.empty()))
                .toList();
        return outcomes.stream().flatMap(outcome -> outcome.join().stream()).toList();
    }

    /** Sends a message to any node, at most once, and starts its recipient if need be. It does not block. */
    public void send(ActorAddress to, ToAnyActor message) {
        world.get().ifPresent(bus -> bus.to(to, message));
    }

    private <T> CompletableFuture<Optional<T>> inspect(
            ActorRef<Object> ref, InspectRequest.Task<T> task, Optional<T> whenLate) {
        InspectRequest<T> request = new InspectRequest<>(task, new CompletableFuture<>());
        ref.tell(request);
        return request.outcome().completeOnTimeout(whenLate, waitMs, TimeUnit.MILLISECONDS);
    }
}
