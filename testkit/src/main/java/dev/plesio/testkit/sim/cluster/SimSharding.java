package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for Cluster Sharding: starts an actor at its first message, wakes it, migrates it, and drops it once it has
 * finished.
 */
public final class SimSharding<K, M, T extends StateMachine<M>> {
    private static final long START_TIMEOUT_MS = 5_000;

    private final class Host {
        final SimNode home;
        final Migration<M, T> migration;
        long alarmMs = StateMachine.NEVER;

        /** The messages that wait for its successor. Null unless it is migrating. */
        @Nullable
        List<M> held;

        /** Whether it follows a migration, and has yet to start. */
        boolean expectsState;

        /** Whether an action waits for it to start, so that it must not stop for want of work. */
        boolean awaited;

        Host(SimNode home, Migration<M, T> migration) {
            this.home = home;
            this.migration = migration;
        }
    }

    /** Is given an actor after each of its steps, and null once it has gone. */
    interface Observer<K, T> {
        void saw(K key, @Nullable T actor);
    }

    private final SimCluster cluster;
    private final SimScheduler scheduler;
    private final Function<K, SimNode> placement;
    private final BiFunction<K, SimNode, Migration<M, T>> make;
    private final Observer<K, T> observer;
    private final Map<K, Host> hosts = new LinkedHashMap<>();

    /** The actors that have been moved away from where the placement has them. */
    private final Map<K, SimNode> moved = new LinkedHashMap<>();

    SimSharding(
            SimCluster cluster,
            SimScheduler scheduler,
            Function<K, SimNode> placement,
            BiFunction<K, SimNode, Migration<M, T>> make,
            Observer<K, T> observer) {
        this.scheduler = scheduler;
        this.cluster = cluster;
        this.placement = key -> {
            SimNode chosen = moved.get(key);
            return chosen == null || chosen.isRemoved() ? placement.apply(key) : chosen;
        };
        this.make = make;
        this.observer = observer;
    }

    SimNode homeOf(K key) {
        Host host = hosts.get(key);
        return host == null ? placement.apply(key) : host.home;
    }

    /** The message is lost if the actor has migrated, or its node has gone, since it was sent. */
    void deliver(K key, M message, SimNode at) {
        deliver(key, message, at, () -> {});
    }

    void deliver(K key, M message, SimNode at, Runnable unlessLost) {
        if (homeOf(key) == at) {
            unlessLost.run();
            deliver(key, message);
        }
    }

    public void deliver(K key, M message) {
        Host host = hostOf(key);
        if (host.held != null) {
            host.held.add(message);
        } else {
            host.migration.receive(message, host.home.nowMs());
            afterStep(key, host);
        }
    }

    /** Delivers a reply from the database, unless the actor has stopped or migrated. */
    void deliverIfAlive(K key, M message, SimNode at) {
        Host host = hosts.get(key);
        if (host != null && host.home == at) {
            host.migration.receive(message, at.nowMs());
            afterStep(key, host);
        }
    }

    /** Stops all actors, as when their nodes shut down. */
    void stopAll() {
        hosts.values().forEach(host -> host.migration.stop(host.home.nowMs()));
        hosts.clear();
    }

    /** Migrates each actor that the placement now has elsewhere. */
    void rebalance() {
        for (K key : List.copyOf(hosts.keySet())) {
            Host host = hosts.get(key);
            if (host != null && host.held == null && host.home != placement.apply(key)) {
                host.held = new ArrayList<>();
                host.migration.leave(host.home.nowMs());
                afterStep(key, host);
            }
        }
    }

    void move(K key, SimNode to) {
        moved.put(key, to);
        rebalance();
    }

    void recheck() {
        for (K key : List.copyOf(hosts.keySet())) {
            Host host = hosts.get(key);
            if (host != null) {
                host.migration.recheck(host.home.nowMs());
                afterStep(key, host);
            }
        }
    }

    List<K> on(SimNode node) {
        return hosts.entrySet().stream()
                .filter(host -> host.getValue().home == node)
                .map(Map.Entry::getKey)
                .toList();
    }

    public Optional<T> find(K key) {
        return Optional.ofNullable(hosts.get(key)).map(host -> host.migration.actor());
    }

    /** Runs an action on an actor, at its node's time. */
    public void step(K key, ObjLongConsumer<T> action) {
        Host host = hostOf(key);
        if (!host.migration.isRunning()) {
            host.awaited = true;
            afterStep(key, host);
            if (!scheduler.runUntil(host.migration::isRunning, scheduler.nowMs() + START_TIMEOUT_MS)) {
                throw new AssertionError(key + " has not started");
            }
            host.awaited = false;
        }
        action.accept(host.migration.actor(), host.home.nowMs());
        afterStep(key, host);
    }

    /** The actor loses its state and its checkpoint, as when it throws. */
    public void forget(K key) {
        Optional.ofNullable(hosts.get(key)).ifPresent(host -> host.migration.fail());
        lose(key);
    }

    /** The actor loses its state, as when its node crashes. */
    void lose(K key) {
        hosts.remove(key);
        observer.saw(key, null);
    }

    public int size() {
        return hosts.size();
    }

    private Host hostOf(K key) {
        Host host = hosts.get(key);
        return host != null ? host : start(key, false);
    }

    private Host start(K key, boolean migrated) {
        SimNode home = placement.apply(key);
        Host host = new Host(home, make.apply(key, home));
        hosts.put(key, host);
        host.expectsState = migrated;
        Runnable alert = () -> scheduler.at(scheduler.nowMs(), () -> {
            if (hosts.get(key) == host) {
                afterStep(key, host);
            }
        });
        host.migration.begin(migrated || cluster.mayHaveCheckpoints(), alert, home.nowMs());
        return host;
    }

    private void afterStep(K key, Host host) {
        long nowMs = host.home.nowMs();
        if (host.migration.nextWakeMs() <= nowMs) {
            host.migration.wake(nowMs);
        }
        if (host.expectsState && (host.migration.isRunning() || host.migration.isFinished())) {
            host.expectsState = false;
            if (!host.migration.isWhole()) {
                cluster.noteStateLost(host.migration.address());
            }
        }
        observer.saw(key, host.migration.actor());
        long wakeMs = host.migration.nextWakeMs();
        if (host.migration.isFinished() && !host.awaited) {
            lose(key);
            host.migration.stop(nowMs);
            if (host.held != null) {
                startSuccessor(key, host.held);
            }
        } else if (wakeMs < host.alarmMs) {
            host.alarmMs = wakeMs;
            scheduler.at(scheduler.nowMs() + wakeMs - nowMs, () -> {
                if (hosts.get(key) == host && host.alarmMs == wakeMs) {
                    host.alarmMs = StateMachine.NEVER;
                    afterStep(key, host);
                }
            });
        }
    }

    private void startSuccessor(K key, List<M> held) {
        if (placement.apply(key).isAlive()) {
            afterStep(key, start(key, true));
            held.forEach(message -> deliver(key, message));
        }
    }
}
