package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Likeness;
import dev.plesio.server.mail.Letter;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * What one zone tells the neighbours that ask: ghosts of those residents that come within their rules' range, and its
 * patches. Each neighbour gets one numbered batch a tick, if anything near it has changed.
 */
final class Haunts {
    private static final class Listener {
        final ZoneKey zone;
        final Long2ObjectMap<Likeness> changed = new Long2ObjectLinkedOpenHashMap<>();
        final List<ToMirror.Departure> departures = new ArrayList<>();
        final LongOpenHashSet told = new LongOpenHashSet();
        long sequence;
        long leaseEndMs;

        Listener(ZoneKey zone, long sequence) {
            this.zone = zone;
            this.sequence = sequence;
        }
    }

    private final ZoneKey key;
    private final long incarnation;
    private final ZoneGrid grid;
    private final double rangeM;
    private final Post post;
    private final List<Listener> listeners = new ArrayList<>();
    private List<Patch> patches = List.of();
    private boolean doorsKnown;

    Haunts(ZoneKey key, long incarnation, ZoneGrid grid, double rangeM, Post post) {
        this.key = key;
        this.incarnation = incarnation;
        this.grid = grid;
        this.rangeM = rangeM;
        this.post = post;
    }

    /** Answers with all that the neighbour should have; or with an empty batch, by which it would notice a loss. */
    void listen(ToZone.Listen listen, Collection<Resident> residents, long nowMs) {
        Listener listener = listeners.stream()
                .filter(known -> known.zone.equals(listen.from()))
                .findFirst()
                .orElse(null);
        boolean afresh = listener == null || listen.afresh();
        if (listener == null) {
            // Above any number that the neighbour had under an earlier lease.
            listener = new Listener(listen.from(), Letter.numberBefore(nowMs));
            listeners.add(listener);
        }
        listener.leaseEndMs = nowMs + Watchers.LEASE_MS;
        if (afresh) {
            listener.changed.clear();
            listener.departures.clear();
            listener.told.clear();
            for (Resident resident : residents) {
                tell(listener, resident);
            }
        }
        send(listener, afresh);
    }

    void changed(Resident resident) {
        for (Listener listener : listeners) {
            tell(listener, resident);
        }
    }

    void departed(ToMirror.Departure departure) {
        for (Listener listener : listeners) {
            forget(listener, departure);
        }
    }

    /** Sends at once, since moves are judged by these. */
    void setPatches(List<Patch> own, boolean known) {
        if (!own.equals(patches) || known != doorsKnown) {
            patches = own;
            doorsKnown = known;
            listeners.forEach(listener -> send(listener, false));
        }
    }

    /** Sends this tick's changes, and returns when the next lease ends. */
    long tick(long nowMs) {
        listeners.removeIf(listener -> listener.leaseEndMs <= nowMs);
        long nextMs = Machine.NEVER;
        for (Listener listener : listeners) {
            if (!listener.changed.isEmpty() || !listener.departures.isEmpty()) {
                send(listener, false);
            }
            nextMs = Math.min(nextMs, listener.leaseEndMs);
        }
        return nextMs;
    }

    boolean isEmpty() {
        return listeners.isEmpty();
    }

    private void tell(Listener listener, Resident resident) {
        Avatar avatar = resident.avatar;
        if (comesNear(resident.track, listener.zone)) {
            listener.told.add(avatar.id());
            listener.changed.put(avatar.id(), resident.likeness());
            listener.departures.removeIf(earlier -> earlier.id() == avatar.id());
        } else {
            forget(listener, new ToMirror.Departure(avatar.id(), avatar.epoch(), false));
        }
    }

    private static void forget(Listener listener, ToMirror.Departure departure) {
        if (listener.told.remove(departure.id())) {
            listener.departures.add(departure);
        }
    }

    /** Goes by the box around the whole track, so the answer holds until the next motion. */
    private boolean comesNear(Track track, ZoneKey zone) {
        Motion motion = track.motion();
        Vec3 start = motion.position();
        Vec3 end = motion.isStraight() ? track.positionAt(track.stopMs()) : start;
        double bendM = motion.isStraight()
                ? 0
                : track.rules().maxSpeed() * track.rules().horizonMs() / 1000;
        double reachM = grid.zoneSizeM() / 2 + ZoneGrid.HANDOFF_MARGIN_M + rangeM + bendM;
        return rangeM > 0
                && Math.abs((start.x() + end.x()) / 2 - (zone.column() + 0.5) * grid.zoneSizeM())
                        <= reachM + Math.abs(start.x() - end.x()) / 2
                && Math.abs((start.y() + end.y()) / 2 - (zone.row() + 0.5) * grid.zoneSizeM())
                        <= reachM + Math.abs(start.y() - end.y()) / 2;
    }

    private void send(Listener listener, boolean afresh) {
        boolean first = true;
        for (Instalment<Likeness> next :
                Instalment.of(listener.changed.values(), Likeness::bytes, listener.departures, true)) {
            post.toZone(
                    listener.zone,
                    new ToZone.Ghosts(
                            key,
                            incarnation,
                            ++listener.sequence,
                            afresh && first,
                            next.changes(),
                            next.departures(),
                            patches,
                            doorsKnown));
            first = false;
        }
        listener.changed.clear();
        listener.departures.clear();
    }

    List<ZoneKey> pack() {
        return listeners.stream().map(listener -> listener.zone).toList();
    }
}
