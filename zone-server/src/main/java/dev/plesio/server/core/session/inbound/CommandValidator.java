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

/** Decodes one client's commands for the zone, and checks each game message against its route's limits. */
public final class CommandValidator {
    private final WorldConfig config;
    private final CacheChallenges challenges;
    private final RouteRateLimiter rateLimiter = new RouteRateLimiter();

    public CommandValidator(WorldConfig config, CacheChallenges challenges) {
        this.config = config;
        this.challenges = challenges;
    }

    /** Decodes a command. Returns null if it is of a kind that this version does not know. */
    public Command.@Nullable Intent read(Wire.Command command, long streamId, long nowMs) {
        if (command.getMove().hasMotion()) {
            // Only the server may give a motion a duration or its own speed limit. A stop is understood
            // only by the clients of a game with solids.
            Wire.Motion sent = command.getMove().getMotion();
            return new Command.Move(
                    MotionCodec.read(sent)
                            .withStopMs(config.game().kinds().haveSolids() ? Math.max(0, sent.getStopMs()) : 0)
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

    /**
     * Records a message that the client says it received directly from a peer. Returns false if its route or size does
     * not allow that.
     */
    public boolean acceptPeerReport(Wire.Delivery delivery) {
        boolean allowed = config.game()
                .registry()
                .route(delivery.getRoute())
                .filter(route -> route.getDirect() && delivery.getPayload().size() <= route.getMaxBytes())
                .isPresent();
        if (allowed) {
            challenges.onPeerMessage(delivery);
        }
        return allowed;
    }

    /** The position at which the client asks to spawn, or null if it names none or may not spawn there. */
    public @Nullable Vec3 requestedSpawn(Wire.Enter enter) {
        WorldInfo world = config.info();
        Vec3 requested = MotionCodec.read(enter.getPosition());
        boolean allowed = enter.hasPosition()
                && world.freeSpawn()
                && world.terrain().geometry().isOpen(requested)
                && world.terrain().spans(requested.z(), world.rules().maxHeightM());
        return allowed ? requested : null;
    }

    private Command.Intent read(Wire.Send send, long streamId, long nowMs) {
        Wire.Route route = config.game().registry().route(send.getRoute()).orElse(Wire.Route.getDefaultInstance());
        if (!route.getFromClient()) {
            return new Command.Refused(Refusal.REFUSAL_NOT_FOR_CLIENTS);
        }
        if (send.getPayload().size() > route.getMaxBytes() || send.getAimsCount() > Limits.AIMS) {
            return new Command.Refused(Refusal.REFUSAL_TOO_LARGE);
        }
        if (!route.getImportant()) {
            challenges.onSentByClient(send);
        }
        if (!config.game().type(route.getId()).open()) {
            config.game().log().closedType(route.getName());
            return new Command.Refused(Refusal.REFUSAL_NOT_FOR_CLIENTS);
        }
        if (!rateLimiter.admits(route, nowMs)) {
            return new Command.Refused(Refusal.REFUSAL_TOO_OFTEN);
        }
        if (!hasValidAddress(send, route)) {
            return new Command.Refused(Refusal.REFUSAL_WRONG_ADDRESS);
        }
        // Observers would skip the start of a backdated action, so its timestamp has the same age limit as a move's.
        long earliestMs = nowMs - config.info().rules().maxAgeMs();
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
                        : Math.max(nowMs - config.maxRewindMs(), Math.min(nowMs, send.getSeenMs())),
                send.getSeenMs() != 0 ? send.getSeenMs() : send.getTimeMs() != 0 ? send.getTimeMs() : nowMs,
                seenTargetsOf(send),
                new ClientAction.Origin(streamId, digest)));
    }

    private static List<ClientAction.SeenTarget> seenTargetsOf(Wire.Send send) {
        return send.getAimsCount() == 0
                ? List.of()
                : send.getAimsList().stream()
                        .map(aim -> new ClientAction.SeenTarget(aim.getId(), MotionCodec.read(aim.getPosition())))
                        .toList();
    }

    private boolean hasValidAddress(Wire.Send send, Wire.Route route) {
        boolean claimsPeers = send.getSerial() != 0 || send.getReachedCount() > 0;
        return (send.getTo() == 0 || route.getScope() == Wire.Scope.SCOPE_REMOTE)
                && (send.getChannel().isEmpty() || route.getScope() == Wire.Scope.SCOPE_GLOBAL)
                && send.getChannel().length() <= Limits.NAME_CHARACTERS
                && (!claimsPeers || (route.getDirect() && config.sync().mesh()))
                && send.getReachedCount() <= Limits.PEERS_REACHED;
    }
}
