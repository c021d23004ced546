package dev.plesio.server.watchdog;

import java.util.concurrent.atomic.AtomicInteger;

/** What {@link Instrumenter} makes a game's classes call. Not for games to call themselves. */
public final class Checkpoints {
    /** Smaller allocations are left to the watchdog's samples, which notice them in time. */
    private static final long LARGE_BYTES = 1 << 20;

    private static final int ARRAY_HEADER_BYTES = 16;

    /** How many runs have been stopped and have not yet ended. While there is none, a checkpoint costs one read. */
    static final AtomicInteger STOPPING = new AtomicInteger();

    private Checkpoints() {}

    /** At the start of each method, and before each jump back. Throws on a thread whose run has been stopped. */
    public static void poll() {
        if (STOPPING.get() != 0) {
            throwIfStopped();
        }
    }

    /** At the start of a class's initialiser. */
    public static void initialise() {
        WatchedRun run = STOPPING.get() == 0 ? null : Watchdog.currentRun();
        if (run != null) {
            run.deferStop();
        }
    }

    /** Before an allocation. */
    public static void allocate(int count, int bytesEach) {
        allocate((long) count * bytesEach);
    }

    /** Before {@code new T[rows][columns]}. */
    public static void allocate(int rows, int columns, int bytesEach) {
        allocate(1, rows, columns, bytesEach);
    }

    /** Before {@code new T[layers][rows][columns]}. */
    public static void allocate(int layers, int rows, int columns, int bytesEach) {
        allocate((long) ((double) layers * rows * (ARRAY_HEADER_BYTES + (double) columns * bytesEach)));
    }

    private static void allocate(long bytes) {
        WatchedRun run = bytes < LARGE_BYTES ? null : Watchdog.currentRun();
        if (run != null) {
            run.allocate(bytes);
        }
    }

    private static void throwIfStopped() {
        WatchedRun run = Watchdog.currentRun();
        if (run != null) {
            run.throwIfStopped();
        }
    }
}
