package dev.plesio.server.cluster;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A bounded thread pool for slow work, such as a game's calls or its logins. Idle threads end. */
public final class Workers {
    private static final int THREADS = 32;
    private static final int MAX_WAITING = 4_096;
    private static final long IDLE_S = 60;

    private final ThreadPoolExecutor pool;

    public Workers(String name) {
        pool = new ThreadPoolExecutor(
                THREADS, THREADS, IDLE_S, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), daemonThreads(name));
        pool.allowCoreThreadTimeOut(true);
    }

    /** Returns false if the queue is full or the pool has stopped. */
    public boolean start(Runnable task) {
        try {
            pool.execute(task);
            return true;
        } catch (RejectedExecutionException full) {
            return false;
        }
    }

    public static ThreadFactory daemonThreads(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Interrupts running tasks, and drops queued ones. */
    public void stop() {
        pool.shutdownNow();
    }
}
