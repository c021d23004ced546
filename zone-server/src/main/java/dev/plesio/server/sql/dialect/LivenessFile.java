package dev.plesio.server.sql.dialect;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * One node's liveness lock in a SQLite store: a lock on one byte of an empty file, which the system releases when the
 * process ends. Thread-safe.
 */
final class LivenessFile {
    static final String NAME = "liveness.lock";

    /** Closing a file drops the whole process's locks on it, so the nodes of one JVM share a channel. */
    private static final Map<Path, SharedChannel> OPEN = new HashMap<>();

    private static final class SharedChannel {
        final FileChannel channel;
        int locks;

        SharedChannel(Path file) throws IOException {
            channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        }
    }

    private final Path file;
    private final SharedChannel shared;
    private final FileLock lock;

    /** Takes the node's lock. */
    LivenessFile(Path folder, long uid) throws IOException {
        file = folder.toRealPath().resolve(NAME);
        synchronized (OPEN) {
            SharedChannel known = OPEN.get(file);
            shared = known == null ? new SharedChannel(file) : known;
            OPEN.put(file, shared);
            // An interrupt during a blocking lock() would close the channel of the other nodes too.
            FileLock taken = shared.channel.tryLock(positionOf(uid), 1, false);
            if (taken == null) {
                throw new IOException("another process holds this node's lock in " + file);
            }
            lock = taken;
            shared.locks++;
        }
    }

    /** Whether a node of any process, this one included, holds its lock. */
    boolean isHeld(long uid) throws IOException {
        synchronized (OPEN) {
            try (FileLock trial = shared.channel.tryLock(positionOf(uid), 1, true)) {
                return trial == null;
            } catch (OverlappingFileLockException heldInThisJvm) {
                return true;
            }
        }
    }

    void release() throws IOException {
        synchronized (OPEN) {
            if (lock.isValid()) {
                lock.release();
                if (--shared.locks == 0) {
                    OPEN.remove(file);
                    shared.channel.close();
                }
            }
        }
    }

    private static long positionOf(long uid) {
        return uid & (Long.MAX_VALUE >> 1);
    }
}
