package dev.plesio.server.cluster;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads of one node on which a game's slow work runs. None exists while there is none. */
final class Workers {
    private static final int THREADS = 32;
    private static final int MAX_WAITING = 4_096;
    private static final long IDLE_S = 60;

    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            THREADS, THREADS, IDLE_S, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), Workers::newThread);

    Workers() {
        pool.allowCoreThreadTimeOut(true);
    }

    /** False if too much is waiting, or the node has stopped. */
    boolean start(Runnable task) {
        try {
            pool.execute(task);
            return true;
        } catch (RejectedExecutionException full) {
            return false;
        }
    }

    private static Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "plesio-work");
        thread.setDaemon(true);
        return thread;
    }

    /** Interrupts what runs, and drops what waits. */
    void stop() {
        pool.shutdownNow();
    }
}
