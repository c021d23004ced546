package dev.plesio.server.connection;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.motion.Footing;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Footings;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.view.View;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Reception;

/** Decides when a client gets a frame, and what is in it. Confirmations and pings ride along with what it is owed. */
final class Downlink {
    private static final int WEBSOCKET_HEADER_BYTES = 4;

    private final Loop loop;
    private final Socket socket;
    private final Pinger pinger;
    private final Mailbag mailbag;
    private final Challenger challenger;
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

    Downlink(Socket socket, Pinger pinger, Mailbag mailbag, Challenger challenger, Loop loop) {
        this.loop = loop;
        this.mailbag = mailbag;
        this.challenger = challenger;
        this.socket = socket;
        this.pinger = pinger;
        this.frame = loop.frameWriter();
        this.counters = loop.counters();
    }

    /** Sends a frame that holds the given encoded fields, whatever the state of the link. */
    void send(byte[] fields, long nowMs) {
        begin(nowMs);
        frame.merge(fields);
        socket.send(frame.finish());
    }

    /** Sends a ping if one is due. */
    void ping(long nowMs) {
        if (pinger.isDue(nowMs)) {
            send(pingField(nowMs), nowMs);
        }
    }

    /** The last letter that a client has read once it has answered the last ping. */
    long noticeBeforePing() {
        return noticeBeforePing;
    }

    void entered(Avatar avatar, Reception reception, ByteString ticket, long nowMs) {
        toldSettled = avatar.lastCommand();
        toldCorrection = avatar.verified().correction();
        Wire.Entered.Builder entered = Wire.Entered.newBuilder()
                .setId(avatar.id())
                .setMotion(Motions.write(avatar.verified().motion()))
                .setSettled(toldSettled)
                .setCorrection(toldCorrection)
                .setTicket(ticket)
                .setResumed(reception.resumed())
                .setNoticesLost(reception.noticesLost())
                .setCacheKey(challenger.key())
                .setFooting(tell(footingOfMotion(avatar)));
        if (!reception.resumed()) {
            entered.setState(avatar.persona().sheet().ownersView());
        }
        if (hasChangedWorld(avatar)) {
            entered.setWorld(tellWorld(avatar));
        }
        send(ServerFrame.newBuilder().setEntered(entered).build().toByteArray(), nowMs);
    }

    /** By when the client must have its next frame. A correction or a footing does not wait. */
    private long deadlineMs(Avatar avatar, View view) {
        if (isCorrected(avatar) || hasNewFooting(avatar)) {
            return 0;
        }
        return Math.min(
                loop.cadence().deadlineMs(Math.min(view.owedSinceMs(), mailbag.owedSinceMs())), pinger.overdueMs());
    }

    /** Sends a frame if one is due and the client is reading. Returns when to call this again at the latest. */
    long play(Avatar avatar, View view, long nowMs) {
        long horizonMs = loop.cadence().horizonMs(nowMs);
        boolean wasHeld = held;
        held = pinger.isStalled(nowMs) || !socket.isWritable();
        if (held) {
            if (!wasHeld) {
                counters.count(Counters.Event.VIEW_HOLDS);
            }
            return horizonMs;
        }
        view.scanIfDue(nowMs);
        if (deadlineMs(avatar, view) < horizonMs) {
            sendFrame(avatar, view, horizonMs, nowMs);
        }
        return deadlineMs(avatar, view);
    }

    private void sendFrame(Avatar avatar, View view, long horizonMs, long nowMs) {
        begin(nowMs);
        if (pinger.isDue(nowMs) || pinger.overdueMs() < horizonMs) {
            frame.merge(pingField(nowMs));
            sampleLatency(view.owedSinceMs(), nowMs);
        }
        writeVerdicts(avatar);
        mailbag.drain(this::write);
        if (mailbag.lastNotice() != toldNotice) {
            toldNotice = mailbag.lastNotice();
            frame.merge(
                    ServerFrame.newBuilder().setLastNotice(toldNotice).build().toByteArray());
        }
        view.writeTo(frame, this::write, nowMs);
        byte[] bytes = frame.finish();
        view.charge(bytes.length + WEBSOCKET_HEADER_BYTES, nowMs);
        socket.send(bytes);
    }

    private void begin(long nowMs) {
        long timeModifiedMs = pinger.timeModifiedMs(nowMs);
        frame.begin(nowMs, nowMs + timeModifiedMs - lastSendTimeMs);
        lastSendTimeMs = nowMs + timeModifiedMs;
        if (timeModifiedMs != toldTimeModifiedMs) {
            toldTimeModifiedMs = timeModifiedMs;
            frame.timeModified(timeModifiedMs);
        }
    }

    private void writeVerdicts(Avatar avatar) {
        if (avatar.lastCommand() != toldSettled) {
            toldSettled = avatar.lastCommand();
            frame.settled(toldSettled);
        }
        if (isCorrected(avatar)) {
            frame.merge(ServerFrame.newBuilder()
                    .setCorrection(tellCorrection(avatar))
                    .setFooting(tell(footingOfMotion(avatar)))
                    .build()
                    .toByteArray());
        } else if (hasNewFooting(avatar)) {
            frame.merge(ServerFrame.newBuilder()
                    .setFooting(tell(avatar.footholds().newest()))
                    .build()
                    .toByteArray());
        }
    }

    private boolean isCorrected(Avatar avatar) {
        return avatar.verified().correction() != toldCorrection || hasChangedWorld(avatar);
    }

    private boolean hasChangedWorld(Avatar avatar) {
        return !avatar.zone().world().equals(toldWorld);
    }

    private boolean hasNewFooting(Avatar avatar) {
        return avatar.footholds().newest().number() != toldFooting;
    }

    /** A push must end where the zone has it end, so it goes with its own footing, and a newer one in the next frame. */
    private static Footing footingOfMotion(Avatar avatar) {
        return avatar.verified().motion().walkMs() > 0
                ? avatar.footholds().bound()
                : avatar.footholds().newest();
    }

    private Wire.Correction.Builder tellCorrection(Avatar avatar) {
        toldCorrection = avatar.verified().correction();
        Wire.Correction.Builder correction = Wire.Correction.newBuilder()
                .setNumber(toldCorrection)
                .setMotion(Motions.write(avatar.verified().motion()));
        Avatar.Pullback pullback = avatar.pullback();
        if (pullback != null) {
            correction.setCommand(pullback.command()).setReason(pullback.reason());
        }
        return hasChangedWorld(avatar) ? correction.setWorld(tellWorld(avatar)) : correction;
    }

    private Wire.World tellWorld(Avatar avatar) {
        toldWorld = avatar.zone().world();
        return loop.describe(toldWorld);
    }

    private Wire.Footing tell(Footing footing) {
        toldFooting = footing.number();
        return Footings.write(footing);
    }

    private void write(Letter letter) {
        frame.merge(letter.frame());
        challenger.received(letter);
    }

    private byte[] pingField(long nowMs) {
        noticeBeforePing = toldNotice;
        Wire.Ping.Builder ping = pinger.ping(nowMs);
        challenger.addTo(ping, nowMs);
        return ServerFrame.newBuilder().setPing(ping).build().toByteArray();
    }

    /** Only frames with a ping are timed, which is a few a second. Zero stands for news that must go at once. */
    private void sampleLatency(long owedSinceMs, long nowMs) {
        if (owedSinceMs > 0 && owedSinceMs <= nowMs) {
            counters.timing(Counters.Timing.LATENCY).record((double) (nowMs - owedSinceMs));
        }
    }
}
