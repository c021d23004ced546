package dev.plesio.client;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Keeps what resumes a login, and decides whether and when to try. */
final class Redialler {
    /** The first pause is anything up to this, so that the clients of a lost node do not all come back at once. */
    private static final long FIRST_PAUSE_MS = 250;

    private static final int MAX_DOUBLINGS = 4;

    private final long patienceMs;
    private final RandomGenerator random;

    private ByteString ticket = ByteString.EMPTY;
    private long lastNotice;
    private @Nullable Disconnect lastLoss;
    private long interruptedMs;
    private int attempts;
    private @Nullable Transport next;
    private long dueMs;

    Redialler(long patienceMs, RandomGenerator random) {
        this.patienceMs = patienceMs;
        this.random = random;
    }

    /** Takes note of a frame that the game is about to be given. */
    void read(ServerFrame frame) {
        if (frame.hasEntered()) {
            ticket = frame.getEntered().getTicket();
            lastNotice = frame.getEntered().getResumed() ? lastNotice : 0;
            lastLoss = null;
            attempts = 0;
        }
        if (frame.getLastNotice() != 0) {
            lastNotice = frame.getLastNotice();
        }
    }

    /** Plans an attempt to replace a lost connection. False if there can be none. */
    boolean plan(Connection lost, Disconnect cause, long nowMs) {
        next = ticket.isEmpty() || patienceMs == 0 ? null : lost.redial().orElse(null);
        if (next == null) {
            return false;
        }
        if (lastLoss == null) {
            interruptedMs = nowMs;
        }
        lastLoss = cause;
        long longestMs = FIRST_PAUSE_MS << Math.min(attempts, MAX_DOUBLINGS);
        dueMs = nowMs + random.nextLong(attempts == 0 ? 0 : longestMs / 2, longestMs);
        attempts++;
        return true;
    }

    /** From the loss of a connection until the avatar is played on another. */
    boolean isInterrupted() {
        return lastLoss != null;
    }

    /** Between two connections. */
    boolean isPausing() {
        return next != null;
    }

    /** The transport to open, once, when the pause is over. */
    Optional<Transport> takeDue(long nowMs) {
        if (next == null || nowMs < dueMs) {
            return Optional.empty();
        }
        Transport due = next;
        next = null;
        return Optional.of(due);
    }

    Wire.Resume request() {
        return Wire.Resume.newBuilder()
                .setTicket(ticket)
                .setLastNotice(lastNotice)
                .build();
    }

    /** Why to give up, once the interruption has lasted too long. */
    Optional<Disconnect> overdue(long nowMs) {
        if (lastLoss == null || nowMs - interruptedMs < patienceMs) {
            return Optional.empty();
        }
        return Optional.of(new Disconnect(
                lastLoss.farewell().orElse(null), "not resumed within " + patienceMs + " ms: " + lastLoss.detail()));
    }
}
