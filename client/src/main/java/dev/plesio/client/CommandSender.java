package dev.plesio.client;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import java.util.ArrayDeque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Numbers this client's commands, sends them, and keeps each until it is settled, to send it again on a resume. */
final class CommandSender {
    /** A little less than a server takes at once, as is {@link #MAX_RESENT_BYTES}. */
    static final int MAX_RESENT = 1_900;

    private static final int MAX_RESENT_BYTES = 2_000_000;

    /** Twice what a server takes, so this is reached only on a dead link. */
    private static final int MAX_KEPT = 4_096;

    private static final int MAX_KEPT_BYTES = 4 << 20;

    /** Half of what a server takes in one frame. */
    private static final int FULL_BYTES = 32 << 10;

    private final ClientFrame.Builder frame = ClientFrame.newBuilder();
    private final ArrayDeque<Wire.Command> unsettled = new ArrayDeque<>();
    private @Nullable Connection connection;
    private long lastCommand;
    private long unsettledBytes;
    private int bytes;
    private long answeredMs;
    private long actedMs = Long.MIN_VALUE;

    CommandSender(Connection connection, long lastCommand) {
        this.connection = connection;
        this.lastCommand = lastCommand;
    }

    /** Adds a command to the next frame, and returns its number. */
    long add(Wire.Command.Builder command) {
        Wire.Command numbered = command.setNumber(++lastCommand).build();
        unsettled.add(numbered);
        if (numbered.hasSend()) {
            Wire.Send send = numbered.getSend();
            actedMs = Math.max(actedMs, Math.max(send.getSeenMs(), send.getTimeMs()));
        }
        unsettledBytes += numbered.getSerializedSize();
        write(numbered);
        return lastCommand;
    }

    /** When a connection that carried commands last answered a ping, on the client's clock. */
    long answeredMs() {
        return connection == null ? answeredMs : connection.answeredMs();
    }

    /** The world time of the last action. */
    long actedMs() {
        return actedMs;
    }

    void report(Wire.Delivery heard) {
        if (connection != null) {
            connection.caches.heard(heard);
            frame.addHeard(heard);
            grow(heard.getSerializedSize());
        }
    }

    void flush() {
        if (bytes > 0 && connection != null) {
            connection.send(frame.build());
        }
        frame.clear();
        bytes = 0;
    }

    void settle(long command) {
        while (!unsettled.isEmpty() && unsettled.getFirst().getNumber() <= command) {
            unsettledBytes -= unsettled.removeFirst().getSerializedSize();
        }
    }

    /** From now on commands are only kept. */
    void interrupt() {
        answeredMs = answeredMs();
        connection = null;
        flush();
    }

    /** Why the client must end, if too much is kept. Without a connection, that is more than could be sent again. */
    Optional<String> overflow() {
        int most = connection == null ? MAX_RESENT : MAX_KEPT;
        int mostBytes = connection == null ? MAX_RESENT_BYTES : MAX_KEPT_BYTES;
        return unsettled.size() > most || unsettledBytes > mostBytes
                ? Optional.of("over " + most + " commands, or " + mostBytes + " bytes of them, "
                        + (connection == null
                                ? "were waiting for the connection to come back"
                                : "had no verdict from the server"))
                : Optional.empty();
    }

    boolean hasAllAfter(long settled) {
        return settled >= lastCommand - unsettled.size() && settled <= lastCommand;
    }

    /** Sends the commands after {@code settled} again, under their numbers. */
    void resume(Connection next, long settled) {
        connection = next;
        settle(settled);
        unsettled.forEach(this::write);
        flush();
    }

    /** Forgets all commands, and counts on from {@code settled}. */
    void restart(Connection next, long settled) {
        connection = next;
        settle(Long.MAX_VALUE);
        lastCommand = settled;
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
