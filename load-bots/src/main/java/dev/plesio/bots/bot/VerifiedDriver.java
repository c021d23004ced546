package dev.plesio.bots.bot;

import dev.plesio.bots.measure.GroundTruth;
import dev.plesio.bots.walk.GoalSequence;
import dev.plesio.bots.walk.Navigator;
import dev.plesio.bots.walk.TimedPath;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves the avatar by verified sync: it asks the server for each segment of the path when the previous one has ended.
 * The motions that the server answers with are the ground truth.
 */
final class VerifiedDriver implements MovementDriver {
    private static final long NONE = -1;

    private final Navigator navigator;
    private final GoalSequence goalSequence;
    private final GroundTruth truth;
    private final LongSupplier clockNs;

    private @Nullable Motion serverMotion;
    private @Nullable Track track;
    private boolean published;
    private long awaited = NONE;
    private long askedDueNs;
    private long renewalDueNs = NONE;

    VerifiedDriver(Navigator navigator, GroundTruth truth, LongSupplier clockNs) {
        this.navigator = navigator;
        this.goalSequence = new GoalSequence(navigator);
        this.truth = truth;
        this.clockNs = clockNs;
    }

    @Override
    public void step(Client client, Avatar avatar, long dueNs) {
        long nowMs = client.worldTimeMs();
        if (!published) {
            publish(client, avatar);
        }
        if (track != null && renewalDueNs == NONE && nowMs >= renewalMs(track)) {
            renewalDueNs = dueNs;
        }
        if (awaited == NONE && !navigator.map().terrain().solids().isEmpty()) {
            // In any frame the client library may ask for the walk again, because of a new solid.
            askedDueNs = dueNs;
        }
        if (awaited != NONE || avatar.isPushed()) {
            return;
        }
        boolean moving = track != null && nowMs < track.stopMs();
        if (navigator.takeChange()) {
            goalSequence.forget();
        } else if (moving) {
            return;
        }
        if (!navigator.restsAt(avatar.position())) {
            askedDueNs = dueNs;
            awaited = avatar.walkTo(
                    goalSequence.nextFrom(avatar.position()), navigator.map().speed());
        } else if (moving) {
            askedDueNs = dueNs;
            awaited = avatar.walkTo(avatar.position(), 0);
        }
    }

    @Override
    public void onLed(long command, Motion motion) {
        truth.sent().add(command == awaited || renewalDueNs == NONE ? askedDueNs : renewalDueNs, motion);
        follow(motion);
        answered(command);
    }

    @Override
    public void onDisplaced(Avatar avatar, Motion motion) {
        follow(motion);
        goalSequence.forget();
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        follow(null);
    }

    /** The client library asks for the current walk again by itself. */
    @Override
    public void onFootingChanged(Avatar avatar) {
        renewalDueNs = clockNs.getAsLong();
    }

    /** While it follows no walk, the client tells the server that the avatar stands. */
    @Override
    public void onSent(long command, Motion motion) {
        truth.sent().addUnlessRepeated(clockNs.getAsLong(), motion);
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        answered(command);
    }

    private void follow(@Nullable Motion motion) {
        serverMotion = motion;
        published = false;
        renewalDueNs = NONE;
    }

    private void publish(Client client, Avatar avatar) {
        published = true;
        track = serverMotion == null ? null : client.world().orElseThrow().track(serverMotion);
        truth.follow(
                track == null
                        ? TimedPath.standing(client.frameNanos(), avatar.position())
                        : MovementDriver.pathOf(track, client));
    }

    private void answered(long command) {
        if (command == awaited) {
            awaited = NONE;
        }
    }

    /** When the client library asks again by itself, if the segment is too long for one motion. */
    private long renewalMs(Track current) {
        return current.motion().timeMs() + current.rules().heartbeatMs();
    }
}
