package dev.plesio.server.cluster.actors;

import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.watchdog.Watchdog;
import java.time.Duration;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.LongSupplier;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.Dispatcher;
import org.apache.pekko.dispatch.Dispatchers;
import scala.concurrent.ExecutionContext;

/** Counts the zones that are behind, and gives a dispatcher a spare thread for each that a rule holds. */
final class StallMonitor {
    static final String GROUP_DISPATCHER = "pekko.group-dispatcher";

    private static final long STALLED_AFTER_MS = 1_000;
    private static final int MAX_SPARE_THREADS = 64;
    private static final Duration COUNT_EVERY = Duration.ofMillis(500);
    private static final Duration RESIZE_EVERY = Duration.ofMillis(50);

    private StallMonitor() {}

    /** Both run on the scheduler's own thread, since the dispatchers may have none to give. */
    static void start(ActorSystem system, ShardedActors actors, LongSupplier clock, Counters counters) {
        every(system, COUNT_EVERY, () -> {
            long lateMs = clock.getAsLong() - STALLED_AFTER_MS;
            counters.setStalledZones((int) actors.runningHere(ActorAddress.OfZone.class)
                    .flatMap(zone -> actors.find(zone).stream())
                    .filter(zone -> zone.dueMs() < lateMs)
                    .count());
        });
        keepSpares(system, Dispatchers.DefaultDispatcherId());
        keepSpares(system, GROUP_DISPATCHER);
    }

    /** An operator may have given the dispatcher another executor. */
    private static void keepSpares(ActorSystem system, String id) {
        if (system.dispatchers().lookup(id) instanceof Dispatcher dispatcher
                && dispatcher.executorService().executor() instanceof ThreadPoolExecutor first) {
            int usual = first.getCorePoolSize();
            every(system, RESIZE_EVERY, () -> {
                int held = Watchdog.heldThreads(thread -> thread.getName().contains(id));
                // A dispatcher without actors is shut down, and gets a new pool with its next.
                resize(
                        (ThreadPoolExecutor) dispatcher.executorService().executor(),
                        usual + Math.min(held, MAX_SPARE_THREADS));
            });
        }
    }

    private static void resize(ThreadPoolExecutor pool, int threads) {
        if (threads > pool.getCorePoolSize()) {
            pool.setMaximumPoolSize(threads);
            pool.setCorePoolSize(threads);
        } else if (threads < pool.getCorePoolSize()) {
            pool.setCorePoolSize(threads);
            pool.setMaximumPoolSize(threads);
        }
    }

    private static void every(ActorSystem system, Duration period, Runnable task) {
        system.scheduler().scheduleWithFixedDelay(period, period, task, ExecutionContext.parasitic$.MODULE$);
    }
}
