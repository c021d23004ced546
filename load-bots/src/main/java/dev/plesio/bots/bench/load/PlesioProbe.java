package dev.plesio.bots.bench.load;

import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.client.Transport;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A probe that uses the real client library. A move counts as received when the library has applied it to a replica.
 */
final class PlesioProbe implements ProtocolDriver.LoadPlayer, Listener {
    /** The wire rounds positions down to centimetres. */
    private static final double ROUNDING_M = 0.03;

    private final PlesioDriver driver;
    private final PlayerSlot slot;
    private final int probe;
    private final ProbeScorer scorer;
    private final Client client;

    /** The replicas that appeared before their own bot had learned its id. */
    private final Set<Replica> unidentified = new LinkedHashSet<>();

    PlesioProbe(PlesioDriver driver, PlayerSlot slot, Transport transport, int probe, ProbeScorer scorer) {
        this.driver = driver;
        this.slot = slot;
        this.probe = probe;
        this.scorer = scorer;
        Login login = Login.guest(driver.nameOf(slot))
                .spawnAt(slot.walker.spawn().plus(driver.origin))
                .resumeFor(Duration.ZERO);
        this.client = Client.connect(transport, login, this);
    }

    void tick() {
        client.update();
        unidentified.removeIf(this::report);
        client.avatar().ifPresent(avatar -> {
            Leg leg = slot.walker.leg();
            avatar.moveTo(leg.positionAt(client.frameNanos()).plus(driver.origin), leg.velocity());
        });
    }

    /** The library notices a turn by itself. */
    @Override
    public void turn(Leg leg) {}

    @Override
    public void logOut() {
        client.close();
    }

    @Override
    public void onEntered(Avatar avatar) {
        driver.numbers.put(avatar.id(), slot.walker.number);
        slot.entered();
    }

    @Override
    public void onAppeared(Replica replica) {
        if (!report(replica)) {
            unidentified.add(replica);
        }
    }

    @Override
    public void onMoved(Replica replica) {
        report(replica);
    }

    @Override
    public void onVanished(Replica replica) {
        unidentified.remove(replica);
        int number = driver.numbers.get(replica.id());
        if (number != PlesioDriver.UNKNOWN) {
            scorer.lost(probe, number);
        }
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        slot.corrected(avatar.position().minus(driver.origin));
    }

    @Override
    public void onDisconnected(Disconnect cause) {
        slot.closed();
    }

    private boolean report(Replica replica) {
        int number = driver.numbers.get(replica.id());
        if (number == PlesioDriver.UNKNOWN) {
            return false;
        }
        Motion motion = replica.motion();
        Vec3 start = motion.position().minus(driver.origin);
        scorer.saw(
                probe,
                number,
                leg -> leg.start().groundDistanceTo(start) < ROUNDING_M
                        && leg.velocity().groundDistanceTo(motion.velocity()) < ROUNDING_M,
                System.nanoTime());
        return true;
    }
}
