package dev.plesio.microbench;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.interest.View;
import dev.plesio.server.core.interest.WorldReplica;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One gateway's world replica, with a view for each walking player. It stands in for the zone, and discards the
 * packets.
 */
final class ViewWorkload {
    private static final ZoneKey ZONE = new ZoneKey(0, 0);
    private static final int TICK_MS = 50;
    private static final int TICKS_PER_TURN = 40;
    private static final int TICKS_PER_FRAME = 2;

    private final SplittableRandom random = new SplittableRandom(1);
    private final FrameWriter writer = new FrameWriter();
    private final WorldInfo world;
    private final WorldReplica replica;
    private final Motion[] motions;
    private final View[] views;
    private long ticks;
    private long nowMs = 1_000_000;

    ViewWorkload(int players, int sideM) {

        world = FlatWorlds.of(sideM);
        replica = new WorldReplica(world, 1, 0, (to, message) -> {}, new Counters());
        motions = new Motion[players];
        views = new View[players];
        List<ToReplica.Entry> entries = new ArrayList<>();
        for (int id = 0; id < players; id++) {
            motions[id] = FlatWorlds.walk(world, FlatWorlds.anywhere(world, random), nowMs, random);
            views[id] = replica.openView(statusOf(id), sinceMs -> {}, nowMs);
            entries.add(entryOf(id));
        }
        replica.receive(new ToReplica(ZONE, Update.snapshot(1, 0, entries, List.of()), List.of()), nowMs);
    }

    /** Runs one second of world time, and returns the bytes of all packets. */
    long runSecond() {
        long bytes = 0;
        for (int ms = 0; ms < 1_000; ms += TICK_MS) {
            nowMs += TICK_MS;
            ticks++;
            turn();
            replica.tick(nowMs);
            for (int id = (int) (ticks % TICKS_PER_FRAME); id < views.length; id += TICKS_PER_FRAME) {
                bytes += frameFor(views[id]);
            }
        }
        return bytes;
    }

    private void turn() {
        List<ToReplica.Entry> entries = new ArrayList<>();
        for (int id = (int) (ticks % TICKS_PER_TURN); id < views.length; id += TICKS_PER_TURN) {
            motions[id] = FlatWorlds.walk(world, world.track(motions[id]).positionAt(nowMs), nowMs, random);
            views[id].follow(statusOf(id), nowMs);
            entries.add(entryOf(id));
        }
        replica.receive(new ToReplica(ZONE, Update.delta(1, ticks, entries, List.of()), null), nowMs);
    }

    private int frameFor(View view) {
        view.pull(nowMs);
        writer.begin(nowMs, TICKS_PER_FRAME * TICK_MS);
        view.writeTo(writer, clientMessage -> {}, nowMs);
        int bytes = writer.finish().limit();
        view.charge(bytes, nowMs);
        return bytes;
    }

    private ToReplica.Entry entryOf(int id) {
        byte[] body = MotionRecords.encodeBody(motions[id]);
        return new ToReplica.Entry(id, 1, nowMs, nowMs, body, new byte[0], null, Visibility.EVERYONE, List.of());
    }

    private ToConnection.Status statusOf(int id) {
        GameplayState gameplay = new GameplayState(
                0,
                "walker",
                GameplayState.Phase.PLAYING,
                EncodedState.BLANK,
                GameplayState.Lists.NONE,
                ConnectionInfo.PLAIN,
                new GameplayState.Sent(0, List.of(), List.of()),
                Visibility.EVERYONE,
                PendingTimers.EMPTY,
                Locomotion.STILL,
                TriggerState.NONE,
                PersistentRefs.FIRST);
        EntityState entity = new EntityState(
                id,
                1,
                ZONE,
                VerifierState.fresh(motions[id], world.rules()),
                MovementConstraintHistory.USUAL,
                0,
                null,
                gameplay);
        return new ToConnection.Status(entity, new ZoneRange(ZONE, ZONE), new AttachResult(1, false, false));
    }
}
