package dev.plesio.server.connection;

import dev.plesio.protocol.message.Rates;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Saying;
import dev.plesio.server.world.Command;
import dev.plesio.server.world.WorldRules;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one client's commands into what zones understand, and holds its messages to their routes. */
final class Intake {
    private final WorldRules rules;
    private final Challenger challenger;
    private final Rates rates = new Rates();

    Intake(WorldRules rules, Challenger challenger) {
        this.rules = rules;
        this.challenger = challenger;
    }

    /** Null if the command holds nothing that this version knows. */
    Command.@Nullable Wish read(Wire.Command command, long stay, long nowMs) {
        if (command.getMove().hasMotion()) {
            // Only the server makes walks.
            return new Command.Move(
                    Motions.read(command.getMove().getMotion()).withWalkMs(0).withMaxSpeed(0),
                    command.getMove().getEcho(),
                    command.getMove().getFooting());
        }
        if (command.hasWalk()) {
            return new Command.Walk(
                    Motions.read(command.getWalk().getGoal()),
                    Integer.toUnsignedLong(command.getWalk().getSpeedCmPerS()) / 100.0,
                    command.getWalk().getEcho());
        }
        return command.hasSend() ? read(command.getSend(), stay, nowMs) : null;
    }

    /** Takes the report of a message from a peer. False if no peer may send that. */
    boolean hear(Wire.Delivery delivery) {
        boolean possible = rules.game()
                .catalogue()
                .route(delivery.getRoute())
                .filter(route -> route.getDirect() && delivery.getPayload().size() <= route.getMaxBytes())
                .isPresent();
        if (possible) {
            challenger.heard(delivery);
        }
        return possible;
    }

    /** Where the client asks to start, if it may start there. */
    @Nullable
    Vec3 spawnOf(Wire.Enter enter) {
        WorldInfo world = rules.info();
        Vec3 asked = Motions.read(enter.getPosition());
        boolean heeded = enter.hasPosition()
                && world.freeSpawn()
                && world.terrain().isOpen(asked)
                && asked.z() >= 0
                && asked.z() <= world.rules().maxHeightM();
        return heeded ? asked : null;
    }

    private Command.Wish read(Wire.Send send, long stay, long nowMs) {
        Wire.Route route = rules.game().catalogue().route(send.getRoute()).orElse(Wire.Route.getDefaultInstance());
        if (!route.getFromClient()) {
            return new Command.Refused(Refusal.REFUSAL_NOT_FOR_CLIENTS);
        }
        if (send.getPayload().size() > route.getMaxBytes() || send.getAimsCount() > Limits.AIMS) {
            return new Command.Refused(Refusal.REFUSAL_TOO_LARGE);
        }
        if (!route.getImportant()) {
            challenger.sent(send);
        }
        if (!rates.admits(route, nowMs)) {
            return new Command.Refused(Refusal.REFUSAL_TOO_OFTEN);
        }
        if (!isAddressed(send, route)) {
            return new Command.Refused(Refusal.REFUSAL_WRONG_ADDRESS);
        }
        // An early stamp would shorten what observers see of an action, so it is bounded as a move's is.
        long earliestMs = nowMs - rules.info().rules().maxAgeMs();
        long startMs = send.getTimeMs() == 0 ? nowMs : Math.max(earliestMs, Math.min(nowMs, send.getTimeMs()));
        byte[] payload = send.getPayload().toByteArray();
        int digest = 31 * (31 * Arrays.hashCode(payload) + route.getId()) + Long.hashCode(send.getSeenMs());
        return new Command.Say(new Saying(
                route.getId(),
                payload,
                send.getTo(),
                send.getChannel(),
                startMs,
                send.getSerial(),
                List.copyOf(send.getReachedList()),
                send.getSeenMs() == 0
                        ? nowMs
                        : Math.max(nowMs - rules.maxRewindMs(), Math.min(nowMs, send.getSeenMs())),
                send.getSeenMs() != 0 ? send.getSeenMs() : send.getTimeMs() != 0 ? send.getTimeMs() : nowMs,
                aimsOf(send),
                new Saying.Origin(stay, digest)));
    }

    private static List<Saying.Aim> aimsOf(Wire.Send send) {
        return send.getAimsCount() == 0
                ? List.of()
                : send.getAimsList().stream()
                        .map(aim -> new Saying.Aim(aim.getId(), Motions.read(aim.getPosition())))
                        .toList();
    }

    private boolean isAddressed(Wire.Send send, Wire.Route route) {
        boolean claimsPeers = send.getSerial() != 0 || send.getReachedCount() > 0;
        return (send.getTo() == 0 || route.getScope() == Wire.Scope.SCOPE_REMOTE)
                && (send.getChannel().isEmpty() || route.getScope() == Wire.Scope.SCOPE_GLOBAL)
                && send.getChannel().length() <= Limits.NAME_CHARACTERS
                && (!claimsPeers || (route.getDirect() && rules.sync().mesh()))
                && send.getReachedCount() <= Limits.PEERS_REACHED;
    }
}
