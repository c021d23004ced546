package dev.plesio.bots.bot;

import dev.plesio.bots.Report;
import dev.plesio.bots.ResolvedPlan;
import dev.plesio.bots.SyncMode;
import dev.plesio.bots.link.MeteredTransport;
import dev.plesio.bots.measure.GroundTruth;
import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.measure.ViewAuditor;
import dev.plesio.bots.probe.BotProbe;
import dev.plesio.bots.run.BotSession;
import dev.plesio.bots.run.RunContext;
import dev.plesio.bots.walk.BotMap;
import dev.plesio.bots.walk.Navigator;
import dev.plesio.bots.walk.PathGenerator;
import dev.plesio.bots.walk.TimedPath;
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
import dev.plesio.protocol.message.Seat;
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

/** A bot that walks and plays through the client library, and checks its view of the other bots. */
final class HonestBot implements Role, Listener {
    private static final String UNPREPARED = "the bot is in a world that it was not prepared for";

    /** How long the client takes after a resume to drop the replicas that were not announced again. */
    private static final long REBUILD_NS = 1_000_000_000;

    private final int index;
    private final String account;
    private final RunContext context;
    private final Stats stats;
    private final MeteredTransport meter;
    private final GroundTruth truth;
    private final ViewAuditor auditor;
    private final @Nullable ScriptRunner game;
    private final @Nullable BotProbe probe;

    private @Nullable ScriptControls controls;
    private @Nullable Navigator navigator;
    private @Nullable MovementDriver driver;
    private WorldKey world = WorldKey.MAIN;
    private @Nullable ZoneKey zone;
    private long id;
    private long auditedFromNs;

