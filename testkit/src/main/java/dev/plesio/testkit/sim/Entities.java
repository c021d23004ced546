package dev.plesio.testkit.sim;

import dev.plesio.server.world.Machine;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;

/** Stands in for Cluster Sharding: starts a machine at its first message, wakes it, and drops it once it is done. */
final class Entities<K, M, T extends Machine<M>> {
    private final class Host {
        final T machine;
        long alarmMs = Machine.NEVER;

        Host(T machine) {
            this.machine = machine;
        }
    }

    private final Timeline timeline;
    private final Function<K, SimNode> placement;
    private final BiFunction<K, SimNode, T> start;
    private final BiConsumer<K, T> afterStep;
    private final Map<K, Host> hosts = new LinkedHashMap<>();

    Entities(
            Timeline timeline,
            Function<K, SimNode> placement,
            BiFunction<K, SimNode, T> start,
            BiConsumer<K, T> afterStep) {
        this.timeline = timeline;
        this.placement = placement;
        this.start = start;
        this.afterStep = afterStep;
    }

    SimNode homeOf(K key) {
        return placement.apply(key);
    }

    void deliver(K key, M message) {
        step(key, (machine, nowMs) -> machine.receive(message, nowMs));
    }

    void deliverIfAlive(K key, M message) {
        if (hosts.containsKey(key)) {
            deliver(key, message);
        }
    }

    /** As when their nodes stop. */
    void stopAll() {
        hosts.forEach((key, host) -> host.machine.stop(homeOf(key).nowMs()));
        hosts.clear();
    }

    Optional<T> find(K key) {
        return Optional.ofNullable(hosts.get(key)).map(host -> host.machine);
    }

    /** Does something with a machine, at its node's time. */
    void step(K key, ObjLongConsumer<T> action) {
        Host host = hosts.computeIfAbsent(key, unused -> new Host(start.apply(key, homeOf(key))));
        action.accept(host.machine, homeOf(key).nowMs());
        settle(key, host);
    }

    /** The machine loses its memory, as an actor does that fails. */
    void forget(K key) {
        hosts.remove(key);
    }

    int size() {
        return hosts.size();
    }

    private void settle(K key, Host host) {
        long nowMs = homeOf(key).nowMs();
        if (host.machine.nextWakeMs() <= nowMs) {
            host.machine.wake(nowMs);
        }
        afterStep.accept(key, host.machine);
        long wakeMs = host.machine.nextWakeMs();
        if (host.machine.isFinished()) {
            hosts.remove(key);
        } else if (wakeMs < host.alarmMs) {
            host.alarmMs = wakeMs;
            timeline.at(timeline.nowMs() + wakeMs - nowMs, () -> {
                if (hosts.get(key) == host && host.alarmMs == wakeMs) {
                    host.alarmMs = Machine.NEVER;
                    settle(key, host);
                }
            });
        }
    }
}
