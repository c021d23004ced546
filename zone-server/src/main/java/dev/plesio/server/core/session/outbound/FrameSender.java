package dev.plesio.server.core.session.outbound;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.interest.View;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.session.ClockSync;
import dev.plesio.server.core.session.Socket;
import dev.plesio.server.core.session.inbound.CacheChallenges;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a client is sent a packet, and what it contains. Acknowledgements, and pings where possible, are
 * piggybacked on packets that carry entity updates or messages.
 *
 * <p>The {@code last…Sent} fields hold what the client already knows, so that only changes are sent. The {@code
 * encode…} methods update them.
 */
public final class FrameSender {
    private static final int WEBSOCKET_HEADER_BYTES = 4;

    /** A ping joins a packet this long before it is overdue. A packet of its own would cost more than the extra pongs. */
    private static final long EARLY_PING_MS = 80;

    /** What all the senders of one gateway loop have in common. */
    public record Shared(FrameWriter frame, WorldEncoder worlds, FlushPolicy policy, Counters counters) {}

    private final Socket socket;
    private final ClockSync clockSync;

    private final CacheChallenges challenges;
    private final FrameWriter frame;
    private final WorldEncoder worlds;
    private final FlushPolicy policy;
    private final Counters counters;

    private final Consumer<ClientMessage> writeMessage = this::write;

    /** The avatar's state, while it has a correction, movement constraints or a seat that the client has not been sent. */
    private @Nullable EntityState unsentAvatar;

    private long acknowledged;
    private long lastSendTimeMs;
    private long lastClockOffsetSentMs;
    private long lastAckSent;
    private long lastCorrectionSent;
    private long lastConstraintsSent;
    private long lastNoticeSent;
    private long lastNoticeBeforePing;
    private Wire.OwnSeat lastSeatSent = Wire.OwnSeat.getDefaultInstance();
    private WorldKey lastWorldSent = WorldKey.MAIN;
    private boolean paused;

    public FrameSender(Socket socket, ClockSync clockSync, CacheChallenges challenges, Shared shared) {

        this.challenges = challenges;
        this.socket = socket;
        this.clockSync = clockSync;
        this.frame = shared.frame;
        this.worlds = shared.worlds;
        this.policy = shared.policy;
        this.counters = shared.counters;
    }

    /** Sends a packet with these encoded fields at once, even if the client has stopped reading. */
    public void send(byte[] fields, long nowMs) {
        begin(nowMs);
        frame.merge(fields);
        finish();
    }

    /** Sends a packet with this one field at once, even if the client has stopped reading. */
    public void send(int field, MessageLite message, long nowMs) {
        begin(nowMs);
        frame.add(field, message);
        finish();
    }

    /** Sends a ping if one is due. */
    public void pingIfDue(long nowMs) {
        if (clockSync.isDue(nowMs)) {
            send(ServerFrame.PING_FIELD_NUMBER, encodePing(nowMs), nowMs);
        }
    }

    /**
     * The sequence number of the last resumable message that was sent before the latest ping. The socket keeps its
     * order, so the pong proves that the client has read that message.
     */
    public long lastNoticeBeforePing() {
        return lastNoticeBeforePing;
    }

    /** Tells the client that it is in the world, with its avatar's state and its resume ticket. */
    public void sendEntered(EntityState entity, AttachResult attachResult, ByteString ticket, long nowMs) {
        lastAckSent = entity.lastCommand();
        lastCorrectionSent = entity.verifierState().correction();
        Wire.Entered.Builder entered = Wire.Entered.newBuilder()
                .setId(entity.id())
                .setMotion(MotionCodec.write(entity.verifierState().motion()))
                .setSettled(lastAckSent)
                .setCorrection(lastCorrectionSent)
                .setTicket(ticket)
                .setResumed(attachResult.resumed())
                .setNoticesLost(attachResult.noticesLost())
                .setCacheKey(challenges.key())
                .setFooting(encodeConstraints(constraintsForMotion(entity)));
        if (!attachResult.resumed()) {
            entered.setState(entity.gameplay().encodedState().ownersView());
        }
        if (hasChangedWorld(entity)) {
            entered.setWorld(encodeWorld(entity));
        }
        if (hasNewSeat(entity)) {
            entered.setOwnSeat(encodeSeat(entity));
        }
        send(ServerFrame.ENTERED_FIELD_NUMBER, entered.build(), nowMs);
    }

