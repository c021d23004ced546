package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.connection.Connection;
import dev.plesio.server.connection.Loop;
import dev.plesio.server.connection.Socket;
import dev.plesio.server.connection.Turnstile;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToChannel;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToGroup;
import dev.plesio.server.world.ToLoop;
import dev.plesio.server.world.ToPlayer;
import dev.plesio.server.world.ToZone;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** One node: its reading of world time, its event loops, and its end of the post. */
final class SimNode implements Post {
    private static final int LOOPS = 2;
    private static final long WORK_MS = 100;

    final Turnstile turnstile = new Turnstile(10_000, 250);

    private final SimCluster cluster;
    private final Timeline timeline;
    private final long clockErrorMs;
    private final List<Loop> loops = new ArrayList<>();
    private boolean open = true;

    SimNode(SimCluster cluster, int uid, Timeline timeline, RandomGenerator random, long clockErrorMs) {
        this.cluster = cluster;
        this.timeline = timeline;
        this.clockErrorMs = clockErrorMs;
        for (int index = 0; index < LOOPS; index++) {
            Loop loop = new Loop(
                    cluster.rules,
                    uid,
                    index,
                    this,
                    cluster.porter,
                    turnstile,
                    cluster.counters,
                    new SplittableRandom(random.nextLong()));
            loops.add(loop);
            timeline.every(() -> Loop.PULSE_MS + random.nextInt(2), () -> {
                loop.pulse(this::nowMs);
                return !cluster.fabric.isDown();
            });
        }
    }

    long nowMs() {
        return timeline.nowMs() + clockErrorMs;
    }

    Connection open(Socket socket, RandomGenerator random) {
        return loops.get(random.nextInt(LOOPS)).open(socket, nowMs());
    }

    boolean isOpen() {
        return open;
    }

    CompletableFuture<Void> relocateClients() {
        open = false;
        return CompletableFuture.allOf(loops.stream()
                .map(loop -> loop.relocate(List.of(), nowMs()).toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new));
    }

    void dismissClients() {
        open = false;
        loops.forEach(loop -> loop.shutDown(nowMs()));
    }

    boolean isEmpty() {
        return loops.stream().allMatch(Loop::isEmpty);
    }

    @Override
    public void toZone(ZoneKey zone, ToZone message) {
        cluster.transit.sent(message);
        cluster.fabric.send(this, cluster.zones.homeOf(zone), ToZone.class, message, copy -> {
            cluster.transit.delivered(copy);
            cluster.zones.deliver(zone, copy);
        });
    }

    @Override
    public void toPlayer(long id, ToPlayer message) {
        cluster.fabric.send(
                this, cluster.players.homeOf(id), ToPlayer.class, message, copy -> cluster.players.deliver(id, copy));
    }

    @Override
    public void toChannel(String name, ToChannel message) {
        cluster.fabric.send(
                this,
                cluster.channels.homeOf(name),
                ToChannel.class,
                message,
                copy -> cluster.channels.deliver(name, copy));
    }

    @Override
    public void toGroup(Mailbox.OfGroup group, ToGroup message) {
        cluster.fabric.send(
                this,
                cluster.groups.homeOf(group),
                ToGroup.class,
                message,
                copy -> cluster.groups.deliver(group, copy));
    }

    /** On the one thread, a little later. */
    @Override
    public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
        timeline.at(timeline.nowMs() + WORK_MS, () -> task.get().ifPresent(result -> to(resultTo, result)));
        return true;
    }

    @Override
    public void toStore(Mailbox resultTo, long number, Request request) {
        cluster.store.submit(request, result -> {
            Carriage stored = new Carriage.Stored(number, result);
            if (resultTo instanceof Mailbox.OfPlayer player) {
                cluster.players.deliverIfAlive(player.id(), stored);
            } else if (resultTo instanceof Mailbox.OfZone zone) {
                cluster.zones.deliverIfAlive(zone.zone(), stored);
            } else {
                cluster.groups.deliverIfAlive((Mailbox.OfGroup) resultTo, stored);
            }
        });
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        SimNode to = cluster.node(session.node());
        cluster.fabric.send(
                this,
                to,
                ToConnection.class,
                message,
                copy -> to.loops.get(session.loop()).receive(session, copy, to.nowMs()));
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        SimNode to = cluster.node(node);
        cluster.fabric.send(this, to, ToLoop.class, message, copy -> {
            for (int index = 0; index < LOOPS; index++) {
                if ((loopBits & 1L << index) != 0) {
                    to.loops.get(index).receive(copy, to.nowMs());
                }
            }
        });
    }
}
