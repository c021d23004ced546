package dev.plesio.server.cluster;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Player;
import dev.plesio.server.world.Zone;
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

/** Calls on the zones and players that run on this node, and starts none. Any thread may use it, and each call blocks. */
public final class Inspector {
    /** On top of the pause that a node is allowed. It is less than others wait for this node, so that they get the rest. */
    private static final long WAIT_MS = 1_000;

    /**
     * One zone. Avatars are immutable, so the zone's thread only copies the list.
     *
     * @param stalled whether it was too far behind to answer
     */
    public record Sight(ZoneKey key, List<Avatar> residents, OptionalDouble load, boolean stalled) {}

    private final Supplier<Optional<ShardedWorld>> world;
    private final long waitMs;

    Inspector(Supplier<Optional<ShardedWorld>> world, long allowedPauseMs) {
        this.world = world;
        this.waitMs = allowedPauseMs + WAIT_MS;
    }

    /** With {@code timed}, their load is measured for a while. */
    public List<Sight> zones(Predicate<ZoneKey> which, boolean timed) {
        List<CompletableFuture<Optional<Sight>>> sights = new ArrayList<>();
        world.get().map(ShardedWorld::zonesHere).orElse(Map.of()).forEach((id, shell) -> {
            ZoneKey key = ZoneKey.parse(id);
            if (which.test(key)) {
                sights.add(visit(
                        shell,
                        (zone, workload, nowMs) -> Optional.of(new Sight(
                                key,
                                ((Zone) zone).residents(),
                                timed ? workload.read(nowMs) : OptionalDouble.empty(),
                                false)),
                        Optional.of(new Sight(key, List.of(), OptionalDouble.empty(), true))));
            }
        });
        return sights.stream().flatMap(sight -> sight.join().stream()).toList();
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
    public <T> List<T> players(List<Long> ids, BiFunction<Player, Long, Optional<T>> task) {
        Map<String, ActorRef<Object>> here =
                world.get().map(ShardedWorld::playersHere).orElse(Map.of());
        List<CompletableFuture<Optional<T>>> outcomes = ids.stream()
                .flatMap(id -> Stream.ofNullable(here.get(id.toString())))
                .map(shell -> this.<T>visit(
                        shell, (player, workload, nowMs) -> task.apply((Player) player, nowMs), Optional.empty()))
                .toList();
        return outcomes.stream().flatMap(outcome -> outcome.join().stream()).toList();
    }

    /** Sends a message to any node, at most once, and starts its recipient if need be. It does not block. */
    public void send(Mailbox to, Carriage message) {
        world.get().ifPresent(post -> post.to(to, message));
    }

    private <T> CompletableFuture<Optional<T>> visit(ActorRef<Object> shell, Visit.Task<T> task, Optional<T> whenLate) {
        Visit<T> visit = new Visit<>(task, new CompletableFuture<>());
        shell.tell(visit);
        return visit.outcome().completeOnTimeout(whenLate, waitMs, TimeUnit.MILLISECONDS);
    }
}
