package dev.plesio.client.smoothing;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;

/** A smoother's curve from a drawn position and velocity to a track, which it follows from {@code endMs} on. */
record Curve(Smoother smoother, Vec3 from, Vec3 fromVelocity, Track track, long startMs, long endMs) {

    /** A track's velocity, with the climb that {@link Track#velocityAt} leaves out. */
    static Vec3 velocityOf(Track track, long timeMs) {
        Vec3 ground = track.velocityAt(timeMs);
        double rise =
                track.positionAt(timeMs + 1).z() - track.positionAt(timeMs).z();
        return new Vec3(ground.x(), ground.y(), rise * 1000);
    }

    Vec3 positionAt(long timeMs) {
        if (timeMs >= endMs) {
            return track.positionAt(timeMs);
        }
        double u = fraction(timeMs);
        double w = 1 - u;
        return switch (smoother) {
            case SNAP -> track.positionAt(timeMs);
            case LINEAR -> from.towards(goal(), u);
            case QUADRATIC -> from.towards(goal(), u * u).plus(fromVelocity.times(seconds() * u * w));
            case CUBIC ->
                from.towards(goal(), u * u * (3 - 2 * u))
                        .plus(fromVelocity.times(seconds() * u * w * w))
                        .minus(velocityOf(track, endMs).times(seconds() * u * u * w));
            // The cross-fade, written as an offset from the track, so that it holds for every model and at walls.
            case BLEND ->
                track.positionAt(timeMs).plus(gap().times(w)).plus(velocityGap().times(seconds() * u * w * w));
        };
    }

    /** The derivative of {@link #positionAt}. */
    Vec3 velocityAt(long timeMs) {
        if (timeMs >= endMs) {
            return velocityOf(track, timeMs);
        }
        double u = fraction(timeMs);
        double w = 1 - u;
        return switch (smoother) {
            case SNAP -> velocityOf(track, timeMs);
            case LINEAR -> meanVelocity();
            case QUADRATIC -> meanVelocity().times(2 * u).plus(fromVelocity.times(w - u));
            case CUBIC ->
                meanVelocity()
                        .times(6 * u * w)
                        .plus(fromVelocity.times(w * (1 - 3 * u)))
                        .plus(velocityOf(track, endMs).times(u * (3 * u - 2)));
            case BLEND ->
                velocityOf(track, timeMs)
                        .minus(gap().times(1 / seconds()))
                        .plus(velocityGap().times(w * (1 - 3 * u)));
        };
    }

    private double fraction(long timeMs) {
        return (double) (timeMs - startMs) / (endMs - startMs);
    }

    private double seconds() {
        return (endMs - startMs) / 1000.0;
    }

    private Vec3 goal() {
        return track.positionAt(endMs);
    }

    private Vec3 meanVelocity() {
        return goal().minus(from).times(1 / seconds());
    }

    private Vec3 gap() {
        return from.minus(track.positionAt(startMs));
    }

    private Vec3 velocityGap() {
        return fromVelocity.minus(velocityOf(track, startMs));
    }
}
