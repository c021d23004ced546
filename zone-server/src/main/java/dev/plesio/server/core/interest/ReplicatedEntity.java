package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.Replica;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WorldReplica}'s copy of one entity, with the version in which each part last changed. A view that knows which
 * version its client has can tell from these what to send.
 *
 * <p>A move overwrites the copy in place, so it leaves no long-lived object for the garbage collector.
 */
final class ReplicatedEntity extends Replica {
    final int slot;
    final StateVersions state;
    Visibility visibility;
    ConnectionInfo.@Nullable Peer peer;

    /** Its layer of the {@link SpatialGrid}. */
    int layer;

    int motionVersion;
    int stateVersion;
    int peerVersion;

    /** When its newest change reached the cluster, and when the one before did. */
    long changedMs;

    long previouslyChangedMs;

    private long motionTimeMs;
    private byte[] body = new byte[16];
    private int bodyLength;
    private long lastLocalEvent;

    /** Null for a motion in a straight line, which the following fields describe. */
    private @Nullable Track curve;

    private double startX;
    private double startY;
    private double xPerMs;
    private double yPerMs;
    private long stopMs;

    ReplicatedEntity(ToReplica.Entry entry, EntitySlots slots) {
        super(entry.id());
        this.slot = slots.add(this);
        this.motionVersion = slots.version(slot);
        this.stateVersion = motionVersion;
        this.peerVersion = motionVersion;
        this.state = new StateVersions(entry.state(), stateVersion);
        this.visibility = entry.visibility();
        this.peer = entry.peer();
        entry.events().forEach(this::isNew);
    }

    boolean hasMotionOf(ToReplica.Entry entry) {
        return motionTimeMs == entry.motionTimeMs()
                && Arrays.equals(body, 0, bodyLength, entry.body(), 0, entry.body().length);
    }

    void setMotion(ToReplica.Entry entry, Track track) {
        motionTimeMs = entry.motionTimeMs();
        bodyLength = entry.body().length;
        if (bodyLength > body.length) {
            body = new byte[bodyLength];
        }
        System.arraycopy(entry.body(), 0, body, 0, bodyLength);

        curve = track.isStraight() ? null : track;
        stopMs = track.stopMs();
        Vec3 end = track.positionAt(stopMs);
        startX = track.motion().position().x();
        startY = track.motion().position().y();
        xPerMs = (end.x() - startX) / (double) Math.max(1, stopMs - motionTimeMs);
        yPerMs = (end.y() - startY) / (double) Math.max(1, stopMs - motionTimeMs);
    }

    /** Puts its position at this time into its slot. */
    void locate(EntitySlots slots, long timeMs) {
        if (curve != null) {
            Vec3 position = curve.positionAt(timeMs);
            slots.locate(slot, position.x(), position.y());
        } else {
            double movedMs = (double) Math.max(0, Math.min(timeMs, stopMs) - motionTimeMs);
            slots.locate(slot, startX + xPerMs * movedMs, startY + yPerMs * movedMs);
        }
    }

    int motionBytes() {
        return bodyLength;
    }

    void writeMotion(int handle, FrameWriter frame) {
        frame.motion(handle, motionTimeMs, body, bodyLength);
    }

    /** An entry repeats its entity's latest events in case of loss. This is true only the first time for each. */
    boolean isNew(LocalEvent event) {
        long before = lastLocalEvent;
        lastLocalEvent = Math.max(before, event.clientMessage().number());
        return lastLocalEvent > before;
    }
}
