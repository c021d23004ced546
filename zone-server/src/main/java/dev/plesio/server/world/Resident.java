package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Likeness;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Senses;
import dev.plesio.server.mail.Patience;
import dev.plesio.server.mail.Utterance;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity in the zone that owns it, and what that zone has worked out from it. */
final class Resident {
    private static final long DISPATCH_RETRY_MS = 300;

    /** For its Player to take its dispatches. */
    final Patience patience = new Patience(DISPATCH_RETRY_MS);

    Avatar avatar;
    Track track;
    ToMirror.Entry entry;

    // These change on most ticks, so the avatar has them only when it leaves. They are not kept as one object, since
    // the collector's tracking of 200,000 new ones a second took a quarter of a core.
    long periodsMs;

    @Nullable
    Vec3 sensedAt;

    boolean teleported;
    List<Senses.Inside> places;
    List<Long> touching;

    long borderCheckMs;
    long inquiryMs;
    long routineMs;

    /** Local messages up to this number have gone out with a tick. */
    long lastBroadcast;

    /** Whether it has been removed or handed over. */
    boolean gone;

    Resident(Avatar avatar, WorldInfo world, long nowMs) {
        this.avatar = avatar;
        this.track = avatar.track(world);
        this.entry = entryOf(avatar, world, nowMs);

        this.lastBroadcast = avatar.persona().sent().lastNumber();
        Senses carried = avatar.persona().senses();
        this.periodsMs = carried.periodsMs() == 0 ? nowMs : carried.periodsMs();
        this.teleported = avatar.isTeleported() && (carried.position() == null || carried.teleported());
        this.sensedAt = teleported ? avatar.motion().position() : carried.position();
        this.places = carried.places();
        this.touching = carried.touching();
    }

    /** The avatar as it is to travel. */
    Avatar frozen() {
        return avatar.with(avatar.persona().with(new Senses(periodsMs, sensedAt, teleported, places, touching)));
    }

    /** Not once it has left, nor while its Player has yet to catch up with what earlier rules sent. */
    boolean isReady() {
        return !gone && !avatar.persona().isFull();
    }

    /** Returns whether anyone else could tell the difference. */
    boolean become(Avatar changed, WorldInfo world, long sinceMs) {
        Persona was = avatar.persona();
        Persona is = changed.persona();
        boolean moved = !changed.motion().equals(avatar.motion())
                || !changed.footholds().bound().equals(avatar.footholds().bound());
        boolean same = !moved
                && Arrays.equals(was.sheet().whole(), is.sheet().whole())
                && was.sheet().kind() == is.sheet().kind()
                && was.shownTo().equals(is.shownTo())
                && was.line().equals(is.line())
                && lastUtterance(is) <= lastUtterance(was);
        if (changed.verified().correction() != avatar.verified().correction() && changed.isTeleported()) {
            // A teleport passes nothing on its way.
            sensedAt = changed.motion().position();
            teleported = true;
        }
        avatar = changed;
        if (moved) {
            track = changed.track(world);
        }
        if (!same) {
            entry = entryOf(changed, world, sinceMs);
        }
        return !same;
    }

    private static long lastUtterance(Persona persona) {
        List<Utterance> utterances = persona.sent().utterances();
        return utterances.isEmpty()
                ? 0
                : utterances.get(utterances.size() - 1).letter().number();
    }

    Likeness likeness() {
        Persona persona = avatar.persona();
        return new Likeness(
                avatar.id(),
                avatar.epoch(),
                avatar.motion(),
                persona.sheet().kind(),
                persona.sheet().whole(),
                persona.shownTo());
    }

    private static ToMirror.Entry entryOf(Avatar avatar, WorldInfo world, long arrivalMs) {
        Motion motion = avatar.motion();
        Persona persona = avatar.persona();
        // A speed that clamps nothing need not take up bytes.
        boolean unclamped = motion.isStraight()
                && motion.velocity().groundLength()
                        <= Math.min(motion.maxSpeed(), world.rules().maxSpeed());
        return new ToMirror.Entry(
                avatar.id(),
                avatar.epoch(),
                arrivalMs,
                motion.timeMs(),
                MotionRecords.encodeBody(unclamped ? motion.withMaxSpeed(0) : motion),
                persona.sheet().forAll(),
                persona.line().peer(),
                persona.shownTo(),
                persona.sent().utterances());
    }
}
