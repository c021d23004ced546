package dev.plesio.bots;

import dev.plesio.bots.link.Meter;
import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Observer;
import dev.plesio.bots.measure.Tally;
import dev.plesio.bots.measure.Tally.Count;
import dev.plesio.bots.measure.Truth;
import dev.plesio.bots.walk.Replay;
import dev.plesio.bots.walk.Script;
import dev.plesio.bots.walk.Walk;
import dev.plesio.bots.walk.Walker;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Replica;
import dev.plesio.client.Transport;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An honest bot: it walks its script through the client library, and watches the others. */
final class Player implements Role, Listener {
    private final int index;
    private final Swarm swarm;
    private final Tally tally;
    private final Meter meter;
    private final Truth truth;
    private final Observer observer;

    private @Nullable Script script;
    private @Nullable Walker walker;
    private @Nullable ZoneKey zone;
    private boolean offCourse;
    private boolean replaying;
    private long dueNs;

    Player(int index, Swarm swarm, Tally tally, Transport transport) {
        this.index = index;
        this.swarm = swarm;
        this.tally = tally;
        this.meter = new Meter(transport);
        this.truth = swarm.roster.get(index);
        this.observer = new Observer(truth, swarm.roster, swarm.window, tally);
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
        script = stage.scriptFor(index, swarm.randomFor(index));
        return script.start();
    }

    @Override
    public void act(Client client, Avatar avatar, long frameDueNs) {
        dueNs = frameDueNs;
        long nowNs = client.frameNanos();
        Walk walk = walkAt(nowNs, avatar);
        truth.follow(walk);
        Vec3 position = walk.at(nowNs);
        avatar.moveTo(position, walk.velocityAt(nowNs));
        // After a very long frame the client stops the avatar short.
        offCourse = !avatar.position().equals(position);
        countHandoff(client.world().orElseThrow().grid(), position);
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
        truth.sent().add(dueNs, motion);
        tally.add(Count.MOVES, 1);
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        tally.addCorrection(reason);
        offCourse = true;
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

    private Walk walkAt(long nowNs, Avatar avatar) {
        if (walker == null) {
            walker = new Walker(Objects.requireNonNull(script), nowNs, avatar.position());
        }
        if (script instanceof Replay replay && !replaying && swarm.window.isSet()) {
            replaying = true;
            replay.beginAt(swarm.window.fromNs());
            offCourse = true;
        }
        if (offCourse) {
            walker.restart(nowNs, avatar.position());
        }
        return walker.walkAt(nowNs);
    }

    private void countHandoff(ZoneGrid grid, Vec3 position) {
        ZoneKey owner = zone == null ? grid.zoneAt(position) : grid.ownerAt(position, zone);
        if (zone != null && !owner.equals(zone)) {
            tally.add(Count.HANDOFFS, 1);
        }
        zone = owner;
    }
}
