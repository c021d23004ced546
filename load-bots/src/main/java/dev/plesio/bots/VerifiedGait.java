package dev.plesio.bots;

import dev.plesio.bots.measure.Truth;
import dev.plesio.bots.walk.Itinerary;
import dev.plesio.bots.walk.Scene;
import dev.plesio.bots.walk.Script;
import dev.plesio.bots.walk.Walk;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.v1.Wire.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server for each leg of the script's way, once the one before has ended. The motions that the server answers
 * with are the true path.
 */
final class VerifiedGait implements Gait {
    private static final long NONE = -1;

    private final Itinerary itinerary;
    private final Scene scene;
    private final Truth truth;

    private @Nullable Track track;
    private boolean published;
    private long awaited = NONE;
    private long askedDueNs;
    private long renewalDueNs = NONE;

    VerifiedGait(Script script, Scene scene, Truth truth) {
        this.itinerary = new Itinerary(script);
        this.scene = scene;
        this.truth = truth;
    }

    @Override
    public void step(Client client, Avatar avatar, long dueNs) {
        long nowMs = client.worldTimeMs();
        if (!published) {
            published = true;
            truth.follow(track == null ? Walk.standing(client.frameNanos(), avatar.position()) : pathOf(track, client));
        }
        if (track != null && renewalDueNs == NONE && nowMs >= renewalMs(track)) {
            renewalDueNs = dueNs;
        }
        if (awaited == NONE && (track == null || nowMs >= track.stopMs())) {
            askedDueNs = dueNs;
            awaited = avatar.walkTo(itinerary.nextFrom(avatar.position()), scene.speed());
        }
    }

    @Override
    public void onLed(long command, Motion motion) {
        truth.sent().add(command == awaited || renewalDueNs == NONE ? askedDueNs : renewalDueNs, motion);
        track = scene.world().track(motion);
        published = false;
        renewalDueNs = NONE;
        answered(command);
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        answered(command);
    }

    private void answered(long command) {
        if (command == awaited) {
            awaited = NONE;
        }
    }

    /** When the client asks again by itself, if the leg is too long for one motion. */
    private long renewalMs(Track current) {
        return current.motion().timeMs() + scene.world().rules().heartbeatMs();
    }

    private static Walk pathOf(Track track, Client client) {
        long startNs = toNanos(track.motion().timeMs(), client);
        return Walk.standing(startNs, track.motion().position())
                .extend(startNs)
                .arriveAt(toNanos(track.stopMs(), client), track.positionAt(track.stopMs()))
                .build();
    }

    private static long toNanos(long worldMs, Client client) {
        return client.frameNanos() + (worldMs - client.worldTimeMs()) * 1_000_000;
    }
}
