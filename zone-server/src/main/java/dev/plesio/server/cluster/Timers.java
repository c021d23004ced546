package dev.plesio.server.cluster;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorSystem;

/** Runs tasks later, on the actors' threads. Once Pekko has ended nothing could be sent any more, and none runs. */
public final class Timers {
    private final ActorSystem system;

    /** Pekko's scheduler wakes at each of its ticks and is only as exact as those. This wakes only when a task is due. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Workers.daemonThreads("plesio-timer"), new ThreadPoolExecutor.DiscardPolicy());

    Timers(ActorSystem system) {
        this.system = system;
        timer.setRemoveOnCancelPolicy(true);
        system.registerOnTermination((Runnable) timer::shutdownNow);
    }

    public Future<?> after(Duration delay, Runnable task) {
        return timer.schedule(() -> system.dispatcher().execute(task), delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Runs the task on the timer's own thread, which saves waking another. It must be very short. */
    public Future<?> afterOnTimerThread(Duration delay, Runnable task) {
        return timer.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Runs the task now, and again after each interval. */
    public void every(Duration interval, Runnable task) {
        system.scheduler().scheduleWithFixedDelay(Duration.ZERO, interval, task, system.dispatcher());
    }
}
