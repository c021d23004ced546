package dev.plesio.bots;

import dev.plesio.bots.link.Meter;
import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Observer;
import dev.plesio.bots.measure.Tally;
import dev.plesio.bots.measure.Tally.Count;
import dev.plesio.bots.measure.Truth;
import dev.plesio.bots.probe.Witness;
import dev.plesio.bots.walk.Course;
import dev.plesio.bots.walk.Scene;
import dev.plesio.bots.walk.Script;
import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Delivery;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.client.Resumption;
import dev.plesio.client.Transport;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An honest bot: it walks and plays through the client library, and watches the others. */
final class FairPlayer implements Role, Listener {
    private static final String UNPREPARED = "the bot is in a world that it was not prepared for";

    /** How long the client takes after a resume to drop the replicas that the new view has not brought back. */
    private static final long REBUILD_NS = 1_000_000_000;

    private final int index;
    private final String account;
    private final Swarm swarm;
    private final Tally tally;
    private final Meter meter;
    private final Truth truth;
    private final Observer observer;
    private final @Nullable ScriptRunner game;
    private final @Nullable Witness witness;

    private @Nullable Helm helm;
    private @Nullable Course course;
    private @Nullable Gait gait;
    private WorldKey world = WorldKey.MAIN;
    private @Nullable ZoneKey zone;
    private long id;
    private long auditedFromNs;

    FairPlayer(Visit visit, Swarm swarm, Tally tally, Transport transport) {
        this.index = visit.bot();
        this.account = swarm.plan.account(visit);
        this.swarm = swarm;
        this.tally = tally;
        this.meter = new Meter(transport);
        this.truth = swarm.roster.get(index);
        this.observer = new Observer(truth, swarm.roster, swarm.window, tally, swarm.impact);
        this.game = swarm.plan.scriptFor(index).map(ScriptRunner::new).orElse(null);
        this.witness = swarm.inquiry == null
                ? null
                : swarm.inquiry.witness(index, swarm.randomFor(index, "transfers " + visit.number()));
        if (swarm.impact != null) {
            swarm.impact.loggingIn(account);
        }
    }

    @Override
    public Transport transport() {
        return meter;
    }

    @Override
    public Listener listener() {
        return this;
    }

    @Override
    public Login greet(Login login) {
        return game == null ? login : game.greet(login, account);
    }

    @Override
    public Vec3 prepare(Stage stage) {
        Scene scene = stage.scene().copy();
        RandomGenerator random = swarm.randomFor(index);
        Script script = stage.scriptFor(index, scene, random);
        course = new Course(scene, script, random);
        gait = swarm.plan.sync() == SyncMode.VERIFIED
                ? new VerifiedGait(course, truth, swarm.clockNs)
                : new PredictiveGait(course, script, truth, swarm);
        return course.start();
    }

    @Override
    public void act(Client client, Avatar avatar, long dueNs) {
        if (helm == null) {
            helm = enter(client);
        }
        WorldInfo around = client.world().orElseThrow();
        if (!client.worldKey().equals(world)) {
            changeWorld(client.worldKey(), around);
            helm.roam();
        }
        course().heed(around.terrain(), avatar.maxSpeed());
        gait().step(client, avatar, dueNs);
        countHandoff(around.grid(), avatar.position());
        if (witness != null) {
            witness.frame(client, dueNs);
        }
        if (swarm.impact != null) {
            id = avatar.id();
            // Near a border it is either: the old zone keeps an avatar up to the hand-off margin.
            swarm.impact.played(
                    index, id, around.grid().zoneAt(avatar.position()).in(world));
            swarm.impact.played(index, id, Objects.requireNonNull(zone).in(world));
        }
        if (game != null) {
            truth.setHidden(game.frame(helm));
        }
    }

    @Override
    public void audit(Client client, Census census) {
        if (client.frameNanos() < auditedFromNs) {
            return;
        }
        observer.audit(
                client.frameNanos(), census, client.world().orElseThrow(), client.replicas(), meter.receivedBytes());
    }

    @Override
    public boolean mayLeave() {
        return witness == null || witness.mayLeave();
    }