    HonestBot(BotSession session, RunContext context, Stats stats, Transport transport) {
        this.index = session.bot();
        this.account = context.plan.account(session);
        this.context = context;
        this.stats = stats;
        this.meter = new MeteredTransport(transport);
        this.truth = context.truths.get(index);
        this.auditor = new ViewAuditor(truth, context.truths, context.window, stats, context.impact);
        this.game = context.plan.scriptFor(index).map(ScriptRunner::new).orElse(null);
        this.probe = context.probeRun == null
                ? null
                : context.probeRun.probe(index, context.randomFor(index, "transfers " + session.number()));
        if (context.impact != null) {
            context.impact.loggingIn(account);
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
    public Login withPayload(Login login) {
        return game == null ? login : game.withPayload(login, account);
    }

    @Override
    public Vec3 prepare(ResolvedPlan resolvedPlan) {
        BotMap map = resolvedPlan.botMap().copy();
        RandomGenerator random = context.randomFor(index);
        PathGenerator generator = resolvedPlan.pathGeneratorFor(index, map, random);
        navigator = new Navigator(map, generator, random);
        driver = context.plan.sync() == SyncMode.VERIFIED
                ? new VerifiedDriver(navigator, truth, context.clockNs)
                : new PredictiveDriver(navigator, generator, truth, context);
        return navigator.start();
    }

    @Override
    public void act(Client client, Avatar avatar, long dueNs) {
        if (controls == null) {
            controls = enter(client);
        }
        WorldInfo worldInfo = client.world().orElseThrow();
        if (!client.worldKey().equals(world)) {
            changeWorld(client.worldKey(), worldInfo);
            controls.roam();
        }
        navigator().setConstraints(worldInfo.terrain(), avatar.maxSpeed());
        driver().step(client, avatar, dueNs);
        countHandoff(worldInfo.grid(), rootPosition(client, avatar));
        truth.setExtraViewRadius(client.viewRadiusM(avatar.confirmedState().kind()) - worldInfo.viewRadiusM());
        if (probe != null) {
            probe.frame(client, dueNs);
        }
        if (context.impact != null) {
            id = avatar.id();
            // Near a border either zone may own it: the old zone keeps an avatar up to the hand-off margin.
            context.impact.played(
                    index, id, worldInfo.grid().zoneAt(avatar.position()).in(world));
            context.impact.played(index, id, Objects.requireNonNull(zone).in(world));
        }
        if (game != null) {
            truth.setHidden(game.frame(controls));
        }
    }

    @Override
    public void audit(Client client, GroundTruthGrid grid) {
        if (client.frameNanos() < auditedFromNs) {
            return;
        }
        auditor.audit(
                client.frameNanos(), grid, client.world().orElseThrow(), client.replicas(), meter.receivedBytes());
    }

    @Override
    public boolean mayLeave() {
        return probe == null || probe.mayLeave();
    }

    @Override
    public void leave() {
        if (probe != null) {
            probe.leave();
        }
        if (context.impact != null) {
            context.impact.loggedOut(index, account, id, context.clockNs.getAsLong());
        }
    }

    @Override
    public void discardRampStats() {
        auditor.discardRampStats();
    }

    @Override
    public void finish(long nowNs) {
        auditor.finish(nowNs);
    }

    @Override
    public void onSent(long command, Motion motion) {
        driver().onSent(command, motion);
        stats.add(Count.MOVES, 1);
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        countCorrection(reason);
        driver().onCorrected(avatar, reason);
    }

    @Override
    public void onDisplaced(Avatar avatar, Motion motion) {
        long nowNs = context.clockNs.getAsLong();
        truth.sent().addForced(nowNs, motion);
        if (motion.velocity().equals(Vec3.ZERO)) {
            truth.teleported(motion, nowNs);
            zone = null;
        }
        driver().onDisplaced(avatar, motion);
    }

    @Override
    public void onOwnSeatChanged(Avatar avatar) {
        truth.setPassenger(avatar.seat().filter(seat -> !seat.inControl()).isPresent());
    }

    @Override
    public void onFootingChanged(Avatar avatar) {
        driver().onFootingChanged(avatar);
    }

    @Override
    public void onLed(long command, Motion motion) {
        driver().onLed(command, motion);
        stats.add(Count.MOVES, 1);
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        if (reason != Refusal.REFUSAL_OVERTAKEN) {
            countCorrection(reason);
        }
        driver().onWalkRefused(command, reason);
    }

    @Override
    public void onVerdict(Action action) {
        if (action.isImportant() && action.status() != Action.Status.UNKNOWN && !BotProbe.sends(action)) {
            stats.add(action.isPredicted() ? Count.PREDICTED : Count.AWAITED, 1);
            if (action.isPredicted() && action.status() == Action.Status.REFUSED) {
                stats.add(Count.ROLLED_BACK, 1);
            }
        }
    }

    /**
     * Suspends the view checks of this bot and by it, since they say nothing about the server while it is disconnected.
     * In a chaos run they continue: only the servers can have broken the link, and {@code FaultImpact} decides whether
     * the fault explains the result.
     */
    @Override
    public void onInterrupted(Disconnect cause) {
        if (context.impact == null) {
            auditedFromNs = Long.MAX_VALUE;
            truth.setInterrupted(true);
            auditor.endErrorSpans();
        }
    }

    @Override
    public void onResumed(Resumption how) {
        auditedFromNs = context.clockNs.getAsLong() + REBUILD_NS;
        truth.setInterrupted(false);
        stats.add(Count.RESUMES, 1);
    }

    @Override
    public void onAppeared(Replica replica) {
        auditor.appeared(replica);
    }

    @Override
    public void onMoved(Replica replica) {
        auditor.moved(replica);
    }

    @Override
    public void onVanished(Replica replica) {
        auditor.vanished(replica, context.clockNs.getAsLong());
    }

    /** Views and hand-offs go by a rider's root. A passenger has no path of its own, so this is its ground truth too. */
    private Vec3 rootPosition(Client client, Avatar avatar) {
        Seat seat = avatar.seat().orElse(null);
        if (seat == null || seat.inControl()) {
            return avatar.position();
        }
        Vec3 root = seat.rootPosition(avatar.position(), avatar.orientation());
        truth.follow(TimedPath.standing(client.frameNanos(), root));
        return root;
    }

    private ScriptControls enter(Client client) {
        client.messages().onDelivered(this::countDelivery);
        return new ScriptControls(client, context, index, context.plan.letsScriptsSteer() ? navigator : null);
    }

    private void changeWorld(WorldKey key, WorldInfo worldInfo) {
        world = key;
        truth.enter(key);
        if (key.map().equals(WorldKey.MAIN.map())) {
            navigator().enterMainMap();
        } else {
            navigator().enterOtherMap(context.resolvedPlan().orElseThrow().mapFor(key.map(), worldInfo));
        }
    }

    private Navigator navigator() {
        return Objects.requireNonNull(navigator, UNPREPARED);
    }

    private MovementDriver driver() {
        return Objects.requireNonNull(driver, UNPREPARED);
    }

    private void countCorrection(Refusal reason) {
        stats.addCorrection(reason);
        if (context.impact != null) {
            context.impact.corrected(index, Report.nameOf(reason), context.clockNs.getAsLong());
        }
    }

    private void countDelivery(Delivery delivery) {
        if (!delivery.important()) {
            stats.add(delivery.direct() ? Count.DIRECT : Count.RELAYED, 1);
        }
    }

    private void countHandoff(ZoneGrid grid, Vec3 position) {
        ZoneKey owner = zone == null ? grid.zoneAt(position) : grid.ownerAt(position, zone);
        if (zone != null && !owner.equals(zone)) {
            stats.add(Count.HANDOFFS, 1);
        }
        zone = owner;
    }
}
