package dev.plesio.server.core.session.inbound;

import dev.plesio.protocol.message.RouteRateLimiter;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.Limits;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one client's commands into what zones understand, and checks each message against its route's limits. */
public final class CommandValidator {
    private final WorldConfig rules;
    private final CacheChallenges challenges;
    private final RouteRateLimiter rateLimiter = new RouteRateLimiter();

    public CommandValidator(WorldConfig rules, CacheChallenges challenges) {
        this.rules = rules;
        this.challenges = challenges;
    }

    /** Null if the command holds nothing that this version knows. */
    public Command.@Nullable Intent read(Wire.Command command, long streamId, long nowMs) {
        if (command.getMove().hasMotion()) {
            // Only the server makes walks.
            return new Command.Move(
                    MotionCodec.read(command.getMove().getMotion())
                            .withWalkMs(0)
                            .withMaxSpeed(0),
                    command.getMove().getEcho(),
                    command.getMove().getFooting());
        }
        if (command.hasWalk()) {
            return new Command.Walk(
                    MotionCodec.read(command.getWalk().getGoal()),
                    Integer.toUnsignedLong(command.getWalk().getSpeedCmPerS()) / 100.0,
                    command.getWalk().getEcho());
        }
        return command.hasSend() ? read(command.getSend(), streamId, nowMs) : null;
    }

    /** Takes the report of a message from a peer. False if no peer may send that. */
    public boolean hear(Wire.Delivery delivery) {
        boolean possible = rules.game()
                .registry()
                .route(delivery.getRoute())
                .filter(route -> route.getDirect() && delivery.getPayload().size() <= route.getMaxBytes())
                .isPresent();
        if (possible) {
            challenges.heard(delivery);
        }
        return possible;
    }

    /** Where the client asks to start, if it may start there. */
    public @Nullable Vec3 spawnOf(Wire.Enter enter) {
        WorldInfo world = rules.info();
        Vec3 asked = MotionCodec.read(enter.getPosition());
        boolean heeded = enter.hasPosition()
                && world.freeSpawn()
                && world.terrain().isOpen(asked)
                && asked.z() >= 0
                && asked.z() <= world.rules().maxHeightM();
        return heeded ? asked : null;
    }

    private Command.Intent read(Wire.Send send, long streamId, long nowMs) {
        Wire.Route route = rules.game().registry().route(send.getRoute()).orElse(Wire.Route.getDefaultInstance());
        if (!route.getFromClient()) {
            return new Command.Refused(Refusal.REFUSAL_NOT_FOR_CLIENTS);
        }
        if (send.getPayload().size() > route.getMaxBytes() || send.getAimsCount() > Limits.AIMS) {
            return new Command.Refused(Refusal.REFUSAL_TOO_LARGE);
        }
        if (!route.getImportant()) {
            challenges.sent(send);
        }
        if (!rules.game().type(route.getId()).open()) {
            rules.game().log().closedType(route.getName());
            return new Command.Refused(Refusal.REFUSAL_NOT_FOR_CLIENTS);
        }
        if (!rateLimiter.admits(route, nowMs)) {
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
        return new Command.Act(new ClientAction(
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
                new ClientAction.Origin(streamId, digest)));
    }

    private static List<ClientAction.SeenTarget> aimsOf(Wire.Send send) {
        return send.getAimsCount() == 0
                ? List.of()
                : send.getAimsList().stream()
                        .map(aim -> new ClientAction.SeenTarget(aim.getId(), MotionCodec.read(aim.getPosition())))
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
