package dev.plesio.server.core.interest;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.StreamSubscriber;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WorldReplica}'s subscriptions to distant zones, which send only the kinds that are seen from beyond {@code
 * view.radius}. One rests while the replica has that zone's full stream, which includes those entities.
 */
final class FarSubscriptions {
    private static final class Subscription {
        /** Null while it rests. Each start has a new one, and so begins with a snapshot. */
        @Nullable
        StreamSubscriber<ToReplica.Entry> stream;

        int views;
        long releasedMs;
    }

    private final Map<ZoneKey, Subscription> byZone = new HashMap<>();
    private final Predicate<ZoneKey> hasFullStream;
    private final Function<ZoneKey, StreamSubscriber<ToReplica.Entry>> newStream;

    FarSubscriptions(Predicate<ZoneKey> hasFullStream, Function<ZoneKey, StreamSubscriber<ToReplica.Entry>> newStream) {
        this.hasFullStream = hasFullStream;
        this.newStream = newStream;
    }

    void retain(ZoneRange zones) {
        zones.forEach(zone -> byZone.computeIfAbsent(zone, unused -> new Subscription()).views++);
    }

    void release(ZoneRange zones, long nowMs) {
        zones.forEach(zone -> {
            Subscription subscription = Objects.requireNonNull(byZone.get(zone));
            subscription.views--;
            subscription.releasedMs = nowMs;
        });
    }

    /** Null unless the replica takes this zone's far stream now. */
    @Nullable
    StreamSubscriber<ToReplica.Entry> streamOf(ZoneKey zone) {
        Subscription subscription = byZone.get(zone);
        return subscription == null || hasFullStream.test(zone) ? null : subscription.stream;
    }

    boolean covers(ZoneKey zone) {
        return byZone.containsKey(zone);
    }

    /** Starts, renews and rests subscriptions. {@code onEnd} is given each zone that the replica needs no more. */
    void tick(long nowMs, Consumer<ZoneKey> onEnd) {
        byZone.entrySet().removeIf(each -> {
            Subscription subscription = each.getValue();
            if (hasFullStream.test(each.getKey())) {
                subscription.stream = null;
                return false;
            }
            if (subscription.views == 0 && nowMs - subscription.releasedMs >= ZoneSubscription.LINGER_MS) {
                onEnd.accept(each.getKey());
                return true;
            }
            if (subscription.stream == null) {
                subscription.stream = newStream.apply(each.getKey());
            }
            subscription.stream.renewIfDue(nowMs);
            return false;
        });
    }

    boolean isEmpty() {
        return byZone.isEmpty();
    }
}
