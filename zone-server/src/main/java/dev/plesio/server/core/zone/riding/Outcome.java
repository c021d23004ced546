package dev.plesio.server.core.zone.riding;

import dev.plesio.server.core.entity.RuleEntity;
import org.jspecify.annotations.Nullable;

/**
 * An entity after a message about a ride.
 *
 * @param refusal why the sender is to be released, or null
 */
record Outcome(RuleEntity entity, @Nullable String refusal) {
    static Outcome accept(RuleEntity entity) {
        return new Outcome(entity, null);
    }
}
