package dev.plesio.server.core.messages;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.replication.Update;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A delta, snapshot or heartbeat from a zone, for the gateway loops that subscribe to it.
 *
 * @param patches all terrain patches in and near the zone: in every snapshot, and in a delta if they have changed
 */
public record ToReplica(
        ZoneKey zone, Update<Entry> update, @Nullable List<Patch> patches) implements ToLoop {
    /**
     * An entity's motion, public state and latest local events, encoded once for all its viewers.
     *
     * @param arrivalMs when the change reached the cluster, which the latency target counts from
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to, and shared so that no viewer needs a copy.
    public record Entry(
            long id,
            long epoch,
            long arrivalMs,
            long motionTimeMs,
            byte[] body,
            byte[] state,
            ConnectionInfo.@Nullable Peer peer,
            Visibility visibility,
            List<LocalEvent> events) {
        /** An upper bound on the encoded size of the numeric fields and the peer. */
        private static final int FIXED_BYTES = 110;

        private static final int ID_BYTES = 10;

        /** An upper bound for its encoded size. */
        public int bytes() {
            int bytes = FIXED_BYTES
                    + body.length
                    + state.length
                    + ID_BYTES * visibility.players().size();
            for (LocalEvent event : events) {
                bytes += event.bytes();
            }
            return bytes;
        }

        /**
         * Merges in a later change of the same tick. It keeps the earlier arrival time, since viewers have waited from
         * then.
         */
        public Entry then(Entry next) {
            return new Entry(
                    id,
                    next.epoch,
                    Math.min(arrivalMs, next.arrivalMs),
                    next.motionTimeMs,
                    next.body,
                    next.state,
                    next.peer,
                    next.visibility,
                    next.events);
        }
    }
}
