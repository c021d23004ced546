package dev.plesio.testkit.sim;

import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.ToZone;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The avatars that are on their way to a zone, and so have no owner just now. */
final class Transit {
    private final Map<Long, Avatar> underWay = new LinkedHashMap<>();

    /** A sender that has missed its acknowledgement sends an avatar again after it has arrived. */
    private final Map<Long, Long> endedEpochs = new HashMap<>();

    void sent(ToZone message) {
        if (message instanceof ToZone.Admit admit
                && admit.avatar().epoch()
                        > endedEpochs.getOrDefault(admit.avatar().id(), Long.MIN_VALUE)) {
            underWay.put(admit.avatar().id(), admit.avatar());
        }
    }

    void delivered(ToZone message) {
        if (message instanceof ToZone.Admit admit) {
            end(admit.avatar().id(), admit.avatar().epoch());
        } else if (message instanceof ToZone.Remove remove) {
            end(remove.id(), remove.epoch());
        }
    }

    Optional<Avatar> find(long id) {
        return Optional.ofNullable(underWay.get(id));
    }

    Collection<Avatar> all() {
        return underWay.values();
    }

    private void end(long id, long epoch) {
        endedEpochs.merge(id, epoch, Math::max);
        underWay.computeIfPresent(id, (unused, avatar) -> avatar.epoch() > epoch ? avatar : null);
    }
}
