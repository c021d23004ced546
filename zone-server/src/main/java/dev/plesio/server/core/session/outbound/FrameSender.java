package dev.plesio.server.core.session.outbound;

import com.google.protobuf.ByteString;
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
import dev.plesio.server.core.session.ClockSync;
import dev.plesio.server.core.session.GatewayLoop;
import dev.plesio.server.core.session.Socket;
import dev.plesio.server.core.session.inbound.CacheChallenges;

/** Decides when a client gets a frame, and what is in it. Confirmations and pings ride along with what it is owed. */
public final class FrameSender {
    private static final int WEBSOCKET_HEADER_BYTES = 4;

    private final GatewayLoop loop;
    private final Socket socket;
    private final ClockSync clockSync;
    private final SendQueue sendQueue;
    private final CacheChallenges challenges;
    private final FrameWriter frame;
    private final Counters counters;

    private long lastSendTimeMs;
    private long toldTimeModifiedMs;
    private long toldSettled;
    private long toldCorrection;
    private long toldFooting;
    private long toldNotice;
    private long noticeBeforePing;
    private WorldKey toldWorld = WorldKey.MAIN;
    private boolean held;

    public FrameSender(
            Socket socket, ClockSync clockSync, SendQueue sendQueue, CacheChallenges challenges, GatewayLoop loop) {
        this.loop = loop;
        this.sendQueue = sendQueue;
        this.challenges = challenges;
        this.socket = socket;
        this.clockSync = clockSync;
        this.frame = loop.frameWriter();
        this.counters = loop.counters();
    }

    /** Sends a frame that holds the given encoded fields, whatever the state of the link. */
    public void send(byte[] fields, long nowMs) {
        begin(nowMs);
        frame.merge(fields);
        socket.send(frame.finish());
    }

    /** Sends a ping if one is due. */
    public void ping(long nowMs) {
        if (clockSync.isDue(nowMs)) {
            send(pingField(nowMs), nowMs);
        }
    }

    /** The last letter that a client has read once it has answered the last ping. */
    public long noticeBeforePing() {
        return noticeBeforePing;
    }

    public void entered(EntityState entity, AttachResult attachResult, ByteString ticket, long nowMs) {
        toldSettled = entity.lastCommand();
        toldCorrection = entity.verifierState().correction();
        Wire.Entered.Builder entered = Wire.Entered.newBuilder()
                .setId(entity.id())
                .setMotion(MotionCodec.write(entity.verifierState().motion()))
                .setSettled(toldSettled)
                .setCorrection(toldCorrection)
                .setTicket(ticket)
                .setResumed(attachResult.resumed())
                .setNoticesLost(attachResult.noticesLost())
                .setCacheKey(challenges.key())
                .setFooting(tell(footingOfMotion(entity)));
        if (!attachResult.resumed()) {
            entered.setState(entity.gameplay().encodedState().ownersView());
        }
        if (hasChangedWorld(entity)) {
            entered.setWorld(tellWorld(entity));
        }
        send(ServerFrame.newBuilder().setEntered(entered).build().toByteArray(), nowMs);
    }

    /** By when the client must have its next frame. A correction or a footing does not wait. */
    private long deadlineMs(EntityState entity, View view) {
        if (isCorrected(entity) || hasNewFooting(entity)) {
            return 0;
        }
        return Math.min(
                loop.flushPolicy().deadlineMs(Math.min(view.pendingSinceMs(), sendQueue.pendingSinceMs())),
                clockSync.overdueMs());
    }

    /** Sends a frame if one is due and the client is reading. Returns when to call this again at the latest. */
    public long play(EntityState entity, View view, long nowMs) {
        long horizonMs = loop.flushPolicy().horizonMs(nowMs);
        boolean wasHeld = held;
        held = clockSync.isStalled(nowMs) || !socket.isWritable();
        if (held) {
            if (!wasHeld) {
                counters.count(Counters.Event.VIEW_HOLDS);
            }
            return horizonMs;
        }
        view.scanIfDue(nowMs);
        if (deadlineMs(entity, view) < horizonMs) {
            sendFrame(entity, view, horizonMs, nowMs);
        }
        return deadlineMs(entity, view);
    }

