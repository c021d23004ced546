package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import java.util.List;
import java.util.Optional;

/** The admin API's operations on the connections of one gateway loop. Call them on that loop's thread. */
public final class ConnectionAdmin {
    /**
     * The status of one connection.
     *
     * @param offsetMs the client's clock minus world time
     */
    public record Report(String address, long sinceMs, long pingMs, long offsetMs, List<CommandTrace.Entry> commands) {}

    private ConnectionAdmin() {}

    /** Sends an announcement to every client in the world, and returns their number. */
    public static int announce(GatewayLoop loop, String text, long nowMs) {
        Wire.Notice.Builder notice = Wire.Notice.newBuilder()
                .setAnnouncement(Wire.Announcement.newBuilder().setText(text));
        ClientMessage clientMessage =
                ClientMessage.of(ClientMessage.Kind.OTHER, nowMs, notice).after(0, nowMs);
        return (int) loop.connections().stream()
                .filter(connection -> connection.announce(clientMessage))
                .count();
    }

    /** Returns those of the characters that are connected to this loop. */
    public static List<Long> connected(GatewayLoop loop, List<Long> characters) {
        return loop.connections().stream()
                .filter(Connection::isLoggedIn)
                .map(connection -> connection.grant().orElseThrow().character())
                .filter(characters::contains)
                .toList();
    }

    /** Reports on a character's connection, and makes it record its commands for a while. */
    public static Optional<Report> report(GatewayLoop loop, long character, long nowMs) {
        return loop.connections().stream()
                .filter(connection -> connection.isLoggedIn()
                        && connection.grant().orElseThrow().character() == character)
                .reduce((older, newer) -> newer)
                .map(connection -> connection.report(nowMs));
    }
}
