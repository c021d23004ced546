package dev.plesio.bots;

import dev.plesio.bots.link.Meter;
import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Observer;
import dev.plesio.bots.measure.Tally;
import dev.plesio.bots.measure.Tally.Count;
import dev.plesio.bots.measure.Truth;
import dev.plesio.bots.walk.Script;
import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Delivery;
import dev.plesio.client.Listener;
import dev.plesio.client.Replica;
import dev.plesio.client.Transport;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.Route;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An honest bot: it walks and plays through the client library, and watches the others. */
final class Player implements Role, Listener {
    private final int index;
    private final Swarm swarm;
    private final Tally tally;
    private final Meter meter;
    private final Truth truth;
    private final Observer observer;
    private final @Nullable ScriptRunner game;

    private @Nullable Gait gait;
    private @Nullable ZoneKey zone;
    private boolean entered;

    Player(int index, Swarm swarm, Tally tally, Transport transport) {
        this.index = index;
        this.swarm = swarm;
        this.tally = tally;
        this.meter = new Meter(transport);
        this.truth = swarm.roster.get(index);
        this.observer = new Observer(truth, swarm.roster, swarm.window, tally);
        this.game = swarm.plan
                .scriptFor(index)
                .map(source -> new ScriptRunner(source, swarm.randomFor(index, "game")))
                .orElse(null);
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
    public Vec3 prepare(Stage stage) {
        Script script = stage.scriptFor(index, swarm.randomFor(index));
        gait = swarm.plan.sync() == SyncMode.VERIFIED
                ? new VerifiedGait(script, stage.scene(), truth)
                : new PredictiveGait(script, truth, swarm.window);
        return script.start();
    }

    @Override
    public void act(Client client, Avatar avatar, long dueNs) {
        if (!entered) {
            entered = true;
            client.messages().onDelivered(this::countDelivery);
        }
        gait().step(client, avatar, dueNs);
        countHandoff(client.world().orElseThrow().grid(), avatar.position());
        if (game != null) {
            game.frame(client);
        }
    }

    @Override
    public void audit(Client client, Census census) {
        observer.audit(client.frameNanos(), census, client.world().orElseThrow(), meter.receivedBytes());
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
        tally.addCorrection(reason);
        gait().onCorrected(avatar, reason);
    }

    @Override
    public void onLed(long command, Motion motion) {
        gait().onLed(command, motion);
        tally.add(Count.MOVES, 1);
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        tally.addCorrection(reason);
        gait().onWalkRefused(command, reason);
    }

    @Override
    public void onVerdict(Action action) {
        if (action.isImportant()) {
            tally.add(action.isPredicted() ? Count.PREDICTED : Count.AWAITED, 1);
            if (action.isPredicted() && action.status() == Action.Status.REFUSED) {
                tally.add(Count.ROLLED_BACK, 1);
            }
        }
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

    private Gait gait() {
        return Objects.requireNonNull(gait, "the bot is in a world that it was not prepared for");
    }

    private void countDelivery(Route route, Delivery delivery) {
        if (!route.getImportant()) {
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
