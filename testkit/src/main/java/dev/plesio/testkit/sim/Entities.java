package dev.plesio.testkit.sim;

import dev.plesio.server.world.Machine;
import dev.plesio.server.world.Movable;
import dev.plesio.server.world.Mover;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Stands in for Cluster Sharding: starts a machine at its first message, wakes it, moves it, and drops it once it is done. */
final class Entities<K, M, T extends Movable<M>> {
    private final class Host {
        final SimNode home;
        final Mover<M, T> mover;
        long alarmMs = Machine.NEVER;

        /** What waits for its successor. Null unless it is moving. */
        @Nullable
        List<M> held;

        Host(SimNode home, Mover<M, T> mover) {
            this.home = home;
            this.mover = mover;
        }
    }

    /** Told of a machine after each of its steps, and of null once it has gone. */
    interface Observer<K, T> {
        void saw(K key, @Nullable T machine);
    }

    private final Timeline timeline;
    private final Function<K, SimNode> placement;
    private final BiFunction<K, SimNode, Mover<M, T>> make;
    private final Observer<K, T> observer;
    private final Map<K, Host> hosts = new LinkedHashMap<>();

    Entities(
            Timeline timeline,
            Function<K, SimNode> placement,
            BiFunction<K, SimNode, Mover<M, T>> make,
            Observer<K, T> observer) {
        this.timeline = timeline;
        this.placement = placement;
        this.make = make;
        this.observer = observer;
    }

    SimNode homeOf(K key) {
        Host host = hosts.get(key);
        return host == null ? placement.apply(key) : host.home;
    }

    /** The message is lost if the machine has come to another node, or its node has gone, since it was sent. */
    void deliver(K key, M message, SimNode at) {
        deliver(key, message, at, () -> {});
    }

    void deliver(K key, M message, SimNode at, Runnable unlessLost) {
        if (homeOf(key) == at) {
            unlessLost.run();
            deliver(key, message);
        }
    }

    void deliver(K key, M message) {
        Host host = hostOf(key);
        if (host.held != null) {
            host.held.add(message);
        } else {
            host.mover.receive(message, host.home.nowMs());
            settle(key, host);
        }
    }

    /** For an answer of the store's. */
    void deliverIfAlive(K key, M message, SimNode at) {
        Host host = hosts.get(key);
        if (host != null && host.home == at) {
            host.mover.receive(message, at.nowMs());
            settle(key, host);
        }
    }

    /** As when their nodes stop. */
    void stopAll() {
        hosts.values().forEach(host -> host.mover.stop(host.home.nowMs()));
        hosts.clear();
    }

    /** Moves each machine that the placement now has elsewhere. */
    void rebalance() {
        for (K key : List.copyOf(hosts.keySet())) {
            Host host = hosts.get(key);
            if (host != null && host.held == null && host.home != placement.apply(key)) {
                host.held = new ArrayList<>();
                host.mover.leave(host.home.nowMs());
                settle(key, host);
            }
        }
    }

    void recheck() {
        for (K key : List.copyOf(hosts.keySet())) {
            Host host = hosts.get(key);
            if (host != null) {
                host.mover.recheck(host.home.nowMs());
                settle(key, host);
            }
        }
    }

    List<K> on(SimNode node) {
        return hosts.entrySet().stream()
                .filter(host -> host.getValue().home == node)
                .map(Map.Entry::getKey)
                .toList();
    }

    Optional<T> find(K key) {
        return Optional.ofNullable(hosts.get(key)).map(host -> host.mover.machine());
    }

    /** Does something with a machine, at its node's time. */
    void step(K key, ObjLongConsumer<T> action) {
        Host host = hostOf(key);
        action.accept(host.mover.machine(), host.home.nowMs());
        settle(key, host);
    }

    /** The machine loses its memory, as an actor does that fails. */
    void forget(K key) {
        hosts.remove(key);
        observer.saw(key, null);
    }

    int size() {
        return hosts.size();
    }

    private Host hostOf(K key) {
        Host host = hosts.get(key);
        return host != null ? host : start(key, false);
    }

    private Host start(K key, boolean moved) {
        SimNode home = placement.apply(key);
        Host host = new Host(home, make.apply(key, home));
        hosts.put(key, host);
        host.mover.begin(moved, home.nowMs());
        return host;
    }

    private void settle(K key, Host host) {
        long nowMs = host.home.nowMs();
        if (host.mover.nextWakeMs() <= nowMs) {
            host.mover.wake(nowMs);
        }
        observer.saw(key, host.mover.machine());
        long wakeMs = host.mover.nextWakeMs();
        if (host.mover.isFinished()) {
            forget(key);
            if (host.held != null) {
                host.mover.stop(nowMs);
                succeed(key, host.held);
            }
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

    private void succeed(K key, List<M> held) {
        if (placement.apply(key).isAlive()) {
            settle(key, start(key, true));
            held.forEach(message -> deliver(key, message));
        }
    }
}