    @Override
    public void leave() {
        if (witness != null) {
            witness.leave();
        }
        if (swarm.impact != null) {
            swarm.impact.loggedOut(index, account, id, swarm.clockNs.getAsLong());
        }
    }

    @Override
    public void forgetRamp() {
        observer.forgetRamp();
    }

    @Override
    public void finish(long nowNs) {
        observer.finish(nowNs);
    }

    @Override
    public void onSent(long command, Motion motion) {
        gait().onSent(command, motion);
        tally.add(Count.MOVES, 1);
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        countCorrection(reason);
        gait().onCorrected(avatar, reason);
    }

    @Override
    public void onDisplaced(Avatar avatar, Motion motion) {
        long nowNs = swarm.clockNs.getAsLong();
        truth.sent().addForced(nowNs, motion);
        if (motion.velocity().equals(Vec3.ZERO)) {
            truth.teleported(motion, nowNs);
            zone = null;
        }
        gait().onDisplaced(avatar, motion);
    }

    @Override
    public void onFootingChanged(Avatar avatar) {
        gait().onFootingChanged(avatar);
    }

    @Override
    public void onLed(long command, Motion motion) {
        gait().onLed(command, motion);
        tally.add(Count.MOVES, 1);
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        if (reason != Refusal.REFUSAL_OVERTAKEN) {
            countCorrection(reason);
        }
        gait().onWalkRefused(command, reason);
    }

    @Override
    public void onVerdict(Action action) {
        if (action.isImportant() && action.status() != Action.Status.UNKNOWN && !Witness.sends(action)) {
            tally.add(action.isPredicted() ? Count.PREDICTED : Count.AWAITED, 1);
            if (action.isPredicted() && action.status() == Action.Status.REFUSED) {
                tally.add(Count.ROLLED_BACK, 1);
            }
        }
    }

    /**
     * Until it is back, neither its view nor others' picture of it says anything about the server. But in a disturbed run
     * only the servers can have broken the link, and whether the fault explains that is judged like the rest.
     */
    @Override
    public void onInterrupted(Disconnect cause) {
        if (swarm.impact == null) {
            auditedFromNs = Long.MAX_VALUE;
            truth.setInterrupted(true);
            observer.endEpisodes();
        }
    }

    @Override
    public void onResumed(Resumption how) {
        auditedFromNs = swarm.clockNs.getAsLong() + REBUILD_NS;
        truth.setInterrupted(false);
        tally.add(Count.RESUMES, 1);
    }

    @Override
    public void onAppeared(Replica replica) {
        observer.appeared(replica);
    }

    @Override
    public void onMoved(Replica replica) {
        observer.moved(replica);
    }

    @Override
    public void onVanished(Replica replica) {
        observer.vanished(replica, swarm.clockNs.getAsLong());
    }

    private Helm enter(Client client) {
        client.messages().onDelivered(this::countDelivery);
        return new Helm(client, swarm, index, swarm.plan.letsScriptsSteer() ? course : null);
    }

    private void changeWorld(WorldKey key, WorldInfo around) {
        world = key;
        truth.enter(key);
        if (key.map().equals(WorldKey.MAIN.map())) {
            course().comeHome();
        } else {
            course().goAbroad(swarm.stage().orElseThrow().sceneOn(key.map(), around));
        }
    }

    private Course course() {
        return Objects.requireNonNull(course, UNPREPARED);
    }

    private Gait gait() {
        return Objects.requireNonNull(gait, UNPREPARED);
    }

    private void countCorrection(Refusal reason) {
        tally.addCorrection(reason);
        if (swarm.impact != null) {
            swarm.impact.corrected(index, Report.nameOf(reason), swarm.clockNs.getAsLong());
        }
    }

    private void countDelivery(Delivery delivery) {
        if (!delivery.important()) {
            tally.add(delivery.direct() ? Count.DIRECT : Count.RELAYED, 1);
        }
    }

    private void countHandoff(ZoneGrid grid, Vec3 position) {
        ZoneKey owner = zone == null ? grid.zoneAt(position) : grid.ownerAt(position, zone);
        if (zone != null && !owner.equals(zone)) {
            tally.add(Count.HANDOFFS, 1);
        }
        zone = owner;
    }
}
