package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import java.util.List;
import java.util.Optional;

/** What an operator can do with the connections of one loop, on its thread. */
public final class ConnectionAdmin {
    /**
     * How one connection is doing.
     *
     * @param offsetMs the client's clock minus world time
     */
    public record Report(String address, long sinceMs, long pingMs, long offsetMs, List<CommandTrace.Entry> commands) {}

    private ConnectionAdmin() {}

    /** Returns how many clients are told. */
    public static int announce(GatewayLoop loop, String text, long nowMs) {
        Wire.Notice.Builder notice = Wire.Notice.newBuilder()
                .setAnnouncement(Wire.Announcement.newBuilder().setText(text));
        ClientMessage clientMessage =
                ClientMessage.of(ClientMessage.Kind.OTHER, nowMs, notice).after(0, nowMs);
        int told = 0;
        for (Connection connection : loop.connections()) {
            told += connection.announce(clientMessage) ? 1 : 0;
        }
        return told;
    }

    /** Those of these characters that have a connection here. */
    public static List<Long> connected(GatewayLoop loop, List<Long> characters) {
        return loop.connections().stream()
                .filter(Connection::isLoggedIn)
                .map(connection -> connection.grant().orElseThrow().character())
                .filter(characters::contains)
                .toList();
    }

    /** Also has the character's connection record its commands for a while. */
    public static Optional<Report> report(GatewayLoop loop, long character, long nowMs) {
        return loop.connections().stream()
                .filter(connection -> connection.isLoggedIn()
                        && connection.grant().orElseThrow().character() == character)
                .reduce((older, newer) -> newer)
                .map(connection -> connection.report(nowMs));
    }
}
