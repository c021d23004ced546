package dev.plesio.client.internal.net;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import java.util.ArrayDeque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives each command (a move, a walk or an action) a sequence number, batches commands into packets, and keeps each
 * until the server acknowledges it, so that it can be resent after a resume.
 */
public final class CommandSender {
    /** The most commands, and bytes of them, that a resume may resend: a little less than a server accepts at once. */
    public static final int MAX_RESENT = 1_900;

    private static final int MAX_RESENT_BYTES = 2_000_000;

    /** The most that may be unacknowledged while connected: twice a server's limit, so only a dead link reaches it. */
    private static final int MAX_KEPT = 4_096;

    private static final int MAX_KEPT_BYTES = 4 << 20;

    /** A packet is sent once it has this many bytes, which is half of a server's limit. */
    private static final int FULL_BYTES = 32 << 10;

    private final ClientFrame.Builder frame = ClientFrame.newBuilder();
    private final ArrayDeque<Wire.Command> unacknowledged = new ArrayDeque<>();
    private @Nullable Connection connection;
    private long lastCommand;
    private long unacknowledgedBytes;
    private int bytes;
    private long lastPongMs;
    private long lastActionMs = Long.MIN_VALUE;

    public CommandSender(Connection connection, long lastCommand) {
        this.connection = connection;
        this.lastCommand = lastCommand;
    }

    /** Adds a command to the next packet, and returns its sequence number. */
    public long add(Wire.Command.Builder command) {
        Wire.Command numbered = command.setNumber(++lastCommand).build();
        unacknowledged.add(numbered);
        if (numbered.hasSend()) {
            Wire.Send send = numbered.getSend();
            lastActionMs = Math.max(lastActionMs, Math.max(send.getSeenMs(), send.getTimeMs()));
        }
        unacknowledgedBytes += numbered.getSerializedSize();
        write(numbered);
        return lastCommand;
    }

    /** When the active connection, or the last one, last answered a ping, on the client's clock. */
    public long lastPongMs() {
        return connection == null ? lastPongMs : connection.lastPongMs();
    }

    /** The world time of the last action. */
    public long lastActionMs() {
        return lastActionMs;
    }

    /** World time has stepped back to this. The server has dated no action later. */
    public void stepBack(long worldMs) {
        lastActionMs = Math.min(lastActionMs, worldMs);
    }

    /** Adds to the next packet a message that came straight from a peer, so that the server can check it. */
    public void report(Wire.Delivery heard) {
        if (connection != null) {
            connection.caches.heard(heard);
            frame.addHeard(heard);
            grow(heard.getSerializedSize());
        }
    }

    public void flush() {
        if (bytes > 0 && connection != null) {
            connection.send(frame.build());
        }
        frame.clear();
        bytes = 0;
    }

    public void acknowledge(long command) {
        while (!unacknowledged.isEmpty() && unacknowledged.getFirst().getNumber() <= command) {
            unacknowledgedBytes -= unacknowledged.removeFirst().getSerializedSize();
        }
    }

    /** Stops sending. Commands are kept until {@link #resume} or {@link #restart}. */
    public void interrupt() {
        lastPongMs = lastPongMs();
        connection = null;
        flush();
    }

    /** Why the client must disconnect, if too many commands are unacknowledged. Otherwise empty. */
    public Optional<String> overflow() {
        int maxCommands = connection == null ? MAX_RESENT : MAX_KEPT;
        int maxBytes = connection == null ? MAX_RESENT_BYTES : MAX_KEPT_BYTES;
        return unacknowledged.size() > maxCommands || unacknowledgedBytes > maxBytes
                ? Optional.of("over " + maxCommands + " commands, or " + maxBytes + " bytes of them, "
                        + (connection == null
                                ? "were waiting for the connection to come back"
                                : "had no verdict from the server"))
                : Optional.empty();
    }

    /** Whether every command after this sequence number is still kept, and so can be resent. */
    public boolean hasAllAfter(long acknowledged) {
        return acknowledged >= lastCommand - unacknowledged.size() && acknowledged <= lastCommand;
    }

    /** Switches to a new connection, and resends the unacknowledged commands with their original sequence numbers. */
    public void resume(Connection next, long acknowledged) {
        connection = next;
        acknowledge(acknowledged);
        unacknowledged.forEach(this::write);
        flush();
    }

    /** Switches to a new connection, drops all commands, and continues the server's numbering. */
    public void restart(Connection next, long acknowledged) {
        connection = next;
        acknowledge(Long.MAX_VALUE);
        lastCommand = acknowledged;
    }

    private void write(Wire.Command command) {
        if (connection == null) {
            return;
        }
        if (command.hasSend()) {
            connection.caches.sent(command.getSend());
        }
        frame.addCommands(command);
        grow(command.getSerializedSize());
    }

    private void grow(int more) {
        bytes += more;
        if (bytes >= FULL_BYTES) {
            flush();
        }
    }
}