    /** Takes the avatar's state. Returns whether a packet is due at once, for a correction, new constraints or a new seat. */
    public boolean setAvatar(EntityState entity) {
        acknowledged = entity.lastCommand();
        unsentAvatar = hasNewCorrection(entity) || hasNewConstraints(entity) || hasNewSeat(entity) ? entity : null;
        return unsentAvatar != null;
    }

    /** Sends a packet if one is due and the client is reading. Returns the latest time to call this again. */
    public long flushIfDue(View view, SendQueue sendQueue, long nowMs) {
        if (paused) {
            view.readEvents(nowMs);
            if (!isReading(nowMs)) {
                return policy.nextPullMs(nowMs);
            }
            paused = false;
        }
        long pendingSinceMs = view.pull(nowMs);
        if (FlushPolicy.isDue(deadlineMs(pendingSinceMs, sendQueue), nowMs)) {
            paused = !isReading(nowMs);
            if (paused) {
                counters.count(Counters.Event.VIEW_HOLDS);
                return policy.nextPullMs(nowMs);
            }
            sendPacket(view, sendQueue, pendingSinceMs, nowMs);
            pendingSinceMs = view.pendingSinceMs();
        }
        return Math.min(
                deadlineMs(pendingSinceMs, sendQueue),
                pendingSinceMs == StateMachine.NEVER ? policy.nextPullMs(nowMs) : StateMachine.NEVER);
    }

    private boolean isReading(long nowMs) {
        return !clockSync.isStalled(nowMs) && socket.isWritable();
    }

    /** When the next packet is due, given the time of the view's oldest unsent change. */
    private long deadlineMs(long viewPendingSinceMs, SendQueue sendQueue) {
        long pendingSinceMs = Math.min(viewPendingSinceMs, sendQueue.pendingSinceMs());
        return unsentAvatar != null ? 0 : Math.min(policy.deadlineMs(pendingSinceMs), clockSync.overdueMs());
    }

    private void sendPacket(View view, SendQueue sendQueue, long pendingSinceMs, long nowMs) {
        begin(nowMs);
        if (clockSync.isDue(nowMs) || clockSync.overdueMs() <= nowMs + EARLY_PING_MS) {
            frame.add(ServerFrame.PING_FIELD_NUMBER, encodePing(nowMs));
            sampleLatency(pendingSinceMs, nowMs);
        }
        if (acknowledged != lastAckSent) {
            lastAckSent = acknowledged;
            frame.settled(lastAckSent);
        }
        if (unsentAvatar != null) {
            writeAvatar(unsentAvatar);
        }
        sendQueue.drain(writeMessage);
        if (sendQueue.lastNotice() != lastNoticeSent) {
            lastNoticeSent = sendQueue.lastNotice();
            frame.lastNotice(lastNoticeSent);
        }
        view.writeTo(frame, writeMessage, nowMs);
        view.charge(finish() + WEBSOCKET_HEADER_BYTES, nowMs);
    }

    /** Sends the packet, and returns its size. */
    private int finish() {
        ByteBuffer packet = frame.finish();
        int bytes = packet.limit();
        socket.send(packet.array(), packet.arrayOffset(), bytes);
        return bytes;
    }

    private void begin(long nowMs) {
        long timeModifiedMs = clockSync.timeModifiedMs(nowMs);
        frame.begin(nowMs, nowMs + timeModifiedMs - lastSendTimeMs);
        lastSendTimeMs = nowMs + timeModifiedMs;
        if (timeModifiedMs != lastClockOffsetSentMs) {
            lastClockOffsetSentMs = timeModifiedMs;
            frame.timeModified(timeModifiedMs);
        }
    }