    private void sendFrame(EntityState entity, View view, long horizonMs, long nowMs) {
        begin(nowMs);
        if (clockSync.isDue(nowMs) || clockSync.overdueMs() < horizonMs) {
            frame.merge(pingField(nowMs));
            sampleLatency(view.pendingSinceMs(), nowMs);
        }
        writeVerdicts(entity);
        sendQueue.drain(this::write);
        if (sendQueue.lastNotice() != toldNotice) {
            toldNotice = sendQueue.lastNotice();
            frame.merge(
                    ServerFrame.newBuilder().setLastNotice(toldNotice).build().toByteArray());
        }
        view.writeTo(frame, this::write, nowMs);
        byte[] bytes = frame.finish();
        view.charge(bytes.length + WEBSOCKET_HEADER_BYTES, nowMs);
        socket.send(bytes);
    }

    private void begin(long nowMs) {
        long timeModifiedMs = clockSync.timeModifiedMs(nowMs);
        frame.begin(nowMs, nowMs + timeModifiedMs - lastSendTimeMs);
        lastSendTimeMs = nowMs + timeModifiedMs;
        if (timeModifiedMs != toldTimeModifiedMs) {
            toldTimeModifiedMs = timeModifiedMs;
            frame.timeModified(timeModifiedMs);
        }
    }

    private void writeVerdicts(EntityState entity) {
        if (entity.lastCommand() != toldSettled) {
            toldSettled = entity.lastCommand();
            frame.settled(toldSettled);
        }
        if (isCorrected(entity)) {
            frame.merge(ServerFrame.newBuilder()
                    .setCorrection(tellCorrection(entity))
                    .setFooting(tell(footingOfMotion(entity)))
                    .build()
                    .toByteArray());
        } else if (hasNewFooting(entity)) {
            frame.merge(ServerFrame.newBuilder()
                    .setFooting(tell(entity.constraintHistory().newest()))
                    .build()
                    .toByteArray());
        }
    }

    private boolean isCorrected(EntityState entity) {
        return entity.verifierState().correction() != toldCorrection || hasChangedWorld(entity);
    }

    private boolean hasChangedWorld(EntityState entity) {
        return !entity.zone().world().equals(toldWorld);
    }

    private boolean hasNewFooting(EntityState entity) {
        return entity.constraintHistory().newest().number() != toldFooting;
    }

    /** A push must end where the zone has it end, so it goes with its own footing, and a newer one in the next frame. */
    private static MovementConstraints footingOfMotion(EntityState entity) {
        return entity.verifierState().motion().walkMs() > 0
                ? entity.constraintHistory().bound()
                : entity.constraintHistory().newest();
    }

    private Wire.Correction.Builder tellCorrection(EntityState entity) {
        toldCorrection = entity.verifierState().correction();
        Wire.Correction.Builder correction = Wire.Correction.newBuilder()
                .setNumber(toldCorrection)
                .setMotion(MotionCodec.write(entity.verifierState().motion()));
        EntityState.Correction pullback = entity.correction();
        if (pullback != null) {
            correction.setCommand(pullback.command()).setReason(pullback.reason());
        }
        return hasChangedWorld(entity) ? correction.setWorld(tellWorld(entity)) : correction;
    }

    private Wire.World tellWorld(EntityState entity) {
        toldWorld = entity.zone().world();
        return loop.describe(toldWorld);
    }

    private Wire.Footing tell(MovementConstraints constraints) {
        toldFooting = constraints.number();
        return FootingCodec.write(constraints);
    }

    private void write(ClientMessage clientMessage) {
        frame.merge(clientMessage.frame());
        challenges.received(clientMessage);
    }

    private byte[] pingField(long nowMs) {
        noticeBeforePing = toldNotice;
        Wire.Ping.Builder ping = clockSync.ping(nowMs);
        challenges.addTo(ping, nowMs);
        return ServerFrame.newBuilder().setPing(ping).build().toByteArray();
    }

    /** Only frames with a ping are timed, which is a few a second. Zero stands for news that must go at once. */
    private void sampleLatency(long pendingSinceMs, long nowMs) {
        if (pendingSinceMs > 0 && pendingSinceMs <= nowMs) {
            counters.timing(Counters.Timing.LATENCY).record((double) (nowMs - pendingSinceMs));
        }
    }
}
