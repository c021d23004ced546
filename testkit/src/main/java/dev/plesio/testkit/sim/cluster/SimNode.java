package dev.plesio.testkit.sim.cluster;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.codec.SnapshotCodec;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.session.ClientBalancer;
import dev.plesio.server.core.session.Connection;
import dev.plesio.server.core.session.GatewayLoop;
import dev.plesio.server.core.session.Socket;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** One node: its reading of world time, its gateway loops, and its end of the message bus. */
public final class SimNode implements MessageBus {
    static final int MAX_PLAYERS = 10_000;

    private static final int LOOPS = 2;
    private static final long WORK_MS = 100;

    public final AdmissionControl admissionControl = new AdmissionControl(MAX_PLAYERS, 250, true);

    final CheckpointExchange checkpoints;

    private final SimCluster cluster;
    private final WorldStateReplica worldStates;
    private final long uid;
    private final SimScheduler scheduler;
    private final long clockErrorMs;
    private final List<GatewayLoop> loops = new ArrayList<>();
    private boolean open = true;
    private boolean alive = true;
    private boolean removed;
    private boolean cutOff;
    private final Set<Runnable> sockets = new LinkedHashSet<>();

    SimNode(SimCluster cluster, int uid, SimScheduler scheduler, RandomGenerator random, long clockErrorMs) {
        this.cluster = cluster;
        this.worldStates = new WorldStateReplica(cluster.config.game());
        this.scheduler = scheduler;
        this.clockErrorMs = clockErrorMs;
        this.uid = uid;
        this.checkpoints = new CheckpointExchange(
                uid,
                new SimCheckpointLink(cluster, this, scheduler),
                new SnapshotCodec(),
                cluster.counters,
                this::nowMs);
        for (int index = 0; index < LOOPS; index++) {
            GatewayLoop loop = new GatewayLoop(
                    cluster.config,
                    uid,
                    index,
                    this,
                    worldStates,
                    cluster.authenticator,
                    admissionControl,
                    cluster.counters,
                    new SplittableRandom(random.nextLong()));
            loops.add(loop);
            // As on a real node, ticks are aligned with world time, and some start a little late.
            scheduler.every(
                    () -> GatewayLoop.TICK_MS - Math.floorMod(nowMs(), GatewayLoop.TICK_MS) + random.nextInt(2), () -> {
                        if (alive) {
                            loop.tick(this::nowMs);
                        }
                        return alive && !cluster.network.isDown();
                    });
        }
    }

    long uid() {
        return uid;
    }

    public long nowMs() {
        return scheduler.nowMs() + clockErrorMs;
    }

    public Connection open(Socket socket, RandomGenerator random) {
        return loops.get(random.nextInt(LOOPS)).open(socket, nowMs());
    }

    public boolean isOpen() {
        return open;
    }

    public CompletableFuture<Void> relocateClients() {
        open = false;
        return CompletableFuture.allOf(loops.stream().map(this::relocate).toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<Void> relocate(GatewayLoop loop) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        loop.relocate(List.of(), () -> done.complete(null), nowMs());
        return done;
    }

    void balance(ClientBalancer balancer) {
        loops.forEach(loop -> loop.balance(balancer, nowMs()));
    }

    void dismissClients() {
        open = false;
        loops.forEach(loop -> loop.shutDown(nowMs()));
    }

    boolean isAlive() {
        return alive;
    }

    /** Whether it has been removed, so that no actor is placed on it. */
    boolean isRemoved() {
        return removed;
    }

    void markRemoved() {
        removed = true;
    }

    /** Whether it can exchange messages with another node. */
    boolean reaches(SimNode other) {
        return other.alive && (other == this || !(cutOff || other.cutOff));
    }

    public void cutOff() {
        cutOff = true;
    }

    /** For each open connection, an action that breaks it. */
    public Set<Runnable> sockets() {
        return sockets;
    }

    public void die() {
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
        return loops.stream().allMatch(GatewayLoop::isEmpty) && checkpoints.isEmpty();
    }

    @Override
    public void send(ActorAddress to, Object message) {
        if (to instanceof ActorAddress.OfZone of) {
            sendToZone(of.zone(), (ToZone) message);
        } else if (to instanceof ActorAddress.OfPlayer of) {
            sendToPlayer(of.id(), (ToPlayer) message);
        } else if (to instanceof ActorAddress.OfChannel of) {
            sendTo(cluster.channels, of.name(), ToChannel.class, message);
        } else {
            sendTo(cluster.groups, (ActorAddress.OfGroup) to, ToAnyActor.class, message);
        }
    }

    private void sendToZone(ZoneKey zone, ToZone message) {
        cluster.inTransit.sent(message);
        Runnable arrival = cluster.ownershipCheck.duplicateCheck.sent(message);
        SimNode to = cluster.zones.homeOf(zone);
        cluster.network.send(this, to, ToZone.class, message, copy -> {
            cluster.inTransit.delivered(copy);
            cluster.zones.deliver(zone, copy, to, arrival);
        });
    }

    private void sendToPlayer(long id, ToPlayer message) {
        SimNode to = cluster.players.homeOf(id);
        Runnable arrival = cluster.ownershipCheck.duplicateCheck.sent(id, message);
        cluster.network.send(this, to, ToPlayer.class, message, copy -> cluster.players.deliver(id, copy, to, arrival));
    }

    private <K, M> void sendTo(SimSharding<K, M, ?> actors, K key, Class<M> type, Object message) {
        SimNode to = actors.homeOf(key);
        cluster.network.send(this, to, type, type.cast(message), copy -> actors.deliver(key, copy, to));
    }

    /** Runs the task a little later, on the simulation's one thread. */
    @Override
    public boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task) {
        scheduler.at(
                scheduler.nowMs() + WORK_MS,
                () -> task.get().filter(result -> alive).ifPresent(result -> to(resultTo, result)));
        return true;
    }

    @Override
    public void toStore(ActorAddress resultTo, long number, Request request) {
        cluster.store.submit(request, result -> {
            ToAnyActor stored = new ToAnyActor.StoreReply(number, result);
            if (resultTo instanceof ActorAddress.OfPlayer player) {
                cluster.players.deliverIfAlive(player.id(), stored, this);
            } else if (resultTo instanceof ActorAddress.OfZone zone) {
                cluster.zones.deliverIfAlive(zone.zone(), stored, this);
            } else if (resultTo instanceof ActorAddress.OfChannel channel) {
                cluster.channels.deliverIfAlive(channel.name(), stored, this);
            } else {
                cluster.groups.deliverIfAlive((ActorAddress.OfGroup) resultTo, stored, this);
            }
        });
    }

    @Override
    public WorldStateReplica worldStates() {
        return worldStates;
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        SimNode to = cluster.withUid(session.node());
        cluster.network.send(
                this,
                to,
                ToConnection.class,
                message,
                copy -> to.loops.get(session.loop()).receive(session, copy, to.nowMs()));
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        SimNode to = cluster.withUid(node);
        cluster.network.send(this, to, ToLoop.class, message, copy -> {
            for (int index = 0; index < LOOPS; index++) {
                if ((loopBits & 1L << index) != 0) {
                    to.loops.get(index).receive(copy, to.nowMs());
                }
            }
        });
    }
}