    private void writeAvatar(EntityState entity) {
        if (hasNewSeat(entity)) {
            frame.add(ServerFrame.OWN_SEAT_FIELD_NUMBER, encodeSeat(entity));
        }
        if (!hasNewCorrection(entity) && !hasNewConstraints(entity)) {
            unsentAvatar = null;
            return;
        }
        MovementConstraints constraints = entity.constraintHistory().newest();
        if (hasNewCorrection(entity)) {
            frame.add(
                    ServerFrame.CORRECTION_FIELD_NUMBER,
                    encodeCorrection(entity).build());
            constraints = constraintsForMotion(entity);
        }
        frame.add(ServerFrame.FOOTING_FIELD_NUMBER, encodeConstraints(constraints));
        unsentAvatar = hasNewConstraints(entity) ? entity : null;
    }

    private boolean hasNewCorrection(EntityState entity) {
        return entity.verifierState().correction() != lastCorrectionSent || hasChangedWorld(entity);
    }

    private boolean hasNewSeat(EntityState entity) {
        return !entity.riding().toOwnWire(entity.motion()).equals(lastSeatSent);
    }

    private Wire.OwnSeat encodeSeat(EntityState entity) {
        lastSeatSent = entity.riding().toOwnWire(entity.motion());
        return lastSeatSent;
    }

    private boolean hasChangedWorld(EntityState entity) {
        return !entity.zone().world().equals(lastWorldSent);
    }

    private boolean hasNewConstraints(EntityState entity) {
        return entity.constraintHistory().newest().number() != lastConstraintsSent;
    }

    /**
     * The constraints to send with the avatar's motion. A motion that the server made, such as a push, needs the ones
     * that it was made under, or the client could stop it at a different place than the zone. Any newer constraints
     * follow in the next packet.
     */
    private static MovementConstraints constraintsForMotion(EntityState entity) {
        return entity.verifierState().motion().walkMs() > 0
                ? entity.constraintHistory().applied()
                : entity.constraintHistory().newest();
    }

    private Wire.Correction.Builder encodeCorrection(EntityState entity) {
        lastCorrectionSent = entity.verifierState().correction();
        Wire.Correction.Builder correction = Wire.Correction.newBuilder()
                .setNumber(lastCorrectionSent)
                .setMotion(MotionCodec.write(entity.verifierState().motion()));
        EntityState.Correction cause = entity.correction();
        if (cause != null) {
            correction.setCommand(cause.command()).setReason(cause.reason());
        }
        return hasChangedWorld(entity) ? correction.setWorld(encodeWorld(entity)) : correction;
    }

    private Wire.World encodeWorld(EntityState entity) {
        lastWorldSent = entity.zone().world();
        return worlds.encode(lastWorldSent);
    }

    private Wire.Footing encodeConstraints(MovementConstraints constraints) {
        lastConstraintsSent = constraints.number();
        return FootingCodec.write(constraints);
    }

    private void write(ClientMessage clientMessage) {
        frame.merge(clientMessage.frame());
        challenges.onSentToClient(clientMessage);
    }

    private Wire.Ping encodePing(long nowMs) {
        lastNoticeBeforePing = lastNoticeSent;
        Wire.Ping.Builder ping = clockSync.ping(nowMs);
        challenges.addTo(ping, nowMs);
        return ping.build();
    }

    /**
     * Records how long the oldest update has waited. Only packets with a ping are sampled, which is a few a second. A
     * time of zero marks an urgent update and is not a real time, so it is skipped.
     */
    private void sampleLatency(long pendingSinceMs, long nowMs) {
        if (pendingSinceMs > 0 && pendingSinceMs <= nowMs) {
            counters.timing(Counters.Timing.LATENCY).record((double) (nowMs - pendingSinceMs));
        }
    }
}
