package dev.plesio.microbench;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Agenda;
import dev.plesio.server.game.Belongings;
import dev.plesio.server.game.Gait;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Senses;
import dev.plesio.server.game.Sheet;
import dev.plesio.server.view.Mirror;
import dev.plesio.server.view.View;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Footholds;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.Reception;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToMirror;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** One mirror and a view for each of its walkers. It plays the one zone itself, and throws the frames away. */
final class Audience {
    private static final ZoneKey ZONE = new ZoneKey(0, 0);
    private static final int TICK_MS = 50;
    private static final int TICKS_PER_TURN = 40;
    private static final int TICKS_PER_FRAME = 2;

    private final SplittableRandom random = new SplittableRandom(1);
    private final FrameWriter writer = new FrameWriter();
    private final WorldInfo world;
    private final Mirror mirror;
    private final Motion[] motions;
    private final View[] views;
    private long ticks;
    private long nowMs = 1_000_000;

    Audience(int players, int sideM) {
        Post nowhere = (Post) Proxy.newProxyInstance(
                Post.class.getClassLoader(), new Class<?>[] {Post.class}, (proxy, method, arguments) -> null);
        Counters counters = new Counters();
        world = Fields.of(sideM);
        mirror = new Mirror(world, 1, 0, nowhere, counters);
        motions = new Motion[players];
        views = new View[players];
        List<ToMirror.Entry> entries = new ArrayList<>();
        for (int id = 0; id < players; id++) {
            motions[id] = Fields.walk(world, Fields.anywhere(world, random), nowMs, random);
            views[id] = new View(statusOf(id), mirror, counters, sinceMs -> {}, nowMs);
            entries.add(entryOf(id));
        }
        mirror.receive(new ToMirror.Snapshot(ZONE, 1, 0, 0, 1, entries, List.of(), List.of()), nowMs);
    }

    /** Returns the bytes of all frames. */
    long playSecond() {
        long bytes = 0;
        for (int ms = 0; ms < 1_000; ms += TICK_MS) {
            nowMs += TICK_MS;
            ticks++;
            turn();
            mirror.pulse(nowMs);
            for (int id = (int) (ticks % TICKS_PER_FRAME); id < views.length; id += TICKS_PER_FRAME) {
                bytes += frameFor(views[id]);
            }
        }
        return bytes;
    }

    private void turn() {
        List<ToMirror.Entry> entries = new ArrayList<>();
        for (int id = (int) (ticks % TICKS_PER_TURN); id < views.length; id += TICKS_PER_TURN) {
            motions[id] = Fields.walk(world, world.track(motions[id]).positionAt(nowMs), nowMs, random);
            views[id].follow(statusOf(id), nowMs);
            entries.add(entryOf(id));
        }
        mirror.receive(new ToMirror.Delta(ZONE, 1, ticks, entries, List.of(), null), nowMs);
    }

    private int frameFor(View view) {
        view.scanIfDue(nowMs);
        writer.begin(nowMs, TICKS_PER_FRAME * TICK_MS);
        view.writeTo(writer, letter -> {}, nowMs);
        int bytes = writer.finish().length;
        view.charge(bytes, nowMs);
        return bytes;
    }

    private ToMirror.Entry entryOf(int id) {
        byte[] body = MotionRecords.encodeBody(motions[id]);
        return new ToMirror.Entry(id, 1, nowMs, nowMs, body, new byte[0], null, Visibility.EVERYONE, List.of());
    }

    private ToConnection.Status statusOf(int id) {
        Persona persona = new Persona(
                0,
                "walker",
                Persona.Phase.PLAYING,
                Sheet.BLANK,
                Persona.Lists.NONE,
                Line.PLAIN,
                new Persona.Sent(0, List.of(), List.of()),
                Visibility.EVERYONE,
                Agenda.EMPTY,
                Gait.STILL,
                Senses.NONE,
                Belongings.FIRST);
        Avatar avatar =
                new Avatar(id, 1, ZONE, Verified.fresh(motions[id], world.rules()), Footholds.USUAL, 0, null, persona);
        return new ToConnection.Status(avatar, new LocalList(ZONE, ZONE), new Reception(1, false, false));
    }
}
