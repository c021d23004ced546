package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.connection.Connection;
import dev.plesio.server.connection.Loop;
import dev.plesio.server.connection.Socket;
import dev.plesio.server.connection.Turnstile;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
    private boolean alive = true;
    private boolean out;
    private boolean cutOff;
    private final Set<Runnable> sockets = new LinkedHashSet<>();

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
                if (alive) {
                    loop.pulse(this::nowMs);
                }
                return alive && !cluster.fabric.isDown();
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
        return CompletableFuture.allOf(loops.stream().map(this::relocate).toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<Void> relocate(Loop loop) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        loop.relocate(List.of(), () -> done.complete(null), nowMs());
        return done;
    }

    void dismissClients() {
        open = false;
        loops.forEach(loop -> loop.shutDown(nowMs()));
    }

    boolean isAlive() {
        return alive;
    }

    /** Whether the cluster places nothing on it any more. */
    boolean isOut() {
        return out;
    }

    void putOut() {
        out = true;
    }

    /** Whether it can exchange messages with another node. */
    boolean reaches(SimNode other) {
        return other.alive && (other == this || !(cutOff || other.cutOff));
    }

    void cutOff() {
        cutOff = true;
    }

    /** The ways to break its open connections. */
    Set<Runnable> sockets() {
        return sockets;
    }

    void die() {
        alive = false;
        open = false;
        List.copyOf(sockets).forEach(Runnable::run);
    }

    void recheck() {
        if (alive) {
            loops.forEach(loop -> loop.recheck(nowMs()));
        }
    }

    boolean isEmpty() {
        return loops.stream().allMatch(Loop::isEmpty);
    }

    @Override
    public void toZone(ZoneKey zone, ToZone message) {
        cluster.transit.sent(message);
        Runnable arrival = cluster.ownership.duplicates.sent(message);
        SimNode to = cluster.zones.homeOf(zone);
        cluster.fabric.send(this, to, ToZone.class, message, copy -> {
            cluster.transit.delivered(copy);
            cluster.zones.deliver(zone, copy, to, arrival);
        });
    }

    @Override
    public void toPlayer(long id, ToPlayer message) {
        SimNode to = cluster.players.homeOf(id);
        Runnable arrival = cluster.ownership.duplicates.sent(id, message);
        cluster.fabric.send(this, to, ToPlayer.class, message, copy -> cluster.players.deliver(id, copy, to, arrival));
    }

    @Override
    public void toChannel(String name, ToChannel message) {
        SimNode to = cluster.channels.homeOf(name);
        cluster.fabric.send(this, to, ToChannel.class, message, copy -> cluster.channels.deliver(name, copy, to));
    }

    @Override
    public void toGroup(Mailbox.OfGroup group, ToGroup message) {
        SimNode to = cluster.groups.homeOf(group);
        cluster.fabric.send(this, to, ToGroup.class, message, copy -> cluster.groups.deliver(group, copy, to));
    }

    /** On the one thread, a little later. */
    @Override
    public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
        timeline.at(
                timeline.nowMs() + WORK_MS,
                () -> task.get().filter(result -> alive).ifPresent(result -> to(resultTo, result)));
        return true;
    }

    @Override
    public void toStore(Mailbox resultTo, long number, Request request) {
        cluster.store.submit(request, result -> {
            if (request instanceof Request.Collect
                    && !(result instanceof Result.Collected luggage && luggage.data() != null)) {
                cluster.noteStateLost(resultTo);
            }
            Carriage stored = new Carriage.Stored(number, result);
            if (resultTo instanceof Mailbox.OfPlayer player) {
                cluster.players.deliverIfAlive(player.id(), stored, this);
            } else if (resultTo instanceof Mailbox.OfZone zone) {
                cluster.zones.deliverIfAlive(zone.zone(), stored, this);
            } else if (resultTo instanceof Mailbox.OfChannel channel) {
                cluster.channels.deliverIfAlive(channel.name(), stored, this);
            } else {
                cluster.groups.deliverIfAlive((Mailbox.OfGroup) resultTo, stored, this);
            }
        });
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        SimNode to = cluster.withUid(session.node());
        cluster.fabric.send(
                this,
                to,
                ToConnection.class,
                message,
                copy -> to.loops.get(session.loop()).receive(session, copy, to.nowMs()));
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        SimNode to = cluster.withUid(node);
        cluster.fabric.send(this, to, ToLoop.class, message, copy -> {
            for (int index = 0; index < LOOPS; index++) {
                if ((loopBits & 1L << index) != 0) {
                    to.loops.get(index).receive(copy, to.nowMs());
                }
            }
        });
    }
}
