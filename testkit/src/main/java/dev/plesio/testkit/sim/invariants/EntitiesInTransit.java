package dev.plesio.testkit.sim.invariants;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToZone;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The entities that are being handed to a zone, and so have no owner at the moment. */
public final class EntitiesInTransit {
    private final Map<Long, EntityState> inTransit = new LinkedHashMap<>();

    /** Needed because a sender that missed the acknowledgement resends an entity that has already arrived. */
    private final Map<Long, Long> endedEpochs = new HashMap<>();

    public void sent(ToZone message) {
        if (message instanceof ToZone.Admit admit
                && admit.entity().epoch()
                        > endedEpochs.getOrDefault(admit.entity().id(), Long.MIN_VALUE)) {
            inTransit.put(admit.entity().id(), admit.entity());
        }
    }

    public void delivered(ToZone message) {
        if (message instanceof ToZone.Admit admit) {
            end(admit.entity().id(), admit.entity().epoch());
        } else if (message instanceof ToZone.Remove remove) {
            end(remove.id(), remove.epoch());
        }
    }

    public Optional<EntityState> find(long id) {
        return Optional.ofNullable(inTransit.get(id));
    }

    public Collection<EntityState> all() {
        return inTransit.values();
    }

    private void end(long id, long epoch) {
        endedEpochs.merge(id, epoch, Math::max);
        inTransit.computeIfPresent(id, (unused, entity) -> entity.epoch() > epoch ? entity : null);
    }
}
